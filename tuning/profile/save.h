/* Adds rules to a profile on disk. */
#ifndef TUNING_SAVE_H
#define TUNING_SAVE_H

#include "tuning/profile/rule.h"

/* A rule that is to be saved. Its strings are borrowed. */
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

/* Puts the rules first. One from a search leaves out the sizes that an older rule was timed nearer to. They replace an
 * older one only if the conditions match and they cover all its sizes. All else in the file is kept, and a file that is
 * not a good profile is left alone. Two processes may save at once. With no rules, it only checks the file. */
bool profile_save_rules(const char *path, const NewRule *rules, size_t count, Error *error);

#endif
