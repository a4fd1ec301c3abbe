#include "tui/views/tune/subject.h"

#include "engine/jobs/tune/cub_plan.h"
#include "tui/views/common/kernel.h"
#include "tuning/policy/cpp.h"
#include "tuning/policy/variant.h"

static const LookaheadPolicy small_lookahead = {4, 8, 5, STAGES_AUTO, COPY_AUTO};

static bool ours_selected(const App *app, const Problem *problem, CubPolicy *policy) {
    static const LookbackPolicy small_lookback = {.threads = 128, .items = 8};
    const SmLimits limits = app_limits(app, app->sm);
    const Selection selected = select_policy(&app->layers, problem, &limits, FORCE_NOTHING);
    const Policy back = select_policy(&app->layers, problem, &limits, FORCE_LOOKBACK).policy;
    const Policy ahead = select_policy(&app->layers, problem, &limits, FORCE_LOOKAHEAD).policy;
    *policy = (CubPolicy){{selected.policy.algorithm,
                           policy_has_part(&back, ALGORITHM_LOOKBACK) ? back.lookback : small_lookback,
                           policy_has_part(&ahead, ALGORITHM_LOOKAHEAD) ? ahead.lookahead : small_lookahead},
                          cub_knobs_usual()};
    return selected.runnable;
}

static Selection ours_given(const App *app, const Problem *problem, const CubPolicy *policy) {
    const SmLimits limits = app_limits(app, app->sm);
    return select_given(&policy->policy, problem, &limits);
}

static bool ours_can_launch(const App *app, const Problem *problem, const CubPolicy *policy, Error *error) {
    const Selection selection = ours_given(app, problem, policy);
    return selection.runnable || FAIL(error, ERROR_INPUT, "%s", selection.reason);
}

static void ours_describe(App *app, const Problem *problem, const CubPolicy *policy, Text *out) {
    const Selection selection = ours_given(app, problem, policy);
    kernel_describe(app, &selection, out);
}

/* Where the tree selects no lookahead, that of sm_100 is the start. */
static bool tree_selected(const App *app, const Problem *problem, CubPolicy *policy) {
    enum { FIRST_LOOKAHEAD_TUNING = 100 };
    const CubTree *const tree = app_tree(app, SIDE_CMP);
    CubPolicy newer;
    (void)cub_plan_default(tree, problem, app->sm, policy);
    (void)cub_plan_default(tree, problem, FIRST_LOOKAHEAD_TUNING, &newer);
    if (policy->policy.algorithm == ALGORITHM_LOOKAHEAD) {
        policy->policy.lookback = cub_plan_fallback(tree, problem, app->sm);
    } else {
        policy->policy.lookahead =
            policy_has_part(&newer.policy, ALGORITHM_LOOKAHEAD) ? newer.policy.lookahead : small_lookahead;
    }
    return true;
}

static bool tree_can_launch(const App *app, const Problem *problem, const CubPolicy *policy, Error *error) {
    const Plan plan = {*problem, policy->policy, .engine = ENGINE_CUB, cub_policy_extra(policy, problem->primitive)};
    Text entry = {0};
    const bool ok =
        entry_write(&app_tree(app, SIDE_CMP)->cccl, app->sm, &plan, CALLED_BY_US, &entry, &(CubNeeds){0}, error);
    text_free(&entry);
    return ok;
}

static void tree_describe(App *app, const Problem *problem, const CubPolicy *policy, Text *out) {
    const PolicyText name = variant_name(policy, problem);
    text_printf(out, "variant\t%s\nC++\t", name.text[0] != '\0' ? name.text : "CUB's tuner has no name for it");
    cpp_tuning(out, problem->primitive, policy,
               cub_plan_has_lookahead(&app_tree(app, SIDE_CMP)->cccl, problem->primitive));
    text_put(out, "\n");
}

const TuneOps *tune_subject(const App *app) {
    static const TuneOps ours = {ENGINE_SCANSCOPE, "the selected policy", "selected",   0.15,
                                 ours_selected,    ours_can_launch,       ours_describe};
    static const TuneOps tree = {ENGINE_CUB, "CUB's default", "cub", 1, tree_selected, tree_can_launch, tree_describe};
    return app_tree(app, SIDE_CMP) != NULL ? &tree : &ours;
}
