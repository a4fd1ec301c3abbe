#include "engine/counters/profiler.h"

#if __has_include(<cupti_range_profiler.h>)

#include "engine/counters/struct_sizes.h"
#include "util/files.h"
#include "util/library.h"

#include <cupti_profiler_host.h>
#include <cupti_range_profiler.h>
#include <cupti_target.h>
#include <dlfcn.h>
#include <stdlib.h>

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

enum { MOST_PASSES = 64 };

struct Profiler {
#define DECLARE(name) __typeof__(name) *name; // NOLINT(bugprone-macro-parentheses): it declares `name`
    PROFILER_FUNCTIONS(DECLARE)
#undef DECLARE
    const CudaApi *api;
    CUpti_Profiler_Host_Object *host;
    Text config;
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

static bool find_functions(Profiler *profiler, Error *error) {
#define DESCRIBE(name) {#name, offsetof(Profiler, name)},
    static const LibraryFunction functions[] = {PROFILER_FUNCTIONS(DESCRIBE)};
    const char *const path = profiler->api->path[LIBRARY_CUPTI];
    void *const library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    const char *const missing = library_bind(library, functions, COUNT_OF(functions), profiler);
    if (missing != NULL) {
        return FAIL(error, ERROR_UNAVAILABLE, "%s lacks %s. Set SCANSCOPE_CUPTI to the libcupti of CUDA 12.6 or later",
                    path, missing);
    }
    return open_companions(path, error);
}

static bool profiler_new(Profiler **made, const CudaApi *api, Error *error) {
    Profiler *const profiler = calloc(1, sizeof *profiler);
    if (profiler == NULL) {
        return FAIL_NO_MEMORY(error);
    }
    profiler->api = api;
    if (!find_functions(profiler, error)) {
        free(profiler);
        return false;
    }
    *made = profiler;
    return true;
}

/* Returns `bytes` zeros, or NULL. */
static uint8_t *make_room(Text *image, size_t bytes, Error *error) {
    if (!text_reserve(image, bytes)) {
        (void)FAIL_NO_MEMORY(error);
        return NULL;
    }
    image->length = bytes;
    return memset(image->bytes, 0, bytes);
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
                        &PARAMS(Profiler_Host_GetMetricProperties, .pHostObject = profiler->host,
                                .pMetricName = METRICS[id].names[i])) == CUPTI_SUCCESS;
        }
        profiler->count += known;
    }
    return CUPTI(cuptiProfilerHostConfigAddMetrics,
                 PARAMS(Profiler_Host_ConfigAddMetrics, .pHostObject = profiler->host, .ppMetricNames = profiler->names,
                        .numMetrics = profiler->count));
}

static void close_host(Profiler *profiler) {
    if (profiler->host != NULL) {
        (void)profiler->cuptiProfilerHostDeinitialize(
            &PARAMS(Profiler_Host_Deinitialize, .pHostObject = profiler->host));
    }
    profiler->host = NULL;
    text_free(&profiler->config);
}

static bool configure(Profiler *profiler, const char *chip, const uint8_t *availability, Error *error) {
    CUpti_Profiler_Host_Initialize_Params host =
        PARAMS(Profiler_Host_Initialize, .profilerType = CUPTI_PROFILER_TYPE_RANGE_PROFILER, .pChipName = chip,
               .pCounterAvailabilityImage = availability);
    if (!CUPTI(cuptiProfilerHostInitialize, host)) {
        return FAIL_IN(error, "for the chip %s", chip);
    }
    profiler->host = host.pHostObject;
    CUpti_Profiler_Host_GetConfigImageSize_Params size =
        PARAMS(Profiler_Host_GetConfigImageSize, .pHostObject = profiler->host);
    uint8_t *const image = add_metrics(profiler, error) && CUPTI(cuptiProfilerHostGetConfigImageSize, size)
                               ? make_room(&profiler->config, size.configImageSize, error)
                               : NULL;
    const bool ok = image != NULL && CUPTI(cuptiProfilerHostGetConfigImage,
                                           PARAMS(Profiler_Host_GetConfigImage, .pHostObject = profiler->host,
                                                  .configImageSize = size.configImageSize, .pConfigImage = image));
    if (!ok) {
        close_host(profiler);
    }
    return ok;
}

static bool configure_for_gpu(Profiler *profiler, const Gpu *gpu, Error *error) {
    CUpti_Device_GetChipName_Params chip = PARAMS(Device_GetChipName, .deviceIndex = gpu->device.info.choice.index);
    CUpti_Profiler_GetCounterAvailability_Params available =
        PARAMS(Profiler_GetCounterAvailability, .ctx = gpu->context);
    Text image = {0};
    bool ok = CUPTI(cuptiDeviceGetChipName, chip) && CUPTI(cuptiProfilerGetCounterAvailability, available);
    available.pCounterAvailabilityImage = ok ? make_room(&image, available.counterAvailabilityImageSize, error) : NULL;
    ok = available.pCounterAvailabilityImage != NULL && CUPTI(cuptiProfilerGetCounterAvailability, available) &&
         configure(profiler, chip.pChipName, available.pCounterAvailabilityImage, error);
    text_free(&image);
    return ok;
}

/* One range, which the caller replays. */
static bool prepare_data(Profiler *profiler, CUpti_RangeProfiler_Object *object, Text *data, Error *error) {
    CUpti_RangeProfiler_GetCounterDataSize_Params size =
        PARAMS(RangeProfiler_GetCounterDataSize, .pRangeProfilerObject = object, .pMetricNames = profiler->names,
               .numMetrics = profiler->count, .maxNumOfRanges = 1, .maxNumRangeTreeNodes = 1);
    uint8_t *const image =
        CUPTI(cuptiRangeProfilerGetCounterDataSize, size) ? make_room(data, size.counterDataSize, error) : NULL;
    return image != NULL &&
           CUPTI(cuptiRangeProfilerCounterDataImageInitialize,
                 PARAMS(RangeProfiler_CounterDataImage_Initialize, .pRangeProfilerObject = object,
                        .counterDataSize = data->length, .pCounterData = image)) &&
           CUPTI(cuptiRangeProfilerSetConfig,
                 PARAMS(RangeProfiler_SetConfig, .pRangeProfilerObject = object, .configSize = profiler->config.length,
                        .pConfig = (const uint8_t *)profiler->config.bytes, .counterDataImageSize = data->length,
                        .pCounterDataImage = image, .range = CUPTI_UserRange, .replayMode = CUPTI_UserReplay,
                        .maxRangesPerPass = 1, .numNestingLevels = 1, .minNestingLevel = 1, .targetNestingLevel = 1));
}

static bool run_passes(const Profiler *profiler, CUpti_RangeProfiler_Object *object, Sampler *sampler, TimedCall call,
                       Error *error) {
    Device *const device = &sampler->gpu->device;
    CUpti_RangeProfiler_Stop_Params stop = PARAMS(RangeProfiler_Stop, .pRangeProfilerObject = object);
    bool ok = true;
    for (uint32_t pass = 0; ok && !stop.isAllPassSubmitted; ++pass) {
        ok = (pass < MOST_PASSES || FAIL(error, ERROR_UNAVAILABLE, "CUPTI wants more than %d passes", MOST_PASSES)) &&
             sampler_flush(sampler, error) &&
             CUPTI(cuptiRangeProfilerStart, PARAMS(RangeProfiler_Start, .pRangeProfilerObject = object)) &&
             CUPTI(cuptiRangeProfilerPushRange,
                   PARAMS(RangeProfiler_PushRange, .pRangeProfilerObject = object, .pRangeName = "call")) &&
             call.queue(call.context, error) &&
             CUPTI(cuptiRangeProfilerPopRange, PARAMS(RangeProfiler_PopRange, .pRangeProfilerObject = object)) &&
             device->ops->finish(device, error) && CUPTI(cuptiRangeProfilerStop, stop);
    }
    return ok;
}

static bool evaluate(Profiler *profiler, CUpti_RangeProfiler_Object *object, const Text *data, double *values,
                     Error *error) {
    CUpti_RangeProfiler_DecodeData_Params decode = PARAMS(RangeProfiler_DecodeData, .pRangeProfilerObject = object);
    double found[METRIC_COUNT] = {0};
    const bool ok =
        CUPTI(cuptiRangeProfilerDecodeData, decode) &&
        (decode.numOfRangeDropped == 0 || FAIL(error, ERROR_UNAVAILABLE, "CUPTI dropped its counts")) &&
        CUPTI(cuptiProfilerHostEvaluateToGpuValues,
              PARAMS(Profiler_Host_EvaluateToGpuValues, .pHostObject = profiler->host,
                     .pCounterDataImage = (const uint8_t *)data->bytes, .counterDataImageSize = data->length,
                     .ppMetricNames = profiler->names, .numMetrics = profiler->count, .pMetricValues = found));
    for (size_t i = 0; ok && i < profiler->count; ++i) {
        values[profiler->ids[i]] = found[i];
    }
    return ok;
}

static bool count_initialised(Profiler *profiler, Sampler *sampler, TimedCall call, double *values, Error *error) {
    CUpti_RangeProfiler_Enable_Params enable = PARAMS(RangeProfiler_Enable, .ctx = sampler->gpu->context);
    if ((profiler->host == NULL && !configure_for_gpu(profiler, sampler->gpu, error)) ||
        !CUPTI(cuptiRangeProfilerEnable, enable)) {
        return false;
    }
    CUpti_RangeProfiler_Object *const object = enable.pRangeProfilerObject;
    Text data = {0};
    const bool ok = prepare_data(profiler, object, &data, error) &&
                    run_passes(profiler, object, sampler, call, error) &&
                    evaluate(profiler, object, &data, values, error);
    (void)profiler->cuptiRangeProfilerDisable(&PARAMS(RangeProfiler_Disable, .pRangeProfilerObject = object));
    text_free(&data);
    return ok;
}

bool profiler_count(Profiler **kept, Sampler *sampler, TimedCall call, double values[METRIC_COUNT], Error *error) {
    for (MetricId id = 0; id < METRIC_COUNT; ++id) {
        values[id] = (double)NAN;
    }
    if (*kept == NULL && !profiler_new(kept, &sampler->gpu->api, error)) {
        return false;
    }
    Profiler *const profiler = *kept;
    if (!CUPTI(cuptiProfilerInitialize, PARAMS(Profiler_Initialize, ))) {
        return false;
    }
    const bool ok = count_initialised(profiler, sampler, call, values, error);
    (void)profiler->cuptiProfilerDeInitialize(&PARAMS(Profiler_DeInitialize, ));
    return ok;
}

bool profiler_try_chip(CudaApi *api, const char *chip, bool has[METRIC_COUNT], size_t *passes, Error *error) {
    Profiler *profiler = NULL;
    if (!cuda_open(api, LIBRARY_CUPTI, error) || !profiler_new(&profiler, api, error)) {
        return false;
    }
    bool ok = configure(profiler, chip, NULL, error);
    CUpti_Profiler_Host_GetNumOfPasses_Params counted =
        PARAMS(Profiler_Host_GetNumOfPasses, .configImageSize = profiler->config.length,
               .pConfigImage = (uint8_t *)profiler->config.bytes);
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
