#include "engine/jobs/tune/gpu_bench.h"

#include "engine/verify/catalogue.h"
#include "tuning/search/search.h"
#include "util/clock.h"

#include <math.h>

_Static_assert((int32_t)STUDY_BATCH <= (int32_t)SAMPLER_MOST_CALLS, "a batch is timed in one go");

static const struct {
    uint32_t rounds;
    double seconds; /* that may go on narrowing the interval */
} efforts[] = {[EFFORT_GLANCE] = {3, 0}, [EFFORT_CLOSE] = {12, 0}, [EFFORT_VERDICT] = {SAMPLER_USUAL_ROUNDS, 0.015}};

uint64_t gpu_bench_bytes(const StudySpec *spec, uint64_t n) {
    Problem problem = spec->problem;
    problem.n = n;
    return (spec->run_length_count + 1) * rig_bytes_needed(&problem, &(Placement){0});
}

static Device *device_of(const GpuBench *bench) {
    return bench->worker->device;
}

static uint64_t largest_size(const GpuBench *bench) {
    return bench->spec->sizes[bench->spec->size_count - 1];
}

static bool make_plan(const GpuBench *bench, const Policy *policy, uint64_t n, Plan *plan, Error *error) {
    Problem problem = bench->spec->problem;
    problem.n = n;
    return plan_make(plan, &problem, policy, &bench->spec->limits, &bench->spec->limits, error);
}

static bool fill_inputs(GpuBench *bench, Error *error) {
    const StudySpec *const spec = bench->spec;
    Problem problem = spec->problem;
    problem.n = largest_size(bench);
    bool ok = true;
    for (uint32_t i = 0; ok && !bench->filled && i < spec->run_length_count; ++i) {
        const Recipe recipe = recipe_for_timing(spec->max_runs[i], spec->seed);
        bench->inputs[i].device = device_of(bench);
        ok = rig_place(&bench->inputs[i], &problem, &(Placement){0}, error) &&
             rig_fill_inputs(&bench->inputs[i], &problem, &recipe, error);
    }
    bench->filled = ok;
    return ok;
}

/* The first compiles overlap the making of the inputs. */
static bool prepare(void *context, const Policy *policies, uint32_t count, Error *error) {
    GpuBench *const bench = context;
    engines_close(&bench->engines);
    bench->engines = engines_open(device_of(bench), bench->worker->job->trees);
    bool ok = true;
    for (uint32_t i = 0; ok && i < count; ++i) {
        Plan plan;
        ok = make_plan(bench, &policies[i], 0, &plan, error) && engines_expect(&bench->engines, &plan, 0, error);
    }
    return ok && engines_start(&bench->engines, error) && fill_inputs(bench, error);
}

/* Each time with a new workspace, since a kernel that is wrong may have spoiled the last. */
static bool make_calls(GpuBench *bench, Rig *rig, const Policy *policies, uint32_t count, uint64_t n, Call *calls,
                       Error *error) {
    const Buffers buffers = rig_buffers(rig);
    Plan plans[STUDY_BATCH];
    uint64_t workspace = 0;
    for (uint32_t i = 0; i < count; ++i) {
        if (!make_plan(bench, &policies[i], n, &plans[i], error)) {
            return false;
        }
        workspace = MAX(workspace, plan_workspace_bytes(&plans[i]));
    }
    bool ok = rig_new_workspace(rig, workspace, error);
    for (uint32_t i = 0; ok && i < count; ++i) {
        ok = call_prepare(&bench->engines, &plans[i], &buffers, &rig->workspace, &calls[i], error);
    }
    return ok;
}

static bool try_out(void *context, const Policy *policy, bool may_spill, Error *error) {
    GpuBench *const bench = context;
    bool spills = false;
    Plan plan;
    Call call = {0};
    const bool ok = make_plan(bench, policy, 0, &plan, error) &&
                    ENGINES[plan.engine]->spills(&bench->engines, &plan, &spills, error) &&
                    (may_spill || !spills || FAIL(error, ERROR_INPUT, "it spills")) &&
                    make_calls(bench, &bench->inputs[0], policy, 1, largest_size(bench), &call, error) &&
                    call_queue(&call, error) && call.device->ops->finish(call.device, error);
    call_release(&call);
    return ok;
}

static bool time_policies(void *context, const Policy *policies, uint32_t count, uint64_t n, Effort effort,
                          Timing *timings, Error *error) {
    GpuBench *const bench = context;
    const StudySpec *const spec = bench->spec;
    const double share = 1.0 / spec->run_length_count;
    Call calls[STUDY_BATCH] = {{0}};
    TimedCall timed[STUDY_BATCH];
    for (uint32_t i = 0; i < count; ++i) {
        timed[i] = (TimedCall){call_queue, &calls[i]};
        timings[i] = (Timing){1, 1, 1};
    }
    for (uint32_t input = 0; input < spec->run_length_count; ++input) {
        const SamplingGoal goal = {spec->threshold_percent, efforts[effort].seconds,
                                   hash_at(spec->seed, bench->timings++), efforts[effort].rounds};
        Sampling sampling;
        const bool ok = make_calls(bench, &bench->inputs[input], policies, count, n, calls, error) &&
                        sampler_run(&bench->worker->sampler, timed, count, &goal, &sampling, error);
        for (uint32_t i = 0; i < count; ++i) {
            call_release(&calls[i]);
        }
        if (!ok) {
            return false;
        }
        for (uint32_t i = 0; i < count; ++i) {
            const Statistics *const times = &sampling.calls[i];
            timings[i].us *= times->count > 0 ? pow(times->median, share) : (double)INFINITY;
            timings[i].low *= pow(times->low, share);
            timings[i].high *= pow(times->high, share);
        }
    }
    return true;
}

static bool list_cases(const GpuBench *bench, const Policy *policy, uint64_t n, bool edges, List *cases, Error *error) {
    const StudySpec *const spec = bench->spec;
    Axis max_runs = {spec->run_length_count, {0}};
    memcpy(max_runs.values, spec->max_runs, sizeof spec->max_runs);
    Catalogue catalogue = {.base = {.sm = spec->limits.sm},
                           .device = &device_of(bench)->info,
                           .level = LEVEL_QUICK,
                           .form_is_given = spec->problem.inclusive || spec->problem.has_init,
                           .seed = spec->seed,
                           .max_runs = &max_runs,
                           .cases = cases};
    const bool ok = make_plan(bench, policy, n, &catalogue.base.plan, error) &&
                    make_plan(bench, policy, 1, &catalogue.base.other, error) &&
                    (!edges || catalogue_add_all(&catalogue, error));
    catalogue.only = "random";
    return ok && catalogue_add_sized(&catalogue, error);
}

/* With engines of its own, since a case may want a kernel that is never timed. */
static bool check(void *context, const Policy *policy, uint64_t n, bool edges, Error *error) {
    GpuBench *const bench = context;
    List cases = {0};
    Engines engines = engines_open(device_of(bench), bench->worker->job->trees);
    bool ok = list_cases(bench, policy, n, edges, &cases, error);
    for (size_t i = 0; ok && i < cases.count; ++i) {
        ok = case_expect_kernels(LIST_AT(&cases, const Case, i), &engines, 0, error);
    }
    ok = ok && engines_start(&engines, error);
    for (size_t i = 0; ok && i < cases.count; ++i) {
        const Case *const item = LIST_AT(&cases, const Case, i);
        CaseNotes notes = {0}; /* a missed path says nothing against the policy */
        ok = case_run(item, &bench->worker->rig, &engines, &notes, error) || FAIL_IN(error, "case %s", item->name);
    }
    engines_close(&engines);
    list_free(&cases);
    return ok;
}

static double seconds(void *context) {
    (void)context;
    return clock_seconds();
}

static void report(void *context, const Study *study) {
    worker_report(((const GpuBench *)context)->worker, study);
}

bool gpu_bench_search(GpuBench *bench, Study *study, Error *error) {
    const Bench ops = {bench, prepare, try_out, time_policies, check, seconds, report};
    bench->spec = &study->spec;
    bench->filled = false;
    return search_run(study, &ops, error);
}

void gpu_bench_free(GpuBench *bench) {
    engines_close(&bench->engines);
    for (uint32_t i = 0; i < STUDY_MOST_RUN_LENGTHS; ++i) {
        rig_free(&bench->inputs[i]);
    }
}
