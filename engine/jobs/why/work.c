/* The side of `why` in the worker. All timing is over before the profiler starts. */
#include "engine/counters/profiler.h"
#include "engine/jobs/why/why.h"
#include "tuning/problem/size.h"

enum { LEAST_COPY_BYTES = 16 };

/* The calls that are timed together. */
typedef enum { CALL_UNTRACED, CALL_ONE_COPY, CALL_ONE_ITEM, CALL_TRACED, CALL_COUNT } CallId;

typedef struct {
    Worker *worker;
    const Match *match;
    uint32_t index;
    const Plan *plan; /* of that contestant */
    Evidence *evidence;
    ChromeTrace *chrome; /* NULL if no file is wanted */
} Examined;

static Plan plan_for(const Plan *plan, CallId id) {
    Plan changed = *plan;
    changed.problem.n = id == CALL_ONE_ITEM ? stated_size(&plan->stated, 1) : plan->problem.n;
    changed.traced = id == CALL_TRACED;
    return changed;
}

static bool expect(Worker *worker, const void *task, size_t number, Error *error) {
    const Match *const match = &((const WhyTask *)task)->match;
    bool ok = match_expect(worker, match, number, error);
    for (const Contestant *contestant = match->contestants; contestant < match->contestants + match->count;
         ++contestant) {
        const CallId end = ENGINES[contestant->plan.engine]->traces ? CALL_COUNT : CALL_TRACED;
        for (CallId id = CALL_ONE_ITEM; ok && id < end && contestant->ruled_out.status == STATUS_PASS; ++id) {
            const Plan plan = plan_for(&contestant->plan, id);
            ok = engines_expect(&worker->engines, &plan, number, error);
        }
    }
    return ok;
}

static bool may_trace(const Plan *plan, double us, Error *reason) {
    if (!ENGINES[plan->engine]->traces) {
        return FAIL(reason, ERROR_UNAVAILABLE, "only scanscope's kernels can be traced");
    }
    return (geometry_tiles(&plan->geometry, plan->problem.n) <= TRACE_MOST_TILES && us <= TRACE_MOST_US) ||
           FAIL(reason, ERROR_TOO_LARGE, "a trace holds at most %s tiles and %g s; give a smaller --n",
                size_text(TRACE_MOST_TILES).text, TRACE_MOST_US / 1e6);
}

/* The traced kernel is checked as the plain one was. Its records are those of its last timed launch, which was cold. */
static bool prepare_traced(const Examined *examined, Call *call, Error *reason) {
    const Plan traced = plan_for(examined->plan, CALL_TRACED);
    Fixture *const fixture = &examined->worker->fixture;
    uint64_t selected = 0;
    return fixture_new_workspace(fixture, trace_workspace_bytes(&traced, fixture->device->info.sm_count), reason) &&
           (match_check(examined->worker, examined->match, examined->index, &traced, call, &selected, reason) ||
            FAIL_IN(reason, "the traced build"));
}

static void read_trace(const Examined *examined, const Sampling *sampling) {
    const Contestant *const contestant = &examined->match->contestants[examined->index];
    Evidence *const evidence = examined->evidence;
    Fixture *const fixture = &examined->worker->fixture;
    Trace trace = {0};
    if (sampling->calls[CALL_TRACED].count == 0 || sampling->calls[CALL_UNTRACED].count == 0) {
        error_set(&evidence->no_trace, ERROR_UNAVAILABLE, MATCH_NO_SAMPLES);
    } else if (trace_read(&trace, fixture->device, &contestant->plan, &fixture->workspace, sampling->clock_mhz,
                          &evidence->no_trace)) {
        const double us = sampling->calls[CALL_TRACED].median;
        evidence->figures.of[COLUMN_TRACED_US] = us;
        evidence->figures.of[COLUMN_TRACE_OVERHEAD_PCT] = 100 * (us / sampling->calls[CALL_UNTRACED].median - 1);
        shares_of_trace(&trace, &contestant->plan, &evidence->figures);
        timeline_choose(&evidence->timeline, &trace);
        if (examined->chrome != NULL) {
            chrome_add(examined->chrome, contestant->name, &trace);
        }
    }
    trace_free(&trace);
}

static bool prepare(const Examined *examined, CallId id, Call *call, Error *error) {
    Worker *const worker = examined->worker;
    const Plan plan = plan_for(examined->plan, id);
    const Buffers buffers = fixture_buffers(&worker->fixture);
    return call_prepare(&worker->engines, &plan, &buffers, &worker->fixture.workspace, call, error);
}

/* Each contestant gets a fresh workspace, since another's records could pass for tile states. */
static bool time_and_trace(const Examined *examined, Call *calls, Error *error) {
    Worker *const worker = examined->worker;
    Error *const no_trace = &examined->evidence->no_trace;
    const bool traces = may_trace(examined->plan, examined->evidence->figures.of[COLUMN_US], no_trace) &&
                        prepare_traced(examined, &calls[CALL_TRACED], no_trace);
    if (error_spoils_device(no_trace)) {
        *error = *no_trace;
        return false;
    }
    const bool is_file = plan_is_of_file(examined->plan);
    DeviceCopy least = {&worker->fixture, LEAST_COPY_BYTES};
    const TimedCall timed[CALL_COUNT] = {[CALL_UNTRACED] = {call_queue, &calls[CALL_UNTRACED], .is_untrusted = is_file},
                                         [CALL_ONE_COPY] = {device_copy_queue, &least},
                                         [CALL_ONE_ITEM] = {call_queue, &calls[CALL_ONE_ITEM], .is_untrusted = is_file},
                                         [CALL_TRACED] = {call_queue, &calls[CALL_TRACED]}};
    Sampling sampling;
    worker_blame(examined->index);
    if (!(traces || fixture_new_workspace(&worker->fixture, plan_workspace_bytes(examined->plan), error)) ||
        !(no_trace->kind != ERROR_WRONG || match_set_up(examined->match, &worker->fixture, error)) ||
        !prepare(examined, CALL_UNTRACED, &calls[CALL_UNTRACED], error) ||
        !prepare(examined, CALL_ONE_ITEM, &calls[CALL_ONE_ITEM], error) ||
        !sampler_run(&worker->sampler, timed, traces ? CALL_COUNT : CALL_TRACED, &worker->job->goal, &sampling,
                     error)) {
        return false;
    }
    if (sampling.disturbance.kind != DISTURBED_NOT) {
        examined->evidence->disturbance = sampling.disturbance;
    }
    if (sampling.calls[CALL_ONE_ITEM].count > 0) {
        examined->evidence->figures.of[COLUMN_ONE_ITEM_US] = sampling.calls[CALL_ONE_ITEM].median;
    }
    if (sampling.calls[CALL_ONE_COPY].count > 0) {
        examined->evidence->figures.of[COLUMN_ONE_COPY_US] = sampling.calls[CALL_ONE_COPY].median;
    }
    if (traces) {
        read_trace(examined, &sampling);
    }
    return true;
}

static bool count(const Examined *examined, Call *calls, Error *error) {
    Worker *const worker = examined->worker;
    Evidence *const evidence = examined->evidence;
    double values[METRIC_COUNT];
    if (evidence->no_counters.kind != ERROR_NONE) {
        return true;
    }
    if (!fixture_new_workspace(&worker->fixture, plan_workspace_bytes(examined->plan), error) ||
        !prepare(examined, CALL_UNTRACED, calls, error)) {
        return false;
    }
    worker_blame(BLAME_PROFILER);
    if (profiler_count(worker->state, &worker->sampler, (TimedCall){call_queue, calls}, values,
                       &evidence->no_counters)) {
        metrics_figures(values, examined->match->problem.n, evidence->figures.of[COLUMN_US], &evidence->figures);
    }
    *error = evidence->no_counters;
    return !error_spoils_device(error);
}

static bool examine_all(Examined examined, WhyResult *result, bool (*examine)(const Examined *, Call *, Error *),
                        Error *error) {
    bool ok = true;
    for (examined.index = 0; ok && examined.index < examined.match->count; ++examined.index) {
        Call calls[CALL_COUNT] = {{0}};
        examined.plan = &examined.match->contestants[examined.index].plan;
        examined.evidence = &result->evidence[examined.index];
        ok = isnan(examined.evidence->figures.of[COLUMN_US]) || examine(&examined, calls, error);
        for (CallId id = 0; id < CALL_COUNT; ++id) {
            call_release(&calls[id]);
        }
    }
    return ok;
}

static bool keep_trace(const Job *job, ChromeTrace *chrome, Error *error) {
    chrome_finish(chrome);
    return (!chrome->json.failed || FAIL_NO_MEMORY(error)) &&
           (job->scratch.text[0] != '\0' || FAIL(error, ERROR_UNAVAILABLE, "a trace needs a temporary folder")) &&
           file_write(path_join(job->scratch.text, WHY_TRACE_FILE).text, chrome->json.bytes, chrome->json.length,
                      error);
}

static bool run(Worker *worker, void *task, size_t number, void *untyped, Error *error) {
    const WhyTask *const why_task = task;
    WhyResult *const result = untyped;
    Match match = why_task->match;
    ChromeTrace chrome = {0};
    match.data_spec = worker_data_spec(worker, match.data_spec);
    bool ok = match_run(worker, &match, number, &result->match, error);
    for (uint32_t i = 0; i < match.count; ++i) {
        result->evidence[i] =
            (Evidence){figures_none(), .no_counters = why_task->no_counters, .disturbance = result->match.disturbance};
        if (result->match.checks[i].status == STATUS_PASS && result->match.times[i].count > 0) {
            result->evidence[i].figures.of[COLUMN_US] = result->match.times[i].median;
        }
    }
    const Examined examined = {worker, &match, .chrome = why_task->keeps_trace ? &chrome : NULL};
    ok = ok && examine_all(examined, result, time_and_trace, error) && examine_all(examined, result, count, error) &&
         (chrome.processes == 0 || keep_trace(worker->job, &chrome, error));
    text_free(&chrome.json);
    return ok;
}

static void close_profiler(Worker *worker) {
    profiler_close(*(Profiler **)worker->state);
}

const JobType WHY_JOB = {"why",         sizeof(WhyTask),  sizeof(WhyResult), sizeof(Profiler *),
                         .times = true, .expect = expect, .run = run,        .close = close_profiler};
