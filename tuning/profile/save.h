/* Adds rules to a profile on disk. */
#ifndef TUNING_SAVE_H
#define TUNING_SAVE_H

#include "tuning/profile/new_rule.h"

/* Puts the rules first. One from a search leaves out the sizes that an older rule was timed nearer to. They replace an
 * older one only if the conditions match and they cover all its sizes. All else in the file is kept, and a file that is
 * not a good profile is left alone. Two processes may save at once. With no rules, it only checks the file. */
bool profile_save_rules(const char *path, const NewRule *rules, size_t count, Error *error);

#endif
