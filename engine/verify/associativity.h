/* A parallel scan regroups items, and an exclusive one starts from the identity. This tries on samples whether an
 * operator allows that. */
#ifndef ENGINE_VERIFY_ASSOCIATIVITY_H
#define ENGINE_VERIFY_ASSOCIATIVITY_H

#include "engine/verify/data.h"

typedef enum {
    SOUND,
    UNSOUND_IF_NOT_ROUNDING, /* between finite numbers, so rounding may be the cause */
    UNSOUND
} Soundness;

/* The samples are neighbouring stretches within a run of the data spec's own items if it gives them, and else generated
 * ones. Unless the operator is sound, it gives a counterexample as an ERROR_SOURCE. `name` is the file's. */
Soundness associativity_check(const UserCalls *user, const Problem *problem, const DataSpec *data_spec,
                              const char *name, Error *error);

#endif
