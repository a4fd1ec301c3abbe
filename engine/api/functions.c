/* The public functions. A scanscope_plan is a problem's kernels for every size up to a limit, and their workspace. It
 * selects, compiles and launches by the same calls as the application's worker. */
#include "engine/api/problem.h"
#include "engine/cuda/gpu.h"
#include "engine/engines/notation.h"
#include "engine/launch/launch.h"
#include "engine/launch/store.h"
#include "tuning/problem/size.h"

#include <stdlib.h>

/* The sizes up to its plan's own, from where the range before ends. */
typedef struct {
    Plan plan;
    PolicyText text;
    void *kernel, *in_place_kernel; /* usually the same */
} PlannedRange;

struct scanscope_plan {
    Problem problem;
    Sources sources;
    Device *device;
    Store store;
    List ranges; /* of PlannedRange, ascending */
    Workspace workspace;
};

static bool add_range(scanscope_plan *plan, const Layers *layers, const char *policy, uint64_t last, Error *error) {
    const DeviceInfo *const device = &plan->device->info;
    Problem problem = plan->problem;
    Selection selection;
    PlannedRange range = {.kernel = NULL};
    problem.n = last;
    if (!select_by_text_or_rule(policy, layers, &problem, &device->limits, FORCE_NOTHING, &selection, error) ||
        !plan_of_selection(&range.plan, &problem, &selection, &device->limits, device, error)) {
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
        PlannedRange *const range = LIST_AT(&plan->ranges, PlannedRange, i);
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

/* `problem->n` is the limit. `policy` may be NULL. */
static bool plan_open(const Problem *problem, const char *policy, scanscope_plan **opened, Error *error) {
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
        scanscope_release(plan);
    }
    return ok;
}

static const PlannedRange *range_for(const scanscope_plan *plan, uint64_t n) {
    for (size_t i = 0; i < plan->ranges.count; ++i) {
        const PlannedRange *const range = LIST_AT(&plan->ranges, const PlannedRange, i);
        if (n <= range->plan.problem.n) {
            return range;
        }
    }
    return NULL;
}

static bool plan_launch(const scanscope_plan *plan, Primitive primitive, const Buffers *buffers, Segments segments,
                        uint64_t n, scanscope_stream stream, Error *error) {
    const PlannedRange *const range = range_for(plan, n);
    if (primitive != plan->problem.primitive) {
        return FAIL(error, ERROR_INPUT, "the plan is for %s, not %s",
                    names_at(&PRIMITIVE_NAMES, plan->problem.primitive), names_at(&PRIMITIVE_NAMES, primitive));
    }
    if (plan->problem.has_where && buffers->at[primitive_keys(primitive)] != 0) {
        return FAIL(error, ERROR_INPUT, "the plan has a predicate, so the flags must be NULL");
    }
    if (primitive_has_segments(primitive) && n > 0 && segments.count == 0 && segments.row_items == 0) {
        return FAIL(error, ERROR_INPUT,
                    "there are items, so the number of segments or the length of a row must not be 0");
    }
    if (range == NULL) {
        return FAIL(error, ERROR_INPUT, "n is %s, and the plan was prepared for at most %s", size_text(n).text,
                    size_text(plan->problem.n).text);
    }
    Plan sized = range->plan;
    Gpu gpu = *gpu_of(plan->device); /* a copy with the caller's stream, so that the plan itself is only read */
    Launch launch;
    sized.problem.n = n;
    sized.problem.segments = segments;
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

const char *scanscope_policy(const scanscope_plan *plan, uint64_t n) {
    const PlannedRange *const range = plan != NULL ? range_for(plan, n) : NULL;
    return range != NULL ? range->text.text : NULL;
}

void scanscope_release(scanscope_plan *plan) {
    if (plan == NULL) {
        return;
    }
    Device *const device = plan->device;
    if (device != NULL) {
        const bool entered = gpu_enter(gpu_of(device), &(Error){0});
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

/* ---- These check their arguments, and turn an Error into a status and a message ---- */

static _Thread_local char latest_message[ERROR_MESSAGE_BYTES];

static scanscope_status status_of(bool ok, const Error *error) {
    static const scanscope_status statuses[] = {
        [ERROR_INPUT] = SCANSCOPE_INVALID,           [ERROR_SOURCE] = SCANSCOPE_INVALID,
        [ERROR_UNAVAILABLE] = SCANSCOPE_UNAVAILABLE, [ERROR_TOO_LARGE] = SCANSCOPE_TOO_LARGE,
        [ERROR_WRONG] = SCANSCOPE_DEVICE_FAULT,      [ERROR_FAULT] = SCANSCOPE_DEVICE_FAULT,
        [ERROR_HANG] = SCANSCOPE_DEVICE_FAULT};
    if (ok) {
        return SCANSCOPE_OK;
    }
    FORMAT(latest_message, "%s", error->message);
    return statuses[error->kind];
}

scanscope_status scanscope_prepare_with(const scanscope_problem *problem, const scanscope_extras *extras,
                                        uint64_t max_n, scanscope_plan **plan) {
    static const scanscope_extras none;
    Problem own;
    Error error;
    if (plan != NULL) {
        *plan = NULL;
    }
    const bool ok =
        ((problem != NULL && plan != NULL) || FAIL(&error, ERROR_INPUT, "the problem or the plan is NULL")) &&
        problem_read(problem, extras != NULL ? extras : &none, max_n, &own, &error) &&
        plan_open(&own, problem->policy, plan, &error);
    return status_of(ok, &error);
}

scanscope_status scanscope_prepare(const scanscope_problem *problem, uint64_t max_n, scanscope_plan **plan) {
    return scanscope_prepare_with(problem, NULL, max_n, plan);
}

scanscope_status scanscope_prepare_where(const scanscope_problem *problem, const char *where, uint64_t max_n,
                                         scanscope_plan **plan) {
    Error error;
    if (where == NULL && plan != NULL) {
        *plan = NULL;
        return status_of(FAIL(&error, ERROR_INPUT, "the predicate is NULL"), &error);
    }
    return scanscope_prepare_with(problem, &(scanscope_extras){.where = where}, max_n, plan);
}

static scanscope_status call_on(const scanscope_plan *plan, Primitive primitive, const void *const arrays[MOST_ARRAYS],
                                Segments segments, uint64_t n, scanscope_stream stream) {
    Buffers buffers;
    for (ArrayId id = 0; id < MOST_ARRAYS; ++id) {
        buffers.at[id] = (uintptr_t)arrays[id];
    }
    Error error;
    const bool ok = (plan != NULL || FAIL(&error, ERROR_INPUT, "the plan is NULL")) &&
                    plan_launch(plan, primitive, &buffers, segments, n, stream, &error);
    return status_of(ok, &error);
}

static scanscope_status call(const scanscope_plan *plan, Primitive primitive, const void *const arrays[MOST_ARRAYS],
                             uint64_t n, scanscope_stream stream) {
    return call_on(plan, primitive, arrays, (Segments){0}, n, stream);
}

scanscope_status scanscope_scan(const scanscope_plan *plan, const void *values, void *out, uint64_t n,
                                scanscope_stream stream) {
    return call(plan, PRIMITIVE_SCAN, (const void *[MOST_ARRAYS]){values, out}, n, stream);
}

scanscope_status scanscope_scan_by_key(const scanscope_plan *plan, const void *keys, const void *values, void *out,
                                       uint64_t n, scanscope_stream stream) {
    return call(plan, PRIMITIVE_SCAN_BY_KEY, (const void *[MOST_ARRAYS]){keys, values, out}, n, stream);
}

scanscope_status scanscope_segmented_scan(const scanscope_plan *plan, const void *values, const void *offsets,
                                          void *out, uint64_t segments, uint64_t n, scanscope_stream stream) {
    return call_on(plan, PRIMITIVE_SEGMENTED_SCAN, (const void *[MOST_ARRAYS]){values, offsets, out},
                   (Segments){.count = n > 0 ? segments : 0}, n, stream);
}

scanscope_status scanscope_scan_rows(const scanscope_plan *plan, const void *values, void *out, uint64_t row_items,
                                     uint64_t n, scanscope_stream stream) {
    return call_on(plan, PRIMITIVE_SEGMENTED_SCAN, (const void *[MOST_ARRAYS]){values, NULL, out},
                   (Segments){.row_items = MIN(row_items, n)}, n, stream);
}

// NOLINTBEGIN(readability-non-const-parameter): the device writes the counts
scanscope_status scanscope_rle(const scanscope_plan *plan, const void *keys, void *run_keys, void *run_lengths,
                               int64_t *run_count, uint64_t n, scanscope_stream stream) {
    return call(plan, PRIMITIVE_RLE, (const void *[MOST_ARRAYS]){keys, run_keys, run_lengths, run_count}, n, stream);
}

scanscope_status scanscope_unique(const scanscope_plan *plan, const void *keys, void *unique_keys, int64_t *count,
                                  uint64_t n, scanscope_stream stream) {
    return call(plan, PRIMITIVE_UNIQUE, (const void *[MOST_ARRAYS]){keys, unique_keys, count}, n, stream);
}

scanscope_status scanscope_select(const scanscope_plan *plan, const void *values, const uint8_t *flags, void *selected,
                                  int64_t *count, uint64_t n, scanscope_stream stream) {
    return call(plan, PRIMITIVE_SELECT, (const void *[MOST_ARRAYS]){values, flags, selected, count}, n, stream);
}

scanscope_status scanscope_partition(const scanscope_plan *plan, const void *values, const uint8_t *flags, void *out,
                                     int64_t *count, uint64_t n, scanscope_stream stream) {
    return call(plan, PRIMITIVE_PARTITION, (const void *[MOST_ARRAYS]){values, flags, out, count}, n, stream);
}

scanscope_status scanscope_reduce_by_key(const scanscope_plan *plan, const void *keys, const void *values,
                                         void *run_keys, void *run_totals, int64_t *run_count, uint64_t n,
                                         scanscope_stream stream) {
    return call(plan, PRIMITIVE_REDUCE_BY_KEY,
                (const void *[MOST_ARRAYS]){keys, values, run_keys, run_totals, run_count}, n, stream);
}

scanscope_status scanscope_non_trivial_runs(const scanscope_plan *plan, const void *keys, void *run_offsets,
                                            void *run_lengths, int64_t *run_count, uint64_t n,
                                            scanscope_stream stream) {
    return call(plan, PRIMITIVE_NON_TRIVIAL_RUNS,
                (const void *[MOST_ARRAYS]){keys, run_offsets, run_lengths, run_count}, n, stream);
}

scanscope_status scanscope_unique_by_key(const scanscope_plan *plan, const void *keys, const void *values,
                                         void *unique_keys, void *first_values, int64_t *count, uint64_t n,
                                         scanscope_stream stream) {
    return call(plan, PRIMITIVE_UNIQUE_BY_KEY,
                (const void *[MOST_ARRAYS]){keys, values, unique_keys, first_values, count}, n, stream);
}

scanscope_status scanscope_three_way_partition(const scanscope_plan *plan, const void *values, void *first_part,
                                               void *second_part, void *rest, int64_t *counts, uint64_t n,
                                               scanscope_stream stream) {
    return call(plan, PRIMITIVE_THREE_WAY_PARTITION,
                (const void *[MOST_ARRAYS]){values, first_part, second_part, rest, counts}, n, stream);
}
// NOLINTEND(readability-non-const-parameter)

const char *scanscope_message(void) {
    return latest_message;
}

const char *scanscope_version(void) {
    return SCANSCOPE_VERSION;
}
