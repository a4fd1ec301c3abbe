#include "engine/jobs/tune/rows.h"

ShortText tune_tally_text(const Study *study) {
    static const char *const states[CANDIDATE_COUNT] = {NULL, "close", "dropped", "spilling", "failed"};
    const char *separator = ": ";
    ShortText word;
    FORMAT(word.text, "%u policies", study->count - study_count(study, CANDIDATE_PROPOSED));
    for (CandidateState state = CANDIDATE_RACING; state < CANDIDATE_COUNT; ++state) {
        if (study_count(study, state) > 0) {
            APPEND(word.text, "%s%u %s", separator, study_count(study, state),
                   state == CANDIDATE_DISCARDED && study_is_of_cub(study) ? "refused" : states[state]);
            separator = ", ";
        }
    }
    return word;
}

static void put_subject(Table *table, const TuneSubject *subject) {
    row_put_provenance(table, subject->provenance, subject->provenance->device.limits.sm);
    row_put_engine(table, subject->engine, &subject->description);
    table_put(table, COLUMN_INPUT, subject->input);
}

void tune_begin_row(Table *table, const Study *study, uint64_t n, uint32_t candidate, const TuneSubject *subject) {
    const CubPolicy policy = candidate_policy(&study->candidates[candidate]);
    Problem problem = study->spec.problem;
    problem.n = n;
    row_begin(table, &problem, study->spec.limits.sm);
    table_put(table, COLUMN_ALGORITHM, names_at(&ALGORITHM_NAMES, policy.policy.algorithm));
    table_put(table, COLUMN_POLICY, cub_policy_text(&policy, problem.primitive).text);
    put_subject(table, subject);
}

static void add_slot(Table *table, const Study *study, uint32_t size, const Slot *slot, const TuneSubject *subject) {
    tune_begin_row(table, study, study->spec.sizes[size], slot->pick, subject);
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

void tune_add_slots(Table *table, const Study *study, const TuneSubject *subject) {
    for (uint32_t i = 0; study->band_count > 0 && i < study->spec.size_count * ALGORITHM_COUNT; ++i) {
        const Slot *const slot = &study->slots[i / ALGORITHM_COUNT][i % ALGORITHM_COUNT];
        if (slot->pick != NOBODY) {
            add_slot(table, study, i / ALGORITHM_COUNT, slot, subject);
        }
    }
}

void tune_add_failures(Table *table, const Study *study, const TuneSubject *subject) {
    for (uint32_t i = 0; i < study->failure_count; ++i) {
        const Outcome outcome = outcome_of(&study->failures[i].error);
        tune_begin_row(table, study, 0, study->failures[i].candidate, subject);
        table_put(table, COLUMN_N, "");
        table_put(table, COLUMN_STATUS, names_at(&STATUS_NAMES, outcome.status));
        table_put(table, COLUMN_DETAIL, outcome.detail);
        table_put(table, COLUMN_VARIANT, study->candidates[study->failures[i].candidate].is_default ? "default" : "");
    }
}

void tune_add_skipped(Table *table, const Study *study, const char *reason, const TuneSubject *subject) {
    row_begin(table, &study->spec.problem, study->spec.limits.sm);
    table_put(table, COLUMN_N, "");
    table_put(table, COLUMN_STATUS, names_at(&STATUS_NAMES, STATUS_SKIP));
    table_put(table, COLUMN_DETAIL, reason);
    table_put(table, COLUMN_DISTURBED, study->disturbed.text);
    put_subject(table, subject);
}
