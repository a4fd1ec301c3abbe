#include "engine/launch/launch.h"

#include "tuning/problem/size.h"

_Static_assert(sizeof(Buffers) == sizeof((SsParams){0}.arrays), "a kernel takes every array of a list");

bool workspace_init(Device *device, const Workspace *workspace, Error *error) {
    return device->ops->fill(device, workspace->address, 0, workspace->bytes, error);
}

/* A deterministic sum keeps its whole tile, so that its bits do not depend on the number of SMs. */
bool plan_make(Plan *plan, const Problem *problem, const Policy *policy, const SmLimits *target,
               const DeviceInfo *device, Error *error) {
    *plan = (Plan){.problem = *problem, .policy = *policy, .device_sm = device->limits.sm};
    if (!geometry_derive(problem, policy, target, &plan->geometry, error)) {
        return false;
    }
    Policy pinned = *policy;
    pinned.lookahead.stages = plan->geometry.stages;
    pinned.lookahead.copy = plan->geometry.copy;
    const bool ok = geometry_derive(problem, &pinned, &device->limits, &plan->geometry, error) ||
                    geometry_derive(problem, policy, &device->limits, &plan->geometry, error);
    plan->geometry.sm_count = problem->deterministic ? 0 : device->sm_count;
    return ok;
}

bool plan_of_selection(Plan *plan, const Problem *problem, const Selection *selection, const SmLimits *target,
                       const DeviceInfo *device, Error *error) {
    *plan = (Plan){.problem = *problem, .policy = selection->policy, .device_sm = device->limits.sm};
    return selection->runnable ? plan_make(plan, problem, &selection->policy, target, device, error)
                               : FAIL(error, ERROR_INPUT, "%s", selection->reason);
}

uint64_t plan_workspace_bytes(const Plan *plan) {
    return plan->geometry.tile_items != 0 ? geometry_workspace_bytes(&plan->geometry, plan->problem.n)
                                          : SS_WORKSPACE_STATES;
}

bool buffers_in_place(const Buffers *buffers, Primitive primitive) {
    const ArrayId alias = primitive_alias(primitive);
    return alias != NO_ARRAY && buffers->at[alias] == buffers->at[primitive_output(primitive, 0)];
}

static bool loads_incoherently(const Policy *policy) {
    return policy->algorithm == ALGORITHM_LOOKBACK && policy->lookback.load_modifier == MODIFIER_LDG;
}

Plan plan_in_place(const Plan *plan) {
    Plan coherent = *plan;
    if (loads_incoherently(&plan->policy) && primitive_alias(plan->problem.primitive) != NO_ARRAY) {
        coherent.policy.lookback.load_modifier = MODIFIER_CA;
    }
    return coherent;
}

/* How far a compacted list reaches is not known here, so only its start can be checked. */
static uint64_t known_bytes(const Problem *problem, ArrayId id) {
    return problem_array_bytes(problem, id, MIN(problem->n, 1));
}

static bool check_apart(const Problem *problem, const Buffers *buffers, ArrayId output, ArrayId other, Error *error) {
    const uint64_t *const at = buffers->at;
    const ArrayInfo *const array = primitive_array(problem->primitive, other);
    const bool may_alias =
        array->may_alias && output == primitive_output(problem->primitive, 0) && problem_may_alias(problem);
    const bool overlap = known_bytes(problem, output) != 0 && known_bytes(problem, other) != 0 &&
                         at[output] < at[other] + known_bytes(problem, other) &&
                         at[other] < at[output] + known_bytes(problem, output);
    return !overlap || (may_alias && at[output] == at[other]) ||
           FAIL(error, ERROR_INPUT,
                may_alias ? "the %s must be the %s themselves, or apart from them" : "the %s must not overlap the %s",
                primitive_array(problem->primitive, output)->name, array->name);
}

static bool check_arrays(const Problem *problem, const Buffers *buffers, Error *error) {
    for (ArrayId id = 0; id < MOST_ARRAYS; ++id) {
        const Type type = problem_array_type(problem, id);
        const uint32_t item_bytes = type_alignment(type);
        if (known_bytes(problem, id) != 0 && (buffers->at[id] == 0 || buffers->at[id] % item_bytes != 0)) {
            return FAIL(error, ERROR_INPUT, "the %s pointer is null or not aligned to its %u-byte %s",
                        primitive_array(problem->primitive, id)->name, item_bytes,
                        type_is_tuple(type) ? "members" : "items");
        }
        for (ArrayId other = 0; problem_writes(problem, id) && other < id; ++other) {
            if (!check_apart(problem, buffers, id, other, error)) {
                return false;
            }
        }
    }
    return true;
}

bool launch_prepare(Launch *launch, const Plan *plan, const Buffers *buffers, const Workspace *workspace,
                    uint32_t sm_count, Error *error) {
    const Problem *const problem = &plan->problem;
    const Geometry fitted = geometry_fit(&plan->geometry, problem->n);
    const Geometry *const geometry = &fitted;
    const uint64_t tiles = geometry_tiles(geometry, problem->n);
    if (tiles > INT32_MAX) {
        return FAIL(error, ERROR_TOO_LARGE, "%s items make more tiles of %u than a grid holds",
                    size_text(problem->n).text, geometry->tile_items);
    }
    if (workspace->bytes < geometry_workspace_bytes(geometry, problem->n)) {
        return FAIL(error, ERROR_INPUT, "the workspace has %s, and this launch needs %s",
                    bytes_text(workspace->bytes).text, bytes_text(geometry_workspace_bytes(geometry, problem->n)).text);
    }
    const uint64_t most_offset = problem->length_type == TYPE_I32 ? INT32_MAX : SIZE_MOST;
    if (problem->segments.count > 0 && MAX(problem->n, problem->segments.count) > most_offset) {
        return FAIL(error, ERROR_INPUT, "%s offsets serve at most %s items and segments",
                    type_info(problem->length_type)->name, size_text(most_offset).text);
    }
    *launch = (Launch){.grid = (uint32_t)geometry_grid(geometry, problem->n, sm_count),
                       .threads = geometry->block_threads,
                       .shared_bytes = geometry->shared_bytes,
                       .params = {.keys = buffers->at[primitive_keys(problem->primitive)],
                                  .values = buffers->at[primitive_values(problem->primitive)],
                                  .outputs = {buffers->at[primitive_output(problem->primitive, 0)],
                                              buffers->at[primitive_output(problem->primitive, 1)]},
                                  .count = buffers->at[primitive_counter(problem->primitive)],
                                  .workspace = workspace->address,
                                  .workspace_bytes = workspace->bytes,
                                  .n = problem->n,
                                  .longest_run = problem_longest_run(problem),
                                  .tiles = (uint32_t)tiles,
                                  .inclusive = problem->inclusive,
                                  .resident = tiles <= geometry->resident_tiles,
                                  .has_init = problem->has_init,
                                  .delay_ns = plan->policy.lookback.delay_ns,
                                  .l2_write_ns = plan->policy.lookback.l2_write_ns,
                                  .hidden_from = SS_NO_TILE}};
    memcpy(launch->params.arrays, buffers->at, sizeof buffers->at);
    for (ArrayId id = 0; id < MOST_ARRAYS; ++id) {
        const bool is_count = primitive_array(problem->primitive, id)->extent == EXTENT_COUNTS;
        launch->count_bytes[id] = is_count ? (uint8_t)problem_array_bytes(problem, id, 0) : 0;
    }
    if (primitive_deals(problem->primitive)) {
        launch->params.third_output = buffers->at[primitive_output(problem->primitive, 2)];
    }
    if (primitive_has_segments(problem->primitive)) {
        launch->params.offsets = buffers->at[primitive_offsets(problem->primitive)];
        launch->params.segments = problem->segments.count;
        launch->params.row_items = problem->segments.row_items;
    }
    const Item init = problem_init(problem);
    memcpy(launch->params.init, &init.halves[0], sizeof launch->params.init);
    memcpy(launch->params.init_rest, &init.halves[1], sizeof launch->params.init_rest);
    return check_arrays(problem, buffers, error);
}

bool launch_start(Device *device, void *kernel, const Launch *launch, Error *error) {
    if (launch->params.n > 0) {
        return device->ops->launch(device, kernel, launch, error);
    }
    bool ok = true;
    for (ArrayId id = 0; ok && id < MOST_ARRAYS; ++id) {
        ok = launch->count_bytes[id] == 0 ||
             device->ops->fill(device, launch->params.arrays[id], 0, launch->count_bytes[id], error);
    }
    return ok;
}
