#include "tests/support/sim/compute.h"
#include "tests/support/sim/sim.h"

#include <cuda.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static bool faulted, hung;
static int32_t card;

int32_t sim_card(void) {
    return card;
}

static const char *find_flaw(int32_t which, const char *flaw) {
    char variable[32];
    (void)snprintf(variable, sizeof variable, "SIM_CARD_%d", which);
    const char *const flaws = getenv(variable);
    return flaws != NULL ? strstr(flaws, flaw) : NULL;
}

bool sim_has(int32_t which, const char *flaw) {
    return find_flaw(which, flaw) != NULL;
}

int64_t sim_number(int32_t which, const char *flaw) {
    const char *const given = find_flaw(which, flaw);
    return given != NULL ? strtol(given + strlen(flaw), NULL, 10) : -1;
}

uint32_t sim_sm_count(int32_t which) {
    return sim_has(which, "sms=") ? (uint32_t)sim_number(which, "sms=") : 2;
}

/* 90 GB/s, of a rated 100. */
double sim_stream_us(uint64_t bytes) {
    const double share = sim_has(card, "crawls") ? 0.5 : sim_has(card, "slow") ? 0.85 : 1;
    return 0.1 + (double)bytes / 90e3 / share;
}

void sim_fault(void) {
    faulted = true;
}

void sim_hang(void) {
    hung = true;
}

/* Those whose arguments do not matter here. */
#define QUOTE(name) #name
#define IGNORED(name)                                                                                                  \
    CUresult ignored_##name(void) __asm__(QUOTE(name));                                                                \
    CUresult ignored_##name(void) {                                                                                    \
        return CUDA_SUCCESS;                                                                                           \
    }

// clang-format off
IGNORED(cuGetErrorName) IGNORED(cuGetErrorString)
IGNORED(cuCtxSetCurrent) IGNORED(cuCtxGetCurrent) IGNORED(cuCtxGetDevice) IGNORED(cuCtxPushCurrent) IGNORED(cuCtxPopCurrent)
IGNORED(cuStreamCreate) IGNORED(cuStreamDestroy) IGNORED(cuStreamSynchronize)
IGNORED(cuGraphInstantiateWithFlags) IGNORED(cuGraphDestroy) IGNORED(cuGraphExecDestroy) IGNORED(cuFuncSetAttribute)
IGNORED(cuMemFreeHost)
    // clang-format on

    CUresult cuInit(unsigned int Flags) {
    (void)Flags;
    while (sim_has(0, "wedged")) {
        (void)pause();
    }
    return CUDA_SUCCESS;
}

CUresult cuDeviceGetCount(int *count) {
    const char *const given = getenv("SIM_GPUS");
    *count = given != NULL ? (int32_t)strtol(given, NULL, 10) : 1;
    return CUDA_SUCCESS;
}

CUresult cuDeviceGet(CUdevice *device, int ordinal) {
    *device = ordinal;
    return CUDA_SUCCESS;
}

CUresult cuDeviceGetUuid_v2(CUuuid *uuid, CUdevice dev) {
    memset(uuid, 0xab, sizeof *uuid);
    uuid->bytes[sizeof uuid->bytes - 1] = (char)dev;
    return CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxRetain(CUcontext *pctx, CUdevice dev) {
    (void)pctx;
    card = dev;
    while (sim_has(card, "mute")) {
        (void)pause();
    }
    return CUDA_SUCCESS;
}

CUresult cuDriverGetVersion(int *driverVersion) {
    *driverVersion = CUDA_VERSION;
    return CUDA_SUCCESS;
}

CUresult cuDeviceGetName(char *name, int len, CUdevice dev) {
    (void)dev;
    (void)snprintf(name, (size_t)len, "Simulated GPU");
    return CUDA_SUCCESS;
}

CUresult cuDeviceTotalMem(size_t *bytes, CUdevice dev) {
    (void)dev;
    *bytes = (size_t)4 << 20;
    return CUDA_SUCCESS;
}

CUresult cuMemGetInfo(size_t *free, size_t *total) {
    (void)cuDeviceTotalMem(total, card);
    *free = sim_has(card, "hogged") ? *total / 2 : *total - *total / 32;
    return CUDA_SUCCESS;
}

CUresult cuDeviceGetAttribute(int *pi, CUdevice_attribute attrib, CUdevice dev) {
    static const int32_t values[CU_DEVICE_ATTRIBUTE_MAX] = {
        [CU_DEVICE_ATTRIBUTE_CLOCK_RATE] = 1000000,
        [CU_DEVICE_ATTRIBUTE_MEMORY_CLOCK_RATE] = 1000000,
        [CU_DEVICE_ATTRIBUTE_GLOBAL_MEMORY_BUS_WIDTH] = 400,
        [CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR] = 9,
        [CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE] = 4096,
        [CU_DEVICE_ATTRIBUTE_COOPERATIVE_LAUNCH] = 1,
        [CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_MULTIPROCESSOR] = 228 * 1024,
        [CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN] = 227 * 1024,
        [CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR] = 2048,
        [CU_DEVICE_ATTRIBUTE_MAX_BLOCKS_PER_MULTIPROCESSOR] = 32};
    *pi = attrib == CU_DEVICE_ATTRIBUTE_PCI_BUS_ID             ? 0x1a + dev
          : attrib == CU_DEVICE_ATTRIBUTE_INTEGRATED           ? sim_has(dev, "integrated")
          : attrib == CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT ? (int32_t)sim_sm_count(dev)
                                                               : values[attrib];
    return CUDA_SUCCESS;
}

CUresult cuCtxSynchronize(void) {
    while (hung) {
        (void)pause();
    }
    if (sim_has(card, "exits=")) {
        return (CUresult)sim_number(card, "exits=");
    }
    return faulted ? CUDA_ERROR_ILLEGAL_ADDRESS : CUDA_SUCCESS;
}

/* Mapped, since a driver's memory lasts until the process ends and is no leak. */
CUresult cuMemHostAlloc(void **pp, size_t bytesize, unsigned int Flags) {
    (void)Flags;
    *pp = mmap(NULL, bytesize, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return *pp != MAP_FAILED ? CUDA_SUCCESS : CUDA_ERROR_OUT_OF_MEMORY;
}

CUresult cuMemAlloc(CUdeviceptr *dptr, size_t bytesize) {
    *dptr = (uintptr_t)aligned_alloc(256, (bytesize + 255) / 256 * 256);
    return *dptr != 0 ? CUDA_SUCCESS : CUDA_ERROR_OUT_OF_MEMORY;
}

CUresult cuMemFree(CUdeviceptr dptr) {
    free(sim_pointer(dptr));
    return CUDA_SUCCESS;
}

CUresult cuMemcpyHtoDAsync(CUdeviceptr dstDevice, const void *srcHost, size_t ByteCount, CUstream hStream) {
    (void)hStream;
    memcpy(sim_pointer(dstDevice), srcHost, ByteCount);
    return CUDA_SUCCESS;
}

CUresult cuMemcpyDtoHAsync(void *dstHost, CUdeviceptr srcDevice, size_t ByteCount, CUstream hStream) {
    (void)hStream;
    memcpy(dstHost, sim_pointer(srcDevice), ByteCount);
    return CUDA_SUCCESS;
}

CUresult cuMemcpyDtoDAsync(CUdeviceptr dstDevice, CUdeviceptr srcDevice, size_t ByteCount, CUstream hStream) {
    (void)hStream;
    memmove(sim_pointer(dstDevice), sim_pointer(srcDevice), ByteCount);
    sim_record("copy", sim_stream_us(2 * ByteCount) * (sim_has(sim_card(), "deep") ? 2 : 1));
    return CUDA_SUCCESS;
}

CUresult cuMemsetD8Async(CUdeviceptr dstDevice, unsigned char uc, size_t N, CUstream hStream) {
    (void)hStream;
    memset(sim_pointer(dstDevice), uc, N);
    return CUDA_SUCCESS;
}
