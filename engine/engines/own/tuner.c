/* Our kernels are tuned for each size and algorithm, against what the profiles select. */
#include "engine/engines/notation.h"
#include "engine/engines/own/parts.h"

static bool begin(const Subject *subject, const EarlierProfiles *earlier, StudySpec *spec, Study *study, Text *warnings,
                  Error *error) {
    (void)subject, (void)warnings, (void)error;
    study_begin(study, spec, &earlier->given);
    return true;
}

static bool plan(const StudySpec *spec, const Candidate *candidate, const Problem *problem, const DeviceInfo *device,
                 Plan *made, Error *error) {
    return plan_make(made, problem, &candidate->policy, &spec->limits, device, error);
}

static bool selected(const Subject *subject, const Layers *layers, const Problem *problem, const SmLimits *limits,
                     FullPolicy *policy) {
    (void)subject;
    static const LookbackPolicy small_lookback = {.threads = 128, .items = 8};
    const Selection selection = select_policy(layers, problem, limits, FORCE_NOTHING);
    const Policy back = select_policy(layers, problem, limits, FORCE_LOOKBACK).policy;
    const Policy ahead = select_policy(layers, problem, limits, FORCE_LOOKAHEAD).policy;
    *policy = (FullPolicy){{selection.policy.algorithm,
                            policy_has_part(&back, ALGORITHM_LOOKBACK) ? back.lookback : small_lookback,
                            policy_has_part(&ahead, ALGORITHM_LOOKAHEAD) ? ahead.lookahead : SMALL_LOOKAHEAD}};
    return selection.runnable;
}

static bool can_launch(const Subject *subject, const Problem *problem, const SmLimits *limits, const FullPolicy *policy,
                       Error *error) {
    (void)subject;
    const Selection selection = select_given(&policy->policy, problem, limits);
    return selection.runnable || FAIL(error, ERROR_INPUT, "%s", selection.reason);
}

const Tuner OWN_TUNER = {.space = &OWN_SPACE,
                         .usual_budget = 10,
                         .usual_sizes = "2^14,2^16,2^18:2^24:1,2^26,2^28",
                         .baseline = "the selected policy",
                         .discarded = "spilling",
                         .begin = begin,
                         .plan = plan,
                         .selected = selected,
                         .can_launch = can_launch,
                         .parse = policy_parse};
