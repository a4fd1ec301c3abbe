/* Times calls by CUPTI's activity records of kernels, memsets and copies. A process can have one tracer.
 * Every call is queued between two L2 flushes, so in the order of correlation ids its records are exactly those between
 * two flush records. Clocks play no part in attributing them. */
#ifndef ENGINE_TRACER_H
#define ENGINE_TRACER_H

#include "engine/cuda/api.h"

typedef enum { ACTIVITY_WORK, ACTIVITY_FLUSH, ACTIVITY_GATE, ACTIVITY_REWRITE } ActivityRole;

typedef struct {
    ActivityRole role;
    uint32_t correlation;
    uint64_t start_ns, end_ns;
} Activity;

typedef struct {
    double us;         /* from the first start to the last end */
    uint32_t records;  /* 0 if it put nothing on the GPU, or they were lost */
    double before_us;  /* from the start of its flush to that of what follows, which is the same work for every call */
    double held_us;    /* from the end of its flush to the start of the next, which it kept waiting so long */
    double rewrite_us; /* the part of that which a rewrite took */
} CallTime;

/* It fails, saying why, if CUPTI is missing or another tool has it. */
bool tracer_open(CudaApi *api, Error *error);

/* Records are kept only between these two, and the GPU must be idle at both. */
bool tracer_begin(Error *error);
bool tracer_end(CallTime *times, uint32_t calls, Error *error);

/* Sorts the records. It fails unless they hold a flush on each side of `calls` calls, and sound timestamps. */
bool tracer_time_calls(Activity *records, size_t count, CallTime *times, uint32_t calls, Error *error);

#endif
