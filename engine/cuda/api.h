/* The CUDA libraries, opened at run time from one table. */
#ifndef ENGINE_CUDA_API_H
#define ENGINE_CUDA_API_H

#include "util/error.h"
#include "util/text.h"

#include <cuda.h>
#include <cupti_activity.h>
#include <cupti_callbacks.h>
#include <cupti_version.h>
#include <nvrtc.h>

typedef enum { LIBRARY_DRIVER, LIBRARY_NVRTC, LIBRARY_CUPTI, LIBRARY_COUNT } Library;

/* cuda.h renames many of these (cuMemAlloc to cuMemAlloc_v2). The member, its type and the symbol looked up all go
 * through that renaming, so each symbol is the version that its prototype describes. CUDA 12 does not rename
 * cuDeviceGetUuid, whose first version gives every MIG instance of a card the same UUID. */
// clang-format off
#define CUDA_FUNCTIONS(X)                                                                                              \
    X(DRIVER, cuInit) X(DRIVER, cuDriverGetVersion) X(DRIVER, cuGetErrorName) X(DRIVER, cuGetErrorString)              \
    X(DRIVER, cuDeviceGetCount) X(DRIVER, cuDeviceGet) X(DRIVER, cuDeviceGetName) X(DRIVER, cuDeviceGetAttribute)      \
    X(DRIVER, cuDeviceTotalMem) X(DRIVER, cuDevicePrimaryCtxRetain) X(DRIVER, cuCtxSetCurrent)                         \
    X(DRIVER, cuCtxSynchronize) X(DRIVER, cuMemAlloc) X(DRIVER, cuMemFree) X(DRIVER, cuMemGetInfo)                     \
    X(DRIVER, cuMemHostAlloc) X(DRIVER, cuMemFreeHost) X(DRIVER, cuMemcpyHtoDAsync) X(DRIVER, cuMemcpyDtoHAsync)       \
    X(DRIVER, cuMemcpyDtoDAsync) X(DRIVER, cuMemsetD8Async) X(DRIVER, cuStreamCreate) X(DRIVER, cuStreamDestroy)       \
    X(DRIVER, cuStreamBeginCapture) X(DRIVER, cuStreamEndCapture) X(DRIVER, cuGraphInstantiateWithFlags)               \
    X(DRIVER, cuGraphLaunch) X(DRIVER, cuGraphDestroy) X(DRIVER, cuGraphExecDestroy) X(DRIVER, cuModuleLoadData)       \
    X(DRIVER, cuModuleUnload) X(DRIVER, cuModuleGetFunction) X(DRIVER, cuFuncSetAttribute) X(DRIVER, cuLaunchKernel)   \
    X(DRIVER, cuCtxGetCurrent) X(DRIVER, cuCtxGetDevice) X(DRIVER, cuCtxPushCurrent) X(DRIVER, cuCtxPopCurrent)        \
    X(DRIVER, cuStreamSynchronize) X(DRIVER, cuDeviceGetUuid_v2) X(DRIVER, cuLaunchCooperativeKernel)                  \
    X(DRIVER, cuOccupancyMaxActiveBlocksPerMultiprocessor)                                                             \
    X(NVRTC, nvrtcVersion) X(NVRTC, nvrtcGetErrorString) X(NVRTC, nvrtcGetNumSupportedArchs)                           \
    X(NVRTC, nvrtcGetSupportedArchs) X(NVRTC, nvrtcCreateProgram) X(NVRTC, nvrtcDestroyProgram)                        \
    X(NVRTC, nvrtcCompileProgram) X(NVRTC, nvrtcGetProgramLogSize) X(NVRTC, nvrtcGetProgramLog)                        \
    X(NVRTC, nvrtcGetCUBINSize) X(NVRTC, nvrtcGetCUBIN) X(NVRTC, nvrtcGetPTXSize) X(NVRTC, nvrtcGetPTX)                \
    X(CUPTI, cuptiGetVersion) X(CUPTI, cuptiGetResultString) X(CUPTI, cuptiSubscribe)                                  \
    X(CUPTI, cuptiActivityRegisterCallbacks) X(CUPTI, cuptiActivityEnable) X(CUPTI, cuptiActivityDisable)              \
    X(CUPTI, cuptiActivityFlushAll) X(CUPTI, cuptiActivityGetNextRecord) X(CUPTI, cuptiActivityGetNumDroppedRecords)
// clang-format on

/* It starts as {0}. Libraries stay loaded until the process ends. */
typedef struct {
#define DECLARE(library, name) __typeof__(name) *name; // NOLINT(bugprone-macro-parentheses): it declares `name`
    CUDA_FUNCTIONS(DECLARE)
#undef DECLARE
    char path[LIBRARY_COUNT][512]; /* of each one that is open */
} CudaApi;

/* On failure it names the library or the symbol that is missing. */
bool cuda_open(CudaApi *api, Library library, Error *error);

/* The library must be open. A driver runs what comes from its own major version of CUDA, or an earlier one. */
bool cuda_suits_driver(const CudaApi *api, Library library, Error *error);

/* The version of an open library, as in "13.0", and as a number: 12080 for CUDA 12.8, or CUPTI's own. They are "" and
 * -1 if the library does not answer. The number is also -1 for a driver that is not open. */
int32_t cuda_version_number(const CudaApi *api, Library library);
ShortText cuda_version(const CudaApi *api, Library library);

#define CUDA_HARDWARE_ERROR "a hardware error" /* in the message, where the driver says so */

/* Turns a driver result into an Error of the right kind. `doing` completes "cannot ...". */
bool cuda_ok(const CudaApi *api, CUresult result, const char *doing, Error *error);

#endif
