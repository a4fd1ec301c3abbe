/* A parallel scan regroups items, and an exclusive one starts from the identity. This tries on samples whether an
 * operator allows that. */
#ifndef ENGINE_VERIFY_LAWS_H
#define ENGINE_VERIFY_LAWS_H

#include "engine/verify/data.h"

typedef enum {
    LAW_HOLDS,
    LAW_MISSED, /* between finite numbers, so rounding may be the cause */
    LAW_BROKEN
} Law;

/* The samples are neighbouring stretches within a run of the recipe's own items if it gives them, and else generated
 * ones. Unless the laws hold, it gives a counterexample as an ERROR_SOURCE. `name` is the file's. */
Law laws_try(const UserCalls *user, const Problem *problem, const Recipe *recipe, const char *name, Error *error);

#endif
