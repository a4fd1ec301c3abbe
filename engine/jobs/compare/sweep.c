/* Runs a comparison. */
#include "engine/jobs/compare/compare.h"
#include "engine/jobs/compare/table.h"

static void on_result(Sweep *sweep) {
    Job *const job = sweep->runner.job;
    compare_add_rows(&sweep->table, job_task(job, sweep->runner.task), sweep->runner.result, &sweep->provenance,
                     job->goal.threshold_percent);
    sweep_note_disturbance(sweep, &((const MatchResult *)sweep->runner.result)->disturbance);
}

static void add_skipped(Sweep *sweep, size_t task, const char *reason, Table *table) {
    Job *const job = sweep->runner.job;
    const Match *const match = job_task(job, task);
    MatchResult result = {0};
    for (uint32_t i = 0; i < match->count; ++i) {
        result.checks[i] = contestant_skipped(&match->contestants[i], reason);
    }
    compare_add_rows(table, match, &result, &sweep->provenance, job->goal.threshold_percent);
}

void match_on_broken(Sweep *sweep) {
    if (!match_rule_out(job_task(sweep->runner.job, sweep->runner.task), sweep->runner.blamed, &sweep->runner.error)) {
        sweep_fail(sweep, &sweep->runner.error);
    }
}

static double cost_of(const Job *job, const void *task) {
    const Match *const match = task;
    return job->goal.budget_seconds / 2 + (double)match->problem.n * 1e-9 * (match->count + 1);
}

static bool plan(Sweep *sweep, const Request *request, const DeviceInfo *device, List *matches, Input *input,
                 Error *error) {
    return input_load_if_given(input, request, device, error) &&
           compare_plan(request, device, request_has_input(request) ? input : NULL, matches, &sweep->warnings, error);
}

const SweepOps COMPARE_SWEEP = {&COMPARE_JOB,
                                &COMPARE_TABLE,
                                "Comparing",
                                "timed",
                                .plan = plan,
                                .cost = cost_of,
                                .on_result = on_result,
                                .on_broken = match_on_broken,
                                .add_skipped = add_skipped};
