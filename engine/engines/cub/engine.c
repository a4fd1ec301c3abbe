/* The kernels of a CCCL tree, as an engine. Its state on a device is the tree's adapters. */
#include "engine/cuda/gpu.h"
#include "engine/engines/cub/adapters.h"
#include "engine/engines/cub/forms.h"
#include "engine/engines/cub/members.h"
#include "engine/engines/cub/parts.h"
#include "engine/engines/cub/printed.h"
#include "engine/engines/cub/variant.h"
#include "engine/engines/notation.h"
#include "engine/verify/catalogue.h"
#include "util/memory.h"

/* A call's private part. */
typedef struct {
    SsCubFunction *function;
    SsCubCall arguments;
    Plan plan;
    bool must_launch; /* a refusal is the tree's fault: it chose this policy for this very GPU, or there are no items */
} AdapterCall;

Geometry cub_geometry(const Policy *policy) {
    const bool lookback = policy->algorithm == ALGORITHM_LOOKBACK;
    const uint32_t threads = lookback ? policy->lookback.threads : 32 * policy->lookahead.warps;
    const uint32_t items = lookback ? policy->lookback.items : policy->lookahead.items;
    return (Geometry){policy->algorithm, MAX(threads / 32, 1), items, threads * items, threads};
}

static bool chooses_itself(const Question *question) {
    return question->force == FORCE_NOTHING && question->subject->policy == NULL && !question->by_rule;
}

static const char *printed_for(const Question *question, const Problem *problem, uint32_t sm) {
    return tree_answer(tree_of(question->subject->opened), NVCC_IN_USE, problem, CALLED_BY_US, sm)->printed;
}

static bool size_breaks(const Question *question, bool thorough, List *sizes, Error *error) {
    if (!chooses_itself(question) || question->subject->opened == NULL) {
        return select_size_breaks(question->layers, question->problem, question->subject->sm, sizes, error);
    }
    Problem narrow = *question->problem;
    Problem wide = narrow;
    narrow.n = 0;
    wide.n = cub_first_wide_size(wide.primitive);
    const bool differ = members_differ(printed_for(question, &narrow, question->subject->sm),
                                       printed_for(question, &wide, question->subject->sm), NULL);
    const bool with_wide = thorough || differ || cub_offsets_are_wide(question->problem);
    return LIST_ADD(sizes, narrow.n, error) && (!with_wide || LIST_ADD(sizes, wide.n, error));
}

/* Another SM's choice has to be forced, unless the device's is the same. */
static bool take_own_choice(const Question *question, Choice *choice, Error *error) {
    Plan *const plan = &choice->plan;
    Printed printed;
    plan->own_choice = true;
    if (question->subject->opened == NULL) {
        choice->sm = plan->device_sm;
        return true;
    }
    if (!tree_was_asked(tree_of(question->subject->opened), &plan->problem)) {
        return FAIL(error, ERROR_INPUT, "%s was not asked about %s; name that problem by flags",
                    question->subject->opened->name, problem_text(&plan->problem).text);
    }
    const char *const text = printed_for(question, &plan->problem, question->subject->sm);
    plan->chosen_for_sm =
        strcmp(text, printed_for(question, &plan->problem, plan->device_sm)) != 0 ? question->subject->sm : 0;
    plan->wide_offsets = cub_offsets_are_wide(&plan->problem);
    const bool ok = printed_read(text, &printed, error);
    plan->policy = printed.policy;
    if (plan->chosen_for_sm != 0) {
        (void)printed_parse(text, &(Policy){0}, &plan->extra, &(Error){0});
    }
    plan->geometry = cub_geometry(&plan->policy);
    choice->runnable =
        plan->geometry.tile_items != 0 || FAIL(&choice->reason, ERROR_UNAVAILABLE, "the tree's policy has no tile");
    return ok;
}

/* Forced, it runs the layers' policy. Where they have no lookahead for this SM, it gets that of sm_100. */
static bool choose(const Question *question, Choice *choice, Error *error) {
    const Problem *const problem = question->problem;
    SmLimits limits = sm_limits(question->subject->sm);
    Selection selection;
    choice->plan = (Plan){.problem = *problem, .device_sm = question->device->limits.sm};
    choice->runnable = true;
    const CubTree *const tree = tree_of(question->subject->opened);
    if (tree != NULL && cub_lacks_primitive(&tree->cccl, problem->primitive)) {
        choice->runnable =
            FAIL(&choice->reason, ERROR_UNAVAILABLE, CUB_NO_SEGMENTED_SCAN, cccl_version_text(tree->cccl.version).text);
        return true;
    }
    if (problem_needs_same_bits(problem) &&
        (!chooses_itself(question) ||
         !cub_has_call(tree != NULL ? &tree->cccl : &(Cccl){.version = UINT32_MAX}, problem))) {
        choice->runnable = FAIL(&choice->reason, ERROR_UNAVAILABLE, CUB_NOT_DETERMINISTIC);
        return true;
    }
    if (chooses_itself(question)) {
        return take_own_choice(question, choice, error);
    }
    const Problem named = variant_problem_for(question->subject->policy, problem);
    if (!select_by_text_or_rule(question->subject->policy, question->layers, &named, &limits, question->force,
                                &selection, error)) {
        return false;
    }
    if (!policy_has_part(&selection.policy, selection.policy.algorithm) && question->force == FORCE_LOOKAHEAD) {
        limits = sm_limits(CUB_FIRST_LOOKAHEAD_TUNING);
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
               selection.rule != NULL ? selection.rule->extra : policy_extra(question->subject->policy).text);
    }
    return true;
}

static bool queue(void *context, Error *error) {
    const Call *const call = context;
    AdapterCall *const own = call->own;
    own->arguments.stream = gpu_stream_of(gpu_of(call->device), &call->launch);
    own->arguments.scratch = call->scratch.address;
    const char *const complaint = own->function(&own->arguments);
    return complaint == NULL
               ? form_check_strays(&own->plan, &own->arguments.strays, error)
               : FAIL(error, own->must_launch ? ERROR_WRONG : ERROR_UNAVAILABLE, "CUB refused: %s", complaint);
}

/* A first call without scratch memory only says how much it needs. */
static bool prepare(void *adapters, const Plan *plan, const Buffers *buffers, const Workspace *workspace, Call *call,
                    Error *error) {
    (void)workspace;
    AdapterCall *const own = call->own = NEW(AdapterCall);
    SsCubCall *const arguments = &own->arguments;
    *arguments = (SsCubCall){
        .n = plan->problem.n, .segments = plan->problem.segments.count, .row_items = plan->problem.segments.row_items};
    _Static_assert(sizeof arguments->arrays == sizeof buffers->at, "a call takes every array of a list");
    memcpy(arguments->arrays, buffers->at, sizeof arguments->arrays);
    own->plan = *plan;
    own->must_launch =
        plan->form != CALL_OLDER_PTX && /* a driver that is older than nvcc cannot read its PTX */
        (plan->problem.n == 0 || (plan->own_choice && plan_has_policy(plan) && plan->chosen_for_sm == 0));
    const Item init = plan->form == CALL_COMPUTED_FLAGS ? item_of(one_gap_items(plan->geometry.tile_items))
                                                        : problem_init(&plan->problem);
    memcpy(arguments->init, &init, sizeof arguments->init);
    const bool ok = adapters_get(adapters, plan, &own->function, error) && queue(call, error);
    call->scratch.bytes = MAX(arguments->scratch_bytes, 1);
    return ok;
}

/* Why CUB's result is rightly not ours; NULL if it should be. */
static const char *why_it_differs(const Case *item) {
    const Problem *const problem = &item->plan.problem;
    const bool has_nans = type_is_float(problem_result_type(problem)) &&
                          (item->data_spec.values == VALUES_SPECIAL || item->trial == TRIAL_INITS);
    if (has_nans && OPERATORS[problem->op].compares) {
        return "CUB's min and max do not skip NaNs, or order the two zeros";
    }
    if (item->data_spec.keys == KEYS_SPECIAL && CUB_CALLS[problem->primitive].reports_last_key) {
        return "CUB reports a run's last key, and these runs mix -0.0 and +0.0";
    }
    if (strcmp(item->name, "any-bools") == 0) {
        return "in C++ a bool holds only 0 or 1";
    }
    if (item->placement.in_place && primitive_compacts(problem->primitive) && item->plan.form == CALL_PLAIN) {
        return "CUB compacts in place only in select and unique, which are run so only with the tree's own policy";
    }
    return case_may_overflow(item) ? "CUB does not report a length or offset that is too large for its type" : NULL;
}

static void adapt_case(Case *item, bool form_is_given) {
    Problem *const problem = &item->plan.problem;
    if (item->placement.in_place && item->plan.form == CALL_PLAIN && cub_has_form(&item->plan, CALL_IN_PLACE)) {
        item->plan.form = CALL_IN_PLACE;
    }
    const char *const reason = why_it_differs(item);
    FORMAT(item->skip, "%s", reason != NULL ? reason : "");
    item->only_exclusive_inits = CUB_CALLS[problem->primitive].first_inclusive_init_version == UINT32_MAX;
    if (item->only_exclusive_inits && problem->inclusive && !form_is_given) {
        problem->has_init = false;
        *problem = problem_normalise(*problem);
    }
}

const Engine CUB_ENGINE = {.name = "cub",
                           .title = "CUB",
                           .contestants = {"cub", "cub-lookback", "cub-lookahead", "cub-selected"},
                           .profile = "cub",
                           .knobs = ((1U << KNOB_COUNT) - 1) & ~(1U << KNOB_LA_STAGES | 1U << KNOB_GRID),
                           .own_knobs = &CUB_KNOBS,
                           .launches_itself = true,
                           .multiplies_in_results = true,
                           .cuts_input = true,
                           .inspector = &CUB_INSPECTOR,
                           .source = &CUB_SOURCE,
                           .tuner = &CUB_TUNER,
                           .size_breaks = size_breaks,
                           .select = choose,
                           .has_form = cub_has_form,
                           .adapt_case = adapt_case,
                           .write_call = cub_write_call,
                           .open = adapters_open,
                           .expect = adapters_expect,
                           .start = adapters_start,
                           .close = adapters_close,
                           .prepare = prepare,
                           .queue = queue,
                           .release = free,
                           .describe = adapters_describe};
