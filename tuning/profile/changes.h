/* Where two sets of layers select different policies. A selection can only change where a rule starts or ends. */
#ifndef TUNING_PROFILE_CHANGES_H
#define TUNING_PROFILE_CHANGES_H

#include "tuning/profile/selector.h"

typedef struct {
    uint64_t first, last; /* sizes; `last` is SIZE_MOST if there is no end */
    Selection old, new;
} Change;

/* Appends a Change for each stretch of sizes. */
bool changes_find(const Layers *old, const Layers *new, const Problem *problem, const SmLimits *limits, Force force,
                  List *changes, Error *error);

/* Whether the SM needs looking at: it exists, or a rule for the problem starts there or has ended just before. */
bool changes_sm_matters(const Layers *old, const Layers *new, const Problem *problem, uint32_t sm);

#endif
