/* Each function of CUPTI's profiler takes one struct, which starts with its size. Later headers add fields, and an
 * earlier library refuses a size that it does not know. So each size ends at the last field of CUDA 13.0 and before. */
#ifndef ENGINE_COUNTERS_STRUCT_SIZES_H
#define ENGINE_COUNTERS_STRUCT_SIZES_H

#define LAST_OF_Device_GetChipName pChipName
#define LAST_OF_Profiler_DeInitialize pPriv
#define LAST_OF_Profiler_GetCounterAvailability pCounterAvailabilityImage
#define LAST_OF_Profiler_Host_ConfigAddMetrics numMetrics
#define LAST_OF_Profiler_Host_Deinitialize pHostObject
#define LAST_OF_Profiler_Host_EvaluateToGpuValues pMetricValues
#define LAST_OF_Profiler_Host_GetConfigImage pConfigImage
#define LAST_OF_Profiler_Host_GetConfigImageSize configImageSize
#define LAST_OF_Profiler_Host_GetMetricProperties metricType
#define LAST_OF_Profiler_Host_GetNumOfPasses numOfPasses
#define LAST_OF_Profiler_Host_Initialize pHostObject
#define LAST_OF_Profiler_Initialize pPriv
#define LAST_OF_RangeProfiler_CounterDataImage_Initialize pCounterData
#define LAST_OF_RangeProfiler_DecodeData numOfRangeDropped
#define LAST_OF_RangeProfiler_Disable pRangeProfilerObject
#define LAST_OF_RangeProfiler_Enable pRangeProfilerObject
#define LAST_OF_RangeProfiler_GetCounterDataSize counterDataSize
#define LAST_OF_RangeProfiler_PopRange pRangeProfilerObject
#define LAST_OF_RangeProfiler_PushRange pRangeName
#define LAST_OF_RangeProfiler_SetConfig targetNestingLevel
#define LAST_OF_RangeProfiler_Start pRangeProfilerObject
#define LAST_OF_RangeProfiler_Stop isAllPassSubmitted

#define SIZE_UP_TO(type, field) CUPTI_PROFILER_STRUCT_SIZE(type, field)
#define PARAMS(kind, ...)                                                                                              \
    ((CUpti_##kind##_Params){.structSize = SIZE_UP_TO(CUpti_##kind##_Params, LAST_OF_##kind), __VA_ARGS__})

#endif
