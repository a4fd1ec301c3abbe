#include "engine/counters/profiler.h"

#define STALL_METRIC(unused, id, name) {{"smsp__average_warps_issue_stalled_" name "_per_issue_active.ratio"}},

const Metric METRICS[METRIC_COUNT] = {
    [METRIC_READ_BYTES] = {{"dram__bytes_read.sum", "dram__bytes_op_read.sum"}},
    [METRIC_WRITE_BYTES] = {{"dram__bytes_write.sum", "dram__bytes_op_write.sum"}},
    [METRIC_PEAK_BYTES_PER_CYCLE] = {{"dram__bytes.sum.peak_sustained"}},
    [METRIC_DRAM_CYCLES_PER_SECOND] = {{"dram__cycles_elapsed.avg.per_second"}},
    [METRIC_L2_READ_MISSES] = {{"lts__t_sectors_op_read_lookup_miss.sum"}, true},
    [METRIC_L2_WRITE_MISSES] = {{"lts__t_sectors_op_write_lookup_miss.sum"}, true},
    [METRIC_INSTRUCTIONS] = {{"smsp__inst_executed.sum"}},
    [METRIC_ISSUE] = {{"smsp__issue_active.avg.pct_of_peak_sustained_active"}},
    [METRIC_ALU] = {{"smsp__inst_executed_pipe_alu.avg.pct_of_peak_sustained_active",
                     "sm__inst_executed_pipe_alu.avg.pct_of_peak_sustained_active"}},
    [METRIC_OCCUPANCY] = {{"sm__warps_active.avg.pct_of_peak_sustained_active"}},
    [METRIC_CONFLICTS] = {{"l1tex__data_bank_conflicts_pipe_lsu_mem_shared.sum"}},
    [METRIC_WAVEFRONTS] = {{"l1tex__data_pipe_lsu_wavefronts_mem_shared.sum"}},
    [METRIC_SHARED_PIPE] = {{"l1tex__data_pipe_lsu_wavefronts_mem_shared.avg.pct_of_peak_sustained_active"}},
    [METRIC_WARP_CYCLES] = {{"smsp__average_warp_latency_per_inst_issued.ratio"}},
    STALL_LIST(STALL_METRIC, )};

void metrics_figures(const double *values, uint64_t n, double us, Figures *figures) {
    enum { SECTOR_BYTES = 32 };
    const bool has_dram = !isnan(values[METRIC_READ_BYTES]);
    double *const of = figures->of;
    const double peak_per_us = values[METRIC_PEAK_BYTES_PER_CYCLE] * values[METRIC_DRAM_CYCLES_PER_SECOND] / 1e6;
    of[COLUMN_DRAM_READ_BYTES] = has_dram ? values[METRIC_READ_BYTES] : SECTOR_BYTES * values[METRIC_L2_READ_MISSES];
    of[COLUMN_DRAM_WRITE_BYTES] = has_dram ? values[METRIC_WRITE_BYTES] : SECTOR_BYTES * values[METRIC_L2_WRITE_MISSES];
    of[COLUMN_DRAM_PCT] = 100 * (values[METRIC_READ_BYTES] + values[METRIC_WRITE_BYTES]) / us / peak_per_us;
    of[COLUMN_INSTRUCTIONS] = values[METRIC_INSTRUCTIONS];
    of[COLUMN_INSTRUCTIONS_PER_ITEM] = values[METRIC_INSTRUCTIONS] / (double)n;
    of[COLUMN_ISSUE_PCT] = values[METRIC_ISSUE];
    of[COLUMN_ALU_PCT] = values[METRIC_ALU];
    of[COLUMN_OCCUPANCY_PCT] = values[METRIC_OCCUPANCY];
    of[COLUMN_BANK_CONFLICT_PCT] = 100 * values[METRIC_CONFLICTS] / values[METRIC_WAVEFRONTS];
    of[COLUMN_SHARED_PIPE_PCT] = values[METRIC_SHARED_PIPE];
    for (uint32_t i = 0; i < STALL_COUNT; ++i) {
        of[STALL_COLUMNS[i]] = 100 * values[METRIC_FIRST_STALL + i] / values[METRIC_WARP_CYCLES];
    }
}

#if __has_include(<cupti_range_profiler.h>)

#include "util/files.h"
#include "util/library.h"
#include "util/memory.h"

#include <cupti_profiler_host.h>
#include <cupti_range_profiler.h>
#include <cupti_target.h>
#include <dlfcn.h>

// clang-format off
#define PROFILER_FUNCTIONS(X)                                                                                          \
    X(cuptiProfilerInitialize) X(cuptiProfilerDeInitialize) X(cuptiDeviceGetChipName)                                  \
    X(cuptiProfilerGetCounterAvailability) X(cuptiProfilerHostInitialize) X(cuptiProfilerHostDeinitialize)             \
    X(cuptiProfilerHostConfigAddMetrics) X(cuptiProfilerHostGetConfigImageSize) X(cuptiProfilerHostGetConfigImage)     \
    X(cuptiProfilerHostGetNumOfPasses) X(cuptiProfilerHostEvaluateToGpuValues) X(cuptiRangeProfilerEnable)             \
    X(cuptiRangeProfilerDisable) X(cuptiRangeProfilerGetCounterDataSize)                                               \
    X(cuptiRangeProfilerCounterDataImageInitialize) X(cuptiRangeProfilerSetConfig) X(cuptiRangeProfilerStart)          \
    X(cuptiRangeProfilerStop) X(cuptiRangeProfilerPushRange) X(cuptiRangeProfilerPopRange)                             \
    X(cuptiRangeProfilerDecodeData) X(cuptiProfilerHostGetMetricProperties)
// clang-format on

/* Each function of CUPTI's profiler takes one struct, which starts with its size. Later headers add fields, and an
 * earlier library refuses a size that it does not know. So the size ends at `last`, the last field of CUDA 13.0 and
 * before. */
#define PARAMS(kind, last, ...)                                                                                        \
    ((CUpti_##kind##_Params){.structSize = CUPTI_PROFILER_STRUCT_SIZE(CUpti_##kind##_Params, last), __VA_ARGS__})

enum { MOST_PASSES = 64 };

struct Profiler {
#define DECLARE(name) __typeof__(name) *name; // NOLINT(bugprone-macro-parentheses): it declares `name`
    PROFILER_FUNCTIONS(DECLARE)
#undef DECLARE
    const CudaApi *api;
    CUpti_Profiler_Host_Object *host;
    uint8_t *config;
    size_t config_bytes;
    size_t count; /* of the metrics that the chip has */
    const char *names[METRIC_COUNT];
    MetricId ids[METRIC_COUNT];
};

#define CUPTI(function, params) cupti_ok(profiler, profiler->function(&(params)), #function, error)

static bool cupti_ok(const Profiler *profiler, CUptiResult result, const char *function, Error *error) {
    const char *name = "an unknown error";
    if (result == CUPTI_SUCCESS) {
        return true;
    }
    if (result == CUPTI_ERROR_INSUFFICIENT_PRIVILEGES) {
        return FAIL(error, ERROR_UNAVAILABLE,
                    "the driver keeps its counters for administrators. Run as root, give a container "
                    "--cap-add SYS_ADMIN, or load the nvidia module with NVreg_RestrictProfilingToAdminUsers=0");
    }
    (void)profiler->api->cuptiGetResultString(result, &name);
    return FAIL(error, ERROR_UNAVAILABLE, "%s failed with %s (%d)%s", function, name, (int32_t)result,
                result == CUPTI_ERROR_HARDWARE_BUSY ? "; stop ncu, or pause DCGM with dcgmi profile --pause" : "");
}

/* CUPTI opens these two by their bare names, which fails where its own folder is not on the loader's path. */
static bool open_companions(const char *cupti, Error *error) {
    static const char *const files[] = {"libnvperf_host.so", "libnvperf_target.so"};
    for (size_t i = 0; i < COUNT_OF(files); ++i) {
        if (dlopen(path_join(path_folder(cupti).text, files[i]).text, RTLD_NOW | RTLD_LOCAL) == NULL &&
            dlopen(files[i], RTLD_NOW | RTLD_LOCAL) == NULL) {
            return FAIL(error, ERROR_UNAVAILABLE,
                        "%s is missing beside %s. It comes with the CUDA toolkit and with NVIDIA's nvidia-cuda-cupti "
                        "wheel; set SCANSCOPE_CUPTI to the libcupti of one of those",
                        files[i], cupti);
        }
    }
    return true;
}

/* Returns NULL on failure. */
static Profiler *profiler_new(const CudaApi *api, Error *error) {
#define DESCRIBE(name) {#name, offsetof(Profiler, name)},
    static const LibraryFunction functions[] = {PROFILER_FUNCTIONS(DESCRIBE)};
    const char *const path = api->path[LIBRARY_CUPTI];
    Profiler profiler = {.api = api};
    const char *const missing =
        library_bind(dlopen(path, RTLD_NOW | RTLD_LOCAL), functions, COUNT_OF(functions), &profiler);
    if (missing != NULL) {
        error_set(error, ERROR_UNAVAILABLE, "%s lacks %s. Set SCANSCOPE_CUPTI to the libcupti of CUDA 12.6 or later",
                  path, missing);
    }
    return missing == NULL && open_companions(path, error) ? memcpy(NEW(Profiler), &profiler, sizeof profiler) : NULL;
}

/* A metric that the chip lacks costs only its own figure. The others are added together, so that they share passes. */
static bool add_metrics(Profiler *profiler, Error *error) {
    profiler->count = 0;
    for (MetricId id = 0; id < METRIC_COUNT; ++id) {
        bool known = false;
        const bool has_dram = profiler->count > 0 && profiler->ids[0] == METRIC_READ_BYTES;
        if (METRICS[id].only_without_dram && has_dram) {
            continue;
        }
        for (size_t i = 0; !known && i < COUNT_OF(METRICS[id].names) && METRICS[id].names[i] != NULL; ++i) {
            profiler->names[profiler->count] = METRICS[id].names[i];
            profiler->ids[profiler->count] = id;
            known = profiler->cuptiProfilerHostGetMetricProperties(
                        &PARAMS(Profiler_Host_GetMetricProperties, metricType, .pHostObject = profiler->host,
                                .pMetricName = METRICS[id].names[i])) == CUPTI_SUCCESS;
        }
        profiler->count += known;
    }
    return CUPTI(cuptiProfilerHostConfigAddMetrics,
                 PARAMS(Profiler_Host_ConfigAddMetrics, numMetrics, .pHostObject = profiler->host,
                        .ppMetricNames = profiler->names, .numMetrics = profiler->count));
}

static void close_host(Profiler *profiler) {
    if (profiler->host != NULL) {
        (void)profiler->cuptiProfilerHostDeinitialize(
            &PARAMS(Profiler_Host_Deinitialize, pHostObject, .pHostObject = profiler->host));
    }
    profiler->host = NULL;
    free(profiler->config);
    profiler->config = NULL;
}

static bool configure(Profiler *profiler, const char *chip, const uint8_t *availability, Error *error) {
    CUpti_Profiler_Host_Initialize_Params host =
        PARAMS(Profiler_Host_Initialize, pHostObject, .profilerType = CUPTI_PROFILER_TYPE_RANGE_PROFILER,
               .pChipName = chip, .pCounterAvailabilityImage = availability);
    if (!CUPTI(cuptiProfilerHostInitialize, host)) {
        return FAIL_IN(error, "for the chip %s", chip);
    }
    profiler->host = host.pHostObject;
    CUpti_Profiler_Host_GetConfigImageSize_Params size =
        PARAMS(Profiler_Host_GetConfigImageSize, configImageSize, .pHostObject = profiler->host);
    bool ok = add_metrics(profiler, error) && CUPTI(cuptiProfilerHostGetConfigImageSize, size);
    profiler->config_bytes = ok ? size.configImageSize : 0;
    profiler->config = NEW_ARRAY(uint8_t, profiler->config_bytes);
    ok = ok && CUPTI(cuptiProfilerHostGetConfigImage,
                     PARAMS(Profiler_Host_GetConfigImage, pConfigImage, .pHostObject = profiler->host,
                            .configImageSize = profiler->config_bytes, .pConfigImage = profiler->config));
    if (!ok) {
        close_host(profiler);
    }
    return ok;
}

static bool configure_for_gpu(Profiler *profiler, const Gpu *gpu, Error *error) {
    CUpti_Device_GetChipName_Params chip =
        PARAMS(Device_GetChipName, pChipName, .deviceIndex = gpu->device.info.choice.index);
    CUpti_Profiler_GetCounterAvailability_Params available =
        PARAMS(Profiler_GetCounterAvailability, pCounterAvailabilityImage, .ctx = gpu->context);
    if (!CUPTI(cuptiDeviceGetChipName, chip) || !CUPTI(cuptiProfilerGetCounterAvailability, available)) {
        return false;
    }
    available.pCounterAvailabilityImage = NEW_ARRAY(uint8_t, available.counterAvailabilityImageSize);
    const bool ok = CUPTI(cuptiProfilerGetCounterAvailability, available) &&
                    configure(profiler, chip.pChipName, available.pCounterAvailabilityImage, error);
    free(available.pCounterAvailabilityImage);
    return ok;
}

/* Sets up one range, which the caller replays. `data` gets its counts. */
static bool prepare_data(Profiler *profiler, CUpti_RangeProfiler_Object *object, uint8_t *data, size_t bytes,
                         Error *error) {
    return CUPTI(cuptiRangeProfilerCounterDataImageInitialize,
                 PARAMS(RangeProfiler_CounterDataImage_Initialize, pCounterData, .pRangeProfilerObject = object,
                        .counterDataSize = bytes, .pCounterData = data)) &&
           CUPTI(cuptiRangeProfilerSetConfig,
                 PARAMS(RangeProfiler_SetConfig, targetNestingLevel, .pRangeProfilerObject = object,
                        .configSize = profiler->config_bytes, .pConfig = profiler->config,
                        .counterDataImageSize = bytes, .pCounterDataImage = data, .range = CUPTI_UserRange,
                        .replayMode = CUPTI_UserReplay, .maxRangesPerPass = 1, .numNestingLevels = 1,
                        .minNestingLevel = 1, .targetNestingLevel = 1));
}

static bool run_passes(const Profiler *profiler, CUpti_RangeProfiler_Object *object, Sampler *sampler, TimedCall call,
                       Error *error) {
    Device *const device = &sampler->gpu->device;
    CUpti_RangeProfiler_Stop_Params stop =
        PARAMS(RangeProfiler_Stop, isAllPassSubmitted, .pRangeProfilerObject = object);
    bool ok = true;
    for (uint32_t pass = 0; ok && !stop.isAllPassSubmitted; ++pass) {
        ok = (pass < MOST_PASSES || FAIL(error, ERROR_UNAVAILABLE, "CUPTI wants more than %d passes", MOST_PASSES)) &&
             sampler_flush(sampler, error) &&
             CUPTI(cuptiRangeProfilerStart,
                   PARAMS(RangeProfiler_Start, pRangeProfilerObject, .pRangeProfilerObject = object)) &&
             CUPTI(cuptiRangeProfilerPushRange,
                   PARAMS(RangeProfiler_PushRange, pRangeName, .pRangeProfilerObject = object, .pRangeName = "call")) &&
             call.queue(call.context, error) &&
             CUPTI(cuptiRangeProfilerPopRange,
                   PARAMS(RangeProfiler_PopRange, pRangeProfilerObject, .pRangeProfilerObject = object)) &&
             device->ops->finish(device, error) && CUPTI(cuptiRangeProfilerStop, stop);
    }
    return ok;
}

static bool evaluate(Profiler *profiler, CUpti_RangeProfiler_Object *object, const uint8_t *data, size_t bytes,
                     double *values, Error *error) {
    CUpti_RangeProfiler_DecodeData_Params decode =
        PARAMS(RangeProfiler_DecodeData, numOfRangeDropped, .pRangeProfilerObject = object);
    double found[METRIC_COUNT] = {0};
    const bool ok =
        CUPTI(cuptiRangeProfilerDecodeData, decode) &&
        (decode.numOfRangeDropped == 0 || FAIL(error, ERROR_UNAVAILABLE, "CUPTI dropped its counts")) &&
        CUPTI(cuptiProfilerHostEvaluateToGpuValues,
              PARAMS(Profiler_Host_EvaluateToGpuValues, pMetricValues, .pHostObject = profiler->host,
                     .pCounterDataImage = data, .counterDataImageSize = bytes, .ppMetricNames = profiler->names,
                     .numMetrics = profiler->count, .pMetricValues = found));
    for (size_t i = 0; ok && i < profiler->count; ++i) {
        values[profiler->ids[i]] = found[i];
    }
    return ok;
}

static bool count_initialised(Profiler *profiler, Sampler *sampler, TimedCall call, double *values, Error *error) {
    CUpti_RangeProfiler_Enable_Params enable =
        PARAMS(RangeProfiler_Enable, pRangeProfilerObject, .ctx = sampler->gpu->context);
    if ((profiler->host == NULL && !configure_for_gpu(profiler, sampler->gpu, error)) ||
        !CUPTI(cuptiRangeProfilerEnable, enable)) {
        return false;
    }
    CUpti_RangeProfiler_Object *const object = enable.pRangeProfilerObject;
    CUpti_RangeProfiler_GetCounterDataSize_Params size = PARAMS(
        RangeProfiler_GetCounterDataSize, counterDataSize, .pRangeProfilerObject = object,
        .pMetricNames = profiler->names, .numMetrics = profiler->count, .maxNumOfRanges = 1, .maxNumRangeTreeNodes = 1);
    bool ok = CUPTI(cuptiRangeProfilerGetCounterDataSize, size);
    uint8_t *const data = NEW_ARRAY(uint8_t, ok ? size.counterDataSize : 0);
    ok = ok && prepare_data(profiler, object, data, size.counterDataSize, error) &&
         run_passes(profiler, object, sampler, call, error) &&
         evaluate(profiler, object, data, size.counterDataSize, values, error);
    (void)profiler->cuptiRangeProfilerDisable(
        &PARAMS(RangeProfiler_Disable, pRangeProfilerObject, .pRangeProfilerObject = object));
    free(data);
    return ok;
}

bool profiler_count(Profiler **kept, Sampler *sampler, TimedCall call, double values[METRIC_COUNT], Error *error) {
    for (MetricId id = 0; id < METRIC_COUNT; ++id) {
        values[id] = (double)NAN;
    }
    *kept = *kept != NULL ? *kept : profiler_new(&sampler->gpu->api, error);
    Profiler *const profiler = *kept;
    if (profiler == NULL || !CUPTI(cuptiProfilerInitialize, PARAMS(Profiler_Initialize, pPriv, ))) {
        return false;
    }
    const bool ok = count_initialised(profiler, sampler, call, values, error);
    (void)profiler->cuptiProfilerDeInitialize(&PARAMS(Profiler_DeInitialize, pPriv, ));
    return ok;
}

bool profiler_try_chip(CudaApi *api, const char *chip, bool has[METRIC_COUNT], size_t *passes, Error *error) {
    Profiler *const profiler = cuda_open(api, LIBRARY_CUPTI, error) ? profiler_new(api, error) : NULL;
    if (profiler == NULL) {
        return false;
    }
    bool ok = configure(profiler, chip, NULL, error);
    CUpti_Profiler_Host_GetNumOfPasses_Params counted =
        PARAMS(Profiler_Host_GetNumOfPasses, numOfPasses, .configImageSize = profiler->config_bytes,
               .pConfigImage = profiler->config);
    ok = ok && CUPTI(cuptiProfilerHostGetNumOfPasses, counted);
    *passes = counted.numOfPasses;
    memset(has, 0, METRIC_COUNT * sizeof *has);
    for (size_t i = 0; i < profiler->count; ++i) {
        has[profiler->ids[i]] = true;
    }
    profiler_close(profiler);
    return ok;
}

void profiler_close(Profiler *profiler) {
    if (profiler != NULL) {
        close_host(profiler);
        free(profiler);
    }
}

#else

#define BUILT_WITHOUT "this scanscope was built with a CUDA older than 12.6. Build it with a later one"

bool profiler_count(Profiler **kept, Sampler *sampler, TimedCall call, double values[METRIC_COUNT], Error *error) {
    (void)kept, (void)sampler, (void)call, (void)values;
    return FAIL(error, ERROR_UNAVAILABLE, BUILT_WITHOUT);
}

bool profiler_try_chip(CudaApi *api, const char *chip, bool has[METRIC_COUNT], size_t *passes, Error *error) {
    (void)api, (void)chip, (void)has, (void)passes;
    return FAIL(error, ERROR_UNAVAILABLE, BUILT_WITHOUT);
}

void profiler_close(Profiler *profiler) {
    (void)profiler;
}

#endif
