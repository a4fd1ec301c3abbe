/* A rule that is to be saved. */
#ifndef TUNING_PROFILE_NEW_RULE_H
#define TUNING_PROFILE_NEW_RULE_H

#include "tuning/profile/rule.h"

/* Its strings are borrowed. */
typedef struct {
    Primitive primitive;
    const char *conditions[FIELD_COUNT]; /* the cells */
    uint32_t sm;
    uint64_t n_min, n_max;
    Policy policy; /* every part that it has is saved */
    Origin origin;
    const char *source;
    const char *extra;     /* CUB's own knobs; NULL for a rule of our kernels */
    GpuModel model;        /* the card that it was timed on; no name if none */
    const uint64_t *timed; /* every size that its search timed, ascending */
    uint32_t timed_count;
} NewRule;

/* Sets the conditions to exactly this problem. */
void new_rule_cover(NewRule *rule, const Problem *problem);

#endif
