/* Selections in words, and as C++. */
#ifndef ENGINE_JOBS_POLICY_TEXT_H
#define ENGINE_JOBS_POLICY_TEXT_H

#include "engine/cub/selectors.h"
#include "engine/jobs/policy/inspect.h"

void inspection_explain(const Inspection *inspection, Text *out);

/* A selector for CCCL for each problem and size, with a branch for each SM. */
bool inspection_cpp(const Inspection *inspection, Selectors *selectors, Error *error);

#endif
