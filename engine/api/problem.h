/* A caller's description of a problem, checked and turned into the engine's. */
#ifndef ENGINE_API_PROBLEM_H
#define ENGINE_API_PROBLEM_H

#include "engine/api/scanscope.h"
#include "tuning/problem/problem.h"

bool problem_read(const scanscope_problem *given, const scanscope_extras *extras, uint64_t max_n, Problem *problem,
                  Error *error);

#endif
