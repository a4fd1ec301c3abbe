/* The kernels of a CCCL tree, as an engine. */
#include "engine/cuda/gpu.h"
#include "engine/engines/engine.h"

enum { FIRST_LOOKAHEAD_TUNING = 100 };

/* Forced, it runs the layers' policy. Where they have no lookahead for this SM, it gets that of sm_100. */
static bool choose(const Question *question, Choice *choice, Error *error) {
    const Problem *const problem = question->problem;
    SmLimits limits = sm_limits(question->sm);
    Selection selection;
    choice->plan = (Plan){.problem = *problem, .device_sm = question->device->limits.sm};
    choice->runnable = true;
    if (question->force == FORCE_NOTHING && question->policy == NULL) {
        choice->sm = question->device->limits.sm;
        return true;
    }
    if (!select_by_text_or_rule(question->policy, question->layers, problem, &limits, question->force, &selection,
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
    if (choice->runnable) {
        choice->sm = limits.sm;
        FORMAT(choice->plan.extra.text, "%s",
               selection.rule != NULL ? selection.rule->extra : policy_extra(question->policy).text);
    }
    return true;
}

static bool expect(Engines *engines, const Plan *plan, size_t task, Error *error) {
    (void)task;
    return adapters_expect(&engines->adapters, plan, error);
}

static bool queue(Call *call, Error *error) {
    const char *const complaint = call->cub(&call->cub_call);
    return complaint == NULL || FAIL(error, ERROR_UNAVAILABLE, "CUB refused: %s", complaint);
}

/* A first call without scratch memory only says how much it needs. */
static bool prepare(Engines *engines, const Plan *plan, const Buffers *buffers, const Workspace *workspace, Call *call,
                    Error *error) {
    (void)workspace;
    Device *const device = engines->device;
    SsCubCall *const own = &call->cub_call;
    const uint64_t *const at = buffers->at;
    *own = (SsCubCall){at[ARRAY_KEYS],
                       at[ARRAY_VALUES],
                       at[ARRAY_OUTPUT],
                       at[ARRAY_LENGTHS],
                       at[ARRAY_COUNTER],
                       plan->problem.n,
                       .stream = gpu_of(device)->stream};
    scalar_store(own->init, 0, sizeof own->init, problem_init(&plan->problem));
    return adapters_get(&engines->adapters, plan, &call->cub, error) && queue(call, error) &&
           device->ops->allocate(device, MAX(own->scratch_bytes, 1), &own->scratch, error);
}

static ShortText describe(const Engines *engines) {
    return engines->adapters.found ? cccl_version_text(engines->adapters.cccl.version) : (ShortText){""};
}

static bool find_spills(Engines *engines, const Plan *plan, bool *spills, Error *error) {
    (void)engines, (void)plan, (void)error;
    *spills = false; /* nvcc's report is not read */
    return true;
}

const Engine CUB_ENGINE = {.name = "cub",
                           .profile = "cub",
                           .knobs = ((1U << KNOB_COUNT) - 1) & ~(1U << KNOB_LA_STAGES),
                           .chooses_itself = true,
                           .is_optional = true,
                           .select = choose,
                           .expect = expect,
                           .prepare = prepare,
                           .queue = queue,
                           .describe = describe,
                           .spills = find_spills};
