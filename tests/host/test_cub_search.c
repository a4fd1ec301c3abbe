/* The search over CUB's knobs, on a made-up device with a made-up nvcc, whose clock is the sum of their work. */
#include "engine/engines/cub/parts.h"
#include "engine/engines/cub/variant.h"
#include "engine/engines/notation.h"
#include "tests/support/harness.h"
#include "tuning/problem/axes.h"
#include "tuning/search/score.h"
#include "tuning/search/search.h"

#include <math.h>

typedef bool Flaw(const Candidate *candidate);

static Study study;
static struct {
    Flaw *is_refused, *is_wrong, *faults, *flatters; /* NULL for none */
    bool default_is_best;
    double clock;
    Random random;
    bool compiled[STUDY_MOST_CANDIDATES], prepared[STUDY_MOST_CANDIDATES];
} device;

static size_t number_of(const Candidate *candidate) {
    return (size_t)(candidate - study.candidates);
}

static bool has(Flaw *flaw, const Candidate *candidate) {
    return flaw != NULL && flaw(candidate);
}

/* Lookahead starts three times as slowly, and is best with 4 warps, 20,000 items and lookahead_stages=-2. */
static double true_us(const Candidate *candidate, uint64_t n) {
    const LookaheadPolicy *const ahead = &candidate->policy.lookahead;
    const double stream = (double)n * 2e-6;
    if (candidate->is_default) {
        return device.default_is_best ? 1 + 0.5 * stream : 4 + stream;
    }
    if (candidate->policy.algorithm == ALGORITHM_LOOKBACK) {
        return 4 + stream * (0.9 + 0.2 * fabs(log(candidate->policy.lookback.items / 30.0)));
    }
    return 12 + stream * (0.58 + 0.1 * fabs(log(ahead->warps / 4.0)) +
                          0.1 * fabs(log(32 * ahead->warps * ahead->items / 2e4)) +
                          (candidate->own.values[CUB_KNOB_LOOKAHEAD_STAGES] == -2 ? 0 : 0.01));
}

/* Batches that have not been compiled take 22 s and their policies' time, all at once. */
static bool prepare(void *context, const Candidate *const *candidates, uint32_t count, Error *error) {
    (void)context, (void)error;
    double seconds[STUDY_MOST_CANDIDATES] = {0};
    double longest = -22;
    memset(device.prepared, 0, sizeof device.prepared);
    for (uint32_t i = 0; i < count; ++i) {
        const Candidate *const candidate = candidates[i];
        if (!device.compiled[number_of(candidate)]) {
            seconds[candidate->batch] += candidate->policy.algorithm == ALGORITHM_LOOKBACK ? 0.5 : 3;
            longest = fmax(longest, seconds[candidate->batch]);
        }
        device.compiled[number_of(candidate)] = device.prepared[number_of(candidate)] = true;
    }
    for (uint32_t i = 0; i < study.count * count; ++i) { /* or the batch would be another unit, and compiled anew */
        const uint32_t batch = candidates[i % count]->batch;
        assert_true(batch == 0 || study.candidates[i / count].batch != batch || device.prepared[i / count]);
    }
    device.clock += 22 + longest;
    return true;
}

static bool try_out(void *context, const Candidate *candidate, bool may_spill, Error *error) {
    (void)context, (void)may_spill;
    assert_true(device.prepared[number_of(candidate)]);
    return (!has(device.is_refused, candidate) || FAIL(error, ERROR_INPUT, "it does not compile")) &&
           (!has(device.faults, candidate) || FAIL(error, ERROR_FAULT, "it faulted"));
}

static bool time_them(void *context, const Candidate *const *candidates, uint32_t count, SampleCall call, Effort effort,
                      Timing *timings, Error *error) {
    (void)context, (void)error;
    const double noise = 0.02 / (1 + 4 * effort);
    assert_in_range(count, 1, STUDY_BATCH);
    for (uint32_t i = 0; i < count; ++i) {
        assert_true(device.prepared[number_of(candidates[i])] && !has(device.is_refused, candidates[i]));
        const bool flattered = effort != EFFORT_VERDICT && has(device.flatters, candidates[i]);
        const double us = true_us(candidates[i], call.n) * (flattered ? 0.2 : 1) *
                          (1 + noise * (random_below(&device.random, 2001) / 1000.0 - 1));
        timings[i] = (Timing){us, us * (1 - noise), us * (1 + noise)};
        device.clock += 0.005;
    }
    return true;
}

static bool prepare_checks(void *context, const Candidate *const *candidates, uint32_t count, Error *error) {
    (void)context, (void)candidates, (void)count, (void)error;
    device.clock += 31;
    return true;
}

static bool check(void *context, const Candidate *candidate, uint64_t n, bool edges, Error *error) {
    (void)context, (void)n, (void)edges;
    device.clock += 2;
    return !has(device.is_wrong, candidate) || FAIL(error, ERROR_WRONG, "it is wrong");
}

static double seconds(void *context) {
    (void)context;
    return device.clock;
}

static void report(void *context, const Study *reported) {
    (void)context, (void)reported;
}

/* The last `size_count` of upstream's four sizes. */
static void begin(const Problem *problem, uint32_t sm, uint32_t size_count, uint64_t seed) {
    const FullPolicy chosen = {{ALGORITHM_LOOKBACK, {128, 24, ACCESS_WARP_TRANSPOSE, .store = ACCESS_WARP_TRANSPOSE}},
                               full_policy(&CUB_KNOBS, (Policy){0}, "").own};
    StudySpec spec = {*problem,
                      sm_limits(sm),
                      size_count,
                      1,
                      .searched = {true, CUB_CALLS[problem->primitive].lookahead != CUB_NO_LOOKAHEAD},
                      120,
                      1,
                      seed,
                      .picks_once = true,
                      .compiled_sm = sm,
                      .cores = 16};
    for (uint32_t i = 0; i < size_count; ++i) {
        spec.sizes[i] = (uint64_t)1 << (28 - 4 * (size_count - 1 - i));
    }
    study_open(&study, &spec);
    study.candidates[study_add(&study, &chosen)].is_default = true;
    memset(&device, 0, sizeof device);
}

static void begin_i8(uint32_t size_count, uint64_t seed) {
    const Problem problem = problem_normalise((Problem){.type = TYPE_I8});
    begin(&problem, 90, size_count, seed);
}

/* As the parent does when a worker dies. Returns the pick. */
static const Candidate *finish(void) {
    const Bench bench = {NULL, prepare, try_out, time_them, prepare_checks, check, seconds, report};
    Error error;
    while (!search_run(&study, &CUB_SPACE, &bench, &error)) {
        assert_int_equal(error.kind, ERROR_FAULT);
        assert_true(study_blame(&study, &error));
    }
    for (uint32_t i = 0; i < study.leader_count; ++i) {
        assert_int_equal(study.candidates[study.leaders[i].candidate].checked_up_to, 1 << 28);
    }
    return study.leader_count > 0 ? &study.candidates[study.leaders[0].candidate] : NULL;
}

TEST(the_score_is_upstreams) {
    static const double weights[] = {0.172, 0.261, 0.281, 0.286};
    for (uint32_t i = 0; i < COUNT_OF(weights); ++i) {
        assert_true(fabs(score_weight(i, 4) - weights[i]) < 5e-4);
    }
    const Score score = score_of((double[]){1, 2, 3, 8}, (double[]){2, 2, 2, 4}, 4);
    assert_true(fabs(score.score - (0.172 * 0.5 + 0.261 + 0.281 * 1.5 + 0.286 * 2)) < 1e-3);
    assert_true(score.min == 0.5 && score.mean == 1.25 && score.max == 2);
    assert_true(score_weight(0, 1) == 1 && score_of((double[]){1}, (double[]){(double)INFINITY}, 1).score == 0);
}

/* Over 200 seeds, the median ends 2% from the best and the worst 5%. */
TEST(two_generations_come_near_the_best_policy) {
    double mean = 0;
    for (uint64_t seed = 1; seed <= 10; ++seed) {
        begin_i8(1, seed);
        const double ratio = true_us(finish(), 1 << 28) / (12 + 0.58 * 2e-6 * (1 << 28));
        mean += (ratio - mean) / (double)seed;
        assert_true(ratio < 1.06 && (seed < 10 || mean < 1.03));
        assert_int_equal(study.batch_count, 31);
        assert_true(study.spent_seconds < 125 && study.leader_count == STUDY_MOST_LEADERS);
    }
}

TEST(small_sizes_count_against_a_slow_start) {
    begin_i8(4, 1);
    assert_int_equal(finish()->policy.algorithm, ALGORITHM_LOOKBACK);
    assert_true(score_of_leader(&study, &study.leaders[0]).score > 1.04);
}

static bool has_4_warps(const Candidate *candidate) {
    return candidate->policy.lookahead.warps == 4;
}

static bool is_challenger(const Candidate *candidate) {
    return !candidate->is_default;
}

static bool is_default(const Candidate *candidate) {
    return candidate->is_default;
}

static bool is_fortieth(const Candidate *candidate) {
    return number_of(candidate) == 40;
}

TEST(the_default_is_kept_unless_it_loses_the_duel) {
    begin_i8(4, 1);
    device.default_is_best = true;
    device.flatters = is_challenger;
    assert_true(finish()->is_default);
    assert_true(study.leader_count > 1 && score_of_leader(&study, &study.leaders[1]).score < 1);
}

TEST(a_bad_candidate_never_wins_and_takes_no_other_with_it) {
    begin_i8(1, 1);
    device.is_refused = has_4_warps;
    device.faults = is_fortieth;
    const Candidate *const pick = finish();
    assert_true(pick->policy.algorithm == ALGORITHM_LOOKAHEAD && !has_4_warps(pick));
    assert_true(study.failure_count == 1 && study_count(&study, CANDIDATE_DISCARDED) > 0);
    for (uint32_t i = 0; i < study.count; ++i) {
        assert_true(study_can_run(&study, i) == (i != 40 && !has_4_warps(&study.candidates[i])));
    }
    begin_i8(1, 1);
    device.is_wrong = device.flatters = is_fortieth;
    assert_false(is_fortieth(finish()));
    assert_int_equal(study.candidates[40].state, CANDIDATE_FAILED);
}

TEST(there_is_no_pick_if_the_default_or_every_leader_is_wrong) {
    Flaw *const flaws[] = {is_default, is_challenger};
    for (size_t i = 0; i < COUNT_OF(flaws); ++i) {
        begin_i8(1, 1);
        device.is_wrong = flaws[i];
        assert_null(finish());
    }
    begin_i8(1, 1);
    device.faults = is_default;
    assert_null(finish());
}

static void assert_names_mean_their_policies(const Problem *problem) {
    const Problem scaled = variant_problem_in_cub(problem);
    uint32_t counts[ALGORITHM_COUNT] = {0};
    uint32_t with_own_knobs = 0;
    for (uint32_t i = DEFAULT_CANDIDATE + 1; i < study.count; ++i) {
        const FullPolicy policy = candidate_policy(&study.candidates[i]);
        const PolicyText texts[] = {variant_name(&policy, problem),
                                    full_policy_text(&CUB_KNOBS, &policy, problem->primitive)};
        for (size_t j = 0; j < COUNT_OF(texts); ++j) {
            FullPolicy meant;
            Error error;
            assert_true(policy_parse(texts[j].text, &scaled, &meant.policy, &error) &&
                        own_knobs_parse(&CUB_KNOBS, policy_extra(texts[j].text).text, &meant.own, &error));
            assert_string_equal(full_policy_text(&CUB_KNOBS, &meant, problem->primitive).text, texts[1].text);
        }
        ++counts[policy.policy.algorithm];
        with_own_knobs += full_policy_extra(&CUB_KNOBS, &policy, problem->primitive).text[0] != '\0';
    }
    assert_true(counts[ALGORITHM_LOOKBACK] >= 50 && with_own_knobs > 0);
    assert_true(counts[ALGORITHM_LOOKAHEAD] >= (study.spec.searched[ALGORITHM_LOOKAHEAD] ? 40 : 0));
}

TEST(every_primitive_is_searched_and_every_candidate_has_a_name) {
    Axes axes = {0};
    List problems = {0};
    Error error;
    assert_true(axes_add(&axes, FIELD_PRIMITIVE, "all", &error) && axes_add(&axes, FIELD_OP, "sum,max", &error) &&
                axes_add(&axes, FIELD_TYPE, "i8,f16,i32,i64,i128", &error) && axes_add(&axes, FIELD_N, "0", &error) &&
                axes_problems(&axes, &problems, &error));
    assert_true(problems.count >= 30);
    for (size_t i = 0; i < problems.count; ++i) {
        begin(LIST_AT(&problems, const Problem, i), 100, 1, i);
        assert_non_null(finish());
        assert_names_mean_their_policies(LIST_AT(&problems, const Problem, i));
    }
    list_free(&problems);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_score_is_upstreams),
        cmocka_unit_test(two_generations_come_near_the_best_policy),
        cmocka_unit_test(small_sizes_count_against_a_slow_start),
        cmocka_unit_test(the_default_is_kept_unless_it_loses_the_duel),
        cmocka_unit_test(a_bad_candidate_never_wins_and_takes_no_other_with_it),
        cmocka_unit_test(there_is_no_pick_if_the_default_or_every_leader_is_wrong),
        cmocka_unit_test(every_primitive_is_searched_and_every_candidate_has_a_name),
    };
    return RUN_TESTS(tests);
}
