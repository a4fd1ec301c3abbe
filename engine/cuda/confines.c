#include "engine/cuda/confines.h"

#include <dlfcn.h>

/* These calls are not in CudaApi, since scanscope runs without them. */
#define LOOK_UP(name) __typeof__(name) *const name##_ = (__typeof__(name) *)find(gpu, #name, &found, error)
#define DRIVER(call, doing) cuda_ok(&gpu->api, call, doing, error)

typedef void AnyFunction(void);

static AnyFunction *find(const Gpu *gpu, const char *name, bool *found, Error *error) {
    void *const driver = dlopen(gpu->api.path[LIBRARY_DRIVER], RTLD_NOW | RTLD_NOLOAD);
    void *const address = driver != NULL ? dlsym(driver, name) : NULL;
    AnyFunction *function = NULL;
    memcpy(&function, &address, sizeof address);
    *found = *found && (address != NULL || FAIL(error, ERROR_UNAVAILABLE, "this driver lacks %s", name));
    return function;
}

/* An island has as much unmapped room on each side as it is long. */
static bool map_island(Gpu *gpu, uint64_t *address, Error *error) {
    bool found = true;
    LOOK_UP(cuMemAddressReserve);
    LOOK_UP(cuMemCreate);
    LOOK_UP(cuMemMap);
    LOOK_UP(cuMemSetAccess);
    const CUmemLocation card = {.type = CU_MEM_LOCATION_TYPE_DEVICE, .id = (int32_t)gpu->device.info.choice.index};
    const CUmemAllocationProp pinned = {.type = CU_MEM_ALLOCATION_TYPE_PINNED, .location = card};
    const CUmemAccessDesc access = {card, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
    CUmemGenericAllocationHandle memory = 0;
    CUdeviceptr room = 0;
    const bool ok = found &&
                    DRIVER(cuMemAddressReserve_(&room, 3 * (size_t)ISLAND_BYTES, 0, 0, 0), "reserve addresses") &&
                    DRIVER(cuMemCreate_(&memory, ISLAND_BYTES, &pinned, 0), "allocate memory to map") &&
                    DRIVER(cuMemMap_(room + ISLAND_BYTES, ISLAND_BYTES, 0, memory, 0), "map memory") &&
                    DRIVER(cuMemSetAccess_(room + ISLAND_BYTES, ISLAND_BYTES, &access, 1), "open mapped memory");
    *address = ok ? room + ISLAND_BYTES : 0;
    return ok;
}

bool gpu_island(Gpu *gpu, uint32_t number, uint64_t *address, Error *error) {
    const bool ok = gpu->islands[number] != 0 || map_island(gpu, &gpu->islands[number], error);
    *address = gpu->islands[number];
    return ok;
}

#if CUDA_VERSION >= 12050

bool gpu_confine(Gpu *gpu, Error *error) {
    bool found = true;
    LOOK_UP(cuDeviceGetDevResource);
    LOOK_UP(cuDevSmResourceSplitByCount);
    LOOK_UP(cuDevResourceGenerateDesc);
    LOOK_UP(cuGreenCtxCreate);
    LOOK_UP(cuGreenCtxStreamCreate);
    CUdevice card = 0;
    CUdevResource all;
    CUdevResource few;
    CUdevResourceDesc description = NULL;
    CUgreenCtx context = NULL;
    uint32_t groups = 1;
    return gpu->confined_stream != NULL ||
           (found && DRIVER(gpu->api.cuCtxGetDevice(&card), "find the GPU") &&
            DRIVER(cuDeviceGetDevResource_(card, &all, CU_DEV_RESOURCE_TYPE_SM), "list the SMs") &&
            DRIVER(cuDevSmResourceSplitByCount_(&few, &groups, &all, NULL, 0, CONFINED_SMS), "set a few SMs apart") &&
            DRIVER(cuDevResourceGenerateDesc_(&description, &few, 1), "set a few SMs apart") &&
            DRIVER(cuGreenCtxCreate_(&context, description, card, CU_GREEN_CTX_DEFAULT_STREAM),
                   "make a green context") &&
            DRIVER(cuGreenCtxStreamCreate_(&gpu->confined_stream, context, CU_STREAM_NON_BLOCKING, 0),
                   "create a stream"));
}

#else

bool gpu_confine(Gpu *gpu, Error *error) {
    (void)gpu;
    return FAIL(error, ERROR_UNAVAILABLE, "scanscope was built with the headers of a CUDA before 12.5");
}

#endif
