/* What a scanscope_plan is: a problem's kernels for every size up to a limit, and their workspace. It selects, compiles
 * and launches by the same calls as the application's worker. */
#ifndef ENGINE_API_PLAN_H
#define ENGINE_API_PLAN_H

#include "engine/api/scanscope.h"
#include "engine/launch/launch.h"

/* `problem->n` is the limit. `policy` may be NULL. */
bool plan_open(const Problem *problem, const char *policy, scanscope_plan **opened, Error *error);
bool plan_launch(const scanscope_plan *plan, Primitive primitive, const Buffers *buffers, uint64_t n,
                 scanscope_stream stream, Error *error);

/* NULL beyond the limit. */
const char *plan_policy(const scanscope_plan *plan, uint64_t n);
void plan_close(scanscope_plan *plan);

/* Checks a caller's description of a problem, and turns it into the engine's. */
bool problem_read(const scanscope_problem *given, const scanscope_extras *extras, uint64_t max_n, Problem *problem,
                  Error *error);

#endif
