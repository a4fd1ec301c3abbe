/* A later search takes over only the sizes that it was timed nearer to. */
#include "tests/support/harness.h"
#include "tuning/problem/size.h"
#include "tuning/profile/save.h"
#include "tuning/profile/selector.h"
#include "util/hash.h"

#include <stdio.h>

/* One rule for every size, as if one policy had won at each of `timed`. Its items tell the searches apart. */
static void save_search(uint32_t items, const uint64_t *timed, uint32_t count) {
    NewRule rule = {.sm = 90,
                    .n_max = SIZE_MOST,
                    .policy = {ALGORITHM_LOOKBACK, {64, items}},
                    .source = "",
                    .timed = timed,
                    .timed_count = count};
    new_rule_cover(&rule, &(Problem){.type = TYPE_I32});
    assert_true(profile_save_rules("p.csv", &rule, 1, &(Error){0}));
}

static uint32_t items_at(uint64_t n) {
    const SmLimits limits = sm_limits(90);
    Layers layers;
    assert_true(layers_load(&layers, &(LayerNames){2, {"p.csv", "generic"}}, &(Error){0}));
    const Selection selection = select_policy(&layers, &(Problem){.type = TYPE_I32, .n = n}, &limits, FORCE_NOTHING);
    layers_free(&layers);
    return selection.policy.lookback.items;
}

TEST(each_size_takes_the_last_search_that_timed_it) {
    enum { SIZES = 12, SEARCHES = 6 };
    for (uint64_t seed = 0; seed < 8; ++seed) {
        Random random = {seed};
        uint32_t latest[SIZES] = {0};
        (void)remove("p.csv");
        for (uint32_t search = 1; search <= SEARCHES; ++search) {
            const uint64_t bits = random_next(&random);
            const uint32_t chosen = 1U << random_below(&random, SIZES) | (uint32_t)(bits & bits >> 32);
            uint64_t timed[SIZES];
            uint32_t count = 0;
            for (uint32_t i = 0; i < SIZES; ++i) {
                timed[count] = (uint64_t)700 << i;
                latest[i] = chosen >> i & 1 ? search : latest[i];
                count += chosen >> i & 1;
            }
            save_search(search, timed, count);
        }
        for (uint32_t i = 0; i < SIZES; ++i) {
            assert_true(latest[i] == 0 || items_at((uint64_t)700 << i) == latest[i]);
        }
    }
}

TEST(the_same_search_again_replaces_its_rules) {
    static const uint64_t timed[] = {1 << 14, 1 << 20};
    (void)remove("p.csv");
    save_search(3, timed, 2);
    save_search(5, timed, 2);
    assert_string_equal(expect_exit(0, "cut -d, -f1 p.csv").out, "format_version\n2\n");
    assert_int_equal(items_at(1), 5);
}

TEST(a_rule_with_no_timed_sizes_is_kept_unless_one_of_its_sizes_was_timed) {
    write_text("p.csv", "format_version,type,n_min,n_max,algorithm,threads,items\n1,4B,,511,lookback,64,7\n"
                        "1,i8,512,999,lookback,64,9\n1,i32,2^12,2^18,lookback,64,11\n1,i32,2^30,,lookback,64,13\n");
    save_search(3, (const uint64_t[]){1 << 15}, 1);
    assert_int_equal(items_at(511), 7);
    assert_int_equal(items_at(512), 3);
    assert_int_equal(items_at(1 << 12), 3);
    assert_int_equal(items_at(1 << 30), 13);
}

TEST(tune_keeps_what_it_timed_before) {
    assert_string_equal(expect_exit(0,
                                    "for n in 2^9 2^15; do SIM_GPUS=1 " ON_SIM
                                    "scanscope tune --primitive scan --type i32 --budget 0.01 "
                                    "--algorithm lookback --n $n --output t.csv > /dev/null || exit; done; "
                                    "scanscope policy --profile t.csv --primitive scan --type i32 --sm 90 --n 2^9,2^15 "
                                    "--format csv | grep -o 't.csv:[0-9]'")
                            .out,
                        "t.csv:3\nt.csv:2\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_size_takes_the_last_search_that_timed_it),
        cmocka_unit_test(the_same_search_again_replaces_its_rules),
        cmocka_unit_test(a_rule_with_no_timed_sizes_is_kept_unless_one_of_its_sizes_was_timed),
        cmocka_unit_test(tune_keeps_what_it_timed_before),
    };
    return RUN_TESTS(tests);
}
