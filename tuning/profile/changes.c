#include "tuning/profile/changes.h"

#include "tuning/problem/size.h"

static bool same_selection(const Selection *a, const Selection *b, Primitive primitive) {
    return a->runnable == b->runnable && policy_same(&a->policy, &b->policy, primitive);
}

static bool add_change(List *changes, size_t first_own, const Change *change, Primitive primitive, Error *error) {
    Change *const latest = changes->count > first_own ? LIST_AT(changes, Change, changes->count - 1) : NULL;
    if (latest != NULL && latest->last + 1 == change->first && same_selection(&latest->old, &change->old, primitive) &&
        same_selection(&latest->new, &change->new, primitive)) {
        latest->last = change->last;
        return true;
    }
    return LIST_ADD(changes, *change, error);
}

bool changes_find(const Layers *old, const Layers *new, const Problem *problem, const SmLimits *limits, Force force,
                  List *changes, Error *error) {
    const size_t first_own = changes->count;
    List breaks = {0};
    bool ok = select_size_breaks(old, problem, limits->sm, &breaks, error) &&
              select_size_breaks(new, problem, limits->sm, &breaks, error);
    const uint64_t *const sizes = breaks.items;
    for (size_t i = 0; ok && i < breaks.count; ++i) {
        Problem sized = *problem;
        sized.n = sizes[i];
        const Change change = {sizes[i], i + 1 < breaks.count ? sizes[i + 1] - 1 : SIZE_MOST,
                               select_policy(old, &sized, limits, force), select_policy(new, &sized, limits, force)};
        ok = same_selection(&change.old, &change.new, problem->primitive) ||
             add_change(changes, first_own, &change, problem->primitive, error);
    }
    list_free(&breaks);
    return ok;
}

static bool has_break(const Layers *layers, const Problem *problem, uint32_t sm) {
    for (size_t i = 0; i < layers->rules.count; ++i) {
        const Rule *const rule = layers_rule(layers, i);
        if ((rule->sm_min == sm || rule->sm_max + 1 == sm) && rule_matches_some_size(rule, problem, rule->sm_min)) {
            return true;
        }
    }
    return false;
}

bool changes_sm_matters(const Layers *old, const Layers *new, const Problem *problem, uint32_t sm) {
    return sm_limits(sm).known_as == sm || has_break(old, problem, sm) || has_break(new, problem, sm);
}
