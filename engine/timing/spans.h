/* Turns activity records into the time of each call. Every call is queued between two L2 flushes, so in the order of
 * correlation ids its records are exactly those between two flush records. Clocks play no part in attributing them. */
#ifndef ENGINE_SPANS_H
#define ENGINE_SPANS_H

#include "util/error.h"

#include <stddef.h>
#include <stdint.h>

typedef enum { ACTIVITY_WORK, ACTIVITY_FLUSH, ACTIVITY_GATE, ACTIVITY_REWRITE } ActivityRole;

typedef struct {
    ActivityRole role;
    uint32_t correlation;
    uint64_t start_ns, end_ns;
} Activity;

typedef struct {
    double us; /* from the first start to the last end */
    uint32_t records;
    double before_us; /* from the start of its flush to that of what follows, which is the same work for every call */
} Span;

/* Sorts the records. It fails unless they hold exactly `calls` calls, all with sound timestamps. */
bool spans_extract(Activity *records, size_t count, Span *spans, uint32_t calls, Error *error);

#endif
