/* Segments on the emulator: generated ones have their shape, and offsets that hold rubbish harm nothing. */
#include "engine/emu/emulator.h"
#include "engine/engines/notation.h"
#include "engine/verify/round.h"
#include "engine/verify/segments.h"
#include "tests/support/harness.h"
#include "tuning/problem/axes.h"
#include "tuning/problem/segment_shape.h"
#include "util/memory.h"

#include <stdlib.h>

static Problem problem_of(const char *length_type, uint64_t n) {
    Problem problem = settings_problem(PRIMITIVE_SEGMENTED_SCAN, (Settings){[FIELD_LENGTH_TYPE] = length_type});
    problem.n = n;
    return problem;
}

/* The share of the segments that are longer than that. */
static double share_above(uint64_t shape, int64_t length) {
    const DataSpec data_spec = {.keys = KEYS_UNIFORM, .density = shape, .seed = 7};
    Problem problem = problem_of("i64", 1 << 22);
    assert_true(segments_lay(&problem, &data_spec, true, &(Error){0}));
    int64_t *const offsets = NEW_ARRAY(int64_t, problem.segments.count + 1);
    uint64_t above = 0;
    segments_write(&problem, &data_spec, offsets);
    assert_true(offsets[0] == 0 && offsets[problem.segments.count] == (int64_t)problem.n);
    for (uint64_t i = 0; i < problem.segments.count; ++i) {
        assert_true(offsets[i] <= offsets[i + 1]);
        above += offsets[i + 1] - offsets[i] > length;
    }
    free(offsets);
    return (double)above / (double)problem.segments.count;
}

TEST(generated_lengths_have_their_shape) {
    assert_true(share_above(256, 255) == 1 && share_above(256, 256) == 0 && share_above(SHAPE_BETWEEN(1, 16), 16) == 0);
    assert_float_equal((float)share_above(SHAPE_BETWEEN(1, 16), 4), 0.75F, 0.01F);
    assert_float_equal((float)share_above(SHAPE_BETWEEN(0, 2), 0), 0.667F, 0.01F);
    assert_float_equal((float)share_above(SHAPE_SKEWED, 4), 0.25F, 0.01F);
    assert_float_equal((float)share_above(SHAPE_SKEWED, 100), 0.01F, 0.002F);
}

static uint64_t rubbish(uint32_t kind, uint64_t place, uint64_t n) {
    const uint64_t random = hash_at(kind, place);
    const uint64_t kinds[] = {random, random % (n + 1), UINT64_MAX, 0, n - place, place % 700, n + place, INT32_MAX};
    return kinds[kind];
}

/* The emulator faults on a read outside an input, or on any access outside shared memory. The values are ones, so a
 * result counts back to some head. */
static void expect_no_harm(Round *round, uint32_t kind) {
    const Problem *const problem = &round->plan.problem;
    Fixture *const fixture = round->fixture;
    const DeviceOps *const ops = fixture->device->ops;
    Error error = {0};
    if (!fixture_new_workspace(fixture, plan_workspace_bytes(&round->plan), &error) || !round_set_up(round, &error)) {
        fail_msg("%s", error.message);
    }
    const Region offsets = fixture->regions[primitive_offsets(problem->primitive)];
    const Region output = fixture->regions[primitive_output(problem->primitive, 0)];
    uint32_t *const results = NEW_ARRAY(uint32_t, problem->n);
    for (uint64_t i = 0; i <= problem->segments.count; ++i) {
        scalar_store(fixture->offsets.bytes, i, type_info(problem->length_type)->bytes, rubbish(kind, i, problem->n));
    }
    if (!ops->upload(fixture->device, offsets.address, fixture->offsets.bytes, offsets.bytes, &error) ||
        !call_queue(&round->call, &error) || !ops->finish(fixture->device, &error) ||
        !ops->download(fixture->device, results, output.address, output.bytes, &error)) {
        fail_msg("%s", error.message);
    }
    for (uint64_t i = 0; i < problem->n; ++i) {
        assert_true(results[i] == 0 || (i > 0 && results[i] == results[i - 1] + 1));
    }
    free(results);
    call_release(&round->call);
}

TEST(offsets_that_hold_anything_touch_nothing_else) {
    static const Path trees[PLAN_MOST_SOURCES];
    static const char *const policies[] = {"lookback:threads=64,items=37", "lookahead:warps=2,items=37,stages=3"};
    Sources sources;
    Device *device = NULL;
    Error error;
    assert_true(sources_load(&sources, NULL, &error) && emulator_open(&sources, &device, &error));
    for (uint32_t i = 0; device != NULL && i < 2 * COUNT_OF(policies); ++i) {
        const Problem problem = problem_of(i % 2 == 0 ? "i32" : "i64", 20011);
        Engines engines = {device, trees};
        Fixture fixture = {device};
        Round round = {.data_spec = {VALUES_ONES, KEYS_UNIFORM, SHAPE_BETWEEN(0, 2)}, .fixture = &fixture, &engines};
        Policy policy;
        assert_true(policy_parse(policies[i / 2], &problem, &policy, &error) &&
                    plan_make(&round.plan, &problem, &policy, &device->info.limits, &device->info, &error) &&
                    engines_expect(&engines, &round.plan, 0, &error) && engines_start(&engines, &error));
        for (uint32_t kind = 0; kind < 8; ++kind) {
            expect_no_harm(&round, kind);
        }
        engines_close(&engines);
        fixture_free(&fixture);
    }
    if (device != NULL) {
        device->ops->close(device);
    }
    sources_free(&sources);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(generated_lengths_have_their_shape),
        cmocka_unit_test(offsets_that_hold_anything_touch_nothing_else),
    };
    return RUN_TESTS(tests);
}
