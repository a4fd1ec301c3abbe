#include "engine/timing/sampler.h"

#include "engine/timing/tracer.h"
#include "util/clock.h"
#include "util/hash.h"
#include "util/memory.h"

#include <stdatomic.h>

enum {
    BATCH_CALLS = 96, /* far below what a stream queues without blocking, which behind a closed gate would stall */
    MOST_ROUNDS = 2000,
    ATTEMPTS = 3 /* at a batch whose records CUPTI loses */
};

enum { SIGNAL_GATE, SIGNAL_GAVE_UP, SIGNAL_CLOCKS };

#define BATCH_SECONDS 0.1

bool sampler_open(Sampler *sampler, Gpu *gpu, Error *error) {
    Device *const device = &gpu->device;
    void *signals = NULL;
    *sampler = (Sampler){.gpu = gpu, .zeros_bytes = device->info.l2_bytes * 5 / 2};
    const bool ok =
        tracer_open(&gpu->api, error) && gpu_load_support(gpu, error) && gpu_watch_open(&sampler->watch, gpu, error) &&
        device->ops->allocate_staging(device, (SIGNAL_CLOCKS + BATCH_CALLS + 1) * sizeof(uint32_t), &signals, error) &&
        device->ops->allocate(device, sampler->zeros_bytes, &sampler->zeros, error) &&
        device->ops->fill(device, sampler->zeros, 0, sampler->zeros_bytes, error);
    sampler->signals = signals;
    return ok;
}

void sampler_close(Sampler *sampler) {
    gpu_watch_close(&sampler->watch);
    if (sampler->signals != NULL) {
        Device *const device = &sampler->gpu->device;
        device->ops->release(device, sampler->zeros, sampler->zeros_bytes);
        device->ops->release_staging(device, sampler->signals);
    }
}

static bool queue_flush(Sampler *sampler, uint32_t number, Error *error) {
    Gpu *const gpu = sampler->gpu;
    uint64_t vectors = sampler->zeros_bytes / 16;
    uint32_t *clock = &sampler->signals[SIGNAL_CLOCKS + number];
    void *arguments[] = {&sampler->zeros, &vectors, &clock};
    return gpu_launch_support(gpu, (SupportLaunch){SUPPORT_FLUSH, gpu->device.info.sm_count * 8, 256, gpu->stream},
                              arguments, error);
}

/* The fixture's guards cover the rest of a last vector. */
static bool queue_rewrite(Gpu *gpu, const TimedCall *call, Error *error) {
    enum { THREADS = 256, VECTOR_BYTES = 16 };
    uint64_t data = call->fresh;
    uint64_t vectors = (call->fresh_bytes + VECTOR_BYTES - 1) / VECTOR_BYTES;
    void *arguments[] = {&data, &vectors};
    const SupportLaunch launch = {SUPPORT_REWRITE, (uint32_t)(vectors / THREADS + 1), THREADS, gpu->stream};
    return data == 0 || gpu_launch_support(gpu, launch, arguments, error);
}

bool sampler_flush(Sampler *sampler, Error *error) {
    Device *const device = &sampler->gpu->device;
    return queue_flush(sampler, 0, error) && device->ops->finish(device, error);
}

/* The gate gives up after two seconds, so that a call which blocks the host cannot hang it. That batch is late: its
 * calls may have waited for the host between their kernels. */
static bool run_batch(Sampler *sampler, const TimedCall *calls, const uint32_t *order, uint32_t count, Error *error) {
    Gpu *const gpu = sampler->gpu;
    volatile uint32_t *const gate = sampler->signals;
    uint64_t limit_ns = 2000000000;
    uint32_t *gave_up = &sampler->signals[SIGNAL_GAVE_UP];
    void *arguments[] = {&sampler->signals, &limit_ns, &gave_up};
    *gate = 0;
    bool ok = gpu_launch_support(gpu, (SupportLaunch){SUPPORT_GATE, 1, 1, gpu->stream}, arguments, error);
    for (uint32_t i = 0; ok && i < count; ++i) {
        const TimedCall *const call = &calls[order[i]];
        ok = queue_flush(sampler, i, error) && queue_rewrite(gpu, call, error) && call->queue(call->context, error);
    }
    ok = ok && queue_flush(sampler, count, error);
    atomic_thread_fence(memory_order_seq_cst);
    *gate = 1;
    return ok && gpu->device.ops->finish(&gpu->device, error);
}

typedef struct {
    Sampler *sampler;
    const TimedCall *calls;
    uint32_t count;
    uint32_t records[SAMPLER_MOST_CALLS]; /* how many each call makes; 0 until seen */
    Random random;
    List samples;
    Signs signs;
} Session;

static bool check_record_counts(Session *session, const uint32_t *order, const CallTime *times, uint32_t count,
                                Error *error) {
    for (uint32_t i = 0; i < count; ++i) {
        uint32_t *const usual = &session->records[order[i]];
        if (*usual != 0 && *usual != times[i].records) {
            return FAIL(error, ERROR_UNAVAILABLE, "CUPTI lost records: a call made %u once and %u another time", *usual,
                        times[i].records);
        }
        *usual = times[i].records;
    }
    return true;
}

static bool trace_batch(Session *session, const uint32_t *order, uint32_t count, CallTime *times, Error *error) {
    bool traced = false;
    for (uint32_t attempt = 0; !traced && attempt < ATTEMPTS; ++attempt) {
        if (!tracer_begin(error) || !run_batch(session->sampler, session->calls, order, count, error)) {
            return false;
        }
        traced = tracer_end(times, count, error) && check_record_counts(session, order, times, count, error);
    }
    return traced;
}

static void note_stalls(Signs *signs, const CallTime *times, uint32_t count) {
    double least = times[0].before_us;
    for (uint32_t i = 1; i < count; ++i) {
        least = MIN(least, times[i].before_us);
    }
    for (uint32_t i = 0; i < count; ++i) {
        const double excess = times[i].before_us - least;
        const double stall = excess >= STALL_US ? excess : 0;
        signs->stalls += stall > 0;
        signs->stalled_us += stall;
        signs->watched_us += times[i].before_us - stall;
    }
}

/* A round is one sample of every call, in an order of its own. */
static bool sample_rounds(Session *session, uint32_t rounds, Error *error) {
    const uint32_t count = rounds * session->count;
    uint32_t order[BATCH_CALLS] = {0};
    CallTime times[BATCH_CALLS];
    for (uint32_t i = 0; i < count; ++i) {
        const uint32_t call = i % session->count;
        const uint32_t place = i - random_below(&session->random, call + 1);
        order[i] = order[place];
        order[place] = call;
    }
    bool ok = trace_batch(session, order, count, times, error);
    const uint32_t *const clocks = session->sampler->signals + SIGNAL_CLOCKS;
    const bool late = session->sampler->signals[SIGNAL_GAVE_UP] != 0;
    if (ok && !late && count > 0) {
        note_stalls(&session->signs, times, count);
    }
    for (uint32_t i = 0; ok && i < count; ++i) {
        const Sample sample = {order[i], MIN(clocks[i], clocks[i + 1]), times[i].us, late};
        LIST_PUSH(&session->samples, sample);
    }
    return ok;
}

void sampling_summarise(const Sample *samples, size_t count, uint32_t calls, Sampling *sampling) {
    double *const times = NEW_ARRAY(double, count);
    uint32_t highest = 0;
    uint32_t late = 0;
    for (size_t i = 0; i < count; ++i) {
        highest = MAX(highest, samples[i].late ? 0 : samples[i].clock_mhz);
        late += samples[i].late;
    }
    double clocks = 0;
    *sampling = (Sampling){.throttled = (uint32_t)count - late, .late = late};
    for (uint32_t call = 0; call < calls; ++call) {
        uint32_t kept = 0;
        for (size_t i = 0; i < count; ++i) {
            if (samples[i].call == call && !samples[i].late && samples[i].clock_mhz >= 0.9 * highest) {
                times[kept++] = samples[i].us;
                clocks += samples[i].clock_mhz;
            }
        }
        sampling->calls[call] = statistics_of(times, kept);
        sampling->throttled -= kept;
    }
    sampling->clock_mhz = clocks / (double)MAX(count - late - sampling->throttled, 1);
    free(times);
}

static bool is_tight(const Sampling *sampling, uint32_t calls, double threshold_percent) {
    bool tight = true;
    for (uint32_t i = 0; tight && i < calls; ++i) {
        const Statistics *const call = &sampling->calls[i];
        tight = call->count >= SAMPLER_USUAL_ROUNDS && call->high - call->low <= call->median * threshold_percent / 200;
    }
    return tight;
}

bool sampler_run(Sampler *sampler, const TimedCall *calls, uint32_t count, const SamplingGoal *goal, Sampling *sampling,
                 Error *error) {
    Session session = {.sampler = sampler, .calls = calls, .count = count, .random = {goal->seed, 0}};
    Device *const device = &sampler->gpu->device;
    /* A first round warms up, shows how long a round takes, and is thrown away. */
    bool ok = device->ops->finish(device, error) && sample_rounds(&session, 1, error);
    double round_seconds = 0;
    for (size_t i = 0; i < session.samples.count; ++i) {
        round_seconds += LIST_AT(&session.samples, const Sample, i)->us * 1e-6;
    }
    session.samples.count = 0;
    session.signs = (Signs){0};
    ok = ok && gpu_watch_look(&sampler->watch, &session.signs, error);
    const uint32_t most = MIN(BATCH_CALLS / MAX(count, 1), goal->least_rounds);
    const uint32_t batch = (uint32_t)MAX(1, MIN(most, BATCH_SECONDS / MAX(round_seconds, 1e-6)));
    const double deadline = clock_seconds() + goal->budget_seconds;
    bool done = false;
    for (uint32_t rounds = batch; ok && !done; rounds += batch) {
        ok = sample_rounds(&session, batch, error);
        sampling_summarise(session.samples.items, session.samples.count, count, sampling);
        done =
            ok && rounds >= goal->least_rounds &&
            (is_tight(sampling, count, goal->threshold_percent) || clock_seconds() > deadline || rounds >= MOST_ROUNDS);
    }
    ok = ok && gpu_watch_look(&sampler->watch, &session.signs, error);
    if (ok) {
        sampling->disturbance = gpu_watch_judge(&sampler->watch, &session.signs, sampling->clock_mhz);
    }
    list_free(&session.samples);
    return ok;
}
