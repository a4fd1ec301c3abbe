#include "tuning/profile/selector.h"

#include "tuning/problem/size.h"

#include <stdlib.h>

static bool lookback_fits(const Rule *rule, const Problem *problem, const SmLimits *limits) {
    const Policy part = {.algorithm = ALGORITHM_LOOKBACK, .lookback = rule->policy.lookback};
    Geometry geometry;
    Error ignored;
    return policy_has_part(&part, ALGORITHM_LOOKBACK) && geometry_derive(problem, &part, limits, &geometry, &ignored);
}

/* The card's own model is nearest, and then the one whose bandwidth differs by the least factor. */
static double distance(const GpuModel *model, const GpuModel *card) {
    return text_same(model->name, card->name) ? 0 : (double)MAX(model->gbps, card->gbps) / MIN(model->gbps, card->gbps);
}

const Rule *select_nearer_rule(const Layers *layers, const Rule *rule, const Problem *problem, const SmLimits *limits) {
    if (rule->model.gbps == 0 || limits->model.gbps == 0 || text_same(rule->model.name, limits->model.name)) {
        return NULL;
    }
    const bool given = layers_rule_is_given(layers, rule);
    for (size_t i = given ? 0 : layers->given_rules; i < (given ? layers->given_rules : layers->rules.count); ++i) {
        const Rule *const other = layers_rule(layers, i);
        if (other->model.gbps != 0 &&
            distance(&other->model, &limits->model) < distance(&rule->model, &limits->model) &&
            rule_matches(other, problem, limits->sm)) {
            return other;
        }
    }
    return NULL;
}

static const Rule *find_rule(const Layers *layers, size_t from, const Problem *problem, const SmLimits *limits,
                             Force force) {
    for (size_t i = from; i < layers->rules.count; ++i) {
        const Rule *const rule = layers_rule(layers, i);
        if (!rule_matches(rule, problem, limits->sm) || select_nearer_rule(layers, rule, problem, limits) != NULL) {
            continue;
        }
        const Force wanted = force == FORCE_NOTHING ? force_algorithm(rule->policy.algorithm) : force;
        if (wanted == FORCE_LOOKBACK ? lookback_fits(rule, problem, limits)
                                     : policy_has_part(&rule->policy, ALGORITHM_LOOKAHEAD)) {
            return rule;
        }
    }
    return NULL;
}

static void check_launch(Selection *selection, const Problem *problem, const SmLimits *limits) {
    Error error;
    selection->runnable = geometry_derive(problem, &selection->policy, limits, &selection->geometry, &error);
    if (!selection->runnable) {
        FORMAT(selection->reason, "%s", error.message);
    }
}

Selection select_policy(const Layers *layers, const Problem *problem, const SmLimits *limits, Force force) {
    Selection selection = {.rule = find_rule(layers, 0, problem, limits, force)};
    selection.policy.algorithm = force == FORCE_LOOKAHEAD ? ALGORITHM_LOOKAHEAD : ALGORITHM_LOOKBACK;
    if (selection.rule == NULL) {
        FORMAT(selection.reason, "no rule gives a%s%s policy for this problem on sm_%u",
               force == FORCE_NOTHING ? "" : " ",
               force == FORCE_NOTHING ? "" : names_at(&ALGORITHM_NAMES, selection.policy.algorithm), limits->sm);
        return selection;
    }
    if (force == FORCE_NOTHING) {
        selection.policy.algorithm = selection.rule->policy.algorithm;
    }
    selection.policy.lookahead = selection.rule->policy.lookahead;
    const size_t index = (size_t)(selection.rule - layers_rule(layers, 0));
    selection.lookback_rule = find_rule(layers, index, problem, limits, FORCE_LOOKBACK);
    if (selection.lookback_rule != NULL) {
        selection.policy.lookback = selection.lookback_rule->policy.lookback;
    }
    check_launch(&selection, problem, limits);
    if (!selection.runnable && force == FORCE_NOTHING && selection.lookback_rule != NULL) {
        selection.fell_back = true;
        selection.policy.algorithm = ALGORITHM_LOOKBACK;
        check_launch(&selection, problem, limits);
    }
    return selection;
}

Selection select_given(const Policy *policy, const Problem *problem, const SmLimits *limits) {
    Selection selection = {.policy = *policy};
    check_launch(&selection, problem, limits);
    return selection;
}

bool selection_is_measured(const Selection *selection) {
    const Rule *const rule =
        selection->policy.algorithm == ALGORITHM_LOOKBACK ? selection->lookback_rule : selection->rule;
    return rule != NULL && rule->origin == ORIGIN_MEASURED;
}

bool selection_is_assumed(const Selection *selection, const Problem *problem) {
    return selection->rule != NULL && selection->rule->origin == ORIGIN_UPSTREAM &&
           (problem_converts(problem) || type_is_tuple(problem->type) || problem->has_op_file);
}

bool select_size_breaks(const Layers *layers, const Problem *problem, uint32_t sm, List *breaks, Error *error) {
    const uint64_t zero = 0;
    bool ok = LIST_ADD(breaks, zero, error);
    for (size_t i = 0; ok && i < layers->rules.count; ++i) {
        const Rule *const rule = layers_rule(layers, i);
        const uint64_t after = rule->n_max < SIZE_MOST ? rule->n_max + 1 : 0;
        ok = !rule_matches_some_size(rule, problem, sm) ||
             (LIST_ADD(breaks, rule->n_min, error) && LIST_ADD(breaks, after, error));
    }
    if (!ok) {
        return false;
    }
    uint64_t *const sizes = breaks->items;
    qsort(sizes, breaks->count, sizeof *sizes, size_ascending);
    size_t kept = 1;
    for (size_t i = 1; i < breaks->count; ++i) {
        sizes[kept] = sizes[i];
        kept += sizes[i] != sizes[kept - 1];
    }
    breaks->count = kept;
    return true;
}
