#include "engine/jobs/tune/cub_rows.h"

#include "engine/jobs/tune/table.h"
#include "tuning/policy/cpp.h"
#include "tuning/policy/variant.h"
#include "tuning/problem/size.h"
#include "tuning/search/cub_space.h"
#include "tuning/search/score.h"

PolicyText cub_rows_name(const Study *study, uint32_t candidate) {
    const CubPolicy policy = candidate_policy(&study->candidates[candidate]);
    return candidate == CUB_DEFAULT ? (PolicyText){"default"} : variant_name(&policy, &study->spec.problem);
}

NewRule cub_rows_rule(const Problem *problem, uint32_t sm, const CubPolicy *policy, PolicyText *extra,
                      const char *source) {
    NewRule rule = {.sm = sm, 0, SIZE_MOST, {policy->policy.algorithm}, ORIGIN_USER, source, extra->text};
    *extra = cub_policy_extra(policy, problem->primitive);
    new_rule_cover(&rule, problem);
    policy_take_part(&rule.policy, &policy->policy);
    return rule;
}

static ShortText selector_name(const Problem *problem) {
    Problem kind = problem_usual();
    for (FieldId id = 0; id < FIELD_COUNT; ++id) {
        if (FIELDS[id].role == FIELD_ROLE_KIND && FIELDS[id].kind != FIELD_SWITCH) {
            field_set(&kind, id, field_get(problem, id));
        }
    }
    return cpp_identifier(problem_text(&kind).text);
}

static void put_initialiser(Text *out, const char *indent, const Study *study, CubPolicy policy) {
    const CubSetup *const setup = &study->spec.cub;
    if (policy.policy.algorithm == ALGORITHM_LOOKAHEAD) {
        policy.policy.lookback = setup->fallback;
    }
    cpp_initialiser(out, indent, study->spec.problem.primitive, &policy, setup->has_lookahead);
}

static void put_selector(Text *out, const Study *study, const Leader *pick, const char *comment) {
    const StudySpec *const spec = &study->spec;
    const CubPolicy fallback = {{ALGORITHM_LOOKBACK, spec->cub.fallback}, cub_knobs_usual()};
    text_printf(out,
                "struct %s {\n"
                "  __host__ __device__ constexpr cub::%s operator()(cuda::compute_capability cc) const {\n"
                "    using namespace cub;\n"
                "    if (cc == ::cuda::compute_capability{%u, %u}) {\n"
                "      %s\n",
                selector_name(&spec->problem).text, PRIMITIVES[spec->problem.primitive]->cub.policy_type,
                spec->cub.target / 10, spec->cub.target % 10, comment);
    put_initialiser(out, "      ", study, candidate_policy(&study->candidates[pick->candidate]));
    text_put(out, "    }\n    // Not tuned: a lookback of the tree's, which runs on any GPU.\n");
    put_initialiser(out, "    ", study, fallback);
    text_put(out, "  }\n};\n");
}

/* The default has no code, since the tree has it already. */
static void put_code(Table *table, const Study *study, const Leader *leader, Score score) {
    Text comment = {0};
    Text initialiser = {0};
    Text selector = {0};
    if (leader->candidate != CUB_DEFAULT) {
        text_printf(&comment, "// %s %f %f %f %f", cub_rows_name(study, leader->candidate).text, score.score, score.min,
                    score.mean, score.max);
        const CubPolicy policy = candidate_policy(&study->candidates[leader->candidate]);
        cpp_tuning(&initialiser, study->spec.problem.primitive, &policy, study->spec.cub.has_lookahead);
    }
    if (leader->candidate != CUB_DEFAULT && leader == study->leaders) {
        put_selector(&selector, study, leader, text_string(&comment));
    }
    table_put(table, COLUMN_COMMENT, text_string(&comment));
    table_put(table, COLUMN_INITIALISER, text_string(&initialiser));
    table_put(table, COLUMN_SELECTOR, text_string(&selector));
    text_free(&comment);
    text_free(&initialiser);
    text_free(&selector);
}

static void add_row(Table *table, const Study *study, const Leader *leader, uint32_t size, const TuneSubject *subject) {
    const CubPolicy old = candidate_policy(&study->candidates[CUB_DEFAULT]);
    const Score score = score_of_leader(study, leader);
    const double old_us = score_default_leader(study)->times[size].us;
    const bool is_default = leader->candidate == CUB_DEFAULT;
    tune_begin_row(table, study, study->spec.sizes[size], leader->candidate, subject);
    table_put(table, COLUMN_STATUS,
              leader == study->leaders ? (is_default ? "KEPT" : "NEW") : (is_default ? "DEFAULT" : "LEADER"));
    table_put(table, COLUMN_SELECTED,
              names_at(&ALGORITHM_NAMES, study->candidates[study->leaders[0].candidate].policy.algorithm));
    table_put(table, COLUMN_OLD_POLICY, cub_policy_text(&old, study->spec.problem.primitive).text);
    table_put_real(table, COLUMN_OLD_US, old_us, 3);
    table_put_real(table, COLUMN_NEW_US, leader->times[size].us, 3);
    table_put_real(table, COLUMN_DIFF_PCT, 100 * (leader->times[size].us / old_us - 1), 3);
    table_printf(table, COLUMN_DETAIL, "%s, in %.1f s", tune_tally_text(study).text, study->spent_seconds);
    table_put(table, COLUMN_VARIANT, cub_rows_name(study, leader->candidate).text);
    table_put_real(table, COLUMN_SCORE, score.score, 6);
    table_put_real(table, COLUMN_MIN_SPEEDUP, score.min, 6);
    table_put_real(table, COLUMN_MEAN_SPEEDUP, score.mean, 6);
    table_put_real(table, COLUMN_MAX_SPEEDUP, score.max, 6);
    table_put_count(table, COLUMN_COMPILED_SM, study->spec.cub.target);
    put_code(table, study, leader, score);
}

void cub_rows_add(Table *table, const Study *study, const TuneSubject *subject) {
    const uint32_t sizes = study->spec.size_count;
    for (uint32_t i = 0; i < study->leader_count * sizes; ++i) {
        add_row(table, study, &study->leaders[i / sizes], i % sizes, subject);
    }
    if (study->refusal.error.kind != ERROR_NONE) {
        tune_begin_row(table, study, 0, study->refusal.candidate, subject);
        table_put(table, COLUMN_N, "");
        table_put(table, COLUMN_STATUS, names_at(&STATUS_NAMES, STATUS_SKIP));
        table_printf(table, COLUMN_DETAIL, "the first of %u policies that were refused: %s",
                     study_count(study, CANDIDATE_DISCARDED), study->refusal.error.message);
    }
}

bool cub_rows_selectors(const Table *table, Selectors *selectors, Error *error) {
    Text *const out = &selectors->text;
    bool ok = true;
    text_put(out, "// Pass cuda::execution::tune(NAME{}) in the call's environment.\n");
    for (size_t first = 0; ok && first < table->rows; first = tune_end_of_problem(table, first)) {
        const bool found = !table_is(table, first, COLUMN_SELECTOR, "");
        SelectorUse use = {problem_usual(), .called = CALLED_BY_US};
        text_put(out, "\n");
        ranking_put_comments(table, first, out);
        text_put(out, table_get(table, first, COLUMN_SELECTOR));
        if (found && row_problem(table, first, &use.problem)) {
            use.name = selector_name(&use.problem);
            use.sm = (uint32_t)table_real(table, first, COLUMN_COMPILED_SM);
            ok = LIST_ADD(&selectors->uses, use, error);
        }
    }
    return ok;
}
