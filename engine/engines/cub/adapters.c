#include "engine/engines/cub/adapters.h"

#include "engine/engines/cub/adapter.h"
#include "engine/engines/cub/parts.h"
#include "util/memory.h"
#include "util/pool.h"

struct CubAdapters {
    const Sources *sources;
    bool describes;
    bool found; /* else `not_found` says why */
    Error not_found;
    Cccl cccl;
    uint32_t target; /* the nearest that nvcc has to the device's SM */
    List built;      /* of CubAdapter */
    bool asks;       /* what the tree selects, while the adapters are built */
    bool answered;
    List questions; /* of Problem, for tree_ask */
    CubTree tree;
    Pool pool;
};

void *adapters_open(Device *device, const char *source, bool describes) {
    CubAdapters *const adapters = NEW(CubAdapters);
    adapters->sources = device->sources;
    adapters->describes = describes;
    adapters->found =
        cccl_open(&adapters->cccl, source, &adapters->not_found) &&
        cccl_nearest_target(&adapters->cccl, device->info.limits.sm, &adapters->target, &adapters->not_found);
    return adapters;
}

/* Each form, and outside a batch each policy, has its own adapter, so that one which does not compile forces no rebuild
 * of another. */
static bool belong_together(const Plan *a, const Plan *b) {
    const bool same_policy = a->chosen_for_sm == b->chosen_for_sm && plan_is_forced(a) == plan_is_forced(b) &&
                             (!plan_is_forced(a) || (policy_same(&a->policy, &b->policy, a->problem.primitive) &&
                                                     strcmp(a->extra.text, b->extra.text) == 0));
    return problem_same_kind(&a->problem, &b->problem) && a->form == b->form && a->batch == b->batch &&
           (a->batch != 0 || same_policy);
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

static bool write_entry(const CubAdapters *adapters, const Plan *plan, Text *entry, CubNeeds *needs, Error *error) {
    *error = adapters->not_found;
    return adapters->found && entry_write(&adapters->cccl, adapters->target, plan, CALLED_BY_US, entry, needs, error);
}

bool adapters_expect(void *state, const Plan *plan, size_t task, Error *error) {
    (void)task, (void)error;
    CubAdapters *const adapters = state;
    adapters->asks |= adapters->describes && plan->own_choice;
    CubAdapter fresh = {*plan};
    Text entry = {0};
    Error unsupported; /* adapters_get reports it */
    if (write_entry(adapters, plan, &entry, &fresh.needs, &unsupported)) {
        if (find_adapter(adapters, plan) == NULL) {
            LIST_PUSH(&adapters->built, fresh);
        }
        adapter_add(find_adapter(adapters, plan), &entry);
        questions_add(&plan->problem, &adapters->questions);
    }
    text_free(&entry);
    return true;
}

/* The first piece asks the tree. */
static void build(void *context, size_t piece, uint32_t thread) {
    (void)thread;
    CubAdapters *const adapters = context;
    Text output = {0};
    Error ignored;
    if (piece > 0) {
        adapter_build(LIST_AT(&adapters->built, CubAdapter, piece - 1), &adapters->cccl, adapters->sources,
                      adapters->target);
    } else if (adapters->asks && adapters->found) {
        adapters->answered = tree_ask(&adapters->cccl, adapters->sources, &adapters->questions, &output, &ignored) &&
                             tree_read(&adapters->tree, &adapters->cccl, &output, &ignored);
    }
    text_free(&output);
}

bool adapters_start(void *state, Error *error) {
    CubAdapters *const adapters = state;
    return !adapters->found || pool_start(&adapters->pool, adapters->built.count + 1, build, adapters, error);
}

bool adapters_get(CubAdapters *adapters, const Plan *plan, SsCubFunction **function, Error *error) {
    Text entry = {0};
    const bool supported = write_entry(adapters, plan, &entry, &(CubNeeds){0}, error);
    CubAdapter *const adapter = supported ? find_adapter(adapters, plan) : NULL;
    if (adapter != NULL) {
        pool_wait(&adapters->pool, (size_t)(adapter - LIST_AT(&adapters->built, CubAdapter, 0)) + 1);
    }
    const bool ok = supported && adapter_find(adapter != NULL ? adapter : &(CubAdapter){0}, &entry, function, error);
    text_free(&entry);
    if (!ok && error->kind == ERROR_SOURCE &&
        plan->form != CALL_PLAIN) { /* the tree may be too old or too new for it */
        error->kind = ERROR_UNAVAILABLE;
        error_prefix(error, "this form does not compile");
    }
    return ok;
}

/* On a GPU newer than nvcc, CUB chooses for the code that it finds. */
void adapters_describe(void *state, const Plan *plan, Description *description) {
    CubAdapters *const adapters = state;
    Plan compiled = *plan;
    compiled.device_sm = adapters->target;
    if (adapters->found) {
        pool_wait(&adapters->pool, 0);
        *description = cub_describe(&adapters->cccl, adapters->answered ? &adapters->tree : NULL, &compiled);
    }
}

void adapters_close(void *state) {
    CubAdapters *const adapters = state;
    pool_stop(&adapters->pool);
    for (size_t i = 0; i < adapters->built.count; ++i) {
        adapter_free(LIST_AT(&adapters->built, CubAdapter, i));
    }
    list_free(&adapters->built);
    list_free(&adapters->questions);
    tree_free(&adapters->tree);
    free(adapters);
}
