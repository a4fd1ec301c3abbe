/* Compiles the kernels that a CCCL tree selects, to learn their registers and spills. */
#include "engine/engines/cub/parts.h"
#include "util/memory.h"
#include "util/pool.h"

enum { MOST_PLANS = 200 };

typedef struct {
    List plans;
    Text kernels; /* of MachineCode */
    Error error;
} Unit;

typedef struct {
    const Cccl *cccl;
    Sources sources;
    Axis sms; /* that are compiled for, each in a unit of its own */
    Unit units[AXIS_MOST_VALUES];
} Compiling;

/* Where nvcc lacks the SM, that SM's policy is compiled for the nearest one. */
static bool plan_of(const CubTree *tree, const Answer *answer, Plan *plan, Error *error) {
    *plan = (Plan){answer->problem, answer->selection.policy, .engine = ENGINE_CUB, .own_choice = true,
                   .wide_offsets = cub_offsets_are_wide(&answer->problem)};
    if (!cccl_nearest_target(&tree->cccl, answer->limits.sm, &plan->device_sm, error)) {
        return false;
    }
    const TreeAnswer *const native = tree_answer(tree, NVCC_IN_USE, &answer->problem, CALLED_PLAINLY, plan->device_sm);
    plan->chosen_for_sm = strcmp(native->printed, answer->printed) != 0 ? answer->limits.sm : 0;
    const bool ok = entry_check(&tree->cccl, plan->device_sm, plan, CALLED_PLAINLY, error);
    plan->problem.n = 0;
    return ok;
}

/* The plan's unit and its place there, which it is given if it has none. */
static const Unit *place_plan(Compiling *compiling, const Plan *plan, size_t *place) {
    Axis *const sms = &compiling->sms;
    uint32_t index = 0;
    for (sms->values[sms->count] = plan->device_sm; sms->values[index] != plan->device_sm;) {
        ++index;
    }
    sms->count += index == sms->count;
    Unit *const unit = &compiling->units[index];
    for (*place = 0; *place < unit->plans.count; ++*place) {
        const Plan *const other = LIST_AT(&unit->plans, const Plan, *place);
        if (problem_same(&other->problem, &plan->problem) && other->wide_offsets == plan->wide_offsets &&
            other->chosen_for_sm == plan->chosen_for_sm) {
            return unit;
        }
    }
    LIST_PUSH(&unit->plans, *plan);
    return unit;
}

static void compile(void *context, size_t piece, uint32_t thread) {
    (void)thread;
    Compiling *const compiling = context;
    Unit *const unit = &compiling->units[piece];
    if (cub_machine_code(compiling->cccl, &compiling->sources, &unit->plans, &(Axis){1, {compiling->sms.values[piece]}},
                         &unit->kernels, &unit->error)) {
        unit->error.kind = ERROR_NONE;
    }
}

/* A call's largest kernel does the work. CUB sizes a lookahead's ring when it launches, so that stays unknown. */
static Compiled largest_kernel(const Unit *unit, size_t place, const Plan *plan) {
    const MachineCode *const all = (const void *)unit->kernels.bytes;
    MachineCode largest = {0};
    for (size_t i = 0; i < unit->kernels.length / sizeof *all; ++i) {
        largest = all[i].plan == place && all[i].code_bytes > largest.code_bytes ? all[i] : largest;
    }
    Compiled compiled = {{plan->device_sm, largest.registers, largest.spill_bytes, largest.stack_bytes},
                         cub_geometry(&plan->policy)};
    compiled.geometry.shared_bytes = largest.shared_bytes;
    compiled.geometry.block_threads *= plan->policy.algorithm == ALGORITHM_LOOKBACK;
    return compiled;
}

bool cub_compile(const Subject *subject, const char *kernels, const List *answers, Compiled *compiled, Error *error) {
    const CubTree *const tree = tree_of(subject->opened);
    Compiling compiling = {&tree->cccl};
    size_t place = 0;
    Plan plan;
    Error reason;
    bool ok = true;
    for (size_t i = 0; ok && i < answers->count; ++i) {
        ok = !plan_of(tree, LIST_AT(answers, const Answer, i), &plan, &reason) ||
             place_plan(&compiling, &plan, &place)->plans.count <= MOST_PLANS ||
             FAIL(error, ERROR_INPUT, "--resources compiles at most %d of CUB's calls for an SM; narrow the problems",
                  MOST_PLANS);
    }
    ok = ok && sources_load(&compiling.sources, kernels, error) &&
         pool_run(compiling.sms.count, compile, &compiling, error);
    for (size_t i = 0; ok && i < answers->count; ++i) {
        if (!plan_of(tree, LIST_AT(answers, const Answer, i), &plan, &reason)) {
            FORMAT(compiled[i].reason, "%s", reason.message);
            continue;
        }
        const Unit *const unit = place_plan(&compiling, &plan, &place);
        compiled[i] = largest_kernel(unit, place, &plan);
        *error = unit->error;
        ok = unit->error.kind == ERROR_NONE;
    }
    for (uint32_t i = 0; i < compiling.sms.count; ++i) {
        list_free(&compiling.units[i].plans);
        text_free(&compiling.units[i].kernels);
    }
    sources_free(&compiling.sources);
    return ok;
}
