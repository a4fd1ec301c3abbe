/* What the library asks of the driver, and what it refuses. The kernels are really compiled, but the driver is a fake.
 */
#include "engine/api/scanscope.h"
#include "tests/library/fake_driver.h"
#include "tests/support/harness.h"

#include <pthread.h>
#include <stdlib.h>

#define SMALL "lookback:threads=96,items=5"

/* Only their addresses are used. */
static _Alignas(16) int64_t arrays[4][64];
static struct CUstream_st *const stream = (struct CUstream_st *)arrays;

static scanscope_plan *prepare(scanscope_problem problem, uint64_t max_n) {
    scanscope_plan *plan = NULL;
    if (scanscope_prepare(&problem, max_n, &plan) != SCANSCOPE_OK) {
        fail_msg("%s", scanscope_message());
    }
    fake_driver.calls[0] = '\0';
    return plan;
}

static void expect(scanscope_status status, scanscope_status wanted, const char *cause) {
    assert_int_equal(status, wanted);
    assert_contains(scanscope_message(), cause);
}

static void assert_nothing_is_held(void) {
    assert_true(fake_driver.allocations == 0 && fake_driver.modules == 0 && fake_driver.streams == 0);
}

TEST(a_call_only_launches_on_the_callers_stream) {
    const int32_t init = -7;
    fake_driver.context = arrays;
    scanscope_plan *const plan = prepare((scanscope_problem){.inclusive = true, .init = &init}, 1 << 30);
    assert_int_equal(scanscope_scan(plan, arrays[0], arrays[1], 64, stream), SCANSCOPE_OK);
    assert_string_equal(fake_driver.calls, "push launch pop ");
    assert_true(fake_driver.stream == stream && fake_driver.context == arrays);
    assert_true(fake_driver.params.arrays[0] == (uintptr_t)arrays[0] && fake_driver.params.n == 64 &&
                fake_driver.params.arrays[1] == (uintptr_t)arrays[1] && fake_driver.params.inclusive &&
                (int32_t)fake_driver.params.init[0] == init && fake_driver.params.alarm == 0);
    for (uint64_t n = 1; n <= 1 << 30; n += MAX(MIN(n / 16, (1 << 30) - n), 1)) { /* the workspace fits every size */
        assert_int_equal(scanscope_scan(plan, arrays[0], arrays[0], n, NULL), SCANSCOPE_OK);
    }
    scanscope_release(plan);
    assert_nothing_is_held();
    fake_driver.context = NULL;
}

TEST(it_selects_as_the_application_does) {
    (void)expect_exit(0, "mkdir scanscope && printf 'format_version,primitive,n_min,n_max,algorithm,threads,items\\n"
                         "1,rle,1000,2000,lookback,96,5\\n' > scanscope/tuned.csv && scanscope policy --sm 90 "
                         "--primitive rle --type u16 --n 999,1000,2000,2001,2^20,2^28 --output out.csv");
    Table table = read_table("out.csv");
    scanscope_plan *const plan = prepare((scanscope_problem){SCANSCOPE_RLE, SCANSCOPE_U16}, 1 << 28);
    for (size_t row = 0; row < table.rows; ++row) {
        assert_string_equal(scanscope_policy(plan, (uint64_t)table_real(&table, row, COLUMN_N)),
                            table_get(&table, row, COLUMN_POLICY));
    }
    assert_contains(scanscope_policy(plan, 1000), SMALL);
    assert_null(scanscope_policy(plan, (1 << 28) + 1));
    assert_int_equal(scanscope_rle(plan, NULL, NULL, NULL, arrays[3], 0, stream), SCANSCOPE_OK);
    assert_string_equal(fake_driver.calls, "push memset pop ");
    assert_true(fake_driver.stream == stream && fake_driver.context == NULL);
    scanscope_release(plan);
    table_free(&table);

    scanscope_plan *refused = NULL;
    write_text("scanscope/tuned.csv", "format_version,algorithm\n1,sideways\n");
    expect(scanscope_prepare(&(scanscope_problem){0}, 1, &refused), SCANSCOPE_INVALID, "tuned.csv:2");
    scanscope_release(prepare((scanscope_problem){.policy = SMALL}, 1));
    (void)expect_exit(0, "rm -r scanscope");
}

TEST(bad_problems_are_refused_and_leave_nothing) {
    static const struct {
        scanscope_problem problem;
        const char *cause;
    } cases[] = {
        {{.primitive = 99}, "primitive is 99"},
        {{.type = 18}, "type is 18"},
        {{SCANSCOPE_SCAN_BY_KEY, .key_type = 99}, "key_type is 99"},
        {{SCANSCOPE_RLE, .length_type = SCANSCOPE_U8}, "length_type"},
        {{.op = 5}, "op is 5"},
        {{.reserved = {0, 1}}, "reserved"},
        {{.policy = "lookback:threads=33,items=1"}, "multiple of 32"},
        {{.policy = "lookahead:warps=15,items=256"}, "shared memory"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); ++i) {
        scanscope_plan *plan = (scanscope_plan *)arrays;
        expect(scanscope_prepare(&cases[i].problem, 10, &plan), SCANSCOPE_INVALID, cases[i].cause);
        assert_null(plan);
    }
    scanscope_plan *plan = NULL;
    expect(scanscope_prepare(NULL, 10, &plan), SCANSCOPE_INVALID, "NULL");
    expect(scanscope_prepare(&(scanscope_problem){0}, UINT64_MAX, &plan), SCANSCOPE_INVALID, "max_n");
    fake_driver.out_of_memory = true;
    expect(scanscope_prepare(&(scanscope_problem){.policy = SMALL}, 10, &plan), SCANSCOPE_TOO_LARGE, "GPU memory");
    fake_driver.out_of_memory = false;
    assert_nothing_is_held();
}

TEST(bad_calls_launch_nothing) {
    scanscope_plan *const plan = prepare((scanscope_problem){SCANSCOPE_RLE, .policy = SMALL}, 64);
    int64_t *const count = arrays[3];
    expect(scanscope_scan(NULL, arrays[0], arrays[1], 1, NULL), SCANSCOPE_INVALID, "NULL");
    expect(scanscope_scan(plan, arrays[0], arrays[1], 1, NULL), SCANSCOPE_INVALID, "is for rle, not scan");
    expect(scanscope_rle(plan, arrays[0], arrays[1], arrays[2], count, 65, NULL), SCANSCOPE_INVALID, "at most 64");
    expect(scanscope_rle(plan, arrays[0], arrays[1], arrays[2], NULL, 9, NULL), SCANSCOPE_INVALID, "run count");
    expect(scanscope_rle(plan, (char *)arrays + 1, arrays[1], arrays[2], count, 9, NULL), SCANSCOPE_INVALID, "aligned");
    expect(scanscope_rle(plan, arrays[0], &arrays[0][2], arrays[2], count, 9, NULL), SCANSCOPE_INVALID, "overlap");
    expect(scanscope_rle(plan, arrays[0], arrays[1], arrays[1], count, 9, NULL), SCANSCOPE_INVALID, "overlap");
    assert_string_equal(fake_driver.calls, "");
    scanscope_release(plan);
}

static void *fail_elsewhere(void *had_no_message) {
    *(bool *)had_no_message = *scanscope_message() == '\0';
    (void)scanscope_scan(NULL, NULL, NULL, 0, NULL);
    return NULL;
}

TEST(each_thread_has_its_own_message) {
    scanscope_plan *plan = NULL;
    pthread_t thread;
    bool had_no_message = false;
    (void)scanscope_prepare(&(scanscope_problem){.op = 9}, 1, &plan);
    assert_true(pthread_create(&thread, NULL, fail_elsewhere, &had_no_message) == 0 && pthread_join(thread, NULL) == 0);
    assert_true(had_no_message);
    assert_contains(scanscope_message(), "op is 9");
}

TEST(a_missing_driver_is_named) {
    const Ran ran = expect_exit(1, "SCANSCOPE_DRIVER=/no/driver " BINARY_DIR "/examples/segments");
    assert_string_equal(ran.out, "");
    assert_contains(ran.err, "the NVIDIA driver is missing");
}

TEST(only_the_headers_functions_are_exported) {
    (void)expect_exit(0, "nm -D --defined-only -j " BINARY_DIR "/libscanscope.so | sort > exported && grep -o "
                         "'scanscope_[a-z_]*(' " SOURCE_DIR
                         "/engine/api/scanscope.h | tr -d '(' | sort | diff - exported");
    assert_lacks(shell("nm -D --undefined-only -j " BINARY_DIR "/libscanscope.so | grep -Ew "
                       "'_?exit|abort|stdout|stderr|puts|printf|sigaction' | sed 's/^/uses /'")
                     .out,
                 "uses");
    assert_string_equal(scanscope_version(), SCANSCOPE_VERSION);
}

TEST(an_in_place_call_has_a_kernel_without_ldg) {
    static const char *const modifiers[] = {"ca", "ldg"};
    for (size_t i = 0; i < COUNT_OF(modifiers); ++i) {
        ShortText policy;
        FORMAT(policy.text, SMALL ",load_modifier=%s", modifiers[i]);
        scanscope_plan *const plan = prepare((scanscope_problem){.policy = policy.text}, 64);
        assert_int_equal(scanscope_scan(plan, arrays[0], arrays[1], 64, stream), SCANSCOPE_OK);
        const void *const apart = fake_driver.function;
        assert_int_equal(scanscope_scan(plan, arrays[0], arrays[0], 64, stream), SCANSCOPE_OK);
        assert_int_equal(fake_driver.function != apart, i);
        scanscope_release(plan);
    }
    assert_nothing_is_held();
}

TEST(unique_is_called_like_the_rest) {
    scanscope_plan *const plan = prepare((scanscope_problem){SCANSCOPE_UNIQUE, .policy = SMALL}, 64);
    expect(scanscope_rle(plan, arrays[0], arrays[1], arrays[2], arrays[3], 9, NULL), SCANSCOPE_INVALID,
           "is for unique");
    expect(scanscope_unique(plan, arrays[0], (int32_t *)arrays[0] + 1, arrays[3], 9, NULL), SCANSCOPE_INVALID,
           "themselves");
    expect(scanscope_unique(plan, arrays[0], arrays[1], NULL, 9, NULL), SCANSCOPE_INVALID, "count");
    assert_string_equal(fake_driver.calls, "");
    assert_int_equal(scanscope_unique(plan, arrays[0], arrays[1], arrays[3], 9, NULL), SCANSCOPE_OK);
    assert_contains(fake_driver.calls, "launch");
    scanscope_release(plan);
}

TEST(select_takes_flags_or_a_predicate) {
    const scanscope_problem problem = {SCANSCOPE_SELECT, .policy = SMALL};
    const uint8_t *const flags = (const uint8_t *)arrays[2] + 1;
    scanscope_plan *plan = prepare(problem, 64);
    expect(scanscope_select(plan, arrays[0], NULL, arrays[1], arrays[3], 9, NULL), SCANSCOPE_INVALID, "flags");
    assert_int_equal(scanscope_select(plan, arrays[0], flags, arrays[0], arrays[3], 9, NULL), SCANSCOPE_OK);
    scanscope_release(plan);
    expect(scanscope_prepare_where(&problem, "y < 1", 64, &plan), SCANSCOPE_INVALID, "\"y\" is undefined");
    expect(scanscope_prepare_where(&problem, "x; }", 64, &plan), SCANSCOPE_INVALID, "only C's operators");
    expect(scanscope_prepare_where(&problem, NULL, 64, &plan), SCANSCOPE_INVALID, "NULL");
    expect(scanscope_prepare_where(&(scanscope_problem){0}, "x", 64, &plan), SCANSCOPE_INVALID, "scan takes no");
    assert_int_equal(scanscope_prepare_where(&problem, "x < 1", 64, &plan), SCANSCOPE_OK);
    expect(scanscope_select(plan, arrays[0], flags, arrays[1], arrays[3], 9, NULL), SCANSCOPE_INVALID, "must be NULL");
    assert_int_equal(scanscope_select(plan, arrays[0], NULL, arrays[1], arrays[3], 9, NULL), SCANSCOPE_OK);
    scanscope_release(plan);
    assert_nothing_is_held();
}

TEST(segments_and_parts_are_checked_before_a_launch) {
    int64_t *const counts = (int64_t *)arrays[3];
    scanscope_plan *plan = prepare((scanscope_problem){SCANSCOPE_SEGMENTED_SCAN, .policy = SMALL}, 64);
    expect(scanscope_segmented_scan(plan, arrays[0], arrays[1], arrays[1], 2, 9, NULL), SCANSCOPE_INVALID,
           "must not overlap the offsets");
    expect(scanscope_segmented_scan(plan, arrays[0], NULL, arrays[1], 2, 9, NULL), SCANSCOPE_INVALID,
           "the offsets pointer");
    expect(scanscope_segmented_scan(plan, arrays[0], arrays[1], arrays[2], 0, 9, NULL), SCANSCOPE_INVALID,
           "must not be 0");
    expect(scanscope_segmented_scan(plan, arrays[0], arrays[1], arrays[2], (uint64_t)1 << 31, 9, NULL),
           SCANSCOPE_INVALID, "i32 offsets serve at most");
    expect(scanscope_scan_rows(plan, arrays[0], arrays[1], 0, 9, NULL), SCANSCOPE_INVALID, "must not be 0");
    assert_int_equal(scanscope_segmented_scan(plan, arrays[0], arrays[1], arrays[0], 2, 9, NULL), SCANSCOPE_OK);
    assert_int_equal(scanscope_scan_rows(plan, arrays[0], arrays[0], UINT64_MAX, 9, NULL), SCANSCOPE_OK);
    scanscope_release(plan);
    plan = prepare((scanscope_problem){SCANSCOPE_THREE_WAY_PARTITION, .policy = SMALL}, 64);
    expect(scanscope_three_way_partition(plan, arrays[0], arrays[1], arrays[2], arrays[2], counts, 9, NULL),
           SCANSCOPE_INVALID, "the rest must not overlap the second part");
    assert_int_equal(scanscope_three_way_partition(plan, arrays[0], arrays[1], arrays[2], counts + 2, counts, 9, NULL),
                     SCANSCOPE_OK);
    scanscope_release(plan);
    expect(scanscope_prepare_with(&(scanscope_problem){SCANSCOPE_SELECT}, &(scanscope_extras){.where_second = "x"}, 64,
                                  &plan),
           SCANSCOPE_INVALID, "takes no second predicate");
}

TEST(the_other_lists_refuse_to_overlap_their_inputs) {
    const uint8_t *const flags = (const uint8_t *)arrays[2];
    int64_t *const count = (int64_t *)arrays[3];
    scanscope_plan *plan = prepare((scanscope_problem){SCANSCOPE_PARTITION, .policy = SMALL}, 64);
    expect(scanscope_partition(plan, arrays[0], flags, arrays[0], count, 9, NULL), SCANSCOPE_INVALID, "input values");
    assert_int_equal(scanscope_partition(plan, arrays[0], flags, arrays[1], count, 9, NULL), SCANSCOPE_OK);
    scanscope_release(plan);
    plan = prepare((scanscope_problem){SCANSCOPE_REDUCE_BY_KEY, .policy = SMALL}, 64);
    expect(scanscope_reduce_by_key(plan, arrays[0], arrays[1], arrays[2], arrays[1], count, 9, NULL), SCANSCOPE_INVALID,
           "the totals must not overlap the input values");
    assert_int_equal(scanscope_reduce_by_key(plan, arrays[0], arrays[1], arrays[2], count + 1, count, 9, NULL),
                     SCANSCOPE_OK);
    scanscope_release(plan);
    plan = prepare((scanscope_problem){SCANSCOPE_UNIQUE_BY_KEY, .policy = SMALL}, 64);
    expect(scanscope_unique_by_key(plan, arrays[0], arrays[1], arrays[2], arrays[1], count, 9, NULL), SCANSCOPE_INVALID,
           "the first values must not overlap the input values");
    assert_int_equal(scanscope_unique_by_key(plan, arrays[0], arrays[1], arrays[2], count + 1, count, 9, NULL),
                     SCANSCOPE_OK);
    scanscope_release(plan);
    plan = prepare((scanscope_problem){SCANSCOPE_NON_TRIVIAL_RUNS, .policy = SMALL}, 64);
    expect(scanscope_non_trivial_runs(plan, arrays[0], arrays[0], arrays[2], count, 9, NULL), SCANSCOPE_INVALID,
           "the offsets must not overlap");
    assert_int_equal(scanscope_non_trivial_runs(plan, arrays[0], arrays[1], arrays[2], count, 9, NULL), SCANSCOPE_OK);
    scanscope_release(plan);
}

static scanscope_status prepare_with(scanscope_problem problem, scanscope_extras extras, scanscope_plan **plan) {
    problem.policy = SMALL;
    return scanscope_prepare_with(&problem, &extras, 64, plan);
}

TEST(a_wider_result_has_its_own_size_and_initial_value) {
    const int64_t init = -(INT64_C(1) << 40);
    scanscope_plan *plan = NULL;
    assert_int_equal(prepare_with((scanscope_problem){.type = SCANSCOPE_BOOL, .init = &init},
                                  (scanscope_extras){.out_type = SCANSCOPE_I64}, &plan),
                     SCANSCOPE_OK);
    expect(scanscope_scan(plan, arrays[0], arrays[0], 9, NULL), SCANSCOPE_INVALID, "overlap");
    expect(scanscope_scan(plan, &arrays[0][8], arrays[0], 9, NULL), SCANSCOPE_INVALID, "overlap");
    expect(scanscope_scan(plan, arrays[0], (int32_t *)arrays[1] + 1, 9, NULL), SCANSCOPE_INVALID, "aligned");
    assert_int_equal(scanscope_scan(plan, (char *)&arrays[0][9] + 1, arrays[0], 9, NULL), SCANSCOPE_OK);
    assert_memory_equal(fake_driver.params.init, &init, sizeof init);
    scanscope_release(plan);
}

TEST(an_operator_is_given_as_source) {
    const scanscope_problem tuple = {.type = SCANSCOPE_TUPLE};
    scanscope_extras extras = {.members = {SCANSCOPE_F32, SCANSCOPE_I32}, .operator_name = "mine.c"};
    scanscope_plan *plan = NULL;
    extras.operator_source = "item identity(void) { return (item){0, 0}; }\nitem combine(item x, item y) { return z; }";
    expect(prepare_with(tuple, extras, &plan), SCANSCOPE_INVALID, "mine.c(2)");
    extras.operator_source = "item identity(void) { return (item){0, 0}; }\n"
                             "item combine(item x, item y) { return (item){x.a + y.a, x.b ^ y.b}; }";
    assert_int_equal(prepare_with(tuple, extras, &plan), SCANSCOPE_OK);
    assert_int_equal(scanscope_scan(plan, (int32_t *)arrays[0] + 1, arrays[1], 9, NULL), SCANSCOPE_OK);
    scanscope_release(plan);
    expect(prepare_with((scanscope_problem){0}, extras, &plan), SCANSCOPE_INVALID, "must be SCANSCOPE_TUPLE");
    expect(prepare_with((scanscope_problem){SCANSCOPE_SELECT, SCANSCOPE_TUPLE}, extras, &plan), SCANSCOPE_INVALID,
           "select takes no operator");
    expect(prepare_with(tuple, (scanscope_extras){0}, &plan), SCANSCOPE_INVALID, "members");
    expect(prepare_with((scanscope_problem){0}, (scanscope_extras){.reserved = {1}}, &plan), SCANSCOPE_INVALID,
           "reserved");
    assert_nothing_is_held();
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_call_only_launches_on_the_callers_stream),
        cmocka_unit_test(it_selects_as_the_application_does),
        cmocka_unit_test(bad_problems_are_refused_and_leave_nothing),
        cmocka_unit_test(bad_calls_launch_nothing),
        cmocka_unit_test(each_thread_has_its_own_message),
        cmocka_unit_test(a_missing_driver_is_named),
        cmocka_unit_test(an_in_place_call_has_a_kernel_without_ldg),
        cmocka_unit_test(unique_is_called_like_the_rest),
        cmocka_unit_test(select_takes_flags_or_a_predicate),
        cmocka_unit_test(segments_and_parts_are_checked_before_a_launch),
        cmocka_unit_test(the_other_lists_refuse_to_overlap_their_inputs),
        cmocka_unit_test(a_wider_result_has_its_own_size_and_initial_value),
        cmocka_unit_test(an_operator_is_given_as_source),
        cmocka_unit_test(only_the_headers_functions_are_exported),
    };
    return setenv("SCANSCOPE_DRIVER", BINARY_DIR "/tests/libfake_driver.so", 1) == 0 ? RUN_TESTS(tests) : 1;
}
