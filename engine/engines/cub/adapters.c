#include "engine/engines/cub/adapters.h"

#include "engine/engines/cub/adapter.h"
#include "engine/engines/cub/parts.h"
#include "util/memory.h"
#include "util/pool.h"

enum { MOST_UNITS_A_CORE = 2 };

struct CubAdapters {
    const Sources *sources;
    bool describes;
    bool found; /* else `not_found` says why */
    Error not_found;
    Cccl cccl;
    uint32_t target; /* the nearest that nvcc has to the device's SM */
    List built;      /* of CubAdapter */
    List plans;      /* one for each of their entries */
    bool mixes;
    bool asks; /* what the tree selects, while the adapters are built */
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

/* The first needs other flags, and the second a private name that would spoil the whole unit if a tree lacked it. */
static bool needs_own_unit(CallForm form) {
    return form == CALL_OLDER_PTX || form == CALL_DISTINCT_OUTPUTS;
}

/* Each form, and outside a batch each policy, has its own adapter, so that they compile side by side and stay cached
 * apart. But reading CUB's headers is most of a small compile, so where cores are few a problem's are mixed. */
static bool belong_together(const Plan *a, const Plan *b, bool mixes) {
    const bool same_policy = a->chosen_for_sm == b->chosen_for_sm && plan_is_forced(a) == plan_is_forced(b) &&
                             (!plan_is_forced(a) || (policy_same(&a->policy, &b->policy, a->problem.primitive) &&
                                                     strcmp(a->extra.text, b->extra.text) == 0));
    const bool may_mix = mixes && !needs_own_unit(a->form) && !needs_own_unit(b->form);
    return problem_same_kind(&a->problem, &b->problem) && a->batch == b->batch &&
           (may_mix || (a->form == b->form && (a->batch != 0 || same_policy)));
}

static CubAdapter *find_adapter(const CubAdapters *adapters, const Plan *plan) {
    for (size_t i = 0; i < adapters->built.count; ++i) {
        CubAdapter *const adapter = LIST_AT(&adapters->built, CubAdapter, i);
        if (belong_together(&adapter->first, plan, adapters->mixes)) {
            return adapter;
        }
    }
    return NULL;
}

static bool write_entry(const CubAdapters *adapters, const Plan *plan, Text *entry, CubNeeds *needs, Error *error) {
    *error = adapters->not_found;
    return adapters->found && entry_write(&adapters->cccl, adapters->target, plan, CALLED_BY_US, entry, needs, error);
}

/* Returns whether the plan has a new entry. */
static bool add_entry(CubAdapters *adapters, const Plan *plan) {
    CubAdapter fresh = {*plan, .is_mixed = adapters->mixes};
    CubAdapter *adapter = find_adapter(adapters, plan);
    Text entry = {0};
    Error unsupported; /* adapters_get reports it */
    bool is_new = false;
    if (write_entry(adapters, plan, &entry, adapter != NULL ? &adapter->needs : &fresh.needs, &unsupported)) {
        if (adapter == NULL) {
            LIST_PUSH(&adapters->built, fresh);
            adapter = find_adapter(adapters, plan);
        }
        is_new = adapter_add(adapter, &entry);
    }
    text_free(&entry);
    return is_new;
}

static void free_built(CubAdapters *adapters) {
    for (size_t i = 0; i < adapters->built.count; ++i) {
        adapter_free(LIST_AT(&adapters->built, CubAdapter, i));
    }
    list_free(&adapters->built);
}

bool adapters_expect(void *state, const Plan *plan, size_t task, Error *error) {
    (void)task, (void)error;
    CubAdapters *const adapters = state;
    adapters->asks |= adapters->describes && plan->own_choice;
    if (add_entry(adapters, plan)) {
        LIST_PUSH(&adapters->plans, *plan);
        questions_add(&plan->problem, &adapters->questions);
    }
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
    if (!adapters->describes && adapters->built.count > MOST_UNITS_A_CORE * (size_t)pool_threads()) {
        free_built(adapters);
        adapters->mixes = true;
        for (size_t i = 0; i < adapters->plans.count; ++i) {
            (void)add_entry(adapters, LIST_AT(&adapters->plans, const Plan, i));
        }
    }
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
    free_built(adapters);
    list_free(&adapters->plans);
    list_free(&adapters->questions);
    tree_free(&adapters->tree);
    free(adapters);
}
