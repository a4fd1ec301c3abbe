/* Runs nvcc on a unit of kernels/cub_calls, with generated headers beside it. */
#ifndef ENGINE_ENGINES_CUB_NVCC_H
#define ENGINE_ENGINES_CUB_NVCC_H

#include "engine/compile/sources.h"
#include "engine/engines/cub/cccl.h"

typedef struct NvccUnit NvccUnit;

/* What became of a unit. Its folder holds `output`, and intermediate files if the flags keep them. */
typedef struct {
    const NvccUnit *unit;
    bool built; /* else the Error has nvcc's complaint */
    const char *folder, *log;
} NvccBuild;

struct NvccUnit {
    const Cccl *cccl;
    const Sources *sources;
    const char *unit;     /* "adapter.cu", or the whole path of a file of the user's */
    const char *flags;    /* separated by spaces */
    const char *names[3]; /* of the generated headers; the rest are NULL */
    const Text *headers[3];
    bool (*take_result)(const NvccBuild *build, Text *result, Error *error);
    const void *context; /* for that */
};

/* Appends everything that its result depends on. */
void nvcc_key(const NvccUnit *unit, Text *key);

/* Builds it in a temporary folder, and takes its result. A compiler's complaint is an ERROR_SOURCE. */
bool nvcc_run(const NvccUnit *unit, Text *result, Text *log, Error *error);

/* The same, unless the result is in the cache. */
bool nvcc_fetch(const NvccUnit *unit, Text *result, Error *error);

#endif
