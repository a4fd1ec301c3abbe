/* Reads the hardware counters that `why` needs, with CUPTI's range profiler, which CUDA has from 12.6. */
#ifndef ENGINE_COUNTERS_PROFILER_H
#define ENGINE_COUNTERS_PROFILER_H

#include "engine/table/figures.h"
#include "engine/timing/sampler.h"

typedef enum {
    METRIC_READ_BYTES,
    METRIC_WRITE_BYTES,
    METRIC_PEAK_BYTES_PER_CYCLE,
    METRIC_DRAM_CYCLES_PER_SECOND,
    METRIC_L2_READ_MISSES, /* in sectors */
    METRIC_L2_WRITE_MISSES,
    METRIC_INSTRUCTIONS,
    METRIC_ISSUE,
    METRIC_ALU,
    METRIC_OCCUPANCY,
    METRIC_CONFLICTS,
    METRIC_WAVEFRONTS,
    METRIC_SHARED_PIPE,
    METRIC_WARP_CYCLES, /* for each instruction issued; the stalls are parts of it */
    METRIC_FIRST_STALL,
    METRIC_COUNT = METRIC_FIRST_STALL + STALL_COUNT
} MetricId;

typedef struct {
    const char *names[2];   /* the second, if any, is what other chips call it */
    bool only_without_dram; /* it stands in where the GPU shares the host's memory, and has no counters on it */
} Metric;

extern const Metric METRICS[METRIC_COUNT];

/* `values` are by MetricId. The counters' own clock would count the host's share of a pass, so `us` is the time. */
void metrics_figures(const double *values, uint64_t n, double us, Figures *figures);

typedef struct Profiler Profiler;

/* Fills `values` by MetricId, with a NaN for each that this chip lacks. The call runs once for each pass, after a
 * flush. Nothing of the profiler stays switched on, so calls can be timed afterwards. `*profiler` starts as NULL and is
 * kept from call to call. A failure says what the machine lacks, and how to get it. */
bool profiler_count(Profiler **profiler, Sampler *sampler, TimedCall call, double values[METRIC_COUNT], Error *error);

/* Which metrics a chip such as GH100 has, and in how many passes. It needs no GPU. */
bool profiler_try_chip(CudaApi *api, const char *chip, bool has[METRIC_COUNT], size_t *passes, Error *error);

void profiler_close(Profiler *profiler);

#endif
