/* A CCCL tree's answers, as rows and as text. */
#ifndef ENGINE_JOBS_POLICY_TREE_ROWS_H
#define ENGINE_JOBS_POLICY_TREE_ROWS_H

#include "engine/jobs/policy/inspect.h"
#include "engine/table/table.h"

/* With request->resources, every kernel is compiled by nvcc. */
bool tree_add_rows(const Inspection *inspection, const Request *request, Table *table, Error *error);

/* Appends "label<TAB>text" lines. */
void tree_explain(const CubTree *tree, Nvcc nvcc, const Problem *problem, uint32_t sm, Text *out);

#endif
