#include "engine/timing/tracer.h"

#include "engine/cuda/gpu.h"
#include "util/list.h"

#include <pthread.h>
#include <stdlib.h>

enum { BUFFER_BYTES = 1 << 20 };

static const CUpti_ActivityKind kinds[] = {CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL, CUPTI_ACTIVITY_KIND_MEMSET,
                                           CUPTI_ACTIVITY_KIND_MEMCPY};

/* CUPTI's callbacks take no context, and may come on a thread of its own. */
static struct {
    const CudaApi *api;
    pthread_mutex_t lock;
    List records;
    size_t lost;
} tracer = {.lock = PTHREAD_MUTEX_INITIALIZER};

static bool cupti_ok(CUptiResult result, Error *error) {
    const char *name = "an unknown error";
    if (result == CUPTI_SUCCESS) {
        return true;
    }
    if (result == CUPTI_ERROR_MULTIPLE_SUBSCRIBERS_NOT_SUPPORTED) {
        return FAIL(error, ERROR_UNAVAILABLE,
                    "CUPTI is taken by another tool (nsys, ncu, cuda-gdb or compute-sanitizer), "
                    "and scanscope times with nothing else");
    }
    (void)tracer.api->cuptiGetResultString(result, &name);
    return FAIL(error, ERROR_UNAVAILABLE, "CUPTI cannot trace this GPU: %s (%d)", name, (int32_t)result);
}

static void CUPTIAPI lend_buffer(uint8_t **buffer, size_t *size, size_t *most_records) {
    *buffer = calloc(BUFFER_BYTES, 1);
    *size = *buffer != NULL ? BUFFER_BYTES : 0;
    *most_records = 0;
}

static ActivityRole role_of(const char *kernel) {
    static const SupportKernel kernels[] = {
        [ACTIVITY_FLUSH] = SUPPORT_FLUSH, [ACTIVITY_GATE] = SUPPORT_GATE, [ACTIVITY_REWRITE] = SUPPORT_REWRITE};
    for (ActivityRole role = ACTIVITY_FLUSH; kernel != NULL && role < COUNT_OF(kernels); ++role) {
        if (strcmp(kernel, SUPPORT_NAMES[kernels[role]]) == 0) {
            return role;
        }
    }
    return ACTIVITY_WORK;
}

/* Later versions of each record only add fields at the end, so the old layouts read them all. */
static Activity activity_of(const CUpti_Activity *record) {
    if (record->kind == CUPTI_ACTIVITY_KIND_MEMSET) {
        const CUpti_ActivityMemset *const fill = (const CUpti_ActivityMemset *)record;
        return (Activity){ACTIVITY_WORK, fill->correlationId, fill->start, fill->end};
    }
    if (record->kind == CUPTI_ACTIVITY_KIND_MEMCPY) {
        const CUpti_ActivityMemcpy *const copy = (const CUpti_ActivityMemcpy *)record;
        return (Activity){ACTIVITY_WORK, copy->correlationId, copy->start, copy->end};
    }
    const CUpti_ActivityKernel4 *const kernel = (const CUpti_ActivityKernel4 *)record;
    return (Activity){role_of(kernel->name), kernel->correlationId, kernel->start, kernel->end};
}

static void CUPTIAPI take_buffer(CUcontext context, uint32_t stream, uint8_t *buffer, size_t size, size_t valid) {
    (void)size;
    size_t dropped = 0;
    CUpti_Activity *record = NULL;
    Error ignored;
    (void)pthread_mutex_lock(&tracer.lock);
    while (tracer.api->cuptiActivityGetNextRecord(buffer, valid, &record) == CUPTI_SUCCESS) {
        for (size_t i = 0; i < COUNT_OF(kinds); ++i) {
            if (record->kind == kinds[i]) {
                const Activity activity = activity_of(record);
                tracer.lost += !LIST_ADD(&tracer.records, activity, &ignored);
            }
        }
    }
    if (tracer.api->cuptiActivityGetNumDroppedRecords(context, stream, &dropped) == CUPTI_SUCCESS) {
        tracer.lost += dropped;
    }
    (void)pthread_mutex_unlock(&tracer.lock);
    free(buffer);
}

static void CUPTIAPI ignore_callback(void *user, CUpti_CallbackDomain domain, CUpti_CallbackId id, const void *data) {
    (void)user, (void)domain, (void)id, (void)data;
}

bool tracer_open(CudaApi *api, Error *error) {
    CUpti_SubscriberHandle subscriber = NULL;
    tracer.api = api;
    /* Subscribing is the one call that says whether another tool has CUPTI. */
    return cuda_open(api, LIBRARY_CUPTI, error) &&
           cupti_ok(api->cuptiSubscribe(&subscriber, ignore_callback, NULL), error) &&
           cupti_ok(api->cuptiActivityRegisterCallbacks(lend_buffer, take_buffer), error);
}

bool tracer_begin(Error *error) {
    bool ok = true;
    for (size_t i = 0; ok && i < COUNT_OF(kinds); ++i) {
        ok = cupti_ok(tracer.api->cuptiActivityEnable(kinds[i]), error);
    }
    return ok;
}

static int by_correlation(const void *a, const void *b) {
    const int32_t ahead =
        (int32_t)(((const Activity *)a)->correlation - ((const Activity *)b)->correlation); /* ids wrap */
    return (ahead > 0) - (ahead < 0);
}

/* What lies between two flushes. */
static CallTime time_call(const Activity *opening, const Activity *closing) {
    CallTime time = {.held_us = ((double)closing->start_ns - (double)opening->end_ns) / 1000};
    uint64_t start = UINT64_MAX;
    uint64_t end = 0;
    uint64_t rewritten = UINT64_MAX;
    for (const Activity *record = opening + 1; record < closing; ++record) {
        if (record == opening + 1 && record->role == ACTIVITY_REWRITE) {
            rewritten = record->start_ns;
            time.rewrite_us = (double)(record->end_ns - record->start_ns) / 1000;
        } else {
            start = MIN(start, record->start_ns);
            end = MAX(end, record->end_ns);
            ++time.records;
        }
    }
    time.us = time.records > 0 ? (double)(end - start) / 1000 : 0;
    time.before_us = ((double)MIN(start, rewritten) - (double)opening->start_ns) / 1000;
    return time;
}

bool tracer_time_calls(Activity *records, size_t count, CallTime *times, uint32_t calls, Error *error) {
    if (count > 0) {
        qsort(records, count, sizeof *records, by_correlation);
    }
    uint32_t flushes = 0;
    const Activity *opening = NULL;
    for (size_t i = 0; i < count; ++i) {
        const Activity *const record = &records[i];
        if (record->start_ns == 0 || record->end_ns < record->start_ns) {
            return FAIL(error, ERROR_UNAVAILABLE, "CUPTI delivered a record with impossible timestamps");
        }
        if (record->role == ACTIVITY_FLUSH) {
            if (opening != NULL && flushes <= calls) {
                times[flushes - 1] = time_call(opening, record);
            }
            opening = record;
            ++flushes;
        }
    }
    return flushes == calls + 1 ||
           FAIL(error, ERROR_UNAVAILABLE, "CUPTI lost records: it saw %u of %u flushes", flushes, calls + 1);
}

bool tracer_end(CallTime *times, uint32_t calls, Error *error) {
    const bool flushed = cupti_ok(tracer.api->cuptiActivityFlushAll(0), error);
    for (size_t i = 0; i < COUNT_OF(kinds); ++i) {
        (void)tracer.api->cuptiActivityDisable(kinds[i]);
    }
    (void)pthread_mutex_lock(&tracer.lock);
    const bool ok =
        flushed &&
        (tracer.lost == 0 || FAIL(error, ERROR_UNAVAILABLE, "CUPTI lost records: it dropped %zu", tracer.lost)) &&
        tracer_time_calls(tracer.records.items, tracer.records.count, times, calls, error);
    list_free(&tracer.records);
    tracer.lost = 0;
    (void)pthread_mutex_unlock(&tracer.lock);
    return ok;
}
