#include "engine/jobs/tune/cub_plan.h"

#include "tuning/policy/printed.h"
#include "tuning/search/cub_space.h"
#include "util/pool.h"
#include "util/printable.h"

bool cub_plan_check_tree(const Cccl *cccl, Error *error) {
    return cccl->version >= CCCL_FIRST_TUNABLE ||
           FAIL(error, ERROR_INPUT, "CCCL %s has no tuning API; give --cccl with 3.5 or later",
                cccl_version_text(cccl->version).text);
}

bool cub_plan_default(const CubTree *tree, const Problem *problem, uint32_t sm, CubPolicy *policy) {
    Printed printed;
    Error ignored;
    const bool read =
        printed_read(tree_answer(tree, NVCC_IN_USE, problem, CALLED_BY_US, sm)->printed, &printed, &ignored);
    policy->policy = printed.policy;
    if (!cub_knobs_parse(printed.extra.text, &policy->own, &ignored)) {
        policy->own = cub_knobs_usual();
    }
    return read && printed.strange.kind == ERROR_NONE;
}

LookbackPolicy cub_plan_fallback(const CubTree *tree, const Problem *problem, uint32_t sm) {
    const CppCall call = cub_call_of(problem, CALLED_BY_US);
    for (CubPolicy found; sm >= SM_OLDEST; --sm) {
        if (cub_plan_default(tree, problem, sm, &found) && policy_has_part(&found.policy, ALGORITHM_LOOKBACK) &&
            cub_keeps_tile(&call, &(CppBranch){sm, {ALGORITHM_LOOKBACK, found.policy.lookback}, ""}, &(Error){0})) {
            return found.policy.lookback;
        }
    }
    return (LookbackPolicy){.threads = 128, .items = 6};
}

bool cub_plan_has_lookahead(const Cccl *cccl, Primitive primitive) {
    const CubLookahead style = PRIMITIVES[primitive]->cub.lookahead;
    return style == CUB_SCAN_LOOKAHEAD || (style == CUB_RLE_LOOKAHEAD && cccl->has_rle_lookahead);
}

/* By whether a modest policy of that algorithm could be compiled. */
static bool can_run(const Cccl *cccl, const StudySpec *spec, Algorithm algorithm, Error *error) {
    const Plan plan = {spec->problem, {algorithm, {.threads = 128, .items = 2}, {2, 7, 4}}, .engine = ENGINE_CUB};
    Text entry = {0};
    const bool ok = entry_write(cccl, spec->cub.target, &plan, CALLED_BY_US, &entry, &(CubNeeds){0}, error);
    text_free(&entry);
    return ok;
}

static bool choose_algorithms(const Cccl *cccl, StudySpec *spec, Error *error) {
    for (Algorithm algorithm = ALGORITHM_COUNT; algorithm-- > 0;) {
        spec->searched[algorithm] = spec->searched[algorithm] && can_run(cccl, spec, algorithm, error);
    }
    if (spec->searched[ALGORITHM_LOOKBACK] || spec->searched[ALGORITHM_LOOKAHEAD]) {
        return true;
    }
    error->kind = ERROR_UNAVAILABLE;
    return FAIL_IN(error, "%s on sm_%u", problem_text(&spec->problem).text, spec->limits.sm);
}

static bool is_for_study(const StudySpec *spec, const Rule *rule) {
    Problem problem = spec->problem;
    bool matches = false;
    for (uint32_t i = 0; i < spec->size_count; ++i) {
        problem.n = spec->sizes[i];
        matches |= rule_matches(rule, &problem, spec->limits.sm);
    }
    return matches;
}

static CubPolicy policy_of(const Rule *rule) {
    CubPolicy policy = {rule->policy};
    (void)cub_knobs_parse(rule->extra, &policy.own, &(Error){0});
    policy.policy.lookahead.stages = STAGES_AUTO;
    return policy;
}

static bool propose_given(Study *study, const Layers *layers, Text *warnings, Error *error) {
    const StudySpec *const spec = &study->spec;
    const CppCall call = cub_call_of(&spec->problem, CALLED_BY_US);
    const ShortText name = problem_text(&spec->problem);
    bool any = false;
    for (size_t i = 0; i < layers->given_rules; ++i) {
        const Rule *const rule = layers_rule(layers, i);
        if (!is_for_study(spec, rule)) {
            continue;
        }
        const CubPolicy policy = policy_of(rule);
        const CppBranch branch = {spec->cub.target, policy.policy, rule->extra};
        Error reason = {ERROR_NONE, "it lies outside the search"};
        any = true;
        if (!cub_keeps_tile(&call, &branch, error)) {
            return FAIL_IN(error, "%s, from %s", name.text, rule_place(rule).text);
        }
        if (cub_study_propose(study, &policy) == NOBODY) {
            (void)cub_can_run(&call, &branch, &reason);
            text_put_line(warnings, "%s is not tried for %s: %s", rule_place(rule).text, name.text, reason.message);
        }
    }
    if (!any && layers->given_rules > 0) {
        text_put_line(warnings, "--profile has no rule for %s on sm_%u", name.text, spec->limits.sm);
    }
    return true;
}

static void propose_saved(Study *study, const Layers *layers, Text *warnings) {
    const Problem *const problem = &study->spec.problem;
    for (size_t i = 0; i < layers->given_rules; ++i) {
        const Rule *const rule = layers_rule(layers, i);
        if (!is_for_study(&study->spec, rule)) {
            continue;
        }
        const CubPolicy policy = policy_of(rule);
        (void)cub_study_propose(study, &policy);
        if (!study->has_saved_rule) {
            text_put_line(warnings, "a new pick for %s will replace %s, from %s", problem_text(problem).text,
                          cub_policy_text(&policy, problem->primitive).text, rule_place(rule).text);
        }
        study->has_saved_rule = true;
    }
}

bool cub_plan_study(const CubTree *tree, const EarlierProfiles *earlier, StudySpec *spec, Study *study, Text *warnings,
                    Error *error) {
    CubSetup *const setup = &spec->cub;
    Problem largest = spec->problem;
    CubPolicy policy;
    largest.n = spec->sizes[spec->size_count - 1];
    if (!cub_plan_check_tree(&tree->cccl, error) ||
        !cccl_nearest_target(&tree->cccl, spec->limits.sm, &setup->target, error) ||
        !choose_algorithms(&tree->cccl, spec, error)) {
        return false;
    }
    setup->cores = pool_threads();
    setup->has_lookahead = cub_plan_has_lookahead(&tree->cccl, largest.primitive);
    setup->fallback = cub_plan_fallback(tree, &largest, setup->target);
    setup->default_is_foreign = !cub_plan_default(tree, &largest, setup->target, &policy);
    cub_study_begin(study, spec, &policy);
    if (!propose_given(study, &earlier->given, warnings, error)) {
        return false;
    }
    propose_saved(study, &earlier->saved, warnings);
    for (uint32_t i = sm_known_count(); i-- > 0;) {
        if (cub_plan_default(tree, &largest, sm_known_at(i), &policy)) {
            (void)cub_study_propose(study, &policy);
        }
    }
    return true;
}
