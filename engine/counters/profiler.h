/* Reads hardware counters with CUPTI's range profiler, which CUDA has from 12.6. */
#ifndef ENGINE_COUNTERS_PROFILER_H
#define ENGINE_COUNTERS_PROFILER_H

#include "engine/counters/metrics.h"
#include "engine/timing/sampler.h"

typedef struct Profiler Profiler;

/* Fills `values` by MetricId, with a NaN for each that this chip lacks. The call runs once for each pass, after a
 * flush. Nothing of the profiler stays switched on, so calls can be timed afterwards. `*profiler` starts as NULL and is
 * kept from call to call. A failure says what the machine lacks, and how to get it. */
bool profiler_count(Profiler **profiler, Sampler *sampler, TimedCall call, double values[METRIC_COUNT], Error *error);

/* Which metrics a chip such as GH100 has, and in how many passes. It needs no GPU. */
bool profiler_try_chip(CudaApi *api, const char *chip, bool has[METRIC_COUNT], size_t *passes, Error *error);

void profiler_close(Profiler *profiler);

#endif
