#include "engine/launch/launch.h"

#include "tuning/problem/size.h"

bool workspace_init(Device *device, const Workspace *workspace, Error *error) {
    return device->ops->fill(device, workspace->address, 0, workspace->bytes, error);
}

bool plan_make(Plan *plan, const Problem *problem, const Policy *policy, const SmLimits *target, const SmLimits *device,
               Error *error) {
    *plan = (Plan){.problem = *problem, .policy = *policy, .device_sm = device->sm};
    if (!geometry_derive(problem, policy, target, &plan->geometry, error)) {
        return false;
    }
    Policy pinned = *policy;
    pinned.lookahead.stages = plan->geometry.stages;
    pinned.lookahead.copy = plan->geometry.copy;
    return geometry_derive(problem, &pinned, device, &plan->geometry, error) ||
           geometry_derive(problem, policy, device, &plan->geometry, error);
}

static bool loads_incoherently(const Policy *policy) {
    return policy->algorithm == ALGORITHM_LOOKBACK && policy->lookback.load_modifier == MODIFIER_LDG;
}

Plan plan_in_place(const Plan *plan) {
    Plan coherent = *plan;
    if (loads_incoherently(&plan->policy) && problem_has_values(&plan->problem)) {
        coherent.policy.lookback.load_modifier = MODIFIER_CA;
    }
    return coherent;
}

typedef struct {
    const char *name;
    uint64_t address;
    uint32_t item_bytes; /* 0 if unused */
} Array;

static bool overlap(Array a, uint64_t a_items, Array b, uint64_t b_items) {
    const uint64_t a_bytes = a_items * a.item_bytes;
    const uint64_t b_bytes = b_items * b.item_bytes;
    return a_bytes != 0 && b_bytes != 0 && a.address < b.address + b_bytes && b.address < a.address + a_bytes;
}

static bool check_arrays(const Problem *problem, const Buffers *buffers, Error *error) {
    const bool rle = !problem_has_values(problem);
    const Array keys = {"keys", buffers->keys_in, problem_key_bytes(problem)};
    const Array values = {"values", buffers->values_in, problem_value_bytes(problem)};
    const Array output = {"output", buffers->items_out, TYPES[problem->type].bytes};
    const Array lengths = {"lengths", buffers->lengths_out, problem_length_bytes(problem)};
    const Array arrays[] = {{"run count", buffers->run_count, rle ? 8 : 0}, keys, values, output, lengths};
    for (size_t i = 0; i < (problem->n > 0 ? COUNT_OF(arrays) : 1); ++i) {
        if (arrays[i].item_bytes != 0 && (arrays[i].address == 0 || arrays[i].address % arrays[i].item_bytes != 0)) {
            return FAIL(error, ERROR_INPUT, "the %s pointer is null or not aligned to its %u-byte items",
                        arrays[i].name, arrays[i].item_bytes);
        }
    }
    /* A tile reads the key before it, which its neighbour may have overwritten. How far rle's outputs reach is not
     * known here, so only their starts can be checked. */
    const uint64_t written = rle ? MIN(problem->n, 1) : problem->n;
    if (overlap(keys, problem->n, output, written) || overlap(keys, problem->n, lengths, written)) {
        return FAIL(error, ERROR_INPUT, "the output must not overlap the keys");
    }
    if (overlap(output, written, lengths, written)) {
        return FAIL(error, ERROR_INPUT, "the run keys and the lengths must not overlap");
    }
    return values.address == output.address || !overlap(values, problem->n, output, problem->n) ||
           FAIL(error, ERROR_INPUT, "the output must be the values themselves, or apart from them");
}

bool launch_prepare(Launch *launch, const Plan *plan, const Buffers *buffers, const Workspace *workspace,
                    uint32_t sm_count, Error *error) {
    const Problem *const problem = &plan->problem;
    const Geometry *const geometry = &plan->geometry;
    const uint64_t tiles = geometry_tiles(geometry, problem->n);
    if (tiles > INT32_MAX) {
        return FAIL(error, ERROR_TOO_LARGE, "%s items make more tiles of %u than a grid holds",
                    size_text(problem->n).text, geometry->tile_items);
    }
    if (workspace->bytes < geometry_workspace_bytes(geometry, problem->n)) {
        return FAIL(error, ERROR_INPUT, "the workspace has %s, and this launch needs %s",
                    bytes_text(workspace->bytes).text, bytes_text(geometry_workspace_bytes(geometry, problem->n)).text);
    }
    *launch = (Launch){.grid = (uint32_t)geometry_grid(geometry, problem->n, sm_count),
                       .threads = geometry->block_threads,
                       .shared_bytes = geometry->shared_bytes,
                       .params = {.keys_in = buffers->keys_in,
                                  .values_in = buffers->values_in,
                                  .items_out = buffers->items_out,
                                  .lengths_out = buffers->lengths_out,
                                  .run_count = problem_has_values(problem) ? 0 : buffers->run_count,
                                  .workspace = workspace->address,
                                  .workspace_bytes = workspace->bytes,
                                  .n = problem->n,
                                  .longest_run = (uint64_t)scalar_highest(problem->length_type),
                                  .tiles = (uint32_t)tiles,
                                  .inclusive = problem->inclusive,
                                  .delay_ns = plan->policy.lookback.delay_ns,
                                  .l2_write_ns = plan->policy.lookback.l2_write_ns,
                                  .hidden_from = SS_NO_TILE,
                                  .late_tile = SS_NO_TILE}};
    scalar_store(launch->params.init, 0, sizeof launch->params.init, problem_init(problem));
    return check_arrays(problem, buffers, error);
}

bool launch_start(Device *device, void *kernel, const Launch *launch, Error *error) {
    if (launch->params.n > 0) {
        return device->ops->launch(device, kernel, launch, error);
    }
    return launch->params.run_count == 0 || device->ops->fill(device, launch->params.run_count, 0, 8, error);
}
