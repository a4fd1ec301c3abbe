/* CUB's kernels are tuned as upstream tunes them: one policy for every size, against the tree's own choice. */
#include "engine/engines/cub/cpp.h"
#include "engine/engines/cub/parts.h"
#include "engine/engines/cub/printed.h"
#include "engine/engines/cub/variant.h"
#include "engine/engines/notation.h"
#include "util/pool.h"
#include "util/printable.h"

/* What the tree selects for the problem on that SM. False if our knobs cannot express all of it. A part that the tree
 * leaves unset is absent. */
static bool default_of(const CubTree *tree, const Problem *problem, uint32_t sm, FullPolicy *policy) {
    Printed printed;
    const bool read =
        printed_read(tree_answer(tree, NVCC_IN_USE, problem, CALLED_BY_US, sm)->printed, &printed, &(Error){0});
    *policy = full_policy(&CUB_KNOBS, printed.policy, printed.extra.text);
    return read && printed.strange.kind == ERROR_NONE;
}

/* The tree's lookback for that SM or, where it has none, for an older one. */
static LookbackPolicy fallback_of(const CubTree *tree, const Problem *problem, uint32_t sm) {
    const CppCall call = cpp_call_of(problem, CALLED_BY_US);
    for (FullPolicy found; sm >= SM_OLDEST; --sm) {
        if (default_of(tree, problem, sm, &found) && policy_has_part(&found.policy, ALGORITHM_LOOKBACK) &&
            cub_keeps_tile(&call, &(CppBranch){sm, {ALGORITHM_LOOKBACK, found.policy.lookback}, ""}, &(Error){0})) {
            return found.policy.lookback;
        }
    }
    return (LookbackPolicy){.threads = 128, .items = 6};
}

/* Whether the tree's policy type has a lookahead part. */
static bool has_lookahead(const Cccl *cccl, Primitive primitive) {
    const CubLookahead style = CUB_CALLS[primitive].lookahead;
    return style == CUB_SCAN_LOOKAHEAD || (style == CUB_RLE_LOOKAHEAD && cccl->has_rle_lookahead);
}

/* An algorithm is searched only if this tree and nvcc could compile a modest policy of it. */
static bool choose_algorithms(const Cccl *cccl, StudySpec *spec, Error *error) {
    for (Algorithm algorithm = ALGORITHM_COUNT; algorithm-- > 0;) {
        const Plan modest = {spec->problem, {algorithm, {.threads = 128, .items = 2}, {2, 7, 4}}, .engine = ENGINE_CUB};
        spec->searched[algorithm] =
            spec->searched[algorithm] && entry_check(cccl, spec->compiled_sm, &modest, CALLED_BY_US, error);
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

static FullPolicy policy_of(const Rule *rule) {
    FullPolicy policy = full_policy(&CUB_KNOBS, rule->policy, rule->extra);
    policy.policy.lookahead.stages = STAGES_AUTO;
    return policy;
}

static bool propose_given(Study *study, const Layers *layers, Text *warnings, Error *error) {
    const StudySpec *const spec = &study->spec;
    const CppCall call = cpp_call_of(&spec->problem, CALLED_BY_US);
    const ShortText name = problem_text(&spec->problem);
    bool any = false;
    for (size_t i = 0; i < layers->given_rules; ++i) {
        const Rule *const rule = layers_rule(layers, i);
        if (!is_for_study(spec, rule)) {
            continue;
        }
        const FullPolicy policy = policy_of(rule);
        const CppBranch branch = {spec->compiled_sm, policy.policy, rule->extra};
        Error reason = {ERROR_NONE, "it lies outside the search"};
        any = true;
        if (!cub_keeps_tile(&call, &branch, error)) {
            return FAIL_IN(error, "%s, from %s", name.text, rule_place(rule).text);
        }
        if (CUB_SPACE.propose(study, &policy) == NOBODY) {
            (void)cub_can_run(&call, &branch, &reason);
            text_put_line(warnings, "%s is not tried for %s: %s", rule_place(rule).text, name.text, reason.message);
        }
    }
    if (!any && layers->given_rules > 0) {
        text_put_line(warnings, "--profile has no rule for %s on sm_%u", name.text, spec->limits.sm);
    }
    return true;
}

/* False if the profile has no rule for the study. */
static bool propose_saved(Study *study, const Layers *layers, Text *warnings) {
    const Problem *const problem = &study->spec.problem;
    bool any = false;
    for (size_t i = 0; i < layers->given_rules; ++i) {
        const Rule *const rule = layers_rule(layers, i);
        if (!is_for_study(&study->spec, rule)) {
            continue;
        }
        const FullPolicy policy = policy_of(rule);
        (void)CUB_SPACE.propose(study, &policy);
        if (!any) {
            text_put_line(warnings, "a new pick for %s will replace %s, from %s", problem_text(problem).text,
                          full_policy_text(&CUB_KNOBS, &policy, problem->primitive).text, rule_place(rule).text);
        }
        any = true;
    }
    return any;
}

static Problem largest_of(const StudySpec *spec) {
    Problem largest = spec->problem;
    largest.n = spec->sizes[spec->size_count - 1];
    return largest;
}

/* The first candidates are the default, those of the earlier profiles, and the tree's choices for other SMs. */
static bool begin(const Subject *subject, const EarlierProfiles *earlier, StudySpec *spec, Study *study, Text *warnings,
                  Error *error) {
    const CubTree *const tree = tree_of(subject->opened);
    const Problem largest = largest_of(spec);
    FullPolicy policy;
    if (!cccl_nearest_target(&tree->cccl, spec->limits.sm, &spec->compiled_sm, error) ||
        !choose_algorithms(&tree->cccl, spec, error)) {
        return false;
    }
    spec->cores = pool_threads();
    study_open(study, spec);
    const bool expressible = default_of(tree, &largest, spec->compiled_sm, &policy);
    study->candidates[study_add(study, &policy)].is_default = true;
    if (!propose_given(study, &earlier->given, warnings, error)) {
        return false;
    }
    study->saves_default = !propose_saved(study, &earlier->saved, warnings) && expressible;
    for (uint32_t i = sm_known_count(); i-- > 0;) {
        if (default_of(tree, &largest, sm_known_at(i), &policy)) {
            (void)CUB_SPACE.propose(study, &policy);
        }
    }
    return true;
}

static bool plan(const StudySpec *spec, const Candidate *candidate, const Problem *problem, const DeviceInfo *device,
                 Plan *made, Error *error) {
    (void)device, (void)error;
    const FullPolicy whole = candidate_policy(candidate);
    *made = (Plan){*problem,
                   candidate->policy,
                   cub_geometry(&candidate->policy),
                   spec->limits.sm,
                   ENGINE_CUB,
                   full_policy_extra(&CUB_KNOBS, &whole, problem->primitive),
                   .own_choice = candidate->is_default,
                   .batch = candidate->batch};
    return true;
}

/* Where the tree selects no lookahead, its first tuning of one is the start. */
static bool selected(const Subject *subject, const Layers *layers, const Problem *problem, const SmLimits *limits,
                     FullPolicy *policy) {
    (void)layers;
    const CubTree *const tree = tree_of(subject->opened);
    FullPolicy newer;
    (void)default_of(tree, problem, limits->sm, policy);
    (void)default_of(tree, problem, CUB_FIRST_LOOKAHEAD_TUNING, &newer);
    if (policy->policy.algorithm == ALGORITHM_LOOKAHEAD) {
        policy->policy.lookback = fallback_of(tree, problem, limits->sm);
    } else {
        policy->policy.lookahead =
            policy_has_part(&newer.policy, ALGORITHM_LOOKAHEAD) ? newer.policy.lookahead : SMALL_LOOKAHEAD;
    }
    return true;
}

static bool can_launch(const Subject *subject, const Problem *problem, const SmLimits *limits, const FullPolicy *policy,
                       Error *error) {
    const Plan forced = {*problem, policy->policy, .engine = ENGINE_CUB,
                         full_policy_extra(&CUB_KNOBS, policy, problem->primitive)};
    return entry_check(&tree_of(subject->opened)->cccl, limits->sm, &forced, CALLED_BY_US, error);
}

static bool parse(const char *text, const Problem *problem, Policy *policy, Error *error) {
    const Problem named = variant_problem_for(text, problem);
    return policy_parse(text, &named, policy, error);
}

static void write_line(const Subject *subject, const Problem *problem, const FullPolicy *policy, Text *out) {
    cpp_tuning(out, problem->primitive, policy, has_lookahead(&tree_of(subject->opened)->cccl, problem->primitive));
}

static void write_selector(const Subject *subject, const StudySpec *spec, const FullPolicy *policy, const char *comment,
                           Text *out) {
    const CubTree *const tree = tree_of(subject->opened);
    const Problem largest = largest_of(spec);
    const bool with_lookahead = has_lookahead(&tree->cccl, largest.primitive);
    const FullPolicy fallback =
        full_policy(&CUB_KNOBS, (Policy){ALGORITHM_LOOKBACK, fallback_of(tree, &largest, spec->compiled_sm)}, "");
    FullPolicy pick = *policy;
    if (pick.policy.algorithm == ALGORITHM_LOOKAHEAD) {
        pick.policy.lookback = fallback.policy.lookback;
    }
    text_printf(out,
                "struct %s {\n"
                "  __host__ __device__ constexpr cub::%s operator()(cuda::compute_capability cc) const {\n"
                "    using namespace cub;\n"
                "    if (cc == ::cuda::compute_capability{%u, %u}) {\n"
                "      %s\n",
                cub_selector_name(&spec->problem).text, CUB_CALLS[largest.primitive].policy_type,
                spec->compiled_sm / 10, spec->compiled_sm % 10, comment);
    cpp_initialiser(out, "      ", largest.primitive, &pick, with_lookahead);
    text_put(out, "    }\n    // Not tuned: a lookback of the tree's, which runs on any GPU.\n");
    cpp_initialiser(out, "    ", largest.primitive, &fallback, with_lookahead);
    text_put(out, "  }\n};\n");
}

const Tuner CUB_TUNER = {.space = &CUB_SPACE,
                         .usual_budget = 120,
                         .usual_sizes = "2^16:2^28:4",
                         .profile_file = "tuned-cub.csv",
                         .baseline = "CUB's default",
                         .discarded = "refused",
                         .begin = begin,
                         .plan = plan,
                         .selected = selected,
                         .can_launch = can_launch,
                         .parse = parse,
                         .name = variant_name,
                         .write_line = write_line,
                         .write_selector = write_selector};
