#include "engine/timing/sampler.h"

#include "engine/timing/tracer.h"
#include "util/clock.h"
#include "util/hash.h"
#include "util/memory.h"

#include <math.h>
#include <stdatomic.h>

enum {
    BATCH_CALLS = 96, /* far below what a stream queues without blocking, which behind a closed gate would stall */
    BATCH_STEPS = 3 * BATCH_CALLS,
    BATCH_RECORDS = 600, /* likewise */
    MOST_ROUNDS = 2000,
    LEAST_HOST_ROUNDS = 8, /* enough for an interval */
    ATTEMPTS = 3           /* at a batch whose records CUPTI loses */
};

enum { SIGNAL_GATE, SIGNAL_GAVE_UP, SIGNAL_CLOCKS };

#define BATCH_SECONDS 0.1
#define GATE_SECONDS 2.0
#define PROBE_SECONDS 0.003
#define HOST_BOUND_SECONDS 0.0004 /* queuing a launch takes some microseconds */
#define GAPS_US 25.0              /* more than the stream idles before and after a call's work */

bool sampler_open(Sampler *sampler, Gpu *gpu, Error *error) {
    Device *const device = &gpu->device;
    void *signals = NULL;
    *sampler = (Sampler){.gpu = gpu, .zeros_bytes = device->info.l2_bytes * 5 / 2};
    const bool ok =
        tracer_open(&gpu->api, error) && gpu_load_support(gpu, error) && gpu_watch_open(&sampler->watch, gpu, error) &&
        device->ops->allocate_staging(device, (SIGNAL_CLOCKS + BATCH_STEPS + 1) * sizeof(uint32_t), &signals, error) &&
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

/* A gate gives up after a while, so that a call which blocks the host cannot hang it. */
static bool close_gate(Sampler *sampler, double seconds, Error *error) {
    Gpu *const gpu = sampler->gpu;
    uint64_t limit_ns = (uint64_t)(seconds * 1e9);
    uint32_t *gave_up = &sampler->signals[SIGNAL_GAVE_UP];
    void *arguments[] = {&sampler->signals, &limit_ns, &gave_up};
    *(volatile uint32_t *)sampler->signals = 0;
    return gpu_launch_support(gpu, (SupportLaunch){SUPPORT_GATE, 1, 1, gpu->stream}, arguments, error);
}

/* It waits for what was queued, if all went well. */
static bool open_gate(Sampler *sampler, bool ok, Error *error) {
    Device *const device = &sampler->gpu->device;
    atomic_thread_fence(memory_order_seq_cst);
    *(volatile uint32_t *)sampler->signals = 1;
    return ok && device->ops->finish(device, error);
}

/* What lies between two flushes. */
typedef enum { PART_BEFORE, PART_CALL, PART_AFTER } Part;

typedef struct {
    uint32_t call;
    Part part;
} Step;

static bool queue_part(Sampler *sampler, const TimedCall *call, Part part, Error *error) {
    if (part == PART_CALL) {
        return queue_rewrite(sampler->gpu, call, error) && call->queue(call->context, error);
    }
    return call->before == NULL || (part == PART_BEFORE ? call->before : call->after)(call->audit, error);
}

/* If the gate gives up, the batch is late: its calls may have waited for the host between their kernels. */
static bool run_batch(Sampler *sampler, const TimedCall *calls, const Step *steps, uint32_t count, Error *error) {
    bool ok = close_gate(sampler, GATE_SECONDS, error);
    for (uint32_t i = 0; ok && i < count; ++i) {
        ok = queue_flush(sampler, i, error) && queue_part(sampler, &calls[steps[i].call], steps[i].part, error);
    }
    return open_gate(sampler, ok && queue_flush(sampler, count, error), error);
}

typedef struct {
    Sampler *sampler;
    const TimedCall *calls;
    uint32_t count;
    uint32_t gated[SAMPLER_MOST_CALLS], gated_count; /* those that the host's clock does not time */
    bool by_host[SAMPLER_MOST_CALLS];
    uint32_t records[SAMPLER_MOST_CALLS]; /* how many each call makes; 0 until seen */
    uint32_t round_records;               /* of the last round, with its flushes */
    Random random;
    List samples;
    Signs signs;
} Session;

static bool check_record_counts(Session *session, const Step *steps, const CallTime *times, uint32_t count,
                                Error *error) {
    for (uint32_t i = 0; i < count; ++i) {
        uint32_t *const usual = &session->records[steps[i].call];
        if (session->calls[steps[i].call].is_untrusted) {
            continue;
        }
        if (times[i].records == 0 || (*usual != 0 && *usual != times[i].records)) {
            return FAIL(error, ERROR_UNAVAILABLE, "CUPTI lost records: a call made %u once and %u another time", *usual,
                        times[i].records);
        }
        *usual = times[i].records;
    }
    return true;
}

static bool trace_batch(Session *session, const Step *steps, uint32_t count, CallTime *times, Error *error) {
    bool traced = false;
    for (uint32_t attempt = 0; !traced && attempt < ATTEMPTS; ++attempt) {
        if (!tracer_begin(error) || !run_batch(session->sampler, session->calls, steps, count, error)) {
            return false;
        }
        traced = tracer_end(times, count, error) && check_record_counts(session, steps, times, count, error);
    }
    return traced;
}

/* An untrusted call may start its work at any time, so it tells nothing of the GPU. */
static void note_stalls(Session *session, const Step *steps, const CallTime *times, uint32_t count) {
    Signs *const signs = &session->signs;
    double least = INFINITY;
    for (uint32_t i = 0; i < count; ++i) {
        least = session->calls[steps[i].call].is_untrusted ? least : fmin(least, times[i].before_us);
    }
    for (uint32_t i = 0; i < count; ++i) {
        if (!session->calls[steps[i].call].is_untrusted) {
            const double excess = times[i].before_us - least;
            const double stall = excess >= STALL_US ? excess : 0;
            signs->stalls += stall > 0;
            signs->stalled_us += stall;
            signs->watched_us += times[i].before_us - stall;
        }
    }
}

/* A host function, or a wait for another stream, leaves no record but holds up the next flush. */
static double time_of(const TimedCall *call, const CallTime *time) {
    const double held = time->held_us - (call->fresh != 0 ? time->rewrite_us : 0);
    return call->is_untrusted ? fmax(time->us + (call->fresh != 0 ? 0 : time->rewrite_us), held - GAPS_US) : time->us;
}

/* A round is one sample of every call, in an order of its own. Returns the count of steps. */
static uint32_t draw_steps(Session *session, uint32_t rounds, Step *steps) {
    uint32_t order[BATCH_CALLS] = {0};
    uint32_t count = 0;
    for (uint32_t i = 0; i < rounds * session->gated_count; ++i) {
        const uint32_t number = i % session->gated_count;
        const uint32_t place = i - random_below(&session->random, number + 1);
        order[i] = order[place];
        order[place] = session->gated[number];
    }
    for (uint32_t i = 0; i < rounds * session->gated_count; ++i) {
        for (Part part = PART_BEFORE; part <= PART_AFTER; ++part) {
            if (part == PART_CALL || session->calls[order[i]].before != NULL) {
                steps[count++] = (Step){order[i], part};
            }
        }
    }
    return count;
}

static bool sample_rounds(Session *session, uint32_t rounds, Error *error) {
    Step steps[BATCH_STEPS];
    CallTime times[BATCH_STEPS];
    const uint32_t count = draw_steps(session, rounds, steps);
    const bool ok = count == 0 || trace_batch(session, steps, count, times, error);
    const uint32_t *const clocks = session->sampler->signals + SIGNAL_CLOCKS;
    const bool late = session->sampler->signals[SIGNAL_GAVE_UP] != 0;
    uint32_t records = count;
    if (ok && !late) {
        note_stalls(session, steps, times, count);
    }
    for (uint32_t i = 0; ok && i < count; ++i) {
        const TimedCall *const call = &session->calls[steps[i].call];
        const Sample sample = {steps[i].call, MIN(clocks[i], clocks[i + 1]), time_of(call, &times[i]), late};
        records += times[i].records;
        if (steps[i].part == PART_CALL) {
            LIST_PUSH(&session->samples, sample);
        }
    }
    session->round_records = records / rounds;
    return ok;
}

/* Behind a closed gate, a call that waits for the GPU takes as long as the gate does. The first may load its kernels.
 */
static bool is_bound_by_host(Sampler *sampler, const TimedCall *call, bool *is_bound, Error *error) {
    enum { PROBES = 5 };
    bool ok = true;
    *is_bound = true;
    for (uint32_t i = 0; ok && *is_bound && i < PROBES; ++i) {
        ok = queue_part(sampler, call, PART_BEFORE, error) && close_gate(sampler, PROBE_SECONDS, error);
        const double start = clock_seconds();
        ok = ok && call->queue(call->context, error);
        *is_bound = clock_seconds() - start > HOST_BOUND_SECONDS;
        ok = open_gate(sampler, ok && queue_part(sampler, call, PART_AFTER, error), error);
    }
    return ok;
}

static bool sample_by_host(Session *session, uint32_t number, const SamplingGoal *goal, Error *error) {
    Sampler *const sampler = session->sampler;
    Device *const device = &sampler->gpu->device;
    const TimedCall *const call = &session->calls[number];
    const double deadline = clock_seconds() + goal->budget_seconds;
    bool ok = true;
    for (uint32_t i = 0; ok && i < goal->least_rounds && (i < LEAST_HOST_ROUNDS || clock_seconds() < deadline); ++i) {
        ok = queue_part(sampler, call, PART_BEFORE, error) && queue_flush(sampler, 0, error) &&
             queue_rewrite(sampler->gpu, call, error) && device->ops->finish(device, error);
        const double start = clock_seconds();
        ok = ok && call->queue(call->context, error) && device->ops->finish(device, error);
        const Sample sample = {number, sampler->signals[SIGNAL_CLOCKS], (clock_seconds() - start) * 1e6};
        LIST_PUSH(&session->samples, sample);
        ok = ok && queue_part(sampler, call, PART_AFTER, error);
    }
    return ok && device->ops->finish(device, error);
}

static bool sort_calls(Session *session, Error *error) {
    bool ok = true;
    for (uint32_t i = 0; ok && i < session->count; ++i) {
        ok = !session->calls[i].is_untrusted ||
             is_bound_by_host(session->sampler, &session->calls[i], &session->by_host[i], error);
        session->gated[session->gated_count] = i;
        session->gated_count += !session->by_host[i];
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

static bool is_tight(const Session *session, const Sampling *sampling, double threshold_percent) {
    bool tight = true;
    for (uint32_t i = 0; tight && i < session->gated_count; ++i) {
        const Statistics *const call = &sampling->calls[session->gated[i]];
        tight = call->count >= SAMPLER_USUAL_ROUNDS && call->high - call->low <= call->median * threshold_percent / 200;
    }
    return tight;
}

bool sampler_run(Sampler *sampler, const TimedCall *calls, uint32_t count, const SamplingGoal *goal, Sampling *sampling,
                 Error *error) {
    Session session = {.sampler = sampler, .calls = calls, .count = count, .random = {goal->seed, 0}};
    Device *const device = &sampler->gpu->device;
    /* A first round warms up, shows how long a round takes, and is thrown away. */
    bool ok = device->ops->finish(device, error) && sort_calls(&session, error) && sample_rounds(&session, 1, error);
    double round_seconds = 0;
    for (size_t i = 0; i < session.samples.count; ++i) {
        round_seconds += LIST_AT(&session.samples, const Sample, i)->us * 1e-6;
    }
    session.samples.count = 0;
    session.signs = (Signs){0};
    ok = ok && gpu_watch_look(&sampler->watch, &session.signs, error);
    for (uint32_t i = 0; ok && i < count; ++i) {
        ok = !session.by_host[i] || sample_by_host(&session, i, goal, error);
    }
    const uint32_t room = MIN(BATCH_CALLS / MAX(count, 1), BATCH_RECORDS / MAX(session.round_records, 1));
    const uint32_t most = MIN(room, goal->least_rounds);
    const uint32_t batch = (uint32_t)MAX(1, MIN(most, BATCH_SECONDS / MAX(round_seconds, 1e-6)));
    const double deadline = clock_seconds() + goal->budget_seconds;
    bool done = false;
    for (uint32_t rounds = batch; ok && !done; rounds += batch) {
        ok = sample_rounds(&session, batch, error);
        sampling_summarise(session.samples.items, session.samples.count, count, sampling);
        done = ok && rounds >= goal->least_rounds &&
               (is_tight(&session, sampling, goal->threshold_percent) || clock_seconds() > deadline ||
                rounds >= MOST_ROUNDS);
    }
    ok = ok && gpu_watch_look(&sampler->watch, &session.signs, error);
    if (ok) {
        memcpy(sampling->by_host, session.by_host, sizeof session.by_host);
        sampling->disturbance = gpu_watch_judge(&sampler->watch, &session.signs, sampling->clock_mhz);
    }
    list_free(&session.samples);
    return ok;
}
