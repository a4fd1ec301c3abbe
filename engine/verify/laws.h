/* A parallel scan regroups items, and pads with the identity. This tries on samples whether an operator allows that. */
#ifndef ENGINE_VERIFY_LAWS_H
#define ENGINE_VERIFY_LAWS_H

#include "engine/verify/data.h"

/* The samples are neighbouring stretches of the recipe's own values if it gives them, and else of generated ones. It
 * fails with a counterexample, as an ERROR_SOURCE. `name` is the file's. */
bool laws_hold(const UserCalls *user, const Problem *problem, const Recipe *recipe, const char *name, Error *error);

#endif
