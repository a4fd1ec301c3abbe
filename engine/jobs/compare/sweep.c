/* Runs a comparison. */
#include "engine/jobs/sweep.h"
#include "engine/jobs/compare/plan.h"
#include "engine/jobs/compare/rows.h"

static Match *match_at(Job *job, size_t task) {
    return (Match *)job_array(job, ARRAY_TASKS) + task;
}

static void on_result(Sweep *sweep) {
    Job *const job = sweep->runner.job;
    compare_add_rows(&sweep->table, match_at(job, sweep->runner.task), &sweep->runner.payload.match, &sweep->provenance,
                     job->goal.threshold_percent, text_string(&sweep->note));
}

static void add_skipped(Sweep *sweep, size_t task, const char *reason, Table *table) {
    Job *const job = sweep->runner.job;
    const Match *const match = match_at(job, task);
    MatchResult result = {0};
    for (uint32_t i = 0; i < match->count; ++i) {
        const Outcome *const known = &match->contestants[i].ruled_out;
        result.checks[i] = status_is_bad(known->status) ? *known : outcome_skip(reason);
    }
    compare_add_rows(table, match, &result, &sweep->provenance, job->goal.threshold_percent, text_string(&sweep->note));
}

/* The match is run again without the contestant that broke, or without all of them if there is no telling which. */
static void on_broken(Sweep *sweep) {
    Match *const match = match_at(sweep->runner.job, sweep->runner.task);
    const uint32_t blamed = sweep->runner.blamed;
    bool anyone = false;
    for (uint32_t i = 0; i < match->count; ++i) {
        Outcome *const ruled_out = &match->contestants[i].ruled_out;
        if (ruled_out->status == STATUS_PASS && (i == blamed || blamed >= match->count)) {
            *ruled_out = outcome_of(&sweep->runner.payload.error);
            anyone = true;
        }
    }
    if (!anyone) {
        sweep_fail(sweep, &sweep->runner.payload.error);
    }
}

static double cost_of(Job *job, size_t task) {
    const Match *const match = match_at(job, task);
    return job->goal.budget_seconds / 2 + (double)match->problem.n * 1e-9 * (match->count + 1);
}

bool sweep_compare(Sweep *sweep, const Request *request, const DeviceInfo *device, Error *error) {
    *sweep = (Sweep){
        .table = table_new(TABLE_COMPARE), .on_result = on_result, .on_broken = on_broken, .add_skipped = add_skipped};
    Input input = {0};
    List matches = {0};
    const bool given = request->input != NULL || request->key_input != NULL;
    bool ok = (!given || (input_may_fit(request, device, error) && input_load(&input, request, error))) &&
              compare_plan(request, device, given ? &input : NULL, &matches, error);
    text_put(&sweep->note, request->input != NULL ? request->input : "");
    const Job settings = job_settings(JOB_COMPARE, request, matches.count);
    const Blob arrays[ARRAY_COUNT] = {[ARRAY_TASKS] = {matches.items, matches.count * sizeof(Match)},
                                      [ARRAY_KEYS] = {input.keys.bytes, input.keys.length},
                                      [ARRAY_VALUES] = {input.values.bytes, input.values.length}};
    ok = ok && sweep_begin(sweep, request, device, &settings, arrays, cost_of, error);
    text_put(&sweep->warnings, text_string(&input.warnings));
    list_free(&matches);
    input_free(&input);
    return ok;
}
