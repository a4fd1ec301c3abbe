/* Our part of a standalone program: the kernel's source, which lies in a folder beside it, and its launch. */
#include "engine/engines/own/parts.h"
#include "engine/repro/repro.h"

#include <inttypes.h>

static void set_defines(const Plan *plan, Values *values) {
    KernelSpec spec = kernel_spec(plan);
    Text lines = {0};
    for (size_t at = 0; at < spec.defines.length; at += strlen(spec.defines.bytes + at) + 1) {
        const char *const name = spec.defines.bytes + at + strlen("-D");
        const size_t length = strcspn(name, "=");
        text_printf(&lines, "%s#define %.*s %s", at > 0 ? "\n" : "", (int32_t)length, name,
                    name + length + (name[length] != '\0'));
    }
    values_take(values, "defines", &lines);
    values_set(values, "file", "%s", spec.file);
    kernel_spec_free(&spec);
}

static void put_address(Text *out, const char *member, const Problem *problem, ArrayId id) {
    if (problem_has(problem, id)) {
        text_printf(out, "    params.%s = address(%s);\n", member, array_identifier(problem, id).text);
    }
}

static void set_assignments(const Problem *problem, const SsParams *params, Values *values) {
    const Primitive primitive = problem->primitive;
    Text lines = {0};
    put_address(&lines, "keys", problem, primitive_keys(primitive));
    put_address(&lines, "values", problem, primitive_values(primitive));
    put_address(&lines, "outputs[0]", problem, primitive_output(primitive, 0));
    put_address(&lines, "outputs[1]", problem, primitive_output(primitive, 1));
    put_address(&lines, "count", problem, primitive_counter(primitive));
    for (ArrayId id = 0; id < MOST_ARRAYS; ++id) {
        put_address(&lines, short_printf("arrays[%u]", id).text, problem, id);
    }
    text_printf(&lines,
                "    params.longest_run = %" PRIu64 "U;\n    params.inclusive = %u;\n    params.has_init = %u;\n"
                "    params.delay_ns = %u;\n    params.l2_write_ns = %u;\n    params.holds_back = %u;\n"
                "    params.hidden_from = %#x;",
                params->longest_run, params->inclusive, params->has_init, params->delay_ns, params->l2_write_ns,
                params->holds_back, params->hidden_from);
    values_take(values, "assignments", &lines);
}

bool own_write_call(const Repro *repro, const Sources *sources, Values *values, Error *error) {
    const Round round = case_round(&repro->item, repro->round);
    const Plan *const plan = &round.plan;
    Buffers apart; /* only so that the launch is accepted */
    Launch launch;
    for (ArrayId id = 0; id < MOST_ARRAYS; ++id) {
        apart.at[id] = (uint64_t)(id + 1) << 56;
    }
    if (!(plan->form == CALL_PLAIN || FAIL(error, ERROR_UNAVAILABLE, "none is written for a watched kernel of ours")) ||
        !launch_prepare(&launch, plan, &apart, &(Workspace){0, UINT64_MAX}, repro->device.sm_count, error)) {
        return false;
    }
    rare_path_force(round.rare_path, &launch);
    set_defines(plan, values);
    set_assignments(&plan->problem, &launch.params, values);
    values_set(values, "tile", "%u", geometry_fit(&plan->geometry, plan->problem.n).tile_items);
    values_set(values, "grid", "%u", MAX(launch.grid, 2));
    values_set(values, "threads", "%u", launch.threads);
    values_set(values, "shared_bytes", "%u", launch.shared_bytes);
    values_set_if(values, "resident", launch.params.resident != 0);
    values_set_if(values, "keeps_scratch", true);
    values_set(values, "kernels", "kernels-%s", sources->hash.text);
    values_set(values, "nvcc_flags", "-arch=sm_%u -w -Ikernels-%s", repro->device.limits.sm, sources->hash.text);
    values_set(values, "headers", "#include <cuda_runtime.h>");
    values_set(values, "subject", "scanscope's kernel for %s",
               policy_text(&plan->policy, plan->problem.primitive).text);
    template_fill(values, "call", "engines/own/call.cu.in");
    return true;
}
