#include "engine/jobs/policy/tree_resources.h"

#include "engine/cub/code.h"
#include "tuning/policy/printed.h"

enum { MOST_PLANS = 200 };

typedef struct {
    uint32_t sm;
    List plans;
    Text kernels;
    bool built;
    Error error;
} Unit;

/* Where nvcc lacks the SM, that SM's policy is compiled for the nearest one. */
static bool plan_of(const CubTree *tree, const Answer *answer, Plan *plan, Error *error) {
    Printed printed;
    Text entry = {0};
    *plan = (Plan){answer->problem, .engine = ENGINE_CUB, .own_choice = true,
                   .wide_offsets = cub_offsets_are_wide(&answer->problem)};
    bool ok = cccl_nearest_target(&tree->cccl, answer->limits.sm, &plan->device_sm, error) &&
              printed_read(answer->cub->printed, &printed, error);
    if (ok) {
        const TreeAnswer *const native =
            tree_answer(tree, NVCC_IN_USE, &answer->problem, CALLED_PLAINLY, plan->device_sm);
        plan->chosen_for_sm = strcmp(native->printed, answer->cub->printed) != 0 ? answer->limits.sm : 0;
        plan->policy = printed.policy;
        ok = entry_write(&tree->cccl, plan->device_sm, plan, CALLED_PLAINLY, &entry, &(CubNeeds){0}, error);
    }
    plan->problem.n = 0;
    text_free(&entry);
    return ok;
}

static Unit *unit_for(const TreeKernels *kernels, uint32_t sm) {
    for (size_t i = 0; i < kernels->targets.count; ++i) {
        if (LIST_AT(&kernels->targets, Unit, i)->sm == sm) {
            return LIST_AT(&kernels->targets, Unit, i);
        }
    }
    return NULL;
}

/* The count of plans if it is not there. */
static size_t place_of(const Unit *unit, const Plan *plan) {
    size_t place = 0;
    for (const Plan *other = unit->plans.items; place < unit->plans.count; ++other, ++place) {
        if (problem_same(&other->problem, &plan->problem) && other->wide_offsets == plan->wide_offsets &&
            other->chosen_for_sm == plan->chosen_for_sm) {
            break;
        }
    }
    return place;
}

bool tree_kernels_add(TreeKernels *kernels, const Answer *answer, Error *error) {
    Plan plan;
    Error reason; /* tree_put_resources reports it */
    if (!plan_of(kernels->tree, answer, &plan, &reason)) {
        return true;
    }
    const Unit fresh = {plan.device_sm};
    if (unit_for(kernels, plan.device_sm) == NULL && !LIST_ADD(&kernels->targets, fresh, error)) {
        return false;
    }
    Unit *const unit = unit_for(kernels, plan.device_sm);
    return unit == NULL || place_of(unit, &plan) < unit->plans.count ||
           ((unit->plans.count < MOST_PLANS ||
             FAIL(error, ERROR_INPUT, "--resources compiles at most %d of CUB's calls for an SM; narrow the problems",
                  MOST_PLANS)) &&
            LIST_ADD(&unit->plans, plan, error));
}

typedef struct {
    TreeKernels *kernels;
    Sources sources;
} Compiling;

static void compile(void *context, size_t piece, uint32_t thread) {
    (void)thread;
    const Compiling *const compiling = context;
    Unit *const unit = LIST_AT(&compiling->kernels->targets, Unit, piece);
    unit->built = code_compile(&compiling->kernels->tree->cccl, &compiling->sources, &unit->plans,
                               &(Axis){1, {unit->sm}}, &unit->kernels, &unit->error);
}

bool tree_kernels_compile(TreeKernels *kernels, const char *folder, Error *error) {
    Compiling compiling = {kernels};
    bool ok =
        sources_load(&compiling.sources, folder, error) && pool_run(kernels->targets.count, compile, &compiling, error);
    for (size_t i = 0; ok && i < kernels->targets.count; ++i) {
        ok = LIST_AT(&kernels->targets, Unit, i)->built;
        *error = LIST_AT(&kernels->targets, Unit, i)->error;
    }
    sources_free(&compiling.sources);
    return ok;
}

/* A call's largest kernel does the work. CUB sizes a lookahead's ring when it launches, so that stays unknown. */
void tree_put_resources(Table *table, const TreeKernels *kernels, const Answer *answer, Text *detail) {
    Plan plan;
    Error reason = {0};
    const Unit *const unit = plan_of(kernels->tree, answer, &plan, &reason) ? unit_for(kernels, plan.device_sm) : NULL;
    if (unit == NULL) {
        text_printf(detail, "%snot compiled: %s", detail->length > 0 ? "; " : "", reason.message);
        return;
    }
    const size_t place = place_of(unit, &plan);
    const CubKernel *const all = (const void *)unit->kernels.bytes;
    CubKernel largest = {0};
    for (size_t i = 0; i < unit->kernels.length / sizeof *all; ++i) {
        largest = all[i].plan == place && all[i].code_bytes > largest.code_bytes ? all[i] : largest;
    }
    Geometry geometry = cub_geometry(&plan.policy);
    geometry.shared_bytes = largest.shared_bytes;
    table_put_count(table, COLUMN_TILE_ITEMS, geometry.tile_items);
    table_put_count(table, COLUMN_REGISTERS, largest.registers);
    table_put_count(table, COLUMN_SPILL_BYTES, largest.spill_bytes);
    table_put_count(table, COLUMN_STACK_BYTES, largest.stack_bytes);
    table_put_count(table, COLUMN_COMPILED_SM, unit->sm);
    if (plan.policy.algorithm == ALGORITHM_LOOKBACK) {
        table_put_count(table, COLUMN_BLOCK_THREADS, geometry.block_threads);
        table_put_count(table, COLUMN_SHARED_BYTES, geometry.shared_bytes);
        table_put_count(table, COLUMN_BLOCKS_PER_SM,
                        geometry_blocks_per_sm(&geometry, &answer->limits, largest.registers));
    }
}

void tree_kernels_free(TreeKernels *kernels) {
    for (size_t i = 0; i < kernels->targets.count; ++i) {
        list_free(&LIST_AT(&kernels->targets, Unit, i)->plans);
        text_free(&LIST_AT(&kernels->targets, Unit, i)->kernels);
    }
    list_free(&kernels->targets);
}
