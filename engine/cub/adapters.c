#include "engine/cub/adapters.h"

#include "engine/compile/cache.h"
#include "engine/cub/nvcc.h"

typedef struct {
    Plan first;
    List entries; /* of Text */
    CubNeeds needs;
    Text binary;
    bool built;
    Error error;
    SharedObject object; /* never unloaded: the CUDA runtime inside it has registered itself with the driver */
} CubAdapter;

/* A policy that does not compile then takes no other down with it. */
static bool belong_together(const Plan *a, const Plan *b) {
    return problem_same_kind(&a->problem, &b->problem) && a->chosen_for_sm == b->chosen_for_sm &&
           plan_is_forced(a) == plan_is_forced(b) &&
           (!plan_is_forced(a) ||
            (policy_same(&a->policy, &b->policy, a->problem.primitive) && strcmp(a->extra.text, b->extra.text) == 0));
}

static CubAdapter *find_adapter(const CubAdapters *adapters, const Plan *plan) {
    for (size_t i = 0; i < adapters->built.count; ++i) {
        CubAdapter *const adapter = LIST_AT(&adapters->built, CubAdapter, i);
        if (belong_together(&adapter->first, plan)) {
            return adapter;
        }
    }
    return NULL;
}

/* The count of entries if it is not there. */
static size_t find_entry(const CubAdapter *adapter, const Text *entry) {
    size_t number = 0;
    while (number < adapter->entries.count &&
           strcmp(LIST_AT(&adapter->entries, Text, number)->bytes, entry->bytes) != 0) {
        ++number;
    }
    return number;
}

static bool write_entry(const CubAdapters *adapters, const Plan *plan, Text *entry, CubNeeds *needs, Error *error) {
    *error = adapters->not_found;
    return adapters->found && entry_write(&adapters->cccl, adapters->target, plan, CALLED_BY_US, entry, needs, error);
}

bool adapters_expect(CubAdapters *adapters, const Plan *plan, Error *error) {
    if (!adapters->searched) {
        adapters->searched = true;
        adapters->found = cccl_open(&adapters->cccl, adapters->folder, &adapters->not_found) &&
                          cccl_nearest_target(&adapters->cccl, adapters->sm, &adapters->target, &adapters->not_found);
    }
    CubAdapter fresh = {*plan};
    Text entry = {0};
    Error unsupported; /* adapters_get reports it */
    const bool supported = write_entry(adapters, plan, &entry, &fresh.needs, &unsupported);
    bool ok = !supported || find_adapter(adapters, plan) != NULL || LIST_ADD(&adapters->built, fresh, error);
    CubAdapter *const adapter = supported && ok ? find_adapter(adapters, plan) : NULL;
    if (adapter != NULL && find_entry(adapter, &entry) == adapter->entries.count) {
        ok = LIST_ADD(&adapter->entries, entry, error);
        entry = ok ? (Text){0} : entry;
    }
    text_free(&entry);
    return ok;
}

static bool compile(const void *unit, Text *binary, Error *error) {
    Path folder;
    Text log = {0};
    if (!folder_create_temporary(&folder, error)) {
        return false;
    }
    const bool ok = nvcc_build(unit, folder.text, &log, error) &&
                    file_read(path_join(folder.text, "output").text, 1 << 28, binary, error);
    text_free(&log);
    folder_remove(folder.text);
    return ok;
}

/* Hidden symbols keep each adapter's copy of CUB, and of its cached device facts, to itself. */
static void build_adapter(const CubAdapters *adapters, CubAdapter *adapter) {
    char flags[128];
    Text settings = {0};
    Text entries = {0};
    Text key = {0};
    FORMAT(flags, "-O3 -arch=sm_%u -shared -Xcompiler=-fPIC,-fvisibility=hidden,-fno-gnu-unique", adapters->target);
    cub_put_settings(&settings, adapter->needs);
    for (size_t i = 0; i < adapter->entries.count; ++i) {
        entry_export(&entries, LIST_AT(&adapter->entries, Text, i)->bytes, i);
    }
    const NvccUnit unit = {&adapters->cccl, adapters->sources,           "adapter.cu",
                           flags,           {"settings.h", "entries.h"}, {&settings, &entries}};
    nvcc_key(&unit, &key);
    adapter->built = cache_fetch(&key, compile, &unit, &adapter->binary, &adapter->error);
    text_free(&settings);
    text_free(&entries);
}

/* The first piece asks the tree. */
static void build(void *context, size_t piece, uint32_t thread) {
    (void)thread;
    CubAdapters *const adapters = context;
    Text output = {0};
    Error ignored;
    if (piece > 0) {
        build_adapter(adapters, LIST_AT(&adapters->built, CubAdapter, piece - 1));
    } else if (adapters->asks && adapters->found) {
        adapters->answered = tree_ask(&adapters->cccl, adapters->sources, &output, &ignored) &&
                             tree_read(&adapters->tree, &adapters->cccl, &output, &ignored);
    }
    text_free(&output);
}

bool adapters_start(CubAdapters *adapters, Error *error) {
    return !adapters->found || pool_start(&adapters->pool, adapters->built.count + 1, build, adapters, error);
}

bool adapters_get(CubAdapters *adapters, const Plan *plan, SsCubFunction **function, Error *error) {
    Text entry = {0};
    const bool supported = write_entry(adapters, plan, &entry, &(CubNeeds){0}, error);
    CubAdapter *const adapter = supported ? find_adapter(adapters, plan) : NULL;
    const ShortText name = short_printf("ss_cub_call_%zu", adapter != NULL ? find_entry(adapter, &entry) : 0);
    text_free(&entry);
    if (adapter == NULL) {
        return supported && FAIL(error, ERROR_UNAVAILABLE, "an adapter was used without being announced");
    }
    pool_wait(&adapters->pool, (size_t)(adapter - LIST_AT(&adapters->built, CubAdapter, 0)) + 1);
    if (!adapter->built) {
        *error = adapter->error;
        return false;
    }
    return (adapter->object.handle != NULL || shared_object_load(&adapter->object, &adapter->binary, error)) &&
           shared_object_find(&adapter->object, name.text, function, error);
}

const CubTree *adapters_tree(CubAdapters *adapters) {
    if (adapters->found) {
        pool_wait(&adapters->pool, 0);
    }
    return adapters->answered ? &adapters->tree : NULL;
}

void adapters_free(CubAdapters *adapters) {
    pool_stop(&adapters->pool);
    for (size_t i = 0; i < adapters->built.count; ++i) {
        CubAdapter *const adapter = LIST_AT(&adapters->built, CubAdapter, i);
        for (size_t j = 0; j < adapter->entries.count; ++j) {
            text_free(LIST_AT(&adapter->entries, Text, j));
        }
        list_free(&adapter->entries);
        text_free(&adapter->binary);
    }
    list_free(&adapters->built);
    tree_free(&adapters->tree);
}
