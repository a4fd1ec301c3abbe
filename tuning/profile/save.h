/* Adds a rule to a profile on disk. */
#ifndef TUNING_SAVE_H
#define TUNING_SAVE_H

#include "tuning/base/files.h"
#include "tuning/policy/policy.h"

/* For exactly this problem and SM, over a range of sizes. */
typedef struct {
    Problem problem;
    uint32_t sm;
    uint64_t n_min, n_max;
    Policy policy;
    const char *source;
} NewRule;

/* Puts the rule first, in place of any with the same conditions and algorithm. All else in the file is kept, and a file
 * that is not a good profile is left alone. Two processes may save at once. */
bool profile_save_rule(const char *folder, const char *name, const NewRule *rule, Error *error);

#endif
