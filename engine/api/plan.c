#include "engine/api/plan.h"

#include "engine/cuda/gpu.h"
#include "engine/engines/notation.h"
#include "engine/launch/store.h"
#include "tuning/problem/size.h"

#include <stdlib.h>

/* The sizes up to its plan's own, from where the range before ends. */
typedef struct {
    Plan plan;
    PolicyText text;
    void *kernel, *in_place_kernel; /* usually the same */
} SizeRange;

struct scanscope_plan {
    Problem problem;
    Sources sources;
    Device *device;
    Store store;
    List ranges; /* of SizeRange, ascending */
    Workspace workspace;
};

static bool add_range(scanscope_plan *plan, const Layers *layers, const char *policy, uint64_t last, Error *error) {
    const DeviceInfo *const device = &plan->device->info;
    Problem problem = plan->problem;
    Selection selection;
    SizeRange range = {.kernel = NULL};
    problem.n = last;
    if (!select_by_text_or_rule(policy, layers, &problem, &device->limits, FORCE_NOTHING, &selection, error) ||
        !plan_of_selection(&range.plan, &problem, &selection, &device->limits, &device->limits, error)) {
        return false;
    }
    range.text = policy_text(&selection.policy, problem.primitive);
    plan->workspace.bytes = MAX(plan->workspace.bytes, plan_workspace_bytes(&range.plan));
    const Plan in_place = plan_in_place(&range.plan);
    return store_expect(&plan->store, &range.plan, 0, error) && store_expect(&plan->store, &in_place, 0, error) &&
           LIST_ADD(&plan->ranges, range, error);
}

/* A given policy needs no profile, so a bad one cannot stand in its way. */
static bool list_ranges(scanscope_plan *plan, const char *policy, Error *error) {
    Layers layers = {0};
    List breaks = {0};
    bool ok = (policy != NULL || layers_load(&layers, &(LayerNames){0}, error)) &&
              select_size_breaks(&layers, &plan->problem, plan->device->info.limits.sm, &breaks, error);
    for (size_t i = 1; ok && i < breaks.count && *LIST_AT(&breaks, const uint64_t, i) <= plan->problem.n; ++i) {
        ok = add_range(plan, &layers, policy, *LIST_AT(&breaks, const uint64_t, i) - 1, error);
    }
    ok = ok && add_range(plan, &layers, policy, plan->problem.n, error);
    list_free(&breaks);
    layers_free(&layers);
    return ok;
}

static bool load_kernels(scanscope_plan *plan, Error *error) {
    bool ok = store_start(&plan->store, error);
    for (size_t i = 0; ok && i < plan->ranges.count; ++i) {
        SizeRange *const range = LIST_AT(&plan->ranges, SizeRange, i);
        const Plan in_place = plan_in_place(&range->plan);
        ok = store_get(&plan->store, &range->plan, &range->kernel, error) &&
             store_get(&plan->store, &in_place, &range->in_place_kernel, error);
    }
    pool_stop(&plan->store.pool);
    return ok;
}

static bool make_workspace(scanscope_plan *plan, Error *error) {
    Gpu *const gpu = gpu_of(plan->device);
    return plan->device->ops->allocate(plan->device, plan->workspace.bytes, &plan->workspace.address, error) &&
           workspace_init(plan->device, &plan->workspace, error) &&
           cuda_ok(&gpu->api, gpu->api.cuStreamSynchronize(gpu->stream), "clear the workspace", error);
}

bool plan_open(const Problem *problem, const char *policy, scanscope_plan **opened, Error *error) {
    scanscope_plan *const plan = calloc(1, sizeof *plan);
    if (plan == NULL) {
        return FAIL_NO_MEMORY(error);
    }
    plan->problem = *problem;
    bool ok = sources_load(&plan->sources, NULL, error) && gpu_attach(&plan->sources, &plan->device, error) &&
              gpu_enter(gpu_of(plan->device), error);
    if (ok) {
        plan->store.device = plan->device;
        ok = list_ranges(plan, policy, error) && load_kernels(plan, error) && make_workspace(plan, error);
        gpu_leave(gpu_of(plan->device));
    }
    if (ok) {
        *opened = plan;
    } else {
        plan_close(plan);
    }
    return ok;
}

static const SizeRange *range_for(const scanscope_plan *plan, uint64_t n) {
    for (size_t i = 0; i < plan->ranges.count; ++i) {
        const SizeRange *const range = LIST_AT(&plan->ranges, const SizeRange, i);
        if (n <= range->plan.problem.n) {
            return range;
        }
    }
    return NULL;
}

bool plan_launch(const scanscope_plan *plan, Primitive primitive, const Buffers *buffers, uint64_t n,
                 scanscope_stream stream, Error *error) {
    const SizeRange *const range = range_for(plan, n);
    if (primitive != plan->problem.primitive) {
        return FAIL(error, ERROR_INPUT, "the plan is for %s, not %s",
                    names_at(&PRIMITIVE_NAMES, plan->problem.primitive), names_at(&PRIMITIVE_NAMES, primitive));
    }
    if (plan->problem.has_where && buffers->at[primitive_keys(primitive)] != 0) {
        return FAIL(error, ERROR_INPUT, "the plan has a predicate, so the flags must be NULL");
    }
    if (range == NULL) {
        return FAIL(error, ERROR_INPUT, "n is %s, and the plan was prepared for at most %s", size_text(n).text,
                    size_text(plan->problem.n).text);
    }
    Plan sized = range->plan;
    Gpu gpu = *gpu_of(plan->device); /* a copy with the caller's stream, so that the plan itself is only read */
    Launch launch;
    sized.problem.n = n;
    gpu.stream = stream;
    if (!launch_prepare(&launch, &sized, buffers, &plan->workspace, gpu.device.info.sm_count, error) ||
        !gpu_enter(&gpu, error)) {
        return false;
    }
    void *const kernel = buffers_in_place(buffers, primitive) ? range->in_place_kernel : range->kernel;
    const bool ok = launch_start(&gpu.device, kernel, &launch, error);
    gpu_leave(&gpu);
    return ok;
}

const char *plan_policy(const scanscope_plan *plan, uint64_t n) {
    const SizeRange *const range = range_for(plan, n);
    return range != NULL ? range->text.text : NULL;
}

void plan_close(scanscope_plan *plan) {
    Device *const device = plan->device;
    Error ignored;
    if (device != NULL) {
        const bool entered = gpu_enter(gpu_of(device), &ignored);
        store_free(&plan->store);
        if (entered && plan->workspace.address != 0) {
            device->ops->release(device, plan->workspace.address, plan->workspace.bytes);
        }
        if (entered) {
            gpu_leave(gpu_of(device));
        }
        device->ops->close(device);
    }
    list_free(&plan->ranges);
    sources_free(&plan->sources);
    free(plan);
}
