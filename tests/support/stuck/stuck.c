/* Stands in for an NVRTC whose compile never returns, and for a CUPTI that loads but answers nothing. */
#include <cupti_result.h>
#include <nvrtc.h>
#include <stdbool.h>
#include <stddef.h>
#include <unistd.h>

/* Defines a function whose arguments do not matter here. */
#define ANSWERS(name, result)                                                                                          \
    int answers_##name(void) __asm__(#name);                                                                           \
    int answers_##name(void) {                                                                                         \
        return result;                                                                                                 \
    }

// clang-format off
ANSWERS(nvrtcGetErrorString, 0) ANSWERS(nvrtcCreateProgram, NVRTC_SUCCESS) ANSWERS(nvrtcDestroyProgram, NVRTC_SUCCESS)
ANSWERS(nvrtcGetProgramLogSize, 0) ANSWERS(nvrtcGetProgramLog, 0) ANSWERS(nvrtcGetCUBINSize, 0) ANSWERS(nvrtcGetCUBIN, 0)
ANSWERS(nvrtcGetPTXSize, 0) ANSWERS(nvrtcGetPTX, 0)

#define SILENT(name) ANSWERS(name, CUPTI_ERROR_NOT_INITIALIZED)
SILENT(cuptiGetVersion) SILENT(cuptiGetResultString) SILENT(cuptiSubscribe)
SILENT(cuptiActivityRegisterCallbacks) SILENT(cuptiActivityEnable) SILENT(cuptiActivityDisable)
SILENT(cuptiActivityFlushAll) SILENT(cuptiActivityGetNextRecord) SILENT(cuptiActivityGetNumDroppedRecords)
    // clang-format on

    nvrtcResult nvrtcVersion(int *major, int *minor) {
    *major = 13;
    *minor = 0;
    return NVRTC_SUCCESS;
}

nvrtcResult nvrtcGetNumSupportedArchs(int *numArchs) {
    *numArchs = 1;
    return NVRTC_SUCCESS;
}

nvrtcResult nvrtcGetSupportedArchs(int *supportedArchs) {
    *supportedArchs = 90;
    return NVRTC_SUCCESS;
}

nvrtcResult nvrtcCompileProgram(nvrtcProgram prog, int numOptions, const char *const *options) {
    (void)prog, (void)numOptions, (void)options;
    while (true) {
        (void)pause();
    }
}
