/* What a profile would have CUB run otherwise than the tree, or than another profile. */
#ifndef ENGINE_JOBS_POLICY_CUB_CHANGES_H
#define ENGINE_JOBS_POLICY_CUB_CHANGES_H

#include "engine/request/request.h"
#include "engine/table/table.h"

/* A DIFF_TABLE, of the problems and SMs that the new side's files have rules for. The request has the tree's answers.
 */
bool cub_changes(const Request *request, Table *table, Error *error);

#endif
