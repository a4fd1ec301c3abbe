/* Writes policies as a selector for CUB's tuning API, from CCCL 3.5. */
#ifndef TUNING_CPP_H
#define TUNING_CPP_H

#include "tuning/policy/cub_limits.h"

/* Appends `struct name`. The branches ascend by SM, and each holds up to the next. It fails, naming the knob, where CUB
 * cannot compile or launch a policy. */
bool cpp_selector(Text *out, const char *name, const CppCall *call, const CppBranch *branches, size_t count,
                  Error *error);

#endif
