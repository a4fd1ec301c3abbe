#include "engine/launch/store.h"

#include "util/hash.h"

typedef struct {
    KernelSpec spec;
    uint64_t hash;
    size_t last_task;
    Text binary;
    bool built;
    Error error;
    void *kernel;
} StoredKernel;

static StoredKernel *find(const Store *store, const KernelSpec *spec) {
    const uint64_t hash = hash_bytes(0, spec, sizeof *spec);
    for (size_t i = store->entries.count; i-- > 0;) {
        StoredKernel *const entry = LIST_AT(&store->entries, StoredKernel, i);
        if (entry->hash == hash && memcmp(&entry->spec, spec, sizeof *spec) == 0) {
            return entry;
        }
    }
    return NULL;
}

bool store_expect(Store *store, const Plan *plan, size_t task, Error *error) {
    const KernelSpec spec = kernel_spec(plan);
    StoredKernel *const known = find(store, &spec);
    if (known != NULL) {
        known->last_task = task;
        return true;
    }
    const StoredKernel entry = {.spec = spec, .hash = hash_bytes(0, &spec, sizeof spec), .last_task = task};
    return LIST_ADD(&store->entries, entry, error);
}

static void build(void *context, size_t piece, uint32_t thread) {
    (void)thread;
    const Store *const store = context;
    StoredKernel *const entry = LIST_AT(&store->entries, StoredKernel, piece);
    entry->built = store->device->ops->build(store->device, &entry->spec, &entry->binary, &entry->error);
}

bool store_start(Store *store, Error *error) {
    return pool_start(&store->pool, store->entries.count, build, store, error);
}

static StoredKernel *await_entry(Store *store, const Plan *plan, Error *error) {
    const KernelSpec spec = kernel_spec(plan);
    StoredKernel *const entry = find(store, &spec);
    if (entry == NULL) {
        error_set(error, ERROR_UNAVAILABLE, "a kernel was used without being announced");
        return NULL;
    }
    pool_wait(&store->pool, (size_t)(entry - LIST_AT(&store->entries, StoredKernel, 0)));
    if (!entry->built) {
        *error = entry->error;
    }
    return entry->built ? entry : NULL;
}

bool store_binary(Store *store, const Plan *plan, const Text **binary, Error *error) {
    const StoredKernel *const entry = await_entry(store, plan, error);
    *binary = entry != NULL ? &entry->binary : NULL;
    return entry != NULL;
}

bool store_get(Store *store, const Plan *plan, void **kernel, Error *error) {
    StoredKernel *const entry = await_entry(store, plan, error);
    if (entry == NULL) {
        return false;
    }
    if (entry->kernel == NULL && !store->device->ops->load(store->device, &entry->binary, &entry->kernel, error)) {
        return false;
    }
    *kernel = entry->kernel;
    return true;
}

void store_retire(Store *store, size_t task) {
    for (size_t i = 0; i < store->entries.count; ++i) {
        StoredKernel *const entry = LIST_AT(&store->entries, StoredKernel, i);
        if (entry->kernel != NULL && entry->last_task <= task) {
            store->device->ops->unload(store->device, entry->kernel);
            entry->kernel = NULL;
            text_free(&entry->binary);
        }
    }
}

void store_free(Store *store) {
    pool_stop(&store->pool);
    store_retire(store, SIZE_MAX);
    for (size_t i = 0; i < store->entries.count; ++i) {
        text_free(&LIST_AT(&store->entries, StoredKernel, i)->binary);
    }
    list_free(&store->entries);
}
