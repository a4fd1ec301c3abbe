/* A search's rules reach beyond the sizes that it timed. There they give way to what a profile already knows. */
#ifndef TUNING_PROFILE_EARLIER_H
#define TUNING_PROFILE_EARLIER_H

#include "tuning/profile/new_rule.h"
#include "tuning/profile/profile.h"

/* The sizes that a rule's search timed, with spaces between. Selection does not read it. */
#define TIMED_COLUMN "timed_n"

/* Appends to `pieces`, as NewRules that ascend by size, what is left of `added` once each rule of `old` has kept the
 * sizes that it was timed nearer to. An older rule with no record of that keeps all its sizes, unless `added` was timed
 * at one of them. */
bool earlier_leave_room(const Profile *old, const NewRule *added, List *pieces, Error *error);

#endif
