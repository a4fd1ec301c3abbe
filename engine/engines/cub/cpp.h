/* Writes policies as C++ for CUB, from CCCL 3.5. */
#ifndef ENGINE_ENGINES_CUB_CPP_H
#define ENGINE_ENGINES_CUB_CPP_H

#include "engine/engines/cub/limits.h"

/* Appends `struct name`. The branches ascend by SM, and each holds up to the next. It fails, naming the knob, where CUB
 * cannot compile or launch a policy. */
bool cpp_selector(Text *out, const char *name, const CppCall *call, const CppBranch *branches, size_t count,
                  Error *error);

/* Appends a statement that returns the whole policy, as spelled inside CUB's namespace. `has_lookahead` says
 * whether the tree's policy type has such a part. A lookahead rle needs its lookback part too. With no `indent` it is
 * one line, without a newline. */
void cpp_initialiser(Text *out, const char *indent, Primitive primitive, const FullPolicy *whole, bool has_lookahead);

/* The line for a tuning file. A lookahead's returns only that part, for get_lookahead_policy(), so that CUB's own guard
 * still decides whether it can run. */
void cpp_tuning(Text *out, Primitive primitive, const FullPolicy *whole, bool has_lookahead);

/* "scan_i8_sum" */
ShortText cpp_identifier(const char *words);

#endif
