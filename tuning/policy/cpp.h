/* Writes policies as a selector for CUB's tuning API, from CCCL 3.5. */
#ifndef TUNING_CPP_H
#define TUNING_CPP_H

#include "tuning/policy/policy.h"

typedef struct {
    uint32_t sm;
    Policy policy;
    const char *extra; /* CUB's own knobs, as in a rule; may be empty */
} CppBranch;

/* Appends `struct name`. The branches ascend by SM, and each holds up to the next. It fails, naming the knob, where CUB
 * cannot express a policy. */
bool cpp_selector(Text *out, const char *name, Primitive primitive, const CppBranch *branches, size_t count,
                  Error *error);

#endif
