/* The kernels of a CCCL tree, as an engine. */
#include "engine/cuda/gpu.h"
#include "engine/engines/engine.h"
#include "tuning/policy/members.h"
#include "tuning/policy/parse.h"
#include "tuning/policy/printed.h"
#include "tuning/policy/variant.h"

enum { FIRST_LOOKAHEAD_TUNING = 100 };

Geometry cub_geometry(const Policy *policy) {
    const bool lookback = policy->algorithm == ALGORITHM_LOOKBACK;
    const uint32_t threads = lookback ? policy->lookback.threads : 32 * policy->lookahead.warps;
    const uint32_t items = lookback ? policy->lookback.items : policy->lookahead.items;
    return (Geometry){policy->algorithm, MAX(threads / 32, 1), items, threads * items, threads};
}

static bool chooses_itself(const Question *question) {
    return question->force == FORCE_NOTHING && question->policy == NULL && !question->by_rule;
}

static const char *printed_for(const Question *question, const Problem *problem, uint32_t sm) {
    return tree_answer(question->tree, NVCC_IN_USE, problem, CALLED_BY_US, sm)->printed;
}

static bool size_breaks(const Question *question, bool thorough, List *sizes, Error *error) {
    if (!chooses_itself(question) || question->tree == NULL) {
        return select_size_breaks(question->layers, question->problem, question->sm, sizes, error);
    }
    Problem narrow = *question->problem;
    Problem wide = narrow;
    narrow.n = 0;
    wide.n = cub_first_wide_size(wide.primitive);
    const bool differ =
        members_differ(printed_for(question, &narrow, question->sm), printed_for(question, &wide, question->sm), NULL);
    const bool with_wide = thorough || differ || cub_offsets_are_wide(question->problem);
    return LIST_ADD(sizes, narrow.n, error) && (!with_wide || LIST_ADD(sizes, wide.n, error));
}

/* Another SM's choice has to be forced, unless the device's is the same. */
static bool take_own_choice(const Question *question, Choice *choice, Error *error) {
    Plan *const plan = &choice->plan;
    Printed printed;
    plan->own_choice = true;
    if (question->tree == NULL) {
        choice->sm = plan->device_sm;
        return true;
    }
    if (!tree_was_asked(question->tree, &plan->problem)) {
        return FAIL(error, ERROR_INPUT, "%s was not asked about %s; name that problem by flags",
                    tree_name(&question->tree->cccl).text, problem_text(&plan->problem).text);
    }
    const char *const text = printed_for(question, &plan->problem, question->sm);
    plan->chosen_for_sm = strcmp(text, printed_for(question, &plan->problem, plan->device_sm)) != 0 ? question->sm : 0;
    plan->wide_offsets = cub_offsets_are_wide(&plan->problem);
    const bool ok = printed_read(text, &printed, error);
    plan->policy = printed.policy;
    plan->geometry = cub_geometry(&plan->policy);
    choice->runnable =
        plan->geometry.tile_items != 0 || FAIL(&choice->reason, ERROR_UNAVAILABLE, "the tree's policy has no tile");
    return ok;
}

/* Forced, it runs the layers' policy. Where they have no lookahead for this SM, it gets that of sm_100. */
static bool choose(const Question *question, Choice *choice, Error *error) {
    const Problem *const problem = question->problem;
    SmLimits limits = sm_limits(question->sm);
    Selection selection;
    choice->plan = (Plan){.problem = *problem, .device_sm = question->device->limits.sm, .tree = question->tree_number};
    choice->runnable = true;
    if (problem->deterministic && problem_rounds(problem)) {
        choice->runnable = FAIL(&choice->reason, ERROR_UNAVAILABLE, CUB_NOT_DETERMINISTIC);
        return true;
    }
    if (chooses_itself(question)) {
        return take_own_choice(question, choice, error);
    }
    const Problem named =
        question->policy != NULL && variant_is_name(question->policy) ? variant_problem_in_cub(problem) : *problem;
    if (!select_by_text_or_rule(question->policy, question->layers, &named, &limits, question->force, &selection,
                                error)) {
        return false;
    }
    if (!policy_has_part(&selection.policy, selection.policy.algorithm) && question->force == FORCE_LOOKAHEAD) {
        limits = sm_limits(FIRST_LOOKAHEAD_TUNING);
        selection = select_policy(question->layers, problem, &limits, question->force);
    }
    choice->plan.policy = engine_policy(ENGINE_CUB, &selection);
    choice->rule = selection.rule;
    choice->runnable =
        plan_has_policy(&choice->plan) ||
        FAIL(&choice->reason, ERROR_UNAVAILABLE, "CUB has no %s policy for this %s",
             names_at(&ALGORITHM_NAMES, selection.policy.algorithm), names_at(&PRIMITIVE_NAMES, problem->primitive));
    if (selection.policy.algorithm == ALGORITHM_LOOKBACK && choice->plan.policy.lookback.grid == GRID_RESIDENT) {
        choice->runnable = FAIL(&choice->reason, ERROR_UNAVAILABLE, "CUB has no grid=resident");
    }
    if (choice->runnable) {
        choice->sm = limits.sm;
        choice->plan.geometry = cub_geometry(&choice->plan.policy);
        FORMAT(choice->plan.extra.text, "%s",
               selection.rule != NULL ? selection.rule->extra : policy_extra(question->policy).text);
    }
    return true;
}

static bool expect(Engines *engines, const Plan *plan, size_t task, Error *error) {
    (void)task;
    engines->adapters[plan->tree].asks |= engines->describes && plan->own_choice;
    return adapters_expect(&engines->adapters[plan->tree], plan, error);
}

static bool queue(Call *call, Error *error) {
    const char *const complaint = call->cub(&call->cub_call);
    return complaint == NULL ||
           FAIL(error, call->must_launch ? ERROR_WRONG : ERROR_UNAVAILABLE, "CUB refused: %s", complaint);
}

/* A first call without scratch memory only says how much it needs. */
static bool prepare(Engines *engines, const Plan *plan, const Buffers *buffers, const Workspace *workspace, Call *call,
                    Error *error) {
    (void)workspace;
    Device *const device = engines->device;
    SsCubCall *const own = &call->cub_call;
    *own = (SsCubCall){.n = plan->problem.n, .stream = gpu_of(device)->stream};
    _Static_assert(sizeof own->arrays == sizeof buffers->at, "a call takes every array of a list");
    memcpy(own->arrays, buffers->at, sizeof own->arrays);
    call->must_launch = plan->own_choice && plan_has_policy(plan) && plan->chosen_for_sm == 0;
    const Item init = problem_init(&plan->problem);
    memcpy(own->init, &init, sizeof own->init);
    return adapters_get(&engines->adapters[plan->tree], plan, &call->cub, error) && queue(call, error) &&
           device->ops->allocate(device, MAX(own->scratch_bytes, 1), &own->scratch, error);
}

void cub_describe(const Cccl *cccl, const CubTree *tree, const Plan *plan, Description *description) {
    Problem problem = plan->problem;
    Printed printed;
    Error ignored;
    *description = (Description){cccl_version_text(cccl->version), cccl->revision, cccl_nvcc_text(cccl)};
    CubPolicy forced = {plan->policy};
    if (plan_is_forced(plan) && cub_knobs_parse(plan->extra.text, &forced.own, &ignored)) {
        description->policy = cub_policy_text(&forced, problem.primitive);
    }
    if (tree == NULL) {
        return;
    }
    problem.n = plan->wide_offsets ? cub_first_wide_size(problem.primitive) : problem.n;
    const TreeAnswer *const answer = tree_answer(tree, NVCC_IN_USE, &problem, CALLED_BY_US,
                                                 plan->chosen_for_sm != 0 ? plan->chosen_for_sm : plan->device_sm);
    FORMAT(description->accumulator.text, "%s", answer->accumulator);
    if (plan->own_choice && printed_read(answer->printed, &printed, &ignored)) {
        description->policy = printed_text(&printed, problem.primitive);
        FORMAT(description->printed, "%s", answer->printed);
    }
}

/* On a GPU newer than nvcc, CUB chooses for the code that it finds. */
static void describe(Engines *engines, const Plan *plan, Description *description) {
    CubAdapters *const adapters = &engines->adapters[plan->tree];
    Plan compiled = *plan;
    *description = (Description){0};
    compiled.device_sm = adapters->target;
    if (adapters->found) {
        cub_describe(&adapters->cccl, adapters_tree(adapters), &compiled, description);
    }
}

static bool find_spills(Engines *engines, const Plan *plan, bool *spills, Error *error) {
    (void)engines, (void)plan, (void)error;
    *spills = false; /* nvcc's report is not read */
    return true;
}

const Engine CUB_ENGINE = {.is_foreign = true,
                           .size_breaks = size_breaks,
                           .profile = "cub",
                           .knobs = ((1U << KNOB_COUNT) - 1) & ~(1U << KNOB_LA_STAGES | 1U << KNOB_GRID),
                           .chooses_itself = true,
                           .is_optional = true,
                           .select = choose,
                           .expect = expect,
                           .prepare = prepare,
                           .queue = queue,
                           .describe = describe,
                           .spills = find_spills};
