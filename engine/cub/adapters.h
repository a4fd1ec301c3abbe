/* Real CUB as a contestant. Its adapters are built by nvcc on all cores, and cached. */
#ifndef ENGINE_CUB_ADAPTERS_H
#define ENGINE_CUB_ADAPTERS_H

#include "engine/compile/sources.h"
#include "engine/cub/cccl.h"
#include "kernels/rival/cub_call.h"
#include "tuning/policy/policy.h"
#include "util/list.h"
#include "util/pool.h"
#include "util/tool.h"

typedef struct {
    Problem problem;
    bool tuned;    /* else CUB chooses, as it does for its users */
    Policy policy; /* what is forced on it */
    char extra[192];
} RivalSpec;

/* It starts as {sources, folder, sm}. */
typedef struct {
    const Sources *sources;
    const char *folder; /* of CCCL; "" for the toolkit's */
    uint32_t sm;
    uint32_t target; /* the nearest that nvcc has */
    bool searched, found;
    Cccl cccl;
    uint64_t headers_hash;
    Error not_found;
    List adapters;
    Pool pool;
} Rivals;

/* All calls of rivals_expect come before rivals_start. */
bool rivals_expect(Rivals *rivals, const RivalSpec *spec, Error *error);
bool rivals_start(Rivals *rivals, Error *error);

/* Waits for an announced adapter. It fails, with the reason, where this CCCL or GPU cannot run the spec. */
bool rivals_get(Rivals *rivals, const RivalSpec *spec, SsCubFunction **function, Error *error);
void rivals_free(Rivals *rivals);

#endif
