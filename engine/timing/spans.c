#include "engine/timing/spans.h"

#include "util/text.h"

#include <stdlib.h>

static int by_correlation(const void *a, const void *b) {
    const int32_t ahead =
        (int32_t)(((const Activity *)a)->correlation - ((const Activity *)b)->correlation); /* ids wrap */
    return (ahead > 0) - (ahead < 0);
}

bool spans_extract(Activity *records, size_t count, Span *spans, uint32_t calls, Error *error) {
    if (count > 0) {
        qsort(records, count, sizeof *records, by_correlation);
    }
    uint32_t flushes = 0;
    uint32_t found = 0;
    uint32_t members = 0;
    uint64_t start = UINT64_MAX;
    uint64_t end = 0;
    uint64_t flushed = 0;
    uint64_t rewritten = UINT64_MAX;
    for (size_t i = 0; i < count; ++i) {
        const Activity *const record = &records[i];
        if (record->start_ns == 0 || record->end_ns < record->start_ns) {
            return FAIL(error, ERROR_UNAVAILABLE, "CUPTI delivered a record with impossible timestamps");
        }
        if (record->role == ACTIVITY_WORK && flushes > 0) {
            start = MIN(start, record->start_ns);
            end = MAX(end, record->end_ns);
            ++members;
        } else if (record->role == ACTIVITY_REWRITE) {
            rewritten = record->start_ns;
        } else if (record->role == ACTIVITY_FLUSH) {
            if (members > 0 && found < calls) {
                spans[found++] = (Span){(double)(end - start) / 1000, members,
                                        ((double)MIN(start, rewritten) - (double)flushed) / 1000};
            }
            ++flushes;
            flushed = record->start_ns;
            members = 0;
            start = rewritten = UINT64_MAX;
            end = 0;
        }
    }
    return (found == calls && flushes == calls + 1) ||
           FAIL(error, ERROR_UNAVAILABLE, "CUPTI lost records: it saw %u of %u calls and %u of %u flushes", found,
                calls, flushes, calls + 1);
}
