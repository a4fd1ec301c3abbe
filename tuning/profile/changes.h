/* Where two sets of layers select different policies. A selection can only change where a rule starts or ends. */
#ifndef TUNING_PROFILE_CHANGES_H
#define TUNING_PROFILE_CHANGES_H

#include "tuning/profile/selector.h"

typedef struct {
    uint64_t first, last; /* sizes; `last` is SIZE_MOST if there is no end */
    Selection old, new;
} Change;

/* Appends a Change for each stretch of sizes. */
void changes_find(const Layers *old, const Layers *new, const Problem *problem, const SmLimits *limits, Force force,
                  List *changes);

#endif
