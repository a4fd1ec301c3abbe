/* Times several calls against each other: after a flush, interleaved in random order, and queued behind a gate. */
#ifndef ENGINE_SAMPLER_H
#define ENGINE_SAMPLER_H

#include "engine/timing/gpu_watch.h"
#include "engine/timing/statistics.h"

enum { SAMPLER_MOST_CALLS = 19, SAMPLER_USUAL_ROUNDS = 20 };

/* Queues work on the GPU's stream, without waiting. */
typedef bool TimedWork(void *context, Error *error);

typedef struct {
    TimedWork *queue;
    void *context;
    uint64_t fresh, fresh_bytes; /* rewritten just before each call, as by the kernel that made it; 0 for a cold call */
    /* It may wait for the GPU, keep the host busy or hide its work. Whatever holds up the stream then counts. */
    bool is_untrusted;
    TimedWork *before, *after; /* both or neither: queued around each call, beyond its flushes, and given `audit` */
    void *audit;
} TimedCall;

typedef struct {
    double threshold_percent; /* sampling aims for intervals a quarter as wide on each side */
    double budget_seconds;
    uint64_t seed;
    uint32_t least_rounds; /* taken whatever the budget */
} SamplingGoal;

typedef struct {
    Statistics calls[SAMPLER_MOST_CALLS]; /* in microseconds */
    double clock_mhz;                     /* the mean over the samples kept */
    uint32_t throttled, late;             /* samples dropped */
    Disturbance disturbance;
    bool by_host[SAMPLER_MOST_CALLS]; /* timed by the host's clock, from the call until the GPU is idle */
} Sampling;

typedef struct {
    Gpu *gpu;
    uint64_t zeros, zeros_bytes; /* what the flush reads */
    uint32_t *signals;           /* host memory: the gate, whether it gave up, then each flush's clock */
    GpuWatch watch;
} Sampler;

bool sampler_open(Sampler *sampler, Gpu *gpu, Error *error);
bool sampler_run(Sampler *sampler, const TimedCall *calls, uint32_t count, const SamplingGoal *goal, Sampling *sampling,
                 Error *error);

/* Leaves the GPU idle, with nothing of any call in L2. */
bool sampler_flush(Sampler *sampler, Error *error);
void sampler_close(Sampler *sampler);

/* One timed call, with the lower of the SM clocks just before and just after it. */
typedef struct {
    uint32_t call;
    uint32_t clock_mhz;
    double us;
    bool late; /* the gate gave up before the host had queued its batch */
} Sample;

/* Drops the late samples and those taken below 90% of the highest clock, and summarises the rest. */
void sampling_summarise(const Sample *samples, size_t count, uint32_t calls, Sampling *sampling);

#endif
