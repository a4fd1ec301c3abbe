#include "tuning/profile/changes.h"

#include "tuning/problem/size.h"
#include "util/memory.h"

static bool same_selection(const Selection *a, const Selection *b, Primitive primitive) {
    return a->runnable == b->runnable && policy_same(&a->policy, &b->policy, primitive);
}

void changes_find(const Layers *old, const Layers *new, const Problem *problem, const SmLimits *limits, Force force,
                  List *changes) {
    const Primitive primitive = problem->primitive;
    List breaks = {0};
    memory_require(select_size_breaks(old, problem, limits->sm, &breaks, &(Error){0}) &&
                   select_size_breaks(new, problem, limits->sm, &breaks, &(Error){0}));
    const uint64_t *const sizes = breaks.items;
    Change *latest = NULL;
    for (size_t i = 0; i < breaks.count; ++i) {
        Problem sized = *problem;
        sized.n = sizes[i];
        const Change change = {sizes[i], i + 1 < breaks.count ? sizes[i + 1] - 1 : SIZE_MOST,
                               select_policy(old, &sized, limits, force), select_policy(new, &sized, limits, force)};
        if (same_selection(&change.old, &change.new, primitive)) {
            latest = NULL;
        } else if (latest != NULL && same_selection(&latest->old, &change.old, primitive) &&
                   same_selection(&latest->new, &change.new, primitive)) {
            latest->last = change.last;
        } else {
            LIST_PUSH(changes, change);
            latest = LIST_AT(changes, Change, changes->count - 1);
        }
    }
    list_free(&breaks);
}
