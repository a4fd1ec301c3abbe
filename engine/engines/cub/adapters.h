/* The shared objects through which one CCCL tree is called. Plans that differ only in form and size share one, and so
 * does a batch. They are built by nvcc on all cores, and cached. */
#ifndef ENGINE_ENGINES_CUB_ADAPTERS_H
#define ENGINE_ENGINES_CUB_ADAPTERS_H

#include "engine/engines/cub/tree.h"
#include "kernels/cub_calls/call.h"
#include "util/list.h"
#include "util/pool.h"

/* It starts as {sources, folder, sm, describes}. */
typedef struct {
    const Sources *sources;
    const char *folder; /* of CCCL; "" for the toolkit's */
    uint32_t sm;
    bool describes;  /* adapters_tree will be called */
    uint32_t target; /* the nearest that nvcc has */
    bool searched, found;
    Cccl cccl;
    Error not_found;
    List built;
    bool asks; /* what the tree selects, while the adapters are built */
    bool answered;
    List questions; /* of Problem, for tree_ask */
    CubTree tree;
    Pool pool;
} CubAdapters;

/* All calls of adapters_expect come before adapters_start. */
void adapters_expect(CubAdapters *adapters, const Plan *plan);
bool adapters_start(CubAdapters *adapters, Error *error);

/* Waits for an announced adapter. It fails, with the reason, where this CCCL or GPU cannot run the plan. */
bool adapters_get(CubAdapters *adapters, const Plan *plan, SsCubFunction **function, Error *error);
/* Waits for the answers that `asks` asked for; NULL if the tree gave none. */
const CubTree *adapters_tree(CubAdapters *adapters);
void adapters_free(CubAdapters *adapters);

#endif
