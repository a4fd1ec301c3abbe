/* Compiles the kernels that a CCCL tree selects, to learn their registers and spills. */
#include "engine/engines/cub/parts.h"
#include "engine/engines/cub/survey.h"
#include "util/memory.h"
#include "util/pool.h"

enum { MOST_PLANS = 200 };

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

/* The plan's place among the specimens, which it is given if it has none. */
static uint32_t place_plan(const Plan *plan, List *specimens, Axis *sms) {
    uint32_t index = 0;
    for (sms->values[sms->count] = plan->device_sm; sms->values[index] != plan->device_sm;) {
        ++index;
    }
    sms->count += index == sms->count;
    for (uint32_t place = 0; place < specimens->count; ++place) {
        const Plan *const other = &LIST_AT(specimens, const Specimen, place)->plan;
        if (problem_same(&other->problem, &plan->problem) && other->wide_offsets == plan->wide_offsets &&
            other->chosen_for_sm == plan->chosen_for_sm && other->device_sm == plan->device_sm) {
            return place;
        }
    }
    const Specimen specimen = {plan->problem.primitive, .plan = *plan, 1U << index};
    LIST_PUSH(specimens, specimen);
    return (uint32_t)specimens->count - 1;
}

/* A call's largest kernel does the work. CUB sizes a lookahead's ring when it launches, so that stays unknown. */
static bool take_largest_kernel(const Text *facts, uint32_t place, const Plan *plan, Compiled *compiled, Error *error) {
    MachineCode largest = {0};
    for (const Fact *fact = facts_first(facts); fact != NULL; fact = facts_next(facts, fact)) {
        if (fact->specimen == place && fact->kind == FACT_LACK) {
            return FAIL(error, ERROR_SOURCE, "%s", fact_text(fact));
        }
        largest = fact->specimen == place && fact->code.code_bytes > largest.code_bytes ? fact->code : largest;
    }
    *compiled = (Compiled){{plan->device_sm, largest.registers, largest.spill_bytes, largest.stack_bytes},
                           cub_geometry(&plan->policy)};
    compiled->geometry.shared_bytes = largest.shared_bytes;
    compiled->geometry.block_threads *= plan->policy.algorithm == ALGORITHM_LOOKBACK;
    return true;
}

bool cub_compile(const Subject *subject, const char *kernels, const List *answers, Compiled *compiled, Error *error) {
    const CubTree *const tree = tree_of(subject->opened);
    Sources sources = {0};
    List specimens = {0};
    Axis sms = {0};
    Text facts = {0};
    Plan plan;
    Error reason;
    bool ok = true;
    for (size_t i = 0; ok && i < answers->count; ++i) {
        ok = !plan_of(tree, LIST_AT(answers, const Answer, i), &plan, &reason) ||
             ((void)place_plan(&plan, &specimens, &sms), specimens.count <= (size_t)MOST_PLANS * sms.count) ||
             FAIL(error, ERROR_INPUT, "--resources compiles at most %d of CUB's calls for an SM; narrow the problems",
                  MOST_PLANS);
    }
    ok = ok && sources_load(&sources, kernels, error) &&
         cub_survey(&tree->cccl, &sources, &specimens, &sms, pool_threads(), "", &facts, error);
    for (size_t i = 0; ok && i < answers->count; ++i) {
        if (plan_of(tree, LIST_AT(answers, const Answer, i), &plan, &reason)) {
            ok = take_largest_kernel(&facts, place_plan(&plan, &specimens, &sms), &plan, &compiled[i], error);
        } else {
            FORMAT(compiled[i].reason, "%s", reason.message);
        }
    }
    list_free(&specimens);
    text_free(&facts);
    sources_free(&sources);
    return ok;
}
