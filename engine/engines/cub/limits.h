/* Which policies CUB's kernels can compile and launch. */
#ifndef ENGINE_ENGINES_CUB_LIMITS_H
#define ENGINE_ENGINES_CUB_LIMITS_H

#include "engine/engines/cub/calls.h"

enum { CUB_FIRST_RLE_LOOKAHEAD_SM = 100, CUB_FIRST_LOOKAHEAD_TUNING = 100 };

typedef struct {
    uint32_t sm;
    Policy policy;
    const char *extra; /* CUB's own knobs, as in a rule; may be empty */
} CppBranch;

typedef struct {
    const Problem *problem;
    uint32_t accumulator_bytes;
} CppCall;

/* What CUB accumulates in when left alone: a sum of small integers is an int. */
uint32_t cpp_accumulator_bytes(const Problem *problem);

/* For the part that runs. The error names the knob. */
bool cub_can_run(const CppCall *call, const CppBranch *branch, Error *error);

/* The one limit among those that no compiler reports: whether CUB would compile the lookback's tile as it is written.
 */
bool cub_keeps_tile(const CppCall *call, const CppBranch *branch, Error *error);

#endif
