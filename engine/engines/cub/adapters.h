/* The shared objects through which one CCCL tree is called. Plans that differ only in form and size share one, and so
 * does a batch. They are built by nvcc on all cores, and cached. */
#ifndef ENGINE_ENGINES_CUB_ADAPTERS_H
#define ENGINE_ENGINES_CUB_ADAPTERS_H

#include "engine/engines/engine.h"
#include "kernels/cub_calls/call.h"

typedef struct CubAdapters CubAdapters;

/* These are the members of Engine that have the same names. */
void *adapters_open(Device *device, const char *source, bool describes);
bool adapters_expect(void *state, const Plan *plan, size_t task, Error *error);
bool adapters_start(void *state, Error *error);
void adapters_describe(void *state, const Plan *plan, Description *description);
void adapters_close(void *state);

/* Waits for an announced adapter. It fails, with the reason, where this CCCL or GPU cannot run the plan. */
bool adapters_get(CubAdapters *adapters, const Plan *plan, SsCubFunction **function, Error *error);

#endif
