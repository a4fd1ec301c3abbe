#include "engine/jobs/tune/rows.h"

ShortText tune_tally_text(const Study *study) {
    static const char *const states[CANDIDATE_COUNT] = {NULL, "close", "dropped", "spilling", "failed"};
    const char *separator = ": ";
    ShortText word;
    FORMAT(word.text, "%u policies", study->count - study_count(study, CANDIDATE_PROPOSED));
    for (CandidateState state = CANDIDATE_RACING; state < CANDIDATE_COUNT; ++state) {
        if (study_count(study, state) > 0) {
            APPEND(word.text, "%s%u %s", separator, study_count(study, state), states[state]);
            separator = ", ";
        }
    }
    return word;
}

static void begin_row(Table *table, const Study *study, uint64_t n, uint32_t candidate, const Provenance *provenance) {
    const Policy *const policy = &study->candidates[candidate].policy;
    Problem problem = study->spec.problem;
    problem.n = n;
    row_begin(table, &problem, study->spec.limits.sm);
    table_put(table, COLUMN_ALGORITHM, names_at(&ALGORITHM_NAMES, policy->algorithm));
    table_put(table, COLUMN_POLICY, policy_text(policy, problem.primitive).text);
    row_put_provenance(table, provenance, study->spec.limits.sm);
}

static void add_slot(Table *table, const Study *study, uint32_t size, const Slot *slot, const Provenance *provenance) {
    begin_row(table, study, study->spec.sizes[size], slot->pick, provenance);
    table_put(table, COLUMN_SELECTED, names_at(&ALGORITHM_NAMES, study_winner(study, size)));
    table_put(table, COLUMN_STATUS, slot->pick == slot->incumbent ? "KEPT" : "NEW");
    table_put_real(table, COLUMN_NEW_US, slot->pick_time.us, 3);
    if (study_can_run(study, slot->incumbent)) {
        table_put(table, COLUMN_OLD_POLICY,
                  policy_text(&study->candidates[slot->incumbent].policy, study->spec.problem.primitive).text);
        table_put_real(table, COLUMN_OLD_US, slot->incumbent_time.us, 3);
        table_put_real(table, COLUMN_DIFF_PCT, 100 * (slot->pick_time.us / slot->incumbent_time.us - 1), 3);
    }
    table_printf(table, COLUMN_DETAIL, "%s, in %.1f s", tune_tally_text(study).text, study->spent_seconds);
}

void tune_add_rows(Table *table, const Study *study, const Provenance *provenance) {
    for (uint32_t i = 0; study->band_count > 0 && i < study->spec.size_count * ALGORITHM_COUNT; ++i) {
        const Slot *const slot = &study->slots[i / ALGORITHM_COUNT][i % ALGORITHM_COUNT];
        if (slot->pick != NOBODY) {
            add_slot(table, study, i / ALGORITHM_COUNT, slot, provenance);
        }
    }
    for (uint32_t i = 0; i < study->failure_count; ++i) {
        const Outcome outcome = outcome_of(&study->failures[i].error);
        begin_row(table, study, 0, study->failures[i].candidate, provenance);
        table_put(table, COLUMN_N, "");
        table_put(table, COLUMN_STATUS, names_at(&STATUS_NAMES, outcome.status));
        table_put(table, COLUMN_DETAIL, outcome.detail);
    }
}

void tune_add_skipped(Table *table, const Study *study, const char *reason, const Provenance *provenance) {
    row_begin(table, &study->spec.problem, study->spec.limits.sm);
    table_put(table, COLUMN_N, "");
    table_put(table, COLUMN_STATUS, names_at(&STATUS_NAMES, STATUS_SKIP));
    table_put(table, COLUMN_DETAIL, reason);
    row_put_provenance(table, provenance, study->spec.limits.sm);
}
