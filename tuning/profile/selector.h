/* Picks the policy for a problem on an SM. */
#ifndef TUNING_SELECTOR_H
#define TUNING_SELECTOR_H

#include "tuning/profile/layers.h"

typedef enum { FORCE_NOTHING, FORCE_LOOKBACK, FORCE_LOOKAHEAD } Force;

static inline Force force_algorithm(Algorithm algorithm) {
    return algorithm == ALGORITHM_LOOKBACK ? FORCE_LOOKBACK : FORCE_LOOKAHEAD;
}

typedef struct {
    Policy policy;             /* its tag is the algorithm that runs */
    Geometry geometry;         /* if runnable */
    const Rule *rule;          /* the one that decided; NULL if none did, or for a policy given outright */
    const Rule *lookback_rule; /* where the lookback part is from: that rule, or a later one if it has none */
    bool runnable;
    bool fell_back;   /* the rule chose lookahead, which is not eligible */
    char reason[256]; /* why not runnable, or why it fell back */
} Selection;

/* Takes the first matching rule, or if an algorithm is forced, the first with a part for it. A rule that would run a
 * lookback tile too large for this SM is passed over. */
Selection select_policy(const Layers *layers, const Problem *problem, const SmLimits *limits, Force force);

/* A matching rule for a model of GPU that is nearer to the card than this rule's, which is then passed over; or NULL.
 * Rules of the files that the user named compete only with each other. */
const Rule *select_nearer_rule(const Layers *layers, const Rule *rule, const Problem *problem, const SmLimits *limits);

/* Checks a policy that was given outright. */
Selection select_given(const Policy *policy, const Problem *problem, const SmLimits *limits);

/* Whether the rule that supplies the running part was measured with this engine. */
bool selection_is_measured(const Selection *selection);

/* Whether the rule is CUB's answer for other items of this size, and CUB was not asked about the problem itself. */
bool selection_is_assumed(const Selection *selection, const Problem *problem);

/* Adds to a list of uint64_t the sizes at which some rule for this problem starts or stops matching. They ascend from
 * 0. */
bool select_size_breaks(const Layers *layers, const Problem *problem, uint32_t sm, List *breaks, Error *error);

#endif
