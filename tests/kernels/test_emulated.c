/* The real kernels on the emulator: the selected policies, and random ones under random schedules. */
#include "tests/support/harness.h"
#include "tuning/policy/geometry.h"
#include "util/hash.h"

#include <stdlib.h>

static void expect_all_pass(const char *flags, size_t least_each) {
    (void)expect_exit(0, "scanscope verify --device emu --output out.csv %s", flags);
    Table table = read_table("out.csv");
    assert_int_equal(count_rows(&table, COLUMN_STATUS, "PASS"), table.rows);
    assert_true(count_rows(&table, COLUMN_ALGORITHM, "lookback") >= least_each);
    assert_true(count_rows(&table, COLUMN_ALGORITHM, "lookahead") >= least_each);
    table_free(&table);
}

/* It takes minutes, so it runs only with SCANSCOPE_TEST_LONG set, as in CI. With SCANSCOPE_TEST_TURN, a number, the two
 * halves of the primitives take turns. */
TEST(the_quick_level_passes) {
    if (getenv("SCANSCOPE_TEST_LONG") == NULL) {
        skip();
    }
    const char *const given_turn = getenv("SCANSCOPE_TEST_TURN");
    uint64_t turn = 0;
    assert_true(given_turn == NULL || text_to_u64(given_turn, &turn));
    Text flags = {0};
    for (uint32_t primitive = turn % 2; given_turn != NULL && primitive < PRIMITIVE_COUNT; primitive += 2) {
        text_printf(&flags, "%s%s", flags.length == 0 ? "--primitive " : ",", names_at(&PRIMITIVE_NAMES, primitive));
    }
    expect_all_pass(text_string(&flags), 500);
    text_free(&flags);
}

TEST(a_workstation_sm_passes_with_async_copies) {
    expect_all_pass("--sm 86 --primitive scan,rle --type i8 --op sum --length-type i32", 30);
    if (getenv("SCANSCOPE_TEST_LONG") != NULL) {
        expect_all_pass("--sm 86 --type i8 --op sum --key-type i16 --length-type i32", 60);
    }
}

TEST(upstream_policies_pass_with_their_odd_item_counts) {
    expect_all_pass("--sm 107 --primitive scan --type i8,f16 --op sum", 40);
}

static Policy random_policy(Random *random, const Problem *problem, const SmLimits *limits) {
    Policy policy = {.algorithm = (Algorithm)random_below(random, ALGORITHM_COUNT)};
    Geometry geometry;
    Error error;
    do {
        for (KnobId id = 0; id < KNOB_COUNT; ++id) {
            const Knob *const knob = &KNOBS[id];
            const uint32_t choices =
                MIN((knob->most - knob->least) / knob->step + 1, id == KNOB_THREADS || id == KNOB_LA_WARPS ? 6 : 70);
            knob_set(&policy, id, knob->least + knob->step * random_below(random, choices));
        }
    } while (!geometry_derive(problem, &policy, limits, &geometry, &error));
    return policy;
}

/* A quarter of the draws are tuples, and a third convert, before those that make no sense are drawn again. */
static Problem random_problem(Random *random, Primitive primitive) {
    for (;;) {
        Problem problem = {primitive, (Type)random_below(random, TYPE_COUNT), (Type)random_below(random, TYPE_C32),
                           TYPE_I32, (Op)random_below(random, OP_FILE)};
        Type members[TYPE_MOST_MEMBERS];
        for (size_t i = 0; i < COUNT_OF(members); ++i) {
            members[i] = (Type)random_below(random, TYPE_C32);
        }
        const bool has_type =
            random_below(random, 4) != 0 || tuple_of(members, 2 + random_below(random, 3), &problem.type, &(Error){0});
        if (random_below(random, 3) == 0) {
            field_set(&problem, FIELD_OUT_TYPE, members[0]);
        }
        field_set(&problem, FIELD_WHERE, primitive_has_flags(primitive) && random_below(random, 2) == 0);
        if (has_type && problem_check(&problem, &(Error){0})) {
            return problem_normalise(problem);
        }
    }
}

/* SCANSCOPE_TEST_DRAWS and SCANSCOPE_TEST_SEED make it a longer search. */
TEST(random_policies_sizes_and_schedules_pass) {
    uint64_t draws = getenv("SCANSCOPE_TEST_LONG") != NULL ? 30 : PRIMITIVE_COUNT;
    Random random = {1, 0};
    const char *const given_draws = getenv("SCANSCOPE_TEST_DRAWS");
    const char *const given_seed = getenv("SCANSCOPE_TEST_SEED");
    assert_true((given_draws == NULL || text_to_u64(given_draws, &draws)) &&
                (given_seed == NULL || text_to_u64(given_seed, &random.seed)));
    const SmLimits limits = sm_limits(90);
    for (uint64_t i = 0; i < draws; ++i) {
        const Problem problem = random_problem(&random, (Primitive)(i % PRIMITIVE_COUNT));
        const Policy policy = random_policy(&random, &problem, &limits);
        const uint32_t n = random_below(&random, 300000);
        const ItemText out = field_text(&problem, FIELD_OUT_TYPE);
        (void)expect_exit(0,
                          "for n in '' '--n %u --level full'; do scanscope verify --device emu --primitive %s --type "
                          "%s %s %s --key-type %s --op %s "
                          "--length-type %s %s %s --policy %s --seed %u $n || exit; done",
                          n, names_at(&PRIMITIVE_NAMES, problem.primitive), type_info(problem.type)->name,
                          out.text[0] != '\0' ? "--out-type" : "", out.text, type_info(problem.key_type)->name,
                          names_at(&OP_NAMES, problem.op), n % 2 == 0 ? "i32" : "i64",
                          n % 3 == 0 ? "--deterministic" : "", problem.has_where ? "--where 'x < 70'" : "",
                          policy_text(&policy, problem.primitive).text, n);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_quick_level_passes),
        cmocka_unit_test(a_workstation_sm_passes_with_async_copies),
        cmocka_unit_test(upstream_policies_pass_with_their_odd_item_counts),
        cmocka_unit_test(random_policies_sizes_and_schedules_pass),
    };
    return RUN_TESTS(tests);
}
