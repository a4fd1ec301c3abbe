#include "tests/support/model.h"

#include "tests/support/harness.h"

#include <math.h>

#define COMPILE_SECONDS 0.04

static double distance(uint32_t value, uint32_t best) {
    return fabs(log((double)value / best));
}

double model_us(const Policy *policy, uint64_t n) {
    const double stream = (double)n * 2.6e-6;
    if (policy->algorithm == ALGORITHM_LOOKAHEAD) {
        const LookaheadPolicy *const part = &policy->lookahead;
        return 6 + stream * (1 + 0.3 * distance(part->warps, 10) + 0.3 * distance(part->items, 28) +
                             0.1 * distance(part->window, 7));
    }
    const LookbackPolicy *const part = &policy->lookback;
    return 3 * (1 + 0.3 * distance(part->items, 12)) +
           stream * (1.3 + 0.4 * distance(part->items, 44) + 0.2 * distance(part->threads, 128));
}

double model_cliffs(const Policy *policy, SampleCall call) {
    const LookbackPolicy *const part = &policy->lookback;
    if (policy->algorithm == ALGORITHM_LOOKAHEAD) {
        return 1;
    }
    const uint64_t tile = (uint64_t)part->threads * part->items;
    const bool is_resident = part->grid == GRID_RESIDENT && call.n <= tile * MIN(part->threads, MODEL_SMS);
    return (is_resident ? 0.7 : 1) * (part->load != ACCESS_DIRECT ? 1 : call.offset != 0 ? 3 : 0.95);
}

static bool holds(PolicyTest *test, const Policy *policy) {
    return test != NULL && test(policy);
}

static void assert_prepared(const Model *model, const Policy *policy) {
    bool found = false;
    for (uint32_t i = 0; i < model->prepared_count; ++i) {
        found |= policy_same(policy, &model->prepared[i], PRIMITIVE_SCAN);
    }
    assert_true(found);
}

static bool prepare(void *context, const Candidate *const *candidates, uint32_t count, Error *error) {
    Model *const model = context;
    for (uint32_t i = 0; i < count; ++i) {
        model->prepared[i] = candidates[i]->policy;
    }
    model->prepared_count = count;
    return model->stop_after_reports == 0 || model->reports < model->stop_after_reports ||
           FAIL(error, ERROR_UNAVAILABLE, "stopped");
}

static bool try_out(void *context, const Candidate *candidate, bool may_spill, Error *error) {
    const Policy *const policy = &candidate->policy;
    Model *const model = context;
    assert_prepared(model, policy);
    model->clock += COMPILE_SECONDS;
    ++model->tried;
    if (!may_spill && holds(model->spills, policy)) {
        return FAIL(error, ERROR_INPUT, "it spills");
    }
    return !holds(model->faults, policy) || FAIL(error, ERROR_FAULT, "it faulted");
}

static bool time_policies(void *context, const Candidate *const *candidates, uint32_t count, SampleCall call,
                          Effort effort, Timing *timings, Error *error) {
    (void)error;
    Model *const model = context;
    const double noise = model->noise / (1 + 2 * effort);
    assert_in_range(count, 1, STUDY_BATCH);
    for (uint32_t i = 0; i < count; ++i) {
        assert_prepared(model, &candidates[i]->policy);
        assert_false(holds(model->spills, &candidates[i]->policy) || holds(model->faults, &candidates[i]->policy));
        const double wobble = noise * (random_below(&model->random, 2001) / 1000.0 - 1);
        const bool flattered = effort != EFFORT_VERDICT && holds(model->flatters, &candidates[i]->policy);
        const double us = (model->has_cliffs ? model_cliffs(&candidates[i]->policy, call) : 1) *
                          (model->us != NULL ? model->us : model_us)(&candidates[i]->policy, call.n) * (1 + wobble) *
                          (flattered ? 0.7 : 1);
        timings[i] = (Timing){us, us * (1 - noise), us * (1 + noise)};
        model->clock += us * 1e-6 * (4 + 10 * effort);
        model->largest_timings += call.n == 1 << 28 && effort == EFFORT_GLANCE;
    }
    return true;
}

static bool check(void *context, const Candidate *candidate, uint64_t n, bool edges, Error *error) {
    const Policy *const policy = &candidate->policy;
    Model *const model = context;
    assert_prepared(model, policy);
    model->clock += (double)n * 1e-9 + (edges ? 0.2 : 0);
    return !holds(model->is_wrong, policy) || FAIL(error, ERROR_WRONG, "it is wrong");
}

static double seconds(void *context) {
    return ((const Model *)context)->clock;
}

static void report(void *context, const Study *study) {
    Model *const model = context;
    model->reported = *study;
    ++model->reports;
}

Bench model_bench(Model *model) {
    return (Bench){model, prepare, try_out, time_policies, prepare, check, seconds, report};
}
