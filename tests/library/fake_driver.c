#include "tests/library/fake_driver.h"

#include <cuda.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

FakeDriver fake_driver;

static CUcontext pushed_over; /* the library pushes one context at a time */

static CUresult note(const char *function) {
    const size_t used = strlen(fake_driver.calls);
    (void)snprintf(fake_driver.calls + used, sizeof fake_driver.calls - used, "%s ", function);
    return CUDA_SUCCESS;
}

static int32_t setting(const char *variable, int32_t usual) {
    const char *const text = getenv(variable);
    return text != NULL ? (int32_t)strtol(text, NULL, 10) : usual;
}

/* Those whose arguments do not matter here. The library refuses a driver that lacks any. */
#define QUOTE(name) #name
#define NOTED(name)                                                                                                    \
    CUresult noted_##name(void) __asm__(QUOTE(name));                                                                  \
    CUresult noted_##name(void) {                                                                                      \
        return note(#name);                                                                                            \
    }

// clang-format off
NOTED(cuInit) NOTED(cuGetErrorName) NOTED(cuGetErrorString) NOTED(cuDeviceGet)
NOTED(cuDeviceGetName) NOTED(cuCtxSetCurrent) NOTED(cuCtxSynchronize) NOTED(cuCtxGetDevice)
NOTED(cuMemGetInfo) NOTED(cuMemHostAlloc) NOTED(cuMemFreeHost) NOTED(cuMemcpyHtoDAsync) NOTED(cuMemcpyDtoHAsync)
NOTED(cuMemcpyDtoDAsync) NOTED(cuStreamSynchronize) NOTED(cuStreamBeginCapture) NOTED(cuStreamEndCapture)
NOTED(cuGraphInstantiateWithFlags) NOTED(cuGraphLaunch) NOTED(cuGraphDestroy) NOTED(cuGraphExecDestroy)
NOTED(cuFuncSetAttribute) NOTED(cuDeviceGetUuid_v2) NOTED(cuLaunchCooperativeKernel)
NOTED(cuOccupancyMaxActiveBlocksPerMultiprocessor)

CUresult cuDeviceGetCount(int *count) {
    // clang-format on
    *count = setting("FAKE_GPUS", 1);
    return note(__func__);
}

CUresult cuDriverGetVersion(int *driverVersion) {
    *driverVersion = setting("FAKE_CUDA", CUDA_VERSION);
    return note(__func__);
}

CUresult cuDeviceTotalMem(size_t *bytes, CUdevice dev) {
    (void)dev;
    *bytes = (size_t)80 << 30;
    return note(__func__);
}

CUresult cuDeviceGetAttribute(int *pi, CUdevice_attribute attrib, CUdevice dev) {
    (void)dev;
    static const int32_t h100[CU_DEVICE_ATTRIBUTE_MAX] = {[CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR] = 9,
                                                          [CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT] = 132,
                                                          [CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN] =
                                                              227 * 1024};
    *pi = h100[attrib];
    return note(__func__);
}

CUresult cuDevicePrimaryCtxRetain(CUcontext *pctx, CUdevice dev) {
    (void)dev;
    *pctx = (CUcontext)&pushed_over;
    return note(__func__);
}

CUresult cuCtxGetCurrent(CUcontext *pctx) {
    *pctx = fake_driver.context;
    return note(__func__);
}

CUresult cuCtxPushCurrent(CUcontext ctx) {
    pushed_over = fake_driver.context;
    fake_driver.context = ctx;
    return note("push");
}

CUresult cuCtxPopCurrent(CUcontext *pctx) {
    *pctx = fake_driver.context;
    fake_driver.context = pushed_over;
    return note("pop");
}

CUresult cuMemAlloc(CUdeviceptr *dptr, size_t bytesize) {
    (void)bytesize;
    if (fake_driver.out_of_memory) {
        return CUDA_ERROR_OUT_OF_MEMORY;
    }
    *dptr = 1 << 20;
    ++fake_driver.allocations;
    return note(__func__);
}

CUresult cuMemFree(CUdeviceptr dptr) {
    (void)dptr;
    --fake_driver.allocations;
    return note(__func__);
}

CUresult cuStreamCreate(CUstream *phStream, unsigned int Flags) {
    (void)Flags;
    *phStream = (CUstream)&fake_driver;
    ++fake_driver.streams;
    return note(__func__);
}

CUresult cuStreamDestroy(CUstream hStream) {
    (void)hStream;
    --fake_driver.streams;
    return note(__func__);
}

CUresult cuModuleLoadData(CUmodule *module, const void *image) {
    *module = (CUmodule)&fake_driver.calls[fake_driver.modules++]; /* any address of its own */
    return memcmp(image, "\177ELF", 4) == 0 ? note(__func__) : CUDA_ERROR_INVALID_IMAGE;
}

CUresult cuModuleGetFunction(CUfunction *hfunc, CUmodule hmod, const char *name) {
    (void)name;
    *hfunc = (CUfunction)hmod;
    return note(__func__);
}

CUresult cuModuleUnload(CUmodule hmod) {
    (void)hmod;
    --fake_driver.modules;
    return note(__func__);
}

CUresult cuMemsetD8Async(CUdeviceptr dstDevice, unsigned char uc, size_t N, CUstream hStream) {
    (void)dstDevice, (void)uc, (void)N;
    fake_driver.stream = hStream;
    return note("memset");
}

CUresult cuLaunchKernel(CUfunction f, unsigned int gridDimX, unsigned int gridDimY, unsigned int gridDimZ,
                        unsigned int blockDimX, unsigned int blockDimY, unsigned int blockDimZ,
                        unsigned int sharedMemBytes, CUstream hStream, void **kernelParams, void **extra) {
    (void)gridDimX, (void)gridDimY, (void)gridDimZ, (void)blockDimY, (void)blockDimZ, (void)sharedMemBytes;
    (void)extra;
    fake_driver.stream = hStream;
    fake_driver.function = f;
    fake_driver.threads = blockDimX;
    memcpy(&fake_driver.params, kernelParams[0], sizeof fake_driver.params);
    return note("launch");
}
