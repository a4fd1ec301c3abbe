/* A policy as CUB prints it, taken apart into its members, whatever their names. */
#ifndef ENGINE_ENGINES_CUB_MEMBERS_H
#define ENGINE_ENGINES_CUB_MEMBERS_H

#include "tuning/policy/policy.h"

enum { MOST_MEMBERS = 48 };

typedef struct {
    Algorithm part;
    ShortText name, value; /* the value has no namespace */
} Member;

typedef struct {
    Algorithm algorithm;
    uint32_t count;
    Member items[MOST_MEMBERS];
} Members;

bool members_parse(const char *text, Members *members, Error *error);

/* Whether two printed policies differ, and in `how` as "items_per_thread from 22 to 20". A member that only one tree
 * has counts if it is set in the part that runs. `how` may be NULL. */
bool members_differ(const char *old, const char *new, Text *how);

#endif
