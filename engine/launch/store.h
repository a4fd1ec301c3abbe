/* The kernels of a job. They compile on all cores, in the order of first use, while earlier ones already run. */
#ifndef ENGINE_STORE_H
#define ENGINE_STORE_H

#include "engine/launch/device.h"
#include "util/list.h"
#include "util/pool.h"

typedef struct {
    Device *device;
    List entries;
    Pool pool;
} Store;

/* Announces that task number `task` will want this kernel. All such calls come before store_start. */
bool store_expect(Store *store, const Plan *plan, size_t task, Error *error);
bool store_start(Store *store, Error *error);

/* These wait for an announced kernel. store_get loads it. */
bool store_binary(Store *store, const Plan *plan, const Text **binary, Error *error);
bool store_get(Store *store, const Plan *plan, void **kernel, Error *error);

/* Unloads the kernels that no task after this one wants. */
void store_retire(Store *store, size_t task);
void store_free(Store *store);

#endif
