/* Runs a comparison, and writes each match's result as rows. */
#include "engine/jobs/compare/compare.h"

static double gbps(const MatchResult *result, const Statistics *times) {
    return (double)result->traffic_bytes / times->median / 1000;
}

static void put_side(Table *table, Side side, const Match *match, const MatchResult *result, uint32_t index,
                     Text *detail) {
    const Contestant *const contestant = &match->contestants[index];
    const Outcome *const check = &result->checks[index];
    const Plan *const plan = &contestant->plan;
    table_put(table, column_of(side, COLUMN_REF), contestant->name);
    table_put_count(table, column_of(side, COLUMN_REF_SM), contestant->sm);
    table_put(table, column_of(side, COLUMN_REF_CHECK), names_at(&STATUS_NAMES, check->status));
    if (plan_has_policy(plan)) {
        table_put(table, column_of(side, COLUMN_REF_POLICY), policy_text(&plan->policy, match->problem.primitive).text);
    }
    row_put_side_engine(table, side, plan->engine, &result->descriptions[index]);
    if (check->status == STATUS_PASS && result->times[index].count > 0) {
        row_put_times(table, side, &result->times[index]);
        table_put_real(table, column_of(side, COLUMN_REF_GBPS), gbps(result, &result->times[index]), 1);
        if (result->is_blind[index]) {
            text_printf(detail, "%sboth inputs of %s have one result, so a call that reused it would not be noticed",
                        detail->length > 0 ? "; " : "", contestant->name);
        }
        if (result->by_host[index]) {
            text_printf(detail,
                        "%s%s waits for the GPU or keeps the host busy, so the host's clock timed it, from the call "
                        "until the GPU was idle",
                        detail->length > 0 ? "; " : "", contestant->name);
        }
    } else if (side == SIDE_REF || check->status == STATUS_PASS ||
               strcmp(check->detail, result->checks[0].detail) != 0) {
        text_printf(detail, "%s%s: %s", detail->length > 0 ? "; " : "", contestant->name,
                    check->status == STATUS_PASS ? MATCH_NO_SAMPLES : check->detail);
    }
}

static void put_verdict(Table *table, const MatchResult *result, uint32_t index, double threshold_percent) {
    const Statistics *const ref = &result->times[0];
    const Statistics *const cmp = &result->times[index];
    Verdict verdict = VERDICT_SKIP;
    if (result->checks[0].status == STATUS_PASS && result->checks[index].status == STATUS_PASS && ref->count > 0 &&
        cmp->count > 0) {
        const Difference difference = statistics_compare(ref, cmp, threshold_percent);
        verdict = result->disturbance.kind == DISTURBED_NOT ? difference.verdict : VERDICT_UNSURE;
        table_put_real(table, COLUMN_DIFF_PCT, difference.percent, 3);
        table_put_real(table, COLUMN_DIFF_LOW_PCT, difference.low, 3);
        table_put_real(table, COLUMN_DIFF_HIGH_PCT, difference.high, 3);
        table_put_count(table, COLUMN_SAMPLES, MIN(ref->count, cmp->count));
    }
    table_put(table, COLUMN_STATUS, names_at(&VERDICT_NAMES, verdict));
    table_printf(table, COLUMN_THRESHOLD_PCT, "%g", threshold_percent);
}

void match_begin_row(Table *table, const Match *match, uint32_t sm, const Provenance *provenance) {
    row_begin(table, &match->problem, sm);
    row_put_density(table, data_spec_density_field(&match->problem, &match->data_spec), match->data_spec.density);
    table_put_count(table, COLUMN_OFFSET, match->offset);
    table_put(table, COLUMN_CACHE, names_at(&CACHE_NAMES, match->cache));
    row_put_provenance(table, provenance, provenance->device.limits.sm);
}

void compare_add_rows(Table *table, const Match *match, const MatchResult *result, const Provenance *provenance,
                      double threshold_percent) {
    for (uint32_t index = 1; index < match->count; ++index) {
        Text detail = {0};
        match_begin_row(table, match, match->sm, provenance);
        table_put(table, COLUMN_SHAPE, match->shape != 0 ? short_printf("%u", match->shape).text : "");
        table_put(table, COLUMN_SELECTED, names_at(&ALGORITHM_NAMES, match->selected));
        put_side(table, SIDE_REF, match, result, 0, &detail);
        put_side(table, SIDE_CMP, match, result, index, &detail);
        put_verdict(table, result, index, threshold_percent);
        if (result->copy.count > 0 || result->late > 0) {
            table_put_real(table, COLUMN_COPY_GBPS, gbps(result, &result->copy), 1);
            table_put_count(table, COLUMN_BYTES, result->traffic_bytes);
            row_put_kept(table, &match->problem, result->selected);
            table_put_real(table, COLUMN_CLOCK_MHZ, result->clock_mhz, 0);
            table_put_count(table, COLUMN_THROTTLED, result->throttled);
            table_put_count(table, COLUMN_LATE, result->late);
        }
        if (result->disturbance.detail[0] != '\0') {
            text_printf(&detail, "%s%s", detail.length > 0 ? "; " : "", result->disturbance.detail);
        }
        table_put(table, COLUMN_DISTURBED, names_at(&DISTURBANCE_NAMES, result->disturbance.kind));
        table_put_text(table, COLUMN_DETAIL, &detail);
    }
}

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
    Match *const match = job_task(sweep->runner.job, sweep->runner.task);
    bool anyone = false;
    for (uint32_t i = 0; i < match->count; ++i) {
        Outcome *const ruled_out = &match->contestants[i].ruled_out;
        if (ruled_out->status == STATUS_PASS && (i == sweep->runner.blamed || sweep->runner.blamed >= match->count)) {
            *ruled_out = outcome_of(&sweep->runner.error);
            anyone = true;
        }
    }
    if (!anyone) {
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
