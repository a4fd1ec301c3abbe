/* What a change of profile does to the selection, on every SM and at every size. */
#ifndef ENGINE_JOBS_POLICY_CHANGES_H
#define ENGINE_JOBS_POLICY_CHANGES_H

#include "engine/request/request.h"
#include "engine/table/table.h"

/* A diff with a row at each end of every stretch of sizes that changed. The request's axes narrow it. */
bool inspect_changes(const Request *request, Table *table, Error *error);

#endif
