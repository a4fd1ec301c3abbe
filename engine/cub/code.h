/* The machine code of CUB's kernels. It needs nvcc and no GPU. */
#ifndef ENGINE_CUB_CODE_H
#define ENGINE_CUB_CODE_H

#include "engine/compile/sources.h"
#include "engine/cub/entries.h"
#include "util/list.h"

typedef struct {
    uint32_t plan; /* its place in the list */
    uint32_t sm;
    ShortText name; /* without namespaces or template arguments */
    uint64_t hash;  /* of its instructions, constants and shared memory's size */
    uint32_t code_bytes, shared_bytes, registers, spill_bytes, stack_bytes;
} CubKernel;

/* Compiles every Plan for each of those SMs, which nvcc must have, and appends a CubKernel for each kernel that the
 * plan's call can launch. */
bool code_compile(const Cccl *cccl, const Sources *sources, const List *plans, const Axis *sms, Text *kernels,
                  Error *error);

#endif
