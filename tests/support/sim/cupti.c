#include "tests/support/sim/sim.h"

#include <cupti_activity.h>
#include <cupti_version.h>
#include <stdbool.h>
#include <string.h>

enum { MOST_RECORDS = 1024 };

static struct {
    CUpti_BuffersCallbackRequestFunc lend;
    CUpti_BuffersCallbackCompleteFunc take;
    bool enabled;
    uint64_t now_ns;
    uint32_t count, correlation;
    CUpti_ActivityKernel4 records[MOST_RECORDS];
} trace = {.now_ns = 1};

uint64_t sim_now_ns(void) {
    return trace.now_ns;
}

void sim_hold_stream(double us) {
    trace.now_ns += (uint64_t)(us * 1000);
}

void sim_record(const char *kernel, double us) {
    const uint64_t start = trace.now_ns;
    trace.now_ns += (uint64_t)(us * 1000) * (sim_profile(kernel) ? 10 : 1);
    if (trace.enabled && trace.count < MOST_RECORDS) {
        trace.records[trace.count++] = (CUpti_ActivityKernel4){.kind = CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL,
                                                               .start = start,
                                                               .end = trace.now_ns,
                                                               .correlationId = ++trace.correlation,
                                                               .name = kernel};
    }
}

// clang-format off
CUPTI_IGNORED(cuptiGetResultString) CUPTI_IGNORED(cuptiSubscribe)
CUPTI_IGNORED(cuptiActivityGetNumDroppedRecords)

CUptiResult cuptiGetVersion(uint32_t *version) {
    // clang-format on
    *version = CUPTI_API_VERSION;
    return CUPTI_SUCCESS;
}

CUptiResult cuptiActivityRegisterCallbacks(CUpti_BuffersCallbackRequestFunc funcBufferRequested,
                                           CUpti_BuffersCallbackCompleteFunc funcBufferCompleted) {
    trace.lend = funcBufferRequested;
    trace.take = funcBufferCompleted;
    return CUPTI_SUCCESS;
}

CUptiResult cuptiActivityEnable(CUpti_ActivityKind kind) {
    (void)kind;
    trace.enabled = true;
    return CUPTI_SUCCESS;
}

CUptiResult cuptiActivityDisable(CUpti_ActivityKind kind) {
    (void)kind;
    trace.enabled = false;
    return CUPTI_SUCCESS;
}

CUptiResult cuptiActivityFlushAll(uint32_t flag) {
    (void)flag;
    uint8_t *buffer = NULL;
    size_t size = 0;
    size_t most = 0;
    trace.lend(&buffer, &size, &most);
    memcpy(buffer, trace.records, trace.count * sizeof *trace.records);
    trace.take(NULL, 0, buffer, size, trace.count * sizeof *trace.records);
    trace.count = 0;
    return CUPTI_SUCCESS;
}

CUptiResult cuptiActivityGetNextRecord(uint8_t *buffer, size_t validBufferSizeBytes, CUpti_Activity **record) {
    uint8_t *const next = *record == NULL ? buffer : (uint8_t *)*record + sizeof *trace.records;
    *record = (CUpti_Activity *)next;
    return next < buffer + validBufferSizeBytes ? CUPTI_SUCCESS : CUPTI_ERROR_MAX_LIMIT_REACHED;
}
