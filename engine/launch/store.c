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

static StoredKernel *find(const Store *store, const Plan *plan) {
    KernelSpec spec = kernel_spec(plan);
    const uint64_t hash = hash_bytes(0, text_string(&spec.defines), spec.defines.length);
    StoredKernel *found = NULL;
    for (size_t i = store->entries.count; found == NULL && i-- > 0;) {
        StoredKernel *const entry = LIST_AT(&store->entries, StoredKernel, i);
        found = entry->hash == hash && kernel_spec_same(&entry->spec, &spec) ? entry : NULL;
    }
    kernel_spec_free(&spec);
    return found;
}

bool store_expect(Store *store, const Plan *plan, size_t task, Error *error) {
    StoredKernel *const known = find(store, plan);
    if (known != NULL) {
        known->last_task = task;
        return true;
    }
    StoredKernel entry = {.spec = kernel_spec(plan), .last_task = task};
    entry.hash = hash_bytes(0, text_string(&entry.spec.defines), entry.spec.defines.length);
    const bool added = LIST_ADD(&store->entries, entry, error);
    if (!added) {
        kernel_spec_free(&entry.spec);
    }
    return added;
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
    StoredKernel *const entry = find(store, plan);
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
        kernel_spec_free(&LIST_AT(&store->entries, StoredKernel, i)->spec);
    }
    list_free(&store->entries);
}
