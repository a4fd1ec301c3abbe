/* What two CCCL trees select differently, on every SM. */
#ifndef ENGINE_JOBS_POLICY_TREE_CHANGES_H
#define ENGINE_JOBS_POLICY_TREE_CHANGES_H

#include "engine/request/request.h"
#include "engine/table/table.h"

/* A diff with a row for each problem and SM. The request's axes narrow it, and both of its sides have trees. A row's
 * size is empty unless the change holds only for 32-bit or only for 64-bit offsets. */
bool tree_changes(const Request *request, Table *table, Error *error);

#endif
