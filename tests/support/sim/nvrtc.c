/* Stands in for NVRTC where a test needs many kernels and none of their machine code. Each compiles at once; or in a
 * tenth of a second, if $SIM_COMPILES names a file, which then gets a line. */
#include <nvrtc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char REPORT[] = "0 bytes stack frame, 0 bytes spill stores; used 32 registers";
static const char IMAGE[] = "no machine code";

nvrtcResult nvrtcVersion(int *major, int *minor) {
    *major = 13;
    *minor = 0;
    return NVRTC_SUCCESS;
}

const char *nvrtcGetErrorString(nvrtcResult result) {
    (void)result;
    return "the simulation failed";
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
    FILE *const log = getenv("SIM_COMPILES") != NULL ? fopen(getenv("SIM_COMPILES"), "a") : NULL;
    if (log != NULL) {
        (void)fputs("compiled\n", log);
        (void)fclose(log);
        (void)usleep(100000);
    }
    return NVRTC_SUCCESS;
}

/* Those whose arguments do not matter here. */
#define IGNORED(name)                                                                                                  \
    nvrtcResult ignored_##name(void) __asm__(#name);                                                                   \
    nvrtcResult ignored_##name(void) {                                                                                 \
        return NVRTC_SUCCESS;                                                                                          \
    }

/* The pair of functions that hands over a text, with the names that nvrtc.h gives their parameters. */
#define GIVES(name, text, size, bytes)                                                                                 \
    nvrtcResult name##Size(nvrtcProgram prog, size_t *(size)) {                                                        \
        (void)prog;                                                                                                    \
        *(size) = sizeof(text);                                                                                        \
        return NVRTC_SUCCESS;                                                                                          \
    }                                                                                                                  \
    nvrtcResult name(nvrtcProgram prog, char *(bytes)) {                                                               \
        (void)prog;                                                                                                    \
        memcpy(bytes, text, sizeof(text));                                                                             \
        return NVRTC_SUCCESS;                                                                                          \
    }

IGNORED(nvrtcCreateProgram)
IGNORED(nvrtcDestroyProgram)
GIVES(nvrtcGetProgramLog, REPORT, logSizeRet, log)
GIVES(nvrtcGetCUBIN, IMAGE, cubinSizeRet, cubin)
GIVES(nvrtcGetPTX, IMAGE, ptxSizeRet, ptx)
