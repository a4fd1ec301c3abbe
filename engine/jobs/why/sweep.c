/* Plans and runs the tasks of `why`, and makes a row for each contestant. The tasks are the matches of a comparison,
 * with one problem unless more are named. */
#include "engine/engines/notation.h"
#include "engine/jobs/why/why.h"

enum { MOST_TASKS = 500, USUAL_SIZE = 1 << 28, LEAST_USUAL_SIZE = 1 << 10, MOST_TRACE_BYTES = 1 << 30 };

/* The usual size is halved until the widest problem fits. */
static uint64_t usual_size(const Axes *axes, const DeviceInfo *device) {
    const Placement placement = {.copy_room = true};
    List problems = {0};
    uint64_t n = USUAL_SIZE;
    Error ignored;
    (void)axes_problems(axes, &problems, &ignored);
    for (size_t i = 0; i < problems.count; ++i) {
        Problem *const problem = LIST_AT(&problems, Problem, i);
        for (problem->n = n; n > LEAST_USUAL_SIZE && !request_fits(problem, &placement, device, &ignored);) {
            problem->n = n /= 2;
        }
    }
    list_free(&problems);
    return n;
}

static Request narrowed(const Request *request, const DeviceInfo *device) {
    Request one = *request;
    Axes *const axes = &one.axes;
    axes_default(axes, FIELD_PRIMITIVE, "scan");
    axes_default(axes, FIELD_TYPE, "i32");
    if (!axes_given(axes, FIELD_N)) {
        axes_set(axes, FIELD_N, usual_size(axes, device));
    }
    return one;
}

/* Keeps each problem's middle density only, unless densities were given. */
static void keep_middle_densities(const Axes *axes, List *matches) {
    size_t kept = 0;
    for (size_t i = 0; i < matches->count; ++i) {
        const Match match = *LIST_AT(matches, const Match, i);
        const FieldId field = data_spec_density_field(&match.problem, &match.data_spec);
        if (field == FIELD_COUNT || axes_given(axes, field) ||
            match.data_spec.density == axes_middle_density(&match.problem)) {
            *LIST_AT(matches, Match, kept++) = match;
        }
    }
    matches->count = kept;
}

static bool same_contestant(const Contestant *a, const Contestant *b) {
    const Primitive primitive = a->plan.problem.primitive;
    return strcmp(a->name, b->name) == 0 && a->plan.engine == b->plan.engine && a->plan.source == b->plan.source &&
           strcmp(a->plan.extra.text, b->plan.extra.text) == 0 &&
           strcmp(policy_text(&a->plan.policy, primitive).text, policy_text(&b->plan.policy, primitive).text) == 0;
}

/* Nothing is set against the reference here, so one that is on both sides runs once. Rows are told apart by name. */
static void settle_reference(Match *match) {
    Contestant *const first = match->contestants;
    if (match->count == 2 && same_contestant(first, first + 1)) {
        match->count = 1;
    }
    for (uint32_t i = 1; i < match->count; ++i) {
        if (strcmp(first->name, first[i].name) == 0) {
            APPEND(first->name, " (ref)");
        }
    }
}

static bool check_trace(const List *matches, Error *error) {
    const Match *const match = matches->items;
    bool any = false;
    for (uint32_t i = 0; i < match->count; ++i) {
        any |= ENGINES[match->contestants[i].plan.engine]->traces;
    }
    return (matches->count == 1 ||
            FAIL(error, ERROR_INPUT, "--trace takes one problem at one size, and these flags name %zu",
                 matches->count)) &&
           (any || FAIL(error, ERROR_INPUT,
                        "--trace needs a contestant of scanscope's: CUB's kernels cannot be traced, nor a file's"));
}

/* The sweep's own state is the trace's path. */
static bool plan(Sweep *sweep, const Request *request, const DeviceInfo *device, List *tasks, Input *input,
                 Error *error) {
    const bool has_input = request_has_input(request);
    const Request one = has_input ? *request : narrowed(request, device);
    List matches = {0};
    FORMAT(((Path *)sweep->own)->text, "%s", request->trace != NULL ? request->trace : "");
    bool ok = input_load_if_given(input, request, device, error) &&
              compare_plan(&one, device, has_input ? input : NULL, &matches, &sweep->warnings, error);
    keep_middle_densities(&request->axes, &matches);
    ok = ok &&
         (matches.count <= MOST_TASKS ||
          FAIL(error, ERROR_INPUT, "these flags name %zu problems, and why takes at most %d", matches.count,
               MOST_TASKS)) &&
         (request->trace == NULL || check_trace(&matches, error));
    for (size_t i = 0; ok && i < matches.count; ++i) {
        WhyTask why_task = {*LIST_AT(&matches, const Match, i), request->trace != NULL};
        settle_reference(&why_task.match);
        ok = LIST_ADD(tasks, why_task, error);
    }
    list_free(&matches);
    return ok;
}

static uint64_t tile_items(const Policy *policy) {
    return policy->algorithm == ALGORITHM_LOOKBACK ? (uint64_t)policy->lookback.threads * policy->lookback.items
                                                   : (uint64_t)policy->lookahead.warps * 32 * policy->lookahead.items;
}

/* Adds what follows from several measurements. Without a trace, lookback's resident threads tell what an SM holds. */
static Figures completed(Figures figures, const MatchResult *result, const Plan *plan, const DeviceInfo *device) {
    double *const of = figures.of;
    const double item_bytes = problem_input_bytes(&plan->problem);
    const double kib_for_each_sm = (double)plan->problem.n * item_bytes / device->sm_count / 1024;
    of[COLUMN_COPY_US] = result->copy.count > 0 ? result->copy.median : (double)NAN;
    of[COLUMN_OF_COPY_PCT] = 100 * of[COLUMN_COPY_US] / of[COLUMN_US];
    of[COLUMN_ONE_ITEM_PCT] = 100 * of[COLUMN_ONE_ITEM_US] / of[COLUMN_US];
    of[COLUMN_LOST_PCT] = 100 - of[COLUMN_OF_COPY_PCT] - of[COLUMN_ONE_ITEM_PCT];
    of[COLUMN_MOVED_PCT] =
        100 * (of[COLUMN_DRAM_READ_BYTES] + of[COLUMN_DRAM_WRITE_BYTES]) / (double)result->traffic_bytes;
    of[COLUMN_TRAFFIC_PCT] = of[COLUMN_MOVED_PCT] * of[COLUMN_OF_COPY_PCT] / 100;
    if (!plan_has_policy(plan) || plan->problem.n < device->sm_count * tile_items(&plan->policy)) {
        return figures; /* some SMs get no tile */
    }
    if (isnan(of[COLUMN_KIB_HELD]) && plan->policy.algorithm == ALGORITHM_LOOKBACK) {
        const double threads = of[COLUMN_OCCUPANCY_PCT] / 100 * device->limits.threads_per_sm;
        of[COLUMN_KIB_HELD] = threads * plan->policy.lookback.items * item_bytes / 1024;
        of[COLUMN_TILE_US] = of[COLUMN_US] * of[COLUMN_KIB_HELD] / kib_for_each_sm;
    }
    of[COLUMN_HELD_US] = of[COLUMN_COPY_US] * of[COLUMN_KIB_HELD] / kib_for_each_sm;
    return figures;
}

/* The budget and the verdict are from the figures as they are saved, so a reader of the row reaches the same. */
static void put_verdict(Table *table, const Disturbance *disturbance) {
    budget_put(table);
    const Figures figures = figures_of_row(table, table->rows - 1);
    Diagnosis diagnosis = bounds_diagnose(&figures);
    if (disturbance->kind != DISTURBED_NOT) {
        diagnosis = (Diagnosis){BOUND_UNCLEAR, "", "again, once the GPU is free and at its usual clocks"};
        FORMAT(diagnosis.detail, "%s", disturbance->detail);
    }
    table_put(table, COLUMN_DISTURBED, names_at(&DISTURBANCE_NAMES, disturbance->kind));
    table_put(table, COLUMN_BOUND, names_at(&BOUND_NAMES, diagnosis.bound));
    table_put(table, COLUMN_DETAIL, diagnosis.detail);
    table_put(table, COLUMN_ADVICE, diagnosis.advice);
}

/* CUB's own choice is known only to the worker, which describes it. */
static Plan plan_that_ran(Plan plan, const Description *description) {
    if (!plan_has_policy(&plan) && !policy_parse(description->policy.text, &plan.problem, &plan.policy, &(Error){0})) {
        plan.policy = (Policy){0};
    }
    return plan;
}

static void put_evidence(Sweep *sweep, const Match *match, const WhyResult *result, uint32_t index) {
    Table *const table = &sweep->table;
    const Evidence *const evidence = &result->evidence[index];
    const Plan plan = plan_that_ran(match->contestants[index].plan, &result->match.descriptions[index]);
    const Figures figures = completed(evidence->figures, &result->match, &plan, &sweep->provenance.device);
    Text timeline = {0};
    figures_put(table, &figures);
    table_put_count(table, COLUMN_BYTES, result->match.traffic_bytes);
    row_put_kept(table, &match->problem, result->match.selected);
    table_put_real(table, COLUMN_CLOCK_MHZ, result->match.clock_mhz, 0);
    table_put(table, COLUMN_NO_COUNTERS, evidence->no_counters.kind != ERROR_NONE ? evidence->no_counters.message : "");
    table_put(table, COLUMN_NO_TRACE, evidence->no_trace.kind != ERROR_NONE ? evidence->no_trace.message : "");
    timeline_write(&evidence->timeline, &timeline);
    table_put_text(table, COLUMN_TIMELINE, &timeline);
}

static void begin_row(const Sweep *sweep, const Match *match, uint32_t index, const Outcome *check, Table *table) {
    const Contestant *const contestant = &match->contestants[index];
    match_begin_row(table, match, contestant->sm, &sweep->provenance);
    table_put(table, COLUMN_CONTESTANT, contestant->name);
    table_put(table, COLUMN_ENGINE, ENGINES[contestant->plan.engine]->name);
    if (plan_has_policy(&contestant->plan)) {
        table_put(table, COLUMN_POLICY, policy_text(&contestant->plan.policy, match->problem.primitive).text);
    }
    row_put_outcome(table, check);
}

static bool save_trace(Sweep *sweep, Error *error) {
    const Path kept = path_join(sweep->runner.job->scratch.text, WHY_TRACE_FILE);
    const Path *const wanted = sweep->own;
    Text json = {0};
    const bool ok = (file_exists(kept.text) ||
                     FAIL(error, ERROR_UNAVAILABLE, "no contestant was traced, so %s was not written", wanted->text)) &&
                    file_read(kept.text, MOST_TRACE_BYTES, &json, error) &&
                    file_write(wanted->text, json.bytes, json.length, error);
    if (ok) {
        FORMAT(sweep->notice, "wrote the trace to %.500s; Perfetto opens it", wanted->text);
    }
    text_free(&json);
    return ok;
}

static void on_result(Sweep *sweep) {
    const WhyTask *const why_task = job_task(sweep->runner.job, sweep->runner.task);
    const WhyResult *const result = sweep->runner.result;
    Table *const table = &sweep->table;
    Error error;
    for (uint32_t i = 0; i < why_task->match.count; ++i) {
        const bool timed = !isnan(result->evidence[i].figures.of[COLUMN_US]);
        const Outcome check = timed || result->match.checks[i].status != STATUS_PASS ? result->match.checks[i]
                                                                                     : outcome_skip(MATCH_NO_SAMPLES);
        begin_row(sweep, &why_task->match, i, &check, table);
        row_put_engine(table, why_task->match.contestants[i].plan.engine, &result->match.descriptions[i]);
        if (timed) {
            put_evidence(sweep, &why_task->match, result, i);
            put_verdict(table, &result->evidence[i].disturbance);
            sweep_note_disturbance(sweep, &result->evidence[i].disturbance);
        }
    }
    if (why_task->keeps_trace && !save_trace(sweep, &error)) {
        sweep_fail(sweep, &error);
    }
}

static void add_skipped(Sweep *sweep, size_t task, const char *reason, Table *table) {
    const Match *const match = &((const WhyTask *)job_task(sweep->runner.job, task))->match;
    for (uint32_t i = 0; i < match->count; ++i) {
        const Outcome check = contestant_skipped(&match->contestants[i], reason);
        begin_row(sweep, match, i, &check, table);
    }
}

static void on_broken(Sweep *sweep) {
    WhyTask *const why_task = job_task(sweep->runner.job, sweep->runner.task);
    if (sweep->runner.blamed == BLAME_PROFILER && why_task->no_counters.kind == ERROR_NONE) {
        error_set(&why_task->no_counters, ERROR_UNAVAILABLE, "under the profiler, %s", sweep->runner.error.message);
    } else {
        match_on_broken(sweep);
    }
}

static double cost_of(const Job *job, const void *task) {
    const Match *const match = &((const WhyTask *)task)->match;
    return (job->goal.budget_seconds + (double)match->problem.n * 2e-9) * match->count;
}

const SweepOps WHY_SWEEP = {&WHY_JOB,
                            &WHY_TABLE,
                            "Profiling",
                            "profiled",
                            .state_bytes = sizeof(Path),
                            .plan = plan,
                            .cost = cost_of,
                            .on_result = on_result,
                            .on_broken = on_broken,
                            .add_skipped = add_skipped};
