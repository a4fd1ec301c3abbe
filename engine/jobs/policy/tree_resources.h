/* Compiles the kernels that a CCCL tree selects, to learn their registers and spills. */
#ifndef ENGINE_JOBS_POLICY_TREE_RESOURCES_H
#define ENGINE_JOBS_POLICY_TREE_RESOURCES_H

#include "engine/jobs/policy/inspect.h"
#include "engine/table/table.h"

/* It starts as {tree}. */
typedef struct {
    const CubTree *tree;
    List targets; /* one unit for each SM that is compiled for */
} TreeKernels;

bool tree_kernels_add(TreeKernels *kernels, const Answer *answer, Error *error);

/* `folder` is as for sources_load. */
bool tree_kernels_compile(TreeKernels *kernels, const char *folder, Error *error);

/* Fills the last row for an answer that was added, or appends why it could not be compiled. */
void tree_put_resources(Table *table, const TreeKernels *kernels, const Answer *answer, Text *detail);
void tree_kernels_free(TreeKernels *kernels);

#endif
