/* Selections, and findings about profiles, as tables. */
#ifndef ENGINE_JOBS_POLICY_ROWS_H
#define ENGINE_JOBS_POLICY_ROWS_H

#include "engine/jobs/policy/inspect.h"
#include "engine/table/table.h"

/* With request->resources, every kernel is compiled by NVRTC. */
bool inspection_table(const Inspection *inspection, const Request *request, Table *table, Error *error);

/* The audit's findings on the request's profiles. */
bool inspect_profiles(const Request *request, Table *table, size_t *rules, Error *error);

#endif
