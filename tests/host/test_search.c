/* The tuner's strategy, on a made-up device whose best policies are known. */
#include "engine/engines/own/parts.h"
#include "engine/jobs/tune/checkpoint.h"
#include "tests/support/harness.h"
#include "tests/support/model.h"
#include "tuning/problem/size.h"
#include "tuning/search/classes.h"

#include <math.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum { SIZES = 8, LAST = SIZES - 1 };

static Study study;
static Model model;

static StudySpec usual_spec(uint64_t seed) {
    StudySpec spec = {.problem = problem_normalise((Problem){.type = TYPE_I32}),
                      .limits = sm_limits(90),
                      .size_count = SIZES,
                      .sm_count = MODEL_SMS,
                      .density_count = 1,
                      .searched = {true, true},
                      .budget_seconds = 10,
                      .threshold_percent = 1,
                      .seed = seed};
    for (uint32_t i = 0; i < SIZES; ++i) {
        spec.sizes[i] = (uint64_t)1 << (14 + 2 * i);
    }
    return spec;
}

static void begin(const StudySpec *spec, const char *profile) {
    const LayerNames names = {2, {profile, "generic"}};
    Layers layers;
    Error error;
    assert_true(layers_load(&layers, &names, &error));
    study_begin(&study, spec, &layers);
    layers_free(&layers);
    memset(&model, 0, sizeof model);
}

static void begin_usual(void) {
    const StudySpec spec = usual_spec(1);
    begin(&spec, "generic");
}

/* As the parent does when a worker dies. */
static void finish(void) {
    const Bench bench = model_bench(&model);
    Error error;
    while (!search_run(&study, &OWN_SPACE, &bench, &error)) {
        assert_int_equal(error.kind, ERROR_FAULT);
        assert_true(study_blame(&study, &error));
    }
    assert_int_equal(study.phase, PHASE_DONE);
}

static const Policy *policy_at(uint64_t n) {
    for (uint32_t i = 0; i < study.band_count; ++i) {
        if (study.bands[i].n_min <= n && n <= study.bands[i].n_max) {
            return &study.bands[i].policy;
        }
    }
    fail_msg("no band covers %s", size_text(n).text);
    abort();
}

TEST(it_finds_the_best_policies_and_where_they_change) {
    const Policy small = {ALGORITHM_LOOKBACK, .lookback = {128, 12}};
    const Policy medium = {ALGORITHM_LOOKBACK, .lookback = {128, 44}};
    const Policy large = {ALGORITHM_LOOKAHEAD, .lookahead = {10, 28, 7}};
    for (uint64_t seed = 1; seed <= 20; ++seed) {
        const StudySpec spec = usual_spec(seed);
        begin(&spec, "generic");
        model.noise = 0.02;
        finish();
        assert_true(study.spent_seconds > 6.5 && study.spent_seconds < 11);
        for (uint64_t n = 1000; n < (uint64_t)1 << 32; n += n / 8) {
            const double best = fmin(fmin(model_us(&small, n), model_us(&medium, n)), model_us(&large, n));
            assert_true(model_us(policy_at(n), n) < 1.05 * best);
        }
        assert_in_range(study.band_count, 3, 7);
        assert_true(study.bands[0].n_min == 0 && study.bands[study.band_count - 1].n_max == SIZE_MOST);
        for (uint32_t i = 0; i < SIZES * ALGORITHM_COUNT; ++i) {
            const Slot *const slot = &study.slots[i / ALGORITHM_COUNT][i % ALGORITHM_COUNT];
            assert_true(study.candidates[slot->pick].checked_up_to >= spec.sizes[i / ALGORITHM_COUNT]);
        }
    }
}

static double cliffed_us(const Policy *policy, SampleCall call) {
    return model_us(policy, call.n) * model_cliffs(policy, call);
}

typedef struct {
    double mean_loss, worst_loss; /* against the best that the search met */
    uint32_t bands, breaks_on_edges;
} Fit;

/* It is judged on sizes and offsets that the search did not draw. */
static Fit fit_of_search(uint64_t seed, bool is_ragged) {
    enum { SHAPES = 400 };
    StudySpec spec = usual_spec(seed);
    Random random = {~seed, 0};
    spec.is_ragged = is_ragged;
    begin(&spec, "generic");
    model.noise = 0.02;
    model.has_cliffs = true;
    finish();
    Fit fit = {.bands = study.band_count};
    for (uint32_t i = 0; i < SHAPES; ++i) {
        const SampleCall call = {(uint64_t)exp2(13 + random_below(&random, 14000) / 1000.0), i % 2 * 5};
        double best = (double)INFINITY;
        for (uint32_t candidate = 0; candidate < study.count; ++candidate) {
            best = fmin(best, cliffed_us(&study.candidates[candidate].policy, call));
        }
        fit.mean_loss += log(cliffed_us(policy_at(call.n), call) / best) / SHAPES;
        fit.worst_loss = fmax(fit.worst_loss, cliffed_us(policy_at(call.n), call) / best);
    }
    for (const Band *band = study.bands; band < study.bands + study.band_count; ++band) {
        const LookbackPolicy *const part = &band->policy.lookback;
        fit.breaks_on_edges += band->n_max == (uint64_t)part->threads * part->items * MIN(part->threads, MODEL_SMS);
    }
    return fit;
}

TEST(it_does_not_fit_the_sizes_and_the_alignment_that_it_timed) {
    enum { SEEDS = 12 };
    uint32_t breaks_on_edges = 0;
    for (uint64_t seed = 1; seed <= SEEDS; ++seed) {
        const Fit ragged = fit_of_search(seed, true);
        const Fit exact = fit_of_search(seed, false);
        assert_true(ragged.mean_loss < 0.06 && ragged.worst_loss < 1.5 && exact.worst_loss > 2);
        assert_in_range(ragged.bands, 2, 7);
        breaks_on_edges += ragged.breaks_on_edges;
    }
    assert_true(breaks_on_edges >= SEEDS);
}

static void search_doublings(uint64_t seed, double (*us)(const Policy *, uint64_t)) {
    StudySpec spec = usual_spec(seed);
    for (uint32_t i = 0; i < SIZES; ++i) {
        spec.sizes[i] = (uint64_t)1 << (20 + i);
    }
    spec.is_ragged = true;
    begin(&spec, "generic");
    model.us = us;
    finish();
    for (uint32_t i = 0; i < study.band_count; ++i) {
        assert_true(study.bands[i].n_min < study.bands[i].n_max);
    }
}

/* Lookback leads up to a cliff past 2^22, as a resident grid may. So lookahead often wins around 2^22 in the mean. */
static double late_cliff_us(const Policy *policy, uint64_t n) {
    return (double)n * (policy->algorithm == ALGORITHM_LOOKAHEAD ? 1e-6 : n < 5 << 20 ? 0.9e-6 : 2e-6);
}

TEST(an_algorithm_stays_selected_as_far_as_it_is_the_faster) {
    for (uint64_t seed = 1; seed <= 10; ++seed) {
        search_doublings(seed, late_cliff_us);
        assert_int_equal(policy_at((5 << 20) - 1)->algorithm, ALGORITHM_LOOKBACK);
        assert_int_equal(policy_at(5 << 20)->algorithm, ALGORITHM_LOOKAHEAD);
    }
}

/* Lookahead leads from about 2^21 items, and never by much. */
static double narrow_lead_us(const Policy *policy, uint64_t n) {
    return policy->algorithm == ALGORITHM_LOOKAHEAD ? 0.05 + (double)n * 1e-6 : (double)n * 1.024e-6;
}

TEST(a_break_that_must_come_is_not_put_off) {
    search_doublings(1, narrow_lead_us);
    assert_int_equal(policy_at(1 << 20)->algorithm, ALGORITHM_LOOKBACK);
    assert_int_equal(policy_at(5 << 20)->algorithm, ALGORITHM_LOOKAHEAD);
}

TEST(no_neighbour_spells_out_the_depth_that_fits) {
    StudySpec spec = usual_spec(1);
    Random random = {1, 0};
    spec.limits = sm_limits(86);
    const FullPolicy shallow = {{ALGORITHM_LOOKAHEAD, .lookahead = {8, 28, 5, STAGES_AUTO, COPY_AUTO}}};
    Geometry geometry;
    assert_true(geometry_derive(&spec.problem, &shallow.policy, &spec.limits, &geometry, &(Error){0}));
    assert_int_equal(geometry.stages, 3);
    for (uint32_t draw = 0; draw < 100; ++draw) {
        assert_int_equal(OWN_SPACE.neighbour(&spec, shallow, &random).policy.lookahead.stages, STAGES_AUTO);
    }
}

TEST(a_candidate_launches_for_the_widest_accumulator_of_its_class) {
    const Problem product = problem_normalise((Problem){.type = TYPE_F32, .op = OP_PROD});
    StudySpec spec = usual_spec(1);
    uint32_t only_for_sums = 0;
    Geometry geometry;
    spec.problem.type = TYPE_F32;
    spec.limits = sm_limits(86);
    for (uint32_t stages = 3; stages <= 8; ++stages) {
        begin(&spec, "generic");
        for (uint32_t i = 0; i < 12 * 15; ++i) {
            const FullPolicy full = {{ALGORITHM_LOOKAHEAD, .lookahead = {1 + i / 15, 4 + i % 15 * 4, 5, stages}}};
            const bool sums = geometry_derive(&spec.problem, &full.policy, &spec.limits, &geometry, &(Error){0});
            const bool multiplies = geometry_derive(&product, &full.policy, &spec.limits, &geometry, &(Error){0});
            assert_int_equal(OWN_SPACE.propose(&study, &full) != NOBODY, multiplies);
            only_for_sums += sums && !multiplies;
        }
    }
    assert_true(only_for_sums > 0);
}

TEST(losers_do_not_reach_the_largest_size) {
    begin_usual();
    finish();
    assert_true(study_count(&study, CANDIDATE_DROPPED) >= 10);
    assert_true(model.largest_timings < model.tried * 2 / 3);
}

static bool is_resident(const Policy *policy) {
    return policy->algorithm == ALGORITHM_LOOKBACK && policy->lookback.grid == GRID_RESIDENT;
}

TEST(a_resident_grid_is_timed_only_where_it_may_fit) {
    begin_usual();
    finish();
    uint32_t timed = 0;
    for (uint32_t i = 0; i < study.count; ++i) {
        for (uint32_t size = 0; size < SIZES && is_resident(&study.candidates[i].policy); ++size) {
            const bool has_time = isfinite(study.candidates[i].us[size]);
            assert_false(has_time && study.spec.sizes[size] > 1 << 23);
            timed += has_time;
        }
    }
    assert_true(timed > 0);
}

TEST(the_shortest_search_tries_policies_for_every_size) {
    StudySpec spec = usual_spec(1);
    spec.budget_seconds = 0.001;
    begin(&spec, "generic");
    finish();
    assert_true(study_count(&study, CANDIDATE_PROPOSED) > STUDY_BATCH);
    uint32_t resident = 0;
    uint32_t others[ALGORITHM_COUNT] = {0};
    for (uint32_t i = 0; i < study.count; ++i) {
        const Policy *const policy = &study.candidates[i].policy;
        if (study_can_run(&study, i) && !study_is_incumbent(&study, i)) {
            ++*(is_resident(policy) ? &resident : &others[policy->algorithm]);
        }
    }
    assert_true(resident >= 3 && others[ALGORITHM_LOOKBACK] >= 3 && others[ALGORITHM_LOOKAHEAD] >= 3);
}

static uint32_t fewest_blocks_proposed(bool is_derived) {
    StudySpec spec = usual_spec(1);
    spec.limits = sm_limits(86);
    spec.is_derived = is_derived;
    begin(&spec, "generic");
    finish();
    uint32_t fewest = UINT32_MAX;
    for (uint32_t i = 0; i < study.count; ++i) {
        const Policy *const policy = &study.candidates[i].policy;
        Geometry geometry;
        Error error;
        if (policy->algorithm == ALGORITHM_LOOKBACK && !study_is_incumbent(&study, i)) {
            assert_true(geometry_derive(&spec.problem, policy, &spec.limits, &geometry, &error));
            fewest = MIN(fewest, geometry_blocks_per_sm(&geometry, &spec.limits, 0));
        }
    }
    return fewest;
}

TEST(a_derived_lookback_leaves_room_for_three_blocks) {
    assert_int_equal(fewest_blocks_proposed(false), 1);
    assert_int_equal(fewest_blocks_proposed(true), 3);
}

static bool has_28_items(const Policy *policy) {
    return policy->algorithm == ALGORITHM_LOOKAHEAD && policy->lookahead.items == 28;
}

static bool is_8_by_28(const Policy *policy) {
    return has_28_items(policy) && policy->lookahead.warps == 8 && policy->lookahead.window == 5;
}

static bool is_any(const Policy *policy) {
    return policy->algorithm < ALGORITHM_COUNT;
}

TEST(a_spilling_candidate_never_runs) {
    begin_usual();
    model.spills = has_28_items; /* the model refuses to time one */
    finish();
    assert_true(study_count(&study, CANDIDATE_DISCARDED) > 0);
    assert_int_not_equal(policy_at(1 << 28)->lookahead.items, 28);
}

TEST(a_wrong_winner_gives_way_to_the_next) {
    begin_usual();
    finish();
    const Study right = study;
    const uint32_t winner = study.slots[LAST][ALGORITHM_LOOKAHEAD].pick;
    study.phase = PHASE_DECIDING;
    study.candidates[winner].checked_up_to = 0;
    model.is_wrong = has_28_items;
    for (uint32_t i = 0; i < study.count; ++i) { /* of those, only the winner is left */
        study.candidates[i].state =
            i != winner && has_28_items(&study.candidates[i].policy) ? CANDIDATE_FAILED : study.candidates[i].state;
    }
    finish();
    assert_true(has_28_items(&right.candidates[winner].policy));
    assert_int_equal(study.failure_count, 1);
    assert_int_equal(study.failures[0].candidate, winner);
    assert_int_not_equal(policy_at(1 << 28)->lookahead.items, 28);
}

TEST(nothing_is_saved_when_everything_is_wrong) {
    begin_usual();
    model.is_wrong = is_any;
    finish();
    assert_int_equal(study.band_count, 0);
    assert_int_equal(study.failure_count, STUDY_MOST_FAILURES);
}

TEST(a_fault_rules_out_only_its_candidate) {
    begin_usual();
    model.faults = is_8_by_28;
    finish();
    assert_true(study.failure_count >= 1 && study.failure_count == study_count(&study, CANDIDATE_FAILED));
    assert_true(is_8_by_28(&study.candidates[study.failures[0].candidate].policy));
    assert_int_equal(policy_at(1 << 28)->algorithm, ALGORITHM_LOOKAHEAD);
    Error error = {ERROR_FAULT, "with nothing running"};
    assert_false(study_blame(&study, &error));
}

TEST(a_lucky_winner_does_not_replace_a_better_incumbent) {
    const StudySpec spec = usual_spec(1);
    write_text("best.csv",
               "format_version,primitive,type,algorithm,la_warps,la_items,la_window\n1,scan,i32,lookahead,10,28,7\n");
    begin(&spec, "best.csv");
    model.flatters = is_8_by_28;
    finish();
    const Slot *const slot = &study.slots[LAST][ALGORITHM_LOOKAHEAD];
    assert_true(is_8_by_28(&study.candidates[study_leader(&study, LAST, ALGORITHM_LOOKAHEAD, NOBODY)].policy));
    assert_int_equal(slot->pick, slot->incumbent);
    assert_int_equal(policy_at(1 << 28)->lookahead.warps, 10);
}

TEST(an_interrupted_search_resumes_from_its_checkpoint) {
    begin_usual();
    const Bench bench = model_bench(&model);
    Error error;
    model.stop_after_reports = 5;
    assert_false(search_run(&study, &OWN_SPACE, &bench, &error));
    const uint32_t tried = model.tried;
    checkpoint_save("a device", &model.reported);

    begin_usual();
    assert_false(checkpoint_load("another device", &study));
    study.spec.sizes[0] += 1;
    assert_false(checkpoint_load("a device", &study));
    study.spec.sizes[0] -= 1;
    assert_true(checkpoint_load("a device", &study));
    finish();
    assert_true(tried > 50 && study.spent_seconds < 11);
    assert_int_equal(tried + model.tried, study.count - study_count(&study, CANDIDATE_PROPOSED));
    checkpoint_remove("a device", &study.spec);
    assert_false(checkpoint_load("a device", &study));
}

TEST(it_keeps_to_what_was_asked) {
    StudySpec spec = usual_spec(1);
    spec.size_count = 1;
    spec.sizes[0] = 1 << 20;
    spec.searched[ALGORITHM_LOOKBACK] = false;
    spec.budget_seconds = 1e-3;
    begin(&spec, "generic");
    finish();
    assert_int_equal(model.tried, STUDY_BATCH);
    assert_int_equal(study.band_count, 1);
    assert_true(study.bands[0].n_min == 1 << 19 && study.bands[0].n_max == (1 << 21) - 1);
    assert_int_equal(study.bands[0].policy.lookback.items, 20);

    spec = usual_spec(1);
    spec.limits = sm_limits(75);
    begin(&spec, "generic");
    finish();
    assert_false(policy_has_part(policy_at(1 << 28), ALGORITHM_LOOKAHEAD));
}

static bool save(const char *path, bool whole_class) {
    List rules = {0};
    Error error;
    classes_rules(&study, whole_class, "a test", &rules);
    const bool ok = profile_save_rules(path, rules.items, rules.count, &error);
    list_free(&rules);
    return ok;
}

TEST(the_classes_cover_every_problem) {
    List problems = {0};
    Error error;
    for (Primitive primitive = 0; primitive < PRIMITIVE_COUNT; ++primitive) {
        assert_true(classes_problems(primitive, &problems, &error));
    }
    for (size_t i = 0; i < problems.count; ++i) {
        StudySpec spec = usual_spec(i);
        spec.problem = *LIST_AT(&problems, const Problem, i);
        spec.budget_seconds = 1;
        begin(&spec, "generic");
        finish();
        assert_true(save("classes.csv", true));
    }
    list_free(&problems);
    (void)expect_exit(0, "scanscope policy --check --profile classes.csv");
    (void)expect_exit(
        0, "scanscope policy --sm 90 --key-type all --op all --length-type all --n 1,2^30 "
           "--algorithm all --profile classes.csv --output out.csv && ! grep -E '(measured|cub|generic).csv' out.csv");
}

TEST(saving_replaces_only_its_own_rules_even_with_others_at_once) {
    enum { WRITERS = 6 };
    write_text("mine.csv",
               "format_version,primitive,type,algorithm,threads,items,remark\n1,scan,,lookback,96,5,mine\n");
    begin_usual();
    finish();
    for (uint32_t i = 0; i < WRITERS; ++i) {
        if (fork() == 0) {
            study.spec.problem.type = (Type)(TYPE_U8 + i % 3);
            study.spec.problem.op = (Op)(i / 3);
            const bool saved_once = save("mine.csv", false);
            _exit(saved_once && save("mine.csv", false) ? 0 : 1);
        }
    }
    for (int32_t status = 0; wait(&status) > 0;) {
        assert_int_equal(status, 0);
    }
    Profile profile;
    Error error;
    assert_true(profile_read(&profile, "mine.csv", &error));
    assert_int_equal(profile.rules.count, WRITERS * study.band_count + 1);
    assert_int_equal(LIST_AT(&profile.rules, const Rule, profile.rules.count - 1)->policy.lookback.threads, 96);
    profile_free(&profile);
    assert_contains(shell("tail -1 mine.csv").out, ",mine,");
}

TEST(tune_needs_a_gpu) {
    expect_refusal(3, "scanscope tune --device emu", "timing needs a GPU");
    expect_refusal(3, "SCANSCOPE_DRIVER=/absent scanscope tune --sm 80", "no GPU");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_finds_the_best_policies_and_where_they_change),
        cmocka_unit_test(it_does_not_fit_the_sizes_and_the_alignment_that_it_timed),
        cmocka_unit_test(an_algorithm_stays_selected_as_far_as_it_is_the_faster),
        cmocka_unit_test(a_break_that_must_come_is_not_put_off),
        cmocka_unit_test(no_neighbour_spells_out_the_depth_that_fits),
        cmocka_unit_test(a_candidate_launches_for_the_widest_accumulator_of_its_class),
        cmocka_unit_test(losers_do_not_reach_the_largest_size),
        cmocka_unit_test(a_resident_grid_is_timed_only_where_it_may_fit),
        cmocka_unit_test(the_shortest_search_tries_policies_for_every_size),
        cmocka_unit_test(a_derived_lookback_leaves_room_for_three_blocks),
        cmocka_unit_test(a_spilling_candidate_never_runs),
        cmocka_unit_test(a_wrong_winner_gives_way_to_the_next),
        cmocka_unit_test(nothing_is_saved_when_everything_is_wrong),
        cmocka_unit_test(a_fault_rules_out_only_its_candidate),
        cmocka_unit_test(a_lucky_winner_does_not_replace_a_better_incumbent),
        cmocka_unit_test(an_interrupted_search_resumes_from_its_checkpoint),
        cmocka_unit_test(it_keeps_to_what_was_asked),
        cmocka_unit_test(the_classes_cover_every_problem),
        cmocka_unit_test(saving_replaces_only_its_own_rules_even_with_others_at_once),
        cmocka_unit_test(tune_needs_a_gpu),
    };
    return RUN_TESTS(tests);
}
