/* CUPTI's range profiler. It counts only what is launched inside a range, and wants three passes.
 * SIM_PROFILER=forbidden refuses it as a driver does to a user without permission, and =crashes ends the process. */
#include "tests/support/sim/sim.h"

#include <stdlib.h>
#include <string.h>

enum { PASSES = 3, IMAGE_BYTES = 16 };

static struct {
    bool enabled, in_range, flushed;
    uint32_t passes, cold_launches;
} profiler;

bool sim_profile(const char *kernel) {
    profiler.cold_launches += profiler.in_range && profiler.flushed;
    profiler.flushed = strstr(kernel, "flush") != NULL;
    return profiler.enabled;
}

#if __has_include(<cupti_range_profiler.h>)
#include <cupti_profiler_host.h>
#include <cupti_range_profiler.h>
#include <cupti_target.h>

static bool is_told(const char *mishap) {
    const char *const told = getenv("SIM_PROFILER");
    return told != NULL && strcmp(told, mishap) == 0;
}

// clang-format off
CUPTI_IGNORED(cuptiProfilerDeInitialize) CUPTI_IGNORED(cuptiProfilerHostDeinitialize)
CUPTI_IGNORED(cuptiProfilerHostConfigAddMetrics) CUPTI_IGNORED(cuptiProfilerHostGetConfigImage)
CUPTI_IGNORED(cuptiProfilerHostGetNumOfPasses) CUPTI_IGNORED(cuptiRangeProfilerSetConfig)
CUPTI_IGNORED(cuptiRangeProfilerCounterDataImageInitialize) CUPTI_IGNORED(cuptiRangeProfilerDecodeData)
CUPTI_IGNORED(cuptiRangeProfilerStart) CUPTI_IGNORED(cuptiProfilerHostGetMetricProperties)

CUptiResult cuptiProfilerInitialize(CUpti_Profiler_Initialize_Params *pParams) {
    // clang-format on
    (void)pParams;
    if (is_told("crashes")) {
        abort();
    }
    return is_told("forbidden") ? CUPTI_ERROR_INSUFFICIENT_PRIVILEGES : CUPTI_SUCCESS;
}

CUptiResult cuptiDeviceGetChipName(CUpti_Device_GetChipName_Params *pParams) {
    pParams->pChipName = "SIM";
    return CUPTI_SUCCESS;
}

CUptiResult cuptiProfilerGetCounterAvailability(CUpti_Profiler_GetCounterAvailability_Params *pParams) {
    pParams->counterAvailabilityImageSize = IMAGE_BYTES;
    return CUPTI_SUCCESS;
}

CUptiResult cuptiProfilerHostInitialize(CUpti_Profiler_Host_Initialize_Params *pParams) {
    pParams->pHostObject = (CUpti_Profiler_Host_Object *)&profiler;
    return CUPTI_SUCCESS;
}

CUptiResult cuptiProfilerHostGetConfigImageSize(CUpti_Profiler_Host_GetConfigImageSize_Params *pParams) {
    pParams->configImageSize = IMAGE_BYTES;
    return CUPTI_SUCCESS;
}

CUptiResult cuptiRangeProfilerGetCounterDataSize(CUpti_RangeProfiler_GetCounterDataSize_Params *pParams) {
    pParams->counterDataSize = IMAGE_BYTES;
    return CUPTI_SUCCESS;
}

CUptiResult cuptiRangeProfilerEnable(CUpti_RangeProfiler_Enable_Params *pParams) {
    (void)pParams;
    profiler.enabled = true;
    profiler.passes = profiler.cold_launches = 0;
    return CUPTI_SUCCESS;
}

CUptiResult cuptiRangeProfilerDisable(CUpti_RangeProfiler_Disable_Params *pParams) {
    (void)pParams;
    profiler.enabled = false;
    return CUPTI_SUCCESS;
}

CUptiResult cuptiRangeProfilerPushRange(CUpti_RangeProfiler_PushRange_Params *pParams) {
    (void)pParams;
    profiler.in_range = true;
    return CUPTI_SUCCESS;
}

CUptiResult cuptiRangeProfilerPopRange(CUpti_RangeProfiler_PopRange_Params *pParams) {
    (void)pParams;
    profiler.in_range = false;
    return CUPTI_SUCCESS;
}

CUptiResult cuptiRangeProfilerStop(CUpti_RangeProfiler_Stop_Params *pParams) {
    pParams->isAllPassSubmitted = ++profiler.passes == PASSES;
    return CUPTI_SUCCESS;
}

/* Every metric is the number of passes whose call came straight after a flush. */
CUptiResult cuptiProfilerHostEvaluateToGpuValues(CUpti_Profiler_Host_EvaluateToGpuValues_Params *pParams) {
    for (size_t i = 0; i < pParams->numMetrics; ++i) {
        pParams->pMetricValues[i] = profiler.cold_launches;
    }
    return CUPTI_SUCCESS;
}
#endif
