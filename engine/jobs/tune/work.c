/* A search's side in the worker: the GPU as its Bench. */
#include "engine/engines/kernel_file.h"
#include "engine/engines/tuner.h"
#include "engine/jobs/tune/tune.h"
#include "engine/verify/catalogue.h"
#include "engine/verify/segments.h"
#include "engine/worker/worker.h"
#include "tuning/search/search.h"
#include "util/clock.h"

#include <math.h>
#include <poll.h>

/* Device memory is kept from study to study. */
typedef struct {
    Worker *worker;
    const StudySpec *spec;
    ShortText *disturbed;                 /* the study's */
    Fixture inputs[STUDY_MOST_DENSITIES]; /* at the largest size; a smaller one is the start of that */
    bool filled;
    Engines engines;  /* with the policies last prepared */
    Engines checking; /* with those whose checks were prepared; its device is NULL if there are none */
    uint64_t timings;
} GpuBench;

_Static_assert((int32_t)STUDY_BATCH <= (int32_t)SAMPLER_MOST_CALLS, "a batch is timed in one go");

static const struct {
    uint32_t rounds;
    double seconds; /* that may go on narrowing the interval */
} efforts[] = {[EFFORT_GLANCE] = {3, 0}, [EFFORT_CLOSE] = {12, 0}, [EFFORT_VERDICT] = {SAMPLER_USUAL_ROUNDS, 0.015}};

static Device *device_of(const GpuBench *bench) {
    return bench->worker->device;
}

static uint64_t largest_size(const GpuBench *bench) {
    return bench->spec->sizes[bench->spec->size_count - 1];
}

static const Engine *engine_of(const GpuBench *bench) {
    return ENGINES[bench->spec->engine];
}

static Engines fresh_engines(const GpuBench *bench) {
    return (Engines){device_of(bench), bench->worker->job->sources};
}

static bool make_plan(const GpuBench *bench, const Candidate *candidate, uint64_t n, Plan *plan, Error *error) {
    Problem problem = bench->spec->problem;
    problem.n = n;
    return engine_of(bench)->tuner->plan(bench->spec, candidate, &problem, &device_of(bench)->info, plan, error);
}

static DataSpec data_spec_of(const GpuBench *bench, uint32_t input) {
    const StudySpec *const spec = bench->spec;
    return spec->has_input ? worker_data_spec(bench->worker, (DataSpec){.values = VALUES_GIVEN, .keys = KEYS_GIVEN})
                           : data_spec_for_timing(spec->densities[input], spec->seed);
}

static bool fill_inputs(GpuBench *bench, Error *error) {
    const StudySpec *const spec = bench->spec;
    Problem problem = spec->problem;
    problem.n = largest_size(bench);
    bool ok = true;
    for (uint32_t i = 0; ok && !bench->filled && i < spec->density_count; ++i) {
        const DataSpec data_spec = data_spec_of(bench, i);
        bench->inputs[i].device = device_of(bench);
        ok = segments_lay(&problem, &data_spec, engine_of(bench)->file != NULL, error) &&
             fixture_place(&bench->inputs[i], &problem, &(Placement){0}, error) &&
             fixture_fill_inputs(&bench->inputs[i], &problem, &data_spec, error);
    }
    bench->filled = ok;
    return ok;
}

/* The first compiles overlap the making of the inputs. An engine's host code may have other kernels for the largest
 * sizes. */
static bool prepare(void *context, const Candidate *const *candidates, uint32_t count, Error *error) {
    GpuBench *const bench = context;
    const uint64_t sizes[] = {bench->spec->sizes[0], largest_size(bench)};
    engines_close(&bench->engines);
    bench->engines = fresh_engines(bench);
    bool ok = true;
    for (uint32_t i = 0; ok && i < 2 * count; ++i) {
        Plan plan;
        ok = make_plan(bench, candidates[i / 2], engine_of(bench)->launches_itself ? sizes[i % 2] : 0, &plan, error) &&
             engines_expect(&bench->engines, &plan, 0, error);
    }
    return ok && engines_start(&bench->engines, error) && fill_inputs(bench, error);
}

/* Offsets of segments stay where they are, since they count from the start of the values. */
static Buffers shifted_buffers(const Fixture *fixture, const Problem *problem, uint32_t offset) {
    Buffers buffers = fixture_buffers(fixture);
    for (ArrayId id = 0; id < MOST_ARRAYS; ++id) {
        const Extent extent = primitive_array(problem->primitive, id)->extent;
        if (buffers.at[id] != 0 && (extent == EXTENT_ITEMS || extent == EXTENT_SELECTED)) {
            buffers.at[id] += (uint64_t)offset * problem_item_bytes(problem, id);
        }
    }
    return buffers;
}

/* Each time with a new workspace, since a kernel that is wrong may have spoiled the last. */
static bool make_calls(GpuBench *bench, const Candidate *const *candidates, uint32_t count, SampleCall sample,
                       Call *calls, Error *error) {
    Fixture *const fixture = &bench->inputs[sample.density];
    const Buffers buffers = shifted_buffers(fixture, &bench->spec->problem, sample.offset);
    Plan plans[STUDY_BATCH];
    uint64_t workspace = 0;
    for (uint32_t i = 0; i < count; ++i) {
        if (!make_plan(bench, candidates[i], sample.n, &plans[i], error) ||
            !fixture_cut_segments(fixture, &plans[i].problem, error)) {
            return false;
        }
        workspace = MAX(workspace, plan_workspace_bytes(&plans[i]));
    }
    bool ok = fixture_new_workspace(fixture, workspace, error);
    for (uint32_t i = 0; ok && i < count; ++i) {
        ok = call_prepare(&bench->engines, &plans[i], &buffers, &fixture->workspace, &calls[i], error);
    }
    return ok;
}

/* What an engine's host code cannot compile or launch is the policy's fault, and becomes an error of that kind, unless
 * the engine chose it.
 * Returns false. */
static bool lay_blame(const GpuBench *bench, const Candidate *candidate, ErrorKind kind, Error *error) {
    if (candidate->is_default) {
        return FAIL_IN(error, "%s for %s", engine_of(bench)->tuner->baseline, problem_text(&bench->spec->problem).text);
    }
    const bool is_refusal =
        error->kind == ERROR_SOURCE || error->kind == ERROR_UNAVAILABLE || error->kind == ERROR_WRONG;
    if (engine_of(bench)->launches_itself && is_refusal) {
        error->kind = kind;
    }
    return false;
}

static bool try_out(void *context, const Candidate *candidate, bool may_spill, Error *error) {
    GpuBench *const bench = context;
    Plan plan;
    Call call = {0};
    const bool ok = make_plan(bench, candidate, 0, &plan, error) &&
                    (may_spill || engines_refuse_spills(&bench->engines, &plan, error)) &&
                    make_calls(bench, &candidate, 1, (SampleCall){largest_size(bench)}, &call, error) &&
                    call_queue(&call, error) && call.device->ops->finish(call.device, error);
    call_release(&call);
    return ok || lay_blame(bench, candidate, ERROR_INPUT, error);
}

/* The CUDA runtime loads a kernel at its first launch, and may wait for the GPU to do so. Behind the sampler's gate
 * that would stall. */
static bool load_kernels(const GpuBench *bench, Call *calls, uint32_t count, Error *error) {
    bool ok = true;
    for (uint32_t i = 0; ok && engine_of(bench)->launches_itself && i < count; ++i) {
        ok = call_queue(&calls[i], error);
    }
    return ok;
}

/* A rule from disturbed times would be saved and trusted, so the search waits a little and then stops. */
static bool sample_in_peace(const GpuBench *bench, const TimedCall *calls, uint32_t count, const SamplingGoal *goal,
                            Sampling *sampling, Error *error) {
    enum { ATTEMPTS = 5, PAUSE_MS = 500 };
    for (uint32_t attempt = 0; attempt < ATTEMPTS; ++attempt) {
        (void)poll(NULL, 0, attempt > 0 ? PAUSE_MS : 0);
        if (!sampler_run(&bench->worker->sampler, calls, count, goal, sampling, error)) {
            return false;
        }
        if (sampling->disturbance.kind == DISTURBED_NOT) {
            return true;
        }
    }
    *bench->disturbed = short_printf("%s", names_at(&DISTURBANCE_NAMES, sampling->disturbance.kind));
    return FAIL(error, ERROR_UNAVAILABLE, "%s; the search stopped, and the same command goes on from here",
                sampling->disturbance.detail);
}

static bool time_policies(void *context, const Candidate *const *candidates, uint32_t count, SampleCall sample,
                          Effort effort, Timing *timings, Error *error) {
    GpuBench *const bench = context;
    const StudySpec *const spec = bench->spec;
    const SamplingGoal goal = {spec->threshold_percent, efforts[effort].seconds, hash_at(spec->seed, bench->timings++),
                               efforts[effort].rounds};
    Call calls[STUDY_BATCH] = {{0}};
    TimedCall timed[STUDY_BATCH];
    Sampling sampling;
    for (uint32_t i = 0; i < count; ++i) {
        timed[i] = (TimedCall){call_queue, &calls[i], .is_untrusted = engine_of(bench)->file != NULL};
    }
    const bool ok = make_calls(bench, candidates, count, sample, calls, error) &&
                    load_kernels(bench, calls, count, error) &&
                    sample_in_peace(bench, timed, count, &goal, &sampling, error);
    for (uint32_t i = 0; i < count; ++i) {
        call_release(&calls[i]);
        if (ok) {
            const Statistics *const times = &sampling.calls[i];
            timings[i] = (Timing){times->count > 0 ? times->median : (double)INFINITY, times->low, times->high};
        }
    }
    return ok;
}

/* Each setting of a file's knobs has a tile of its own. */
static bool find_tile(Engines *engines, Plan *plan, Error *error) {
    Observed observed;
    const bool ok = engines_observe(engines, plan, &observed, error);
    (void)plan_take_observed(plan, &observed);
    return ok;
}

/* On the user's data, the last case is that data. The cases' kernels are compiled apart from the timed batch.
 * A knob of a file's can change anything, so its leaders meet the races and the other surroundings too. */
static bool list_cases(GpuBench *bench, const Candidate *candidate, uint64_t n, bool edges, List *cases, Error *error) {
    const StudySpec *const spec = bench->spec;
    const bool is_file = engine_of(bench)->file != NULL;
    Axis densities = {spec->has_input ? 0 : spec->density_count, {0}};
    memcpy(densities.values, spec->densities, sizeof spec->densities);
    Catalogue catalogue = {.base = {.sm = spec->limits.sm},
                           .device = &device_of(bench)->info,
                           .level = LEVEL_QUICK,
                           .for_largest = is_file,
                           .form_is_given = is_file || spec->problem.inclusive || spec->problem.has_init,
                           .with_surroundings = is_file,
                           .seed = spec->seed,
                           .densities = &densities,
                           .cases = cases};
    bool ok = make_plan(bench, candidate, n, &catalogue.base.plan, error) &&
              make_plan(bench, candidate, 1, &catalogue.base.other, error);
    catalogue.base.plan.batch = 0;
    ok = ok && (!is_file || find_tile(&bench->engines, &catalogue.base.plan, error)) &&
         (!edges || catalogue_add_all(&catalogue, error));
    catalogue.only = "random";
    const Case given = {catalogue.base.plan, .sm = spec->limits.sm, .name = "input", .rounds = 1,
                        .data_spec = data_spec_of(bench, 0)};
    return ok && catalogue_add_sized(&catalogue, error) && (!spec->has_input || LIST_ADD(cases, given, error));
}

static bool expect_cases(const List *cases, Engines *engines, Error *error) {
    bool ok = true;
    for (size_t i = 0; ok && i < cases->count; ++i) {
        const Case *const item = LIST_AT(cases, const Case, i);
        ok = item->skip[0] != '\0' || case_expect_kernels(item, engines, 0, error);
    }
    return ok;
}

static bool prepare_checks(void *context, const Candidate *const *candidates, uint32_t count, Error *error) {
    GpuBench *const bench = context;
    List cases = {0};
    bool ok = true;
    engines_close(&bench->checking);
    bench->checking = fresh_engines(bench);
    for (uint32_t i = 0; ok && i < count; ++i) {
        ok = list_cases(bench, candidates[i], largest_size(bench), true, &cases, error);
    }
    ok = ok && expect_cases(&cases, &bench->checking, error) && engines_start(&bench->checking, error);
    list_free(&cases);
    return ok;
}

/* With other engines, since a case may want a kernel that is never timed. */
static bool check(void *context, const Candidate *candidate, uint64_t n, bool edges, Error *error) {
    GpuBench *const bench = context;
    List cases = {0};
    Engines own = fresh_engines(bench);
    Engines *const engines = bench->checking.device != NULL ? &bench->checking : &own;
    bool ok = list_cases(bench, candidate, n, edges, &cases, error) &&
              (engines != &own || (expect_cases(&cases, &own, error) && engines_start(&own, error)));
    for (size_t i = 0; ok && i < cases.count; ++i) {
        const Case *const item = LIST_AT(&cases, const Case, i);
        CaseNotes notes = {0}; /* a missed path says nothing against the policy */
        ok = item->skip[0] != '\0' || case_run(item, &bench->worker->fixture, engines, &notes, error) ||
             (plan_is_of_file(&item->plan) && error->kind == ERROR_UNAVAILABLE) ||
             FAIL_IN(error, "case %s", item->name);
    }
    engines_close(&own);
    list_free(&cases);
    return ok || lay_blame(bench, candidate, ERROR_WRONG, error);
}

static double seconds(void *context) {
    (void)context;
    return clock_seconds();
}

static void report(void *context, const Study *study) {
    worker_report(((const GpuBench *)context)->worker, study);
}

static bool run(Worker *worker, void *task, size_t number, void *result, Error *error) {
    (void)number;
    GpuBench *const bench = worker->state;
    Study *const study = task;
    const Bench ops = {bench, prepare, try_out, time_policies, prepare_checks, check, seconds, report};
    bench->worker = worker;
    bench->spec = &study->spec;
    bench->disturbed = &study->disturbed;
    bench->filled = false;
    const bool ok = search_run(study, engine_of(bench)->tuner->space, &ops, error);
    *(Study *)result = *study;
    return ok;
}

static void close_bench(Worker *worker) {
    GpuBench *const bench = worker->state;
    engines_close(&bench->engines);
    engines_close(&bench->checking);
    for (uint32_t i = 0; i < STUDY_MOST_DENSITIES; ++i) {
        fixture_free(&bench->inputs[i]);
    }
}

const JobType TUNE_JOB = {"tune",        sizeof(Study), sizeof(Study),       sizeof(GpuBench),
                          .times = true, .run = run,    .close = close_bench};
