/* Finds nvcc: $SCANSCOPE_NVCC, or else in $CUDA_HOME, $PATH or a toolkit's usual place. */
#ifndef ENGINE_COMPILE_NVCC_PATH_H
#define ENGINE_COMPILE_NVCC_PATH_H

#include "util/files.h"

/* The path is empty on failure. */
bool nvcc_find(Path *nvcc, Error *error);

/* "release 13.0, V13.0.88", and from that 1300. */
bool nvcc_ask_release(const Path *nvcc, char *release, size_t size, uint32_t *version, Error *error);

/* The SMs that it compiles for. */
typedef struct {
    int32_t sms[64];
    uint32_t count;
} NvccTargets;

bool nvcc_ask_targets(const Path *nvcc, NvccTargets *targets, Error *error);

/* What it should compile for, to run on that SM. */
bool nvcc_nearest_target(const Path *nvcc, const NvccTargets *targets, uint32_t sm, uint32_t *target, Error *error);

/* "13.0" */
static inline ShortText nvcc_version_text(uint32_t version) {
    return short_printf("%u.%u", version / 100, version % 100);
}

#endif
