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

/* As members_differ, for what any algorithm's call prints, whose members may hold others. A member that gives way to
 * one of another name with its value was only renamed. */
bool members_differ_nested(const char *old, const char *new, Text *how);

/* Appends "name=value" for each, with commas. */
void members_put_nested(const char *printed, Text *out);

/* The threads of a block, if such a text gives just one number for them; else 0. It may be NULL. */
uint32_t members_lone_threads(const char *printed);

#endif
