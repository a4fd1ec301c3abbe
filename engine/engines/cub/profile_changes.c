/* What a profile would have CUB run otherwise than the tree, or than another profile, for the problems and SMs that the
 * new side's files have rules for. */
#include "engine/engines/cub/parts.h"
#include "engine/engines/cub/printed.h"
#include "engine/jobs/diff/table.h"
#include "engine/table/rows.h"
#include "tuning/problem/size.h"

typedef struct {
    const Subject *sides;
    Layers layers[SIDE_COUNT];
    Table *table;
} Comparison;

/* The policy that the side runs; false if no rule of its own files gives it. */
static bool text_of(const Comparison *comparison, Side side, const Problem *problem, uint32_t sm, PolicyText *text) {
    const Layers *const layers = &comparison->layers[side];
    const SmLimits limits = sm_limits(sm);
    const Selection selection = select_policy(layers, problem, &limits, FORCE_NOTHING);
    const Subject *const subject = &comparison->sides[side];
    const Printed own =
        printed_of(tree_answer(tree_of(subject->opened), NVCC_IN_USE, problem, CALLED_BY_US, sm)->printed);
    const FullPolicy whole = subject->profiles.count == 0
                                 ? full_policy(&CUB_KNOBS, own.policy, own.extra.text)
                                 : full_policy(&CUB_KNOBS, engine_policy(ENGINE_CUB, &selection),
                                               selection.rule != NULL ? selection.rule->extra : "");
    *text = full_policy_text(&CUB_KNOBS, &whole, problem->primitive);
    return layers_rule_is_given(layers, selection.rule);
}

static void compare_size(const Comparison *comparison, const Problem *problem, uint32_t sm, bool sized) {
    Table *const table = comparison->table;
    PolicyText texts[SIDE_COUNT];
    (void)text_of(comparison, SIDE_REF, problem, sm, &texts[SIDE_REF]);
    if (!text_of(comparison, SIDE_CMP, problem, sm, &texts[SIDE_CMP]) ||
        strcmp(texts[SIDE_REF].text, texts[SIDE_CMP].text) == 0) {
        return;
    }
    row_begin(table, problem, sm);
    if (!sized) {
        table_put(table, COLUMN_N, "");
    }
    table_printf(table, COLUMN_DETAIL, "sm_%u%s%s", sm, sized ? ", from n = " : "",
                 sized ? size_text(problem->n).text : "");
    table_printf(table, COLUMN_ALGORITHM, "%.*s", (int32_t)strcspn(texts[SIDE_CMP].text, ":"), texts[SIDE_CMP].text);
    table_put(table, COLUMN_OLD_POLICY, texts[SIDE_REF].text);
    table_put(table, COLUMN_NEW_POLICY, texts[SIDE_CMP].text);
    table_put(table, COLUMN_ENGINE, ENGINES[ENGINE_CUB]->name);
    for (Side side = 0; side < SIDE_COUNT; ++side) {
        table_put(table, column_of(side, COLUMN_REF_CCCL_REVISION), comparison->sides[side].opened->revision.text);
    }
    row_put_changes(table, CHANGED_POLICY);
}

/* Only the sizes at which the files' own rules begin. */
static void compare_sm(const Comparison *comparison, Problem problem, uint32_t sm) {
    const Layers *const layers = &comparison->layers[SIDE_CMP];
    const SmLimits limits = sm_limits(sm);
    for (size_t i = 0; i < layers->given_rules; ++i) {
        const Rule *const rule = layers_rule(layers, i);
        problem.n = rule->n_min;
        if (rule_matches(rule, &problem, sm) && select_policy(layers, &problem, &limits, FORCE_NOTHING).rule == rule) {
            compare_size(comparison, &problem, sm, rule->n_min > 0 || rule->n_max < SIZE_MOST);
        }
    }
}

bool cub_profile_changes(const Subject *sides, const Axes *given, Table *table, Error *error) {
    Comparison comparison = {sides, .table = table};
    Axes axes = *given;
    List problems = {0};
    axes_sweep_kinds(&axes);
    axes_sweep(&axes, FIELD_SM);
    axes_set(&axes, FIELD_N, 0);
    const Axis *const sms = &axes.axis[FIELD_SM];
    const bool ok = subject_load_layers(&sides[SIDE_REF], &comparison.layers[SIDE_REF], error) &&
                    subject_load_layers(&sides[SIDE_CMP], &comparison.layers[SIDE_CMP], error) &&
                    (comparison.layers[SIDE_CMP].given_rules > 0 ||
                     FAIL(error, ERROR_INPUT, "--cmp-profile: give a file with rules for CUB to run")) &&
                    axes_problems(&axes, &problems, error);
    for (size_t i = 0; ok && i < problems.count * sms->count; ++i) {
        compare_sm(&comparison, *LIST_AT(&problems, const Problem, i / sms->count),
                   (uint32_t)sms->values[i % sms->count]);
    }
    list_free(&problems);
    layers_free(&comparison.layers[SIDE_REF]);
    layers_free(&comparison.layers[SIDE_CMP]);
    return ok;
}
