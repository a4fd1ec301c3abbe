/* Runs nvcc on a unit of kernels/cub_calls, with generated headers beside it. */
#ifndef ENGINE_ENGINES_CUB_NVCC_H
#define ENGINE_ENGINES_CUB_NVCC_H

#include "engine/compile/sources.h"
#include "engine/engines/cub/cccl.h"

typedef struct {
    const Cccl *cccl;
    const Sources *sources;
    const char *unit;     /* "adapter.cu" */
    const char *flags;    /* separated by spaces */
    const char *names[3]; /* of the generated headers; the rest are NULL */
    const Text *headers[3];
} NvccUnit;

/* Appends everything that its result depends on. */
void nvcc_key(const NvccUnit *unit, Text *key);

/* Builds `folder`/output, and leaves intermediate files there if the flags keep them. A compiler's complaint is an
 * ERROR_SOURCE. */
bool nvcc_build(const NvccUnit *unit, const char *folder, Text *log, Error *error);

#endif
