#include "engine/cuda/gpu.h"

#include "engine/cuda/compiler.h"

#include <stdlib.h>

const char *const SUPPORT_NAMES[SUPPORT_COUNT] = {"ss_gate",   "ss_flush", "ss_compete", "ss_copy",     "ss_copy_deep",
                                                  "ss_listen", "ss_match", "ss_rewrite", "ss_copy_late"};

/* Calls the driver through `gpu`, and fills in `error`. */
#define DRIVER(call, doing) cuda_ok(&gpu->api, gpu->api.call, doing, error)

typedef struct {
    CUmodule module;
    CUfunction function;
} GpuKernel;

static bool gpu_allocate(Device *device, uint64_t bytes, uint64_t *address, Error *error) {
    const Gpu *const gpu = gpu_of(device);
    CUdeviceptr pointer = 0;
    size_t available = 0;
    size_t total = 0;
    if (DRIVER(cuMemAlloc(&pointer, bytes), "allocate GPU memory")) {
        *address = pointer;
        return true;
    }
    if (error->kind == ERROR_TOO_LARGE && gpu->api.cuMemGetInfo(&available, &total) == CUDA_SUCCESS) {
        error_set(error, ERROR_TOO_LARGE, "it needs %s of GPU memory, and %s is free", bytes_text(bytes).text,
                  bytes_text(available).text);
    }
    return false;
}

bool gpu_take_free_memory(Gpu *gpu, FreeMemory *taken, Error *error) {
    enum { USUAL_SPARE = 256 << 20, TRIES = 16, STEPS = TRIES * TRIES };
    size_t available = 0;
    size_t total = 0;
    bool ok = DRIVER(cuMemGetInfo(&available, &total), "size the GPU's free memory");
    const uint64_t spare =
        gpu->device.info.is_integrated ? available / 2 : MAX(available / 128, MIN(available / 16, USUAL_SPARE));
    *taken = (FreeMemory){.free_bytes = available};
    for (uint64_t i = 0; ok && i < TRIES; ++i) { /* another program may allocate meanwhile */
        const uint64_t bytes = (available - spare) / STEPS * (STEPS - i * i);
        if (gpu_allocate(&gpu->device, MAX(bytes, 1), &taken->address, error)) {
            taken->bytes = bytes;
            return true;
        }
        ok = error->kind == ERROR_TOO_LARGE;
    }
    return false;
}

static void gpu_release(Device *device, uint64_t address, uint64_t bytes) {
    (void)bytes;
    (void)gpu_of(device)->api.cuMemFree(address);
}

static bool gpu_allocate_staging(Device *device, size_t bytes, void **memory, Error *error) {
    const Gpu *const gpu = gpu_of(device);
    return DRIVER(cuCtxSetCurrent(gpu->context), "use the GPU") &&
           DRIVER(cuMemHostAlloc(memory, bytes, CU_MEMHOSTALLOC_DEVICEMAP), "allocate pinned host memory");
}

static void gpu_release_staging(Device *device, void *memory) {
    (void)gpu_of(device)->api.cuMemFreeHost(memory);
}

/* A copy follows what our stream holds, but goes on one of several others. With one stream for all threads, a check of
 * 2^32 one-byte items takes over twice as long. */
static bool begin_copy(Gpu *gpu, CUstream *stream, Error *error) {
    *stream = gpu->copy_streams[gpu->copies++ % GPU_COPY_STREAMS];
    return DRIVER(cuCtxSetCurrent(gpu->context), "use the GPU") &&
           DRIVER(cuStreamSynchronize(gpu->stream), "wait for the GPU");
}

static bool gpu_upload(Device *device, uint64_t to, const void *from, size_t bytes, Error *error) {
    Gpu *const gpu = gpu_of(device);
    CUstream stream = NULL;
    return bytes == 0 ||
           (begin_copy(gpu, &stream, error) && DRIVER(cuMemcpyHtoDAsync(to, from, bytes, stream), "copy to the GPU") &&
            DRIVER(cuStreamSynchronize(stream), "copy to the GPU"));
}

static bool gpu_download(Device *device, void *to, uint64_t from, size_t bytes, Error *error) {
    Gpu *const gpu = gpu_of(device);
    CUstream stream = NULL;
    return bytes == 0 || (begin_copy(gpu, &stream, error) &&
                          DRIVER(cuMemcpyDtoHAsync(to, from, bytes, stream), "copy from the GPU") &&
                          DRIVER(cuStreamSynchronize(stream), "copy from the GPU"));
}

static bool gpu_fill(Device *device, uint64_t address, uint8_t byte, uint64_t bytes, Error *error) {
    const Gpu *const gpu = gpu_of(device);
    return bytes == 0 || DRIVER(cuMemsetD8Async(address, byte, bytes, gpu->stream), "fill GPU memory");
}

bool gpu_copy(const Gpu *gpu, uint64_t to, uint64_t from, uint64_t bytes, Error *error) {
    return DRIVER(cuMemcpyDtoDAsync(to, from, bytes, gpu->stream), "copy on the GPU");
}

static bool gpu_build(Device *device, const KernelSpec *spec, Text *binary, Error *error) {
    const CudaApi *const api = &gpu_of(device)->api;
    return spec->traced.tile_items != 0
               ? compiler_build_traced(api, device->sources, spec, &device->info.limits, binary, error)
               : compiler_build(api, device->sources, spec, PURPOSE_RUN, binary, error);
}

static void gpu_unload(Device *device, void *kernel) {
    (void)gpu_of(device)->api.cuModuleUnload(((GpuKernel *)kernel)->module);
    free(kernel);
}

static bool gpu_load(Device *device, const Text *binary, void **loaded, Error *error) {
    const Gpu *const gpu = gpu_of(device);
    GpuKernel *const kernel = calloc(1, sizeof *kernel);
    if (kernel == NULL) {
        return FAIL_NO_MEMORY(error);
    }
    if (DRIVER(cuModuleLoadData(&kernel->module, compiler_image(binary)), "load a kernel") &&
        DRIVER(cuModuleGetFunction(&kernel->function, kernel->module, "ss_kernel"), "find a kernel") &&
        DRIVER(cuFuncSetAttribute(kernel->function, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
                                  (int32_t)device->info.limits.shared_per_block),
               "raise a kernel's shared memory")) {
        *loaded = kernel;
        return true;
    }
    gpu_unload(device, kernel);
    return false;
}

bool gpu_load_support(Gpu *gpu, Error *error) {
    const KernelSpec spec = {.file = "support.cu", .sm = gpu->device.info.limits.sm};
    Text binary = {0};
    bool ok = true;
    if (gpu->support == NULL) {
        ok = gpu_build(&gpu->device, &spec, &binary, error) &&
             DRIVER(cuModuleLoadData(&gpu->support, compiler_image(&binary)), "load the support kernels");
    }
    text_free(&binary);
    return ok;
}

bool gpu_launch_support(Gpu *gpu, SupportLaunch launch, void **arguments, Error *error) {
    CUfunction function = NULL;
    return gpu_load_support(gpu, error) &&
           DRIVER(cuModuleGetFunction(&function, gpu->support, SUPPORT_NAMES[launch.kernel]),
                  "find a support kernel") &&
           DRIVER(cuLaunchKernel(function, launch.grid, 1, 1, launch.threads, 1, 1, 0, launch.stream, arguments, NULL),
                  "launch a support kernel");
}

bool gpu_match(Gpu *gpu, GpuMatch match, Error *error) {
    enum { THREADS = 256, VECTOR_BYTES = 16 };
    uint64_t vectors = match.bytes / VECTOR_BYTES;
    uint32_t poison = match.poison * 0x01010101U;
    const SupportLaunch launch = {SUPPORT_MATCH, (uint32_t)(vectors / THREADS + 1), THREADS, gpu->stream};
    void *arguments[] = {&match.spent, &match.kept, &vectors, &poison, &match.differences, &match.stamp};
    return gpu_launch_support(gpu, launch, arguments, error);
}

/* This is asked first, since a launch that is refused may spoil a graph that is being captured. */
static bool can_be_resident(const Gpu *gpu, const GpuKernel *kernel, const Launch *launch) {
    int32_t blocks = 0;
    return gpu->device.info.launches_cooperatively &&
           gpu->api.cuOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, kernel->function, (int32_t)launch->threads,
                                                                launch->shared_bytes) == CUDA_SUCCESS &&
           launch->grid <= (uint32_t)blocks * gpu->device.info.sm_count;
}

typedef struct {
    const Gpu *gpu;
    const GpuKernel *kernel;
    const Launch *launch;
} KernelLaunch;

static bool launch_plain(void *context, Error *error) {
    const Gpu *const gpu = ((const KernelLaunch *)context)->gpu;
    const GpuKernel *const kernel = ((const KernelLaunch *)context)->kernel;
    const Launch *const launch = ((const KernelLaunch *)context)->launch;
    SsParams params = launch->params;
    params.alarm = (uintptr_t)gpu->alarm;
    params.patience = (uint32_t)(gpu->device.patience_ms * UINT64_C(1000000) >> SS_TICK_SHIFT) + 1;
    void *arguments[] = {&params};
    if (params.resident != 0 && launch->grid > 1) {
        const CUresult result =
            can_be_resident(gpu, kernel, launch)
                ? gpu->api.cuLaunchCooperativeKernel(kernel->function, launch->grid, 1, 1, launch->threads, 1, 1,
                                                     launch->shared_bytes, gpu_stream_of(gpu, launch), arguments)
                : CUDA_ERROR_COOPERATIVE_LAUNCH_TOO_LARGE;
        if (result != CUDA_ERROR_COOPERATIVE_LAUNCH_TOO_LARGE) { /* the stream may have only some of the SMs */
            return cuda_ok(&gpu->api, result, "launch the kernel", error);
        }
        params.resident = 0;
    }
    return DRIVER(cuLaunchKernel(kernel->function, launch->grid, 1, 1, launch->threads, 1, 1, launch->shared_bytes,
                                 gpu_stream_of(gpu, launch), arguments, NULL),
                  "launch the kernel");
}

static bool record(Gpu *gpu, GpuWork *queue, void *context, Error *error) {
    CUgraph graph = NULL;
    if (gpu->graph != NULL) {
        (void)gpu->api.cuGraphExecDestroy(gpu->graph);
        gpu->graph = NULL;
    }
    if (!DRIVER(cuStreamBeginCapture(gpu->stream, CU_STREAM_CAPTURE_MODE_RELAXED), "begin a graph")) {
        return false;
    }
    const bool launched = queue(context, error);
    const CUresult ended = gpu->api.cuStreamEndCapture(gpu->stream, &graph); /* or later work would be captured too */
    const bool ok = launched && cuda_ok(&gpu->api, ended, "end a graph", error) &&
                    DRIVER(cuGraphInstantiateWithFlags(&gpu->graph, graph, 0), "instantiate a graph");
    (void)gpu->api.cuGraphDestroy(graph);
    return ok;
}

/* Launches one wave of blocks, which fill every SM and then leave them over 300 us. */
static bool compete(Gpu *gpu, Error *error) {
    const DeviceInfo *const info = &gpu->device.info;
    const SupportLaunch launch = {SUPPORT_COMPETE, info->sm_count * (info->limits.threads_per_sm / 512), 512,
                                  gpu->competing_stream};
    uint64_t longest_ns = 300000;
    void *arguments[] = {&longest_ns};
    return DRIVER(cuCtxSynchronize(), "wait for the GPU") && gpu_launch_support(gpu, launch, arguments, error);
}

bool gpu_queue_in_mode(Gpu *gpu, LaunchMode mode, GpuWork *queue, void *context, Error *error) {
    if (mode == LAUNCH_RECORD || mode == LAUNCH_REPLAY) {
        return (mode == LAUNCH_REPLAY || record(gpu, queue, context, error)) &&
               DRIVER(cuGraphLaunch(gpu->graph, gpu->stream), "launch a graph");
    }
    return (mode != LAUNCH_CONTENDED || compete(gpu, error)) && queue(context, error);
}

static bool gpu_launch(Device *device, void *kernel, const Launch *launch, Error *error) {
    return gpu_queue_in_mode(gpu_of(device), launch->mode, launch_plain,
                             &(KernelLaunch){gpu_of(device), kernel, launch}, error);
}

static bool gpu_finish(Device *device, Error *error) {
    static const char *const awaited[SS_WAIT_END] = {
        [SS_WAIT_TICKETED] = "a stage's ticket", [SS_WAIT_LOADED] = "a stage to load",
        [SS_WAIT_REDUCED] = "the reduce warps",  [SS_WAIT_PREFIXED] = "a stage's prefix",
        [SS_WAIT_FREE] = "a free stage",         [SS_WAIT_TILE_STATE] = "another tile's state"};
    const Gpu *const gpu = gpu_of(device);
    if ((gpu->confined_stream == NULL || DRIVER(cuStreamSynchronize(gpu->confined_stream), "finish the kernel")) &&
        DRIVER(cuCtxSynchronize(), "finish the kernel")) {
        return true;
    }
    const uint32_t alarm = *gpu->alarm;
    if (alarm != 0 && alarm < SS_WAIT_END) {
        error_set(error, ERROR_HANG, "a thread waited %.1f s for %s", device->patience_ms / 1000.0, awaited[alarm]);
    }
    return false;
}

static void gpu_close(Device *device) {
    Gpu *const gpu = gpu_of(device);
    if (gpu->graph != NULL) {
        (void)gpu->api.cuGraphExecDestroy(gpu->graph);
    }
    if (gpu->support != NULL) {
        (void)gpu->api.cuModuleUnload(gpu->support);
    }
    if (gpu->stream != NULL) {
        (void)gpu->api.cuStreamDestroy(gpu->stream);
    }
    if (gpu->competing_stream != NULL) {
        (void)gpu->api.cuStreamDestroy(gpu->competing_stream);
    }
    for (uint32_t i = 0; i < GPU_COPY_STREAMS && gpu->copy_streams[i] != NULL; ++i) {
        (void)gpu->api.cuStreamDestroy(gpu->copy_streams[i]);
    }
    free(gpu);
}

static const DeviceOps gpu_ops = {
    gpu_close, gpu_allocate, gpu_release, gpu_allocate_staging, gpu_release_staging, gpu_upload, gpu_download,
    gpu_fill,  gpu_build,    gpu_load,    gpu_unload,           gpu_launch,          gpu_finish};

bool gpu_count(CudaApi *api, uint32_t *count, Error *error) {
    int32_t found = 0;
    if (!cuda_open(api, LIBRARY_DRIVER, error) || !cuda_ok(api, api->cuInit(0), "start the NVIDIA driver", error) ||
        !cuda_ok(api, api->cuDeviceGetCount(&found), "count the GPUs", error)) {
        return false;
    }
    *count = (uint32_t)found;
    return found > 0 || FAIL(error, ERROR_UNAVAILABLE, "the NVIDIA driver reports no GPU");
}

static ShortText uuid_text(const CUuuid *uuid) {
    ShortText word = {"GPU"};
    for (uint32_t i = 0; i < sizeof uuid->bytes; ++i) {
        APPEND(word.text, "%s%02x", i == 0 || (i >= 4 && i <= 10 && i % 2 == 0) ? "-" : "", (uint8_t)uuid->bytes[i]);
    }
    return word;
}

bool gpu_describe(const CudaApi *api, uint32_t index, DeviceInfo *info, Error *error) {
    *info = (DeviceInfo){.choice = {false, index}, .driver = cuda_version(api, LIBRARY_DRIVER)};
    uint32_t major = 0;
    uint32_t minor = 0;
    uint32_t l2_bytes = 0;
    uint32_t memory_khz = 0;
    uint32_t bus_bits = 0;
    uint32_t cooperative = 0;
    uint32_t integrated = 0;
    uint32_t pci[3] = {0};
    const struct {
        CUdevice_attribute attribute;
        uint32_t *value;
    } queries[] = {
        {CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, &major},
        {CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, &minor},
        {CU_DEVICE_ATTRIBUTE_CLOCK_RATE, &info->clock_khz},
        {CU_DEVICE_ATTRIBUTE_PCI_DOMAIN_ID, &pci[0]},
        {CU_DEVICE_ATTRIBUTE_PCI_BUS_ID, &pci[1]},
        {CU_DEVICE_ATTRIBUTE_PCI_DEVICE_ID, &pci[2]},
        {CU_DEVICE_ATTRIBUTE_MEMORY_CLOCK_RATE, &memory_khz},
        {CU_DEVICE_ATTRIBUTE_GLOBAL_MEMORY_BUS_WIDTH, &bus_bits},
        {CU_DEVICE_ATTRIBUTE_COOPERATIVE_LAUNCH, &cooperative},
        {CU_DEVICE_ATTRIBUTE_INTEGRATED, &integrated},
        {CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE, &l2_bytes},
        {CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, &info->sm_count},
        {CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_MULTIPROCESSOR, &info->limits.shared_per_sm},
        {CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN, &info->limits.shared_per_block},
        {CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR, &info->limits.threads_per_sm},
        {CU_DEVICE_ATTRIBUTE_MAX_BLOCKS_PER_MULTIPROCESSOR, &info->limits.blocks_per_sm},
    };
    CUdevice device = 0;
    CUuuid uuid = {{0}};
    size_t memory = 0;
    bool ok = cuda_ok(api, api->cuDeviceGet(&device, (int32_t)index), "find the GPU", error) &&
              cuda_ok(api, api->cuDeviceGetName(info->name, sizeof info->name, device), "name the GPU", error) &&
              cuda_ok(api, api->cuDeviceGetUuid_v2(&uuid, device), "identify the GPU", error) &&
              cuda_ok(api, api->cuDeviceTotalMem(&memory, device), "size the GPU's memory", error);
    for (size_t i = 0; ok && i < COUNT_OF(queries); ++i) {
        int32_t value = 0;
        ok = cuda_ok(api, api->cuDeviceGetAttribute(&value, queries[i].attribute, device), "query the GPU", error);
        *queries[i].value = (uint32_t)value;
    }
    info->limits.sm = info->limits.known_as = 10 * major + minor;
    info->memory_bytes = memory;
    info->l2_bytes = l2_bytes;
    info->launches_cooperatively = cooperative != 0;
    info->is_integrated = integrated != 0;
    const double gbps = 2.0 * memory_khz * bus_bits / 8 / 1e6; /* two transfers in each cycle */
    /* An integrated GPU's clock is not its memory's: a GB10 reports the rate of transfers, and an Orin far less. */
    info->peak_gbps = integrated != 0 ? 0 : gbps;
    FORMAT(info->limits.model.name, "%s", info->name);
    info->limits.model.gbps = (uint32_t)gbps;
    info->uuid = uuid_text(&uuid);
    info->pci_address = short_printf("%08X:%02X:%02X.0", pci[0], pci[1], pci[2]);
    if (api->path[LIBRARY_NVRTC][0] != '\0') {
        info->nvrtc = cuda_version(api, LIBRARY_NVRTC);
    }
    return ok;
}

/* The new GPU has its libraries open, and no context yet. */
static Gpu *gpu_new(const Sources *sources, Error *error) {
    Gpu *const gpu = calloc(1, sizeof *gpu);
    uint32_t count = 0;
    if (!(gpu != NULL || FAIL_NO_MEMORY(error)) || !gpu_count(&gpu->api, &count, error) ||
        !cuda_open(&gpu->api, LIBRARY_NVRTC, error) || !cuda_suits_driver(&gpu->api, LIBRARY_NVRTC, error)) {
        free(gpu);
        return NULL;
    }
    gpu->device = (Device){.ops = &gpu_ops, .sources = sources};
    return gpu;
}

/* The context is never released: the runtime, and memory that the caller allocates later, would go with it. */
static bool retain_primary(Gpu *gpu, uint32_t index, Error *error) {
    CUdevice handle = 0;
    return DRIVER(cuDeviceGet(&handle, (int32_t)index), "find the GPU") &&
           DRIVER(cuDevicePrimaryCtxRetain(&gpu->context, handle), "open the GPU");
}

static bool hand_over(Gpu *gpu, bool ok, Device **device) {
    if (ok) {
        *device = &gpu->device;
    } else if (gpu != NULL) {
        gpu_close(&gpu->device);
    }
    return ok;
}

bool gpu_open(uint32_t index, const Sources *sources, Device **device, Error *error) {
    Gpu *const gpu = gpu_new(sources, error);
    void *alarm = NULL;
    bool ok = gpu != NULL && gpu_describe(&gpu->api, index, &gpu->device.info, error) &&
              retain_primary(gpu, index, error) &&
              gpu_allocate_staging(&gpu->device, sizeof(uint32_t), &alarm, error) &&
              DRIVER(cuStreamCreate(&gpu->stream, CU_STREAM_DEFAULT), "create a stream") &&
              DRIVER(cuStreamCreate(&gpu->competing_stream, CU_STREAM_NON_BLOCKING), "create a stream");
    for (uint32_t i = 0; ok && i < GPU_COPY_STREAMS; ++i) {
        ok = DRIVER(cuStreamCreate(&gpu->copy_streams[i], CU_STREAM_NON_BLOCKING), "create a stream");
    }
    if (ok) {
        gpu->alarm = alarm;
        *gpu->alarm = 0;
    }
    return hand_over(gpu, ok, device);
}

bool gpu_enter(const Gpu *gpu, Error *error) {
    return DRIVER(cuCtxPushCurrent(gpu->context), "use the GPU");
}

void gpu_leave(const Gpu *gpu) {
    CUcontext left = NULL;
    (void)gpu->api.cuCtxPopCurrent(&left);
}

bool gpu_attach(const Sources *sources, Device **device, Error *error) {
    Gpu *const gpu = gpu_new(sources, error);
    CUdevice handle = 0;
    bool ok = gpu != NULL && DRIVER(cuCtxGetCurrent(&gpu->context), "find the current context") &&
              (gpu->context != NULL || retain_primary(gpu, 0, error)) && gpu_enter(gpu, error);
    if (ok) {
        const DeviceInfo *const info = &gpu->device.info;
        ok = DRIVER(cuCtxGetDevice(&handle), "find the GPU") &&
             gpu_describe(&gpu->api, (uint32_t)handle, &gpu->device.info, error) && device_is_supported(info, error) &&
             DRIVER(cuStreamCreate(&gpu->stream, CU_STREAM_NON_BLOCKING), "create a stream");
        gpu_leave(gpu);
    }
    return hand_over(gpu, ok, device);
}
