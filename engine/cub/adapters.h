/* The shared objects through which real CUB is called, one for each plan. They are built by nvcc on all cores, and
 * cached. */
#ifndef ENGINE_CUB_ADAPTERS_H
#define ENGINE_CUB_ADAPTERS_H

#include "engine/compile/plan.h"
#include "engine/compile/sources.h"
#include "engine/cub/cccl.h"
#include "kernels/cub_calls/call.h"
#include "util/list.h"
#include "util/pool.h"
#include "util/tool.h"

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
    List built;
    Pool pool;
} CubAdapters;

/* All calls of adapters_expect come before adapters_start. */
bool adapters_expect(CubAdapters *adapters, const Plan *plan, Error *error);
bool adapters_start(CubAdapters *adapters, Error *error);

/* Waits for an announced adapter. It fails, with the reason, where this CCCL or GPU cannot run the plan. */
bool adapters_get(CubAdapters *adapters, const Plan *plan, SsCubFunction **function, Error *error);
void adapters_free(CubAdapters *adapters);

#endif
