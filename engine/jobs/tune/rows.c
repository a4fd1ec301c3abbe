#include "engine/jobs/tune/rows.h"

#include "tuning/problem/size.h"
#include "tuning/search/score.h"

static const Tuner *tuner_of(const Study *study) {
    return ENGINES[study->spec.engine]->tuner;
}

static PolicyText text_of(const Study *study, uint32_t candidate) {
    const FullPolicy policy = candidate_policy(&study->candidates[candidate]);
    if (tuner_of(study)->flags_of != NULL) {
        return tuner_of(study)->flags_of(&study->spec, &policy);
    }
    return full_policy_text(ENGINES[study->spec.engine]->own_knobs, &policy, study->spec.problem.primitive);
}

ShortText tune_tally_text(const Study *study) {
    const char *const states[CANDIDATE_COUNT] = {NULL, "close", "dropped", tuner_of(study)->discarded, "failed"};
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

static void put_subject(Table *table, const Study *study, const Tuned *tuned) {
    row_put_provenance(table, tuned->provenance, tuned->provenance->device.limits.sm);
    const Description description =
        subject_describe(&tuned->subject, &(Plan){study->spec.problem, .device_sm = study->spec.compiled_sm,
                                                  .stated = study->spec.stated});
    row_put_engine(table, tuned->subject.engine, &description);
}

/* Nothing is known of a file's. */
static const char *algorithm_of(const Study *study, uint32_t candidate) {
    return ENGINES[study->spec.engine]->file != NULL
               ? ""
               : names_at(&ALGORITHM_NAMES, study->candidates[candidate].policy.algorithm);
}

static void begin_row(Table *table, const Study *study, uint64_t n, uint32_t candidate, const Tuned *tuned) {
    Problem problem = study->spec.problem;
    problem.n = n;
    row_begin(table, &problem, study->spec.limits.sm);
    table_put(table, COLUMN_ALGORITHM, algorithm_of(study, candidate));
    table_put(table, COLUMN_POLICY, text_of(study, candidate).text);
    put_subject(table, study, tuned);
}

static void add_slot(Table *table, const Study *study, uint32_t size, const Slot *slot, const Tuned *tuned) {
    begin_row(table, study, study->spec.sizes[size], slot->pick, tuned);
    table_put(table, COLUMN_SELECTED, names_at(&ALGORITHM_NAMES, study_winner(study, size)));
    table_put(table, COLUMN_STATUS, slot->pick == slot->incumbent ? "KEPT" : "NEW");
    table_put_real(table, COLUMN_NEW_US, slot->pick_time.us, 3);
    if (study_can_run(study, slot->incumbent)) {
        table_put(table, COLUMN_OLD_POLICY, text_of(study, slot->incumbent).text);
        table_put_real(table, COLUMN_OLD_US, slot->incumbent_time.us, 3);
        table_put_real(table, COLUMN_DIFF_PCT, 100 * (slot->pick_time.us / slot->incumbent_time.us - 1), 3);
    }
    table_printf(table, COLUMN_DETAIL, "%s, in %.1f s", tune_tally_text(study).text, study->spent_seconds);
}

PolicyText tune_name(const Study *study, uint32_t candidate) {
    const FullPolicy policy = candidate_policy(&study->candidates[candidate]);
    return candidate == DEFAULT_CANDIDATE        ? (PolicyText){"default"}
           : tuner_of(study)->variant_of != NULL ? tuner_of(study)->variant_of(&study->spec, &policy)
                                                 : tuner_of(study)->name(&policy, &study->spec.problem);
}

NewRule tune_rule(EngineId engine, const Problem *problem, uint32_t sm, const FullPolicy *policy, PolicyText *extra,
                  const char *source) {
    NewRule rule = {.sm = sm, 0, SIZE_MOST, {policy->policy.algorithm}, ORIGIN_USER, source, extra->text};
    *extra = full_policy_extra(ENGINES[engine]->own_knobs, policy, problem->primitive);
    new_rule_cover(&rule, problem);
    policy_take_part(&rule.policy, &policy->policy);
    return rule;
}

static void put_code(Table *table, const Study *study, const Leader *leader, Score score, const Subject *subject) {
    const FullPolicy policy = candidate_policy(&study->candidates[leader->candidate]);
    char comment[2 * sizeof(PolicyText)];
    Text line = {0};
    Text selector = {0};
    FORMAT(comment, "// %s %f %f %f %f", tune_name(study, leader->candidate).text, score.score, score.min, score.mean,
           score.max);
    tuner_of(study)->write_line(subject, &study->spec.problem, &policy, &line);
    if (leader == study->leaders) {
        tuner_of(study)->write_selector(subject, &study->spec, &policy, comment, &selector);
    }
    table_put(table, COLUMN_COMMENT, comment);
    table_put(table, COLUMN_INITIALISER, text_string(&line));
    table_put(table, COLUMN_SELECTOR, text_string(&selector));
    text_free(&line);
    text_free(&selector);
}

static void add_leader(Table *table, const Study *study, const Leader *leader, uint32_t size, const Tuned *tuned) {
    const Score score = score_of_leader(study, leader);
    const double old_us = score_default_leader(study)->times[size].us;
    const bool is_default = leader->candidate == DEFAULT_CANDIDATE;
    begin_row(table, study, study->spec.sizes[size], leader->candidate, tuned);
    table_put(table, COLUMN_STATUS,
              leader == study->leaders ? (is_default ? "KEPT" : "NEW") : (is_default ? "DEFAULT" : "LEADER"));
    table_put(table, COLUMN_SELECTED, algorithm_of(study, study->leaders[0].candidate));
    table_put(table, COLUMN_OLD_POLICY, text_of(study, DEFAULT_CANDIDATE).text);
    table_put_real(table, COLUMN_OLD_US, old_us, 3);
    table_put_real(table, COLUMN_NEW_US, leader->times[size].us, 3);
    table_put_real(table, COLUMN_DIFF_PCT, 100 * (leader->times[size].us / old_us - 1), 3);
    table_printf(table, COLUMN_DETAIL, "%s, in %.1f s", tune_tally_text(study).text, study->spent_seconds);
    table_put(table, COLUMN_VARIANT, tune_name(study, leader->candidate).text);
    table_put_real(table, COLUMN_SCORE, score.score, 6);
    table_put_real(table, COLUMN_MIN_SPEEDUP, score.min, 6);
    table_put_real(table, COLUMN_MEAN_SPEEDUP, score.mean, 6);
    table_put_real(table, COLUMN_MAX_SPEEDUP, score.max, 6);
    table_put_count(table, COLUMN_COMPILED_SM, study->spec.compiled_sm);
    if (!is_default && tuner_of(study)->write_line != NULL) { /* the source has the default's code already */
        put_code(table, study, leader, score, &tuned->subject);
    }
}

void tune_add_rows(Table *table, const Study *study, const Tuned *tuned) {
    const uint32_t sizes = study->spec.size_count;
    for (uint32_t i = 0; study->band_count > 0 && i < sizes * ALGORITHM_COUNT; ++i) {
        const Slot *const slot = &study->slots[i / ALGORITHM_COUNT][i % ALGORITHM_COUNT];
        if (slot->pick != NOBODY) {
            add_slot(table, study, i / ALGORITHM_COUNT, slot, tuned);
        }
    }
    for (uint32_t i = 0; i < study->leader_count * sizes; ++i) {
        add_leader(table, study, &study->leaders[i / sizes], i % sizes, tuned);
    }
    if (study->spec.picks_once && study->refusal.error.kind != ERROR_NONE) {
        begin_row(table, study, 0, study->refusal.candidate, tuned);
        table_put(table, COLUMN_N, "");
        table_put(table, COLUMN_STATUS, names_at(&STATUS_NAMES, STATUS_SKIP));
        table_printf(table, COLUMN_DETAIL, "the first of %u policies that were refused: %s",
                     study_count(study, CANDIDATE_DISCARDED), study->refusal.error.message);
    }
    for (uint32_t i = 0; i < study->failure_count; ++i) {
        const Outcome outcome = outcome_of(&study->failures[i].error);
        begin_row(table, study, 0, study->failures[i].candidate, tuned);
        table_put(table, COLUMN_N, "");
        table_put(table, COLUMN_STATUS, names_at(&STATUS_NAMES, outcome.status));
        table_put(table, COLUMN_DETAIL, outcome.detail);
        table_put(table, COLUMN_VARIANT, study->candidates[study->failures[i].candidate].is_default ? "default" : "");
    }
}

void tune_add_skipped(Table *table, const Study *study, const char *reason, const Tuned *tuned) {
    row_begin(table, &study->spec.problem, study->spec.limits.sm);
    table_put(table, COLUMN_N, "");
    table_put(table, COLUMN_STATUS, names_at(&STATUS_NAMES, STATUS_SKIP));
    table_put(table, COLUMN_DETAIL, reason);
    table_put(table, COLUMN_DISTURBED, study->disturbed.text);
    put_subject(table, study, tuned);
}
