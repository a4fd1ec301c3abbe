// Stands in for the CUDA runtime, and makes every entry's call on each of SS_CARDS. It prints
//
//   @ ENTRY SM N        before each call
//   > TEXT              for each thing that the call does
//
// with CUB's own log between. Its answers depend on the SM and never on a kernel's code, so that they are the same for
// two trees. A function that it lacks is left unlinked, and only the calls that need it crash.
#pragma once

#include <algorithm>
#include <cstdio>
#include <dlfcn.h>
#include <map>
#include <string>
#include <sys/wait.h>
#include <unistd.h>

namespace stand_in {

struct Card {
    int32_t sm, shared_per_sm, shared_per_block, threads_per_sm, blocks_per_sm;
};

struct Configuration {
    dim3 grid, block;
    size_t shared_bytes;
};

constexpr Card cards[] = {SS_CARDS};
constexpr uint64_t sizes[] = {0, 1000, (1 << 20) + 1, (1 << 28) + 3, (uint64_t{1} << 33) + 5};
constexpr int32_t SM_COUNT = 128, RESERVED_SHARED_BYTES = 1024, PORTABLE_SHARED_BYTES = 48 * 1024, SECONDS = 20;

Card card;
Configuration pushed;

// Kernels are registered before main.
std::map<const void *, const char *> &names() {
    static std::map<const void *, const char *> known;
    return known;
}

const char *name_of(const void *kernel) {
    return names().count(kernel) != 0 ? names()[kernel] : "";
}

// No array is ever touched, so each is only an address.
uint64_t new_address() {
    static uint64_t last;
    return last += uint64_t{1} << 40;
}

std::string text_of(dim3 extent) {
    const std::string x = std::to_string(extent.x);
    return extent.y * extent.z == 1 ? x : x + "x" + std::to_string(extent.y) + "x" + std::to_string(extent.z);
}

std::string text_of(const cudaLaunchAttribute &attribute) {
    const cudaLaunchAttributeValue &value = attribute.val;
    switch (attribute.id) {
    case cudaLaunchAttributeProgrammaticStreamSerialization:
        return value.programmaticStreamSerializationAllowed != 0 ? ", dependent" : "";
    case cudaLaunchAttributeClusterDimension:
        return ", cluster " + text_of(dim3(value.clusterDim.x, value.clusterDim.y, value.clusterDim.z));
    case cudaLaunchAttributeCooperative:
        return value.cooperative != 0 ? ", cooperative" : "";
    default:
        return ", attribute " + std::to_string(attribute.id);
    }
}

const char *on(cudaStream_t stream) {
    return stream == cudaStreamPerThread ? "" : ", on another stream";
}

cudaError_t launch(const void *kernel, Configuration of, cudaStream_t stream, const std::string &attributes = "") {
    printf("> grid %s, block %s, dynamic shared %zu%s%s [%s]\n", text_of(of.grid).c_str(), text_of(of.block).c_str(),
           of.shared_bytes, attributes.c_str(), on(stream), name_of(kernel));
    return cudaSuccess;
}

cudaStream_t pushed_stream;

template <class T, class Value> cudaError_t give(T *place, Value value) {
    *place = T(value);
    return cudaSuccess;
}

template <class... Arguments> cudaError_t note(const char *format, Arguments... arguments) {
    printf(("> " + std::string(format) + "\n").c_str(), arguments...);
    return cudaSuccess;
}

int32_t attribute_of(cudaDeviceAttr attribute) {
    const std::map<cudaDeviceAttr, int32_t> answers = {
        {cudaDevAttrComputeCapabilityMajor, card.sm / 10},
        {cudaDevAttrComputeCapabilityMinor, card.sm % 10},
        {cudaDevAttrMultiProcessorCount, SM_COUNT},
        {cudaDevAttrMaxGridDimX, INT32_MAX},
        {cudaDevAttrMaxGridDimY, UINT16_MAX},
        {cudaDevAttrMaxGridDimZ, UINT16_MAX},
        {cudaDevAttrWarpSize, 32},
        {cudaDevAttrMaxThreadsPerBlock, 1024},
        {cudaDevAttrMaxThreadsPerMultiProcessor, card.threads_per_sm},
        {cudaDevAttrMaxBlocksPerMultiprocessor, card.blocks_per_sm},
        {cudaDevAttrMaxSharedMemoryPerBlock, PORTABLE_SHARED_BYTES},
        {cudaDevAttrMaxSharedMemoryPerBlockOptin, card.shared_per_block},
        {cudaDevAttrMaxSharedMemoryPerMultiprocessor, card.shared_per_sm},
        {cudaDevAttrReservedSharedMemoryPerBlock, RESERVED_SHARED_BYTES},
        {cudaDevAttrClusterLaunch, card.sm >= 90}};
    if (answers.count(attribute) == 0) {
        note("asks for attribute %d of the device, and is told 1", attribute);
    }
    return answers.count(attribute) != 0 ? answers.at(attribute) : 1;
}

void call_at_every_size(SsCubFunction *function, uint32_t entry) {
    for (const uint64_t n : sizes) {
        SsCubCall call = {.n = n, .stream = cudaStreamPerThread};
        std::generate(std::begin(call.arrays), std::end(call.arrays), new_address);
        printf("@ %u %d %llu\n", entry, card.sm, static_cast<unsigned long long>(n));
        const char *complaint = function(&call);
        if (complaint == nullptr) {
            note("scratch %zu", call.scratch_bytes);
            call.scratch = new_address();
            complaint = function(&call);
        }
        if (complaint != nullptr) {
            note("refused with %s", complaint);
        }
    }
}

} // namespace stand_in

extern "C" {

void **__cudaRegisterFatBinary(void *) {
    static void *handle;
    return &handle;
}
void __cudaRegisterFatBinaryEnd(void **) {}
void __cudaUnregisterFatBinary(void **) {}
void __cudaRegisterVar(void **, char *, char *, const char *, int, size_t, int, int) {}
void __cudaRegisterFunction(void **, const char *host, char *, const char *name, int, uint3 *, uint3 *, dim3 *, dim3 *,
                            int *) {
    stand_in::names()[host] = name;
}
char __cudaInitModule(void **) {
    return 0;
}

unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared_bytes, cudaStream_t stream) {
    stand_in::pushed = {grid, block, shared_bytes};
    stand_in::pushed_stream = stream;
    return 0;
}
cudaError_t __cudaPopCallConfiguration(dim3 *, dim3 *, size_t *, void *) {
    return cudaSuccess;
}
cudaError_t __cudaGetKernel(cudaKernel_t *kernel, const void *host) {
    return stand_in::give(kernel, const_cast<void *>(host));
}
cudaError_t __cudaLaunchKernel(cudaKernel_t kernel, dim3, dim3, void **, size_t, cudaStream_t) {
    return stand_in::launch(kernel, stand_in::pushed, stand_in::pushed_stream);
}

// Only the stub of a kernel calls this. If that was not compiled, its arguments are all zero.
cudaError_t cudaLaunchKernel(const void *kernel, dim3, dim3, void **, size_t, cudaStream_t) {
    return stand_in::launch(kernel, stand_in::pushed, stand_in::pushed_stream);
}
cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t *of, const void *kernel, void **) {
    std::string attributes;
    for (uint32_t i = 0; i < of->numAttrs; ++i) {
        attributes += stand_in::text_of(of->attrs[i]);
    }
    return stand_in::launch(kernel, {of->gridDim, of->blockDim, of->dynamicSmemBytes}, of->stream, attributes);
}
cudaError_t cudaFuncSetAttribute(const void *kernel, cudaFuncAttribute attribute, int value) {
    return attribute == cudaFuncAttributeMaxDynamicSharedMemorySize
               ? stand_in::note("allows dynamic shared %d [%s]", value, stand_in::name_of(kernel))
               : stand_in::note("sets attribute %d to %d [%s]", attribute, value, stand_in::name_of(kernel));
}

cudaError_t cudaMemsetAsync(void *, int byte, size_t bytes, cudaStream_t stream) {
    return stand_in::note("fills %zu bytes with %d%s", bytes, byte, stand_in::on(stream));
}

// What the host reads back are counts of work. With none of them zero, it launches every kernel.
cudaError_t cudaMemcpyAsync(void *to, const void *, size_t bytes, cudaMemcpyKind kind, cudaStream_t stream) {
    std::fill_n(static_cast<uint32_t *>(to), kind == cudaMemcpyDeviceToHost ? bytes / sizeof(uint32_t) : 0, 1);
    return stand_in::note("copies %zu bytes, of kind %d%s", bytes, kind, stand_in::on(stream));
}
cudaError_t cudaStreamSynchronize(cudaStream_t) {
    return stand_in::note("waits for the stream");
}
cudaError_t cudaDeviceSynchronize() {
    return stand_in::note("waits for the device");
}

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes *attributes, const void *) {
    *attributes = {};
    attributes->ptxVersion = attributes->binaryVersion = stand_in::card.sm;
    attributes->maxThreadsPerBlock = 1024;
    attributes->maxDynamicSharedSizeBytes = stand_in::PORTABLE_SHARED_BYTES;
    return cudaSuccess;
}
cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int *blocks, const void *, int threads, size_t bytes,
                                                                   unsigned) {
    using stand_in::card;
    return stand_in::give(blocks, std::min({card.blocks_per_sm, card.threads_per_sm / std::max(threads, 1),
                                            int32_t(card.shared_per_sm / (bytes + stand_in::RESERVED_SHARED_BYTES))}));
}
cudaError_t cudaOccupancyMaxActiveClusters(int *clusters, const void *, const cudaLaunchConfig_t *) {
    return stand_in::give(clusters, stand_in::SM_COUNT / 8);
}
cudaError_t cudaOccupancyMaxPotentialClusterSize(int *blocks, const void *, const cudaLaunchConfig_t *) {
    return stand_in::give(blocks, 8);
}
cudaError_t cudaDeviceGetAttribute(int *value, cudaDeviceAttr attribute, int) {
    return stand_in::give(value, stand_in::attribute_of(attribute));
}
cudaError_t cudaGetDevice(int *device) {
    return stand_in::give(device, 0);
}
cudaError_t cudaGetDeviceCount(int *count) {
    return stand_in::give(count, 1);
}
cudaError_t cudaSetDevice(int) {
    return cudaSuccess;
}
cudaError_t cudaGetLastError() {
    return cudaSuccess;
}
cudaError_t cudaPeekAtLastError() {
    return cudaSuccess;
}
const char *cudaGetErrorString(cudaError_t status) {
    static std::string text;
    return (text = "error " + std::to_string(status)).c_str();
}
const char *cudaGetErrorName(cudaError_t status) {
    return cudaGetErrorString(status);
}

// No call may reach a real driver.
void *__wrap_dlopen(const char *, int) {
    return nullptr;
}
}

// CUB keeps what it has learnt of the device, so each call gets a new process.
int main() {
    setvbuf(stdout, nullptr, _IOLBF, 0);
    for (uint32_t entry = 0; entry < SS_ENTRY_COUNT; ++entry) {
        void *const function = dlsym(RTLD_DEFAULT, ("ss_cub_call_" + std::to_string(entry)).c_str());
        for (const stand_in::Card &card : stand_in::cards) {
            int status = 0;
            stand_in::card = card;
            if (function != nullptr && fork() == 0) {
                alarm(stand_in::SECONDS);
                stand_in::call_at_every_size(reinterpret_cast<SsCubFunction *>(function), entry);
                _exit(0);
            }
            if (function != nullptr && (wait(&status) < 0 || status != 0)) {
                printf("\n> crashed\n");
            }
        }
    }
}
