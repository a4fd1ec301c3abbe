/* The primitives that list, other than rle and unique, from the command line: answers worked out on paper, flags as
 * users save them, and predicates. */
#include "tests/support/harness.h"
#include "tuning/problem/predicate.h"

#include <math.h>

#define RUN "scanscope run --device emu --input in.csv "
#define SELECT RUN "--primitive select "

TEST(each_gives_the_answer_on_paper) {
    static const char flagged[] = "value,flag\n1,1\n-2,0\n3,2\n4,0\n5,0\n";
    static const char keyed[] = "key,value\n7,1\n7,2\n9,3\n8,4\n8,5\n8,6\n";
    expect_both_run("--primitive select", flagged, "value\n1\n3\n");
    expect_both_run("--primitive partition", flagged, "value,flag\n1,1\n3,1\n5,0\n4,0\n-2,0\n");
    expect_both_run("--primitive reduce_by_key", keyed, "key,value\n7,3\n9,3\n8,15\n");
    expect_both_run("--primitive unique_by_key", keyed, "key,value\n7,1\n9,3\n8,4\n");
    expect_both_run("--primitive unique_by_key --type f32 --key-type f32",
                    "key,value\n-0.0,nan\n0.0,-3\nnan,1\nnan,2\n", "key,value\n-0.0,nan\nnan,1.0\nnan,2.0\n");
    expect_both_run("--primitive non_trivial_runs", keyed, "offset,length\n0,2\n3,3\n");
    expect_both_run("--primitive non_trivial_runs", "key\n1\n2\n", "offset,length\n");
    expect_both_run("--primitive reduce_by_key --type f32 --key-type f32 --op max",
                    "key,value\n-0.0,nan\n0.0,-3\n1,nan\n", "key,value\n-0.0,-3.0\n1.0,nan\n");
}

TEST(x_has_the_items_type) {
    expect_both_run("--primitive select --type i8 --where 'x < 0'", "-128\n127\n-1\n", "value\n-128\n-1\n");
    expect_both_run("--primitive select --type u64 --where 'x >> 63'", "18446744073709551615\n5\n",
                    "value\n18446744073709551615\n");
    expect_both_run("--primitive select --type i128 --where 'x >> 64 == 1'", "18446744073709551616\n1\n-1\n",
                    "value\n18446744073709551616\n");
    expect_both_run("--primitive partition --type bf16 --where 'x != x'", "1.5\nnan\n-0.0\n",
                    "value,flag\nnan,1\n-0.0,0\n1.5,0\n");
    expect_both_run("--primitive select --where '12 / x == 3'", "4\n6\n", "value\n4\n"); /* no zero from past the end */
}

TEST(flags_are_read_as_users_save_them) {
    write_text("in.csv", "Value;Keep\r\n1;TRUE\r\n2;False\r\n3;256\r\n4;-1\r\n");
    assert_string_equal(expect_exit(0, SELECT "--flag-column keep").out, "value\n1\n3\n4\n");
    expect_refusal(2, SELECT, "no column named flag; choose with --flag-column");
    assert_string_equal(expect_exit(0, "printf '\\0\\7\\0\\200' > f.bin; " SELECT "--flags f.bin").out,
                        "value\n2\n4\n");
    expect_refusal(2, "printf '\\1' > f.bin; " SELECT "--flags f.bin", "1 flags but 4 values");
    expect_refusal(2, SELECT "--flag-column value", "its column value was chosen for the flags");
    expect_refusal(2, SELECT "--keys f.bin", "use --flags");
    expect_refusal(2, SELECT "--flags f.bin --where x", "no --where");
    expect_refusal(2, RUN "--flags f.bin", "--primitive select or partition");
    expect_refusal(2, SELECT "--flags f.bin --format csv --output f.bin", "which this command reads");
    expect_refusal(2, RUN "--primitive unique --value-column value", "unique takes no --value-column");
    expect_refusal(2, "scanscope run --device emu --primitive select --type u8 --input f.bin",
                   "f.bin holds only the values");
    write_text("in.csv", "id,amount\n1,1\n");
    expect_refusal(2, SELECT "--where x", "names one of them value, or --value-column");
    write_text("in.csv", "amount\n1\n");
    expect_refusal(2, RUN "--primitive unique", "name its column key, or be chosen with --key-column");
    write_text("in.csv", "value,flag\n1,1\n2,\n");
    expect_refusal(2, SELECT, "in.csv:3: flag: the cell is empty");
    assert_contains(expect_exit(0, SELECT "--where x").err, "the flag column of in.csv is not used");
    assert_contains(expect_exit(0, RUN).err, "this is a scan, which leaves out the flag column");
    assert_lacks(expect_exit(0, RUN "--primitive scan").err, "flag");
    write_text("in.csv", "value,flag\n1,1\n");
    assert_lacks(expect_exit(0, RUN "--value-column flag").err, "leaves out");
    assert_lacks(expect_exit(0, RUN "--key-column flag").err, "leaves out");
    write_text("in.csv", "value,flag\n1,0.5\n");
    expect_refusal(2, SELECT, "not a whole number, true or false");
}

TEST(a_bad_predicate_is_refused_with_its_cause) {
    write_text("in.csv", "1\n");
    expect_refusal(2, SELECT "--where 'y < 0'", "--where:1:1: error");
    expect_refusal(2, "scanscope verify --device emu --primitive partition --type f32 --where 'x % 2' --n 9",
                   "does not compile where x is f32");
    expect_refusal(2, SELECT "--where 'x > INT32_MIN'", "does not compile");
    expect_refusal(2, SELECT "--type f64 --where 'x < 100000000000000000000'", "too large");
    expect_refusal(2, SELECT "--where 'x < 9223372036854775808'", "too large");
    (void)expect_exit(0, SELECT "--type u64 --where 'x < 9223372036854775808u && x < 100000000000000000000.0'");
    expect_refusal(2, SELECT "--where 'x>0 or x<-1'", "'or' is written ||");
    expect_refusal(2, SELECT "--where 'x <> 1'", "<> is written !=");
    expect_refusal(2, SELECT "--where 'isnan(x)'", "there are no functions");
    expect_refusal(2, SELECT "--where 'x = 1'", "does not compile");
    expect_refusal(2, SELECT "--where 'x; return 1'", "only C's operators");
    expect_refusal(2, SELECT "--where 'x) + (1'", "parentheses");
    expect_refusal(2, SELECT "--where 'x // 2'", "'//' may not be used");
    expect_refusal(2, SELECT "--where \"$(printf 'x+%.0s' $(seq 40))1\"", "1 to 63 characters");
    expect_refusal(2, SELECT "--where x --where x", "twice");
    expect_refusal(2, "scanscope verify --device emu --keep 101", "from 0 to 100");
}

TEST(a_range_written_as_in_mathematics_is_refused) {
    static const char *const chains[] = {"0 < x < 10", "9>=x>=1", "x == 3 || (0 <= (x & 7) + 1 < 1)", "1 < x << 1 > 4"};
    static const char *const sound[] = {"0 < x && x < 10",      "(0 < x) < 1",     "x >> 1 >= 1 << 2",
                                        "x < 1 ? x > -9 : x>5", "x < 5 != x <= 2", "(x < 1) + (x > 5) > 0"};
    ShortText expression;
    Error error;
    for (size_t i = 0; i < COUNT_OF(chains); ++i) {
        assert_false(predicate_parse(chains[i], &expression, &error));
        assert_contains(error.message, "write a range as");
    }
    for (size_t i = 0; i < COUNT_OF(sound); ++i) {
        assert_true(predicate_parse(sound[i], &expression, &error));
    }
    expect_refusal(2, "scanscope policy --primitive select --where 'sizeof x == 1'", "'sizeof' may not be used");
    expect_refusal(2, "scanscope policy --primitive select --where '0 < x < 10'", "0 < x && x < 10");
}

TEST(a_value_without_an_answer_is_named_and_blames_no_kernel) {
    write_text("in.csv", "5\n0\n40\n");
    expect_refusal(2, SELECT "--where '100 % x'", "is undefined where x is the i32 0");
    expect_refusal(2, SELECT "--where '1 >> x'", "the i32 40");
    expect_refusal(2, SELECT "--where 'x * 1103515245 & 4'", "the i32 5");
    expect_refusal(2, SELECT "--type f16 --where '(int8_t)(x * 4)'", "the f16 40.0");
    expect_refusal(2, SELECT "--where 'x + 2147483640 > 0'", "the i32 40");
    expect_refusal(2, SELECT "--type i128 --where '(x << 100) * (x << 100) >= 0'", "the i128 5");
    expect_refusal(2, "scanscope verify --device emu --primitive partition --type u8 --where '9 / x' --n 200000",
                   "the u8 0");
    expect_refusal(2,
                   "SIM_GPUS=1 " ON_SIM
                   "scanscope compare --primitive select --type i32 --where '9 / x' --n 2^12 --profile generic",
                   "the i32 0");
    expect_both_run("--primitive select --where 'x != 0 && 100 % x == 0'", "5\n0\n40\n", "value\n5\n");
    expect_both_run("--primitive select --type f32 --where '1 / x > 9'", "5\n0\n", "value\n0.0\n");
}

#define TIMED "SIM_GPUS=1 " ON_SIM "scanscope %s --primitive select --type i32 "

TEST(a_comparison_counts_what_is_kept_as_traffic) {
    static const double shares[] = {1, 50, 99};
    (void)expect_exit(0, TIMED "--n 100000 --output c.csv", "compare");
    Table table = read_table("c.csv");
    assert_int_equal(table.rows, COUNT_OF(shares));
    for (size_t row = 0; row < COUNT_OF(shares); ++row) {
        const double kept_pct = table_real(&table, row, COLUMN_KEPT_PCT);
        assert_true(table_real(&table, row, COLUMN_KEEP) == shares[row] && fabs(kept_pct - shares[row]) < 0.5);
        assert_true(fabs(table_real(&table, row, COLUMN_BYTES) - (5 * 100000 + 4 * 1000 * kept_pct)) < 30);
    }
    table_free(&table);
}

TEST(the_users_own_flags_are_timed) {
    (void)expect_exit(0, "echo value,flag > in.csv; seq 4000 | awk '{ print $1 \",\" ($1 %% 8 == 0) }' >> in.csv");
    static const char *const commands[] = {"compare", "why"};
    for (size_t i = 0; i < COUNT_OF(commands); ++i) {
        (void)expect_exit(0, TIMED "--input in.csv --output c.csv", commands[i]);
        Table table = read_table("c.csv");
        assert_true(table.rows > 0 && count_rows(&table, COLUMN_KEPT_PCT, "12.50") == table.rows);
        assert_int_equal(count_rows(&table, COLUMN_KEEP, ""), table.rows);
        table_free(&table);
    }
}

TEST(a_rule_tuned_with_flags_is_not_taken_for_a_predicate) {
    (void)expect_exit(0, TIMED "--n 2^14 --budget 0.01 --output t.csv", "tune");
#define TUNED "scanscope policy --profile t.csv --primitive select --type i32 --n 2^14 --sm 90 --format csv"
    assert_contains(expect_exit(0, TUNED).out, "Simulated GPU");
    assert_lacks(expect_exit(0, TUNED " --where 'x > 1'").out, "Simulated GPU");
}

TEST(rows_and_replays_carry_the_predicate_and_the_share) {
    (void)expect_exit(0, "V='scanscope verify --device emu --primitive select --type i16 --n 99 --algorithm lookback';"
                         "$V --where '-x < -3' --output a.csv && $V --where '-3 < -x' --output b.csv && "
                         "$V --keep 0,100%% --output k.csv && $V --where '-x<-3' --output c.csv");
    Table table = read_table("a.csv");
    assert_int_equal(count_rows(&table, COLUMN_WHERE, "-x < -3"), table.rows);
    assert_contains(expect_exit(0, "%s", table_get(&table, 0, COLUMN_REPLAY)).out, " 1 PASS");
    table_free(&table);
    table = read_table("k.csv");
    assert_int_equal(count_rows(&table, COLUMN_KEEP, "0") + count_rows(&table, COLUMN_KEEP, "100"), 2);
    for (size_t row = 0; row < table.rows; ++row) {
        assert_contains(expect_exit(0, "%s", table_get(&table, row, COLUMN_REPLAY)).out, " 1 PASS");
    }
    table_free(&table);
    (void)expect_exit(0, "scanscope diff a.csv c.csv --fail-on-change");
    expect_refusal(2, "scanscope diff a.csv b.csv", "nothing pairs");
}

TEST(flags_never_pass_for_a_predicate) {
    const char *const out = expect_exit(0, "scanscope verify --device emu --primitive select --type i32 "
                                           "--algorithm lookback --output v.csv && scanscope show v.csv")
                                .out;
    assert_contains(out, "\nflags ");
    assert_contains(out, "\nx < 50 ");
    assert_lacks(out, "where x < 50");
    assert_contains(expect_exit(0, "scanscope show v.csv --format html").out, "x &#60; 50");
}

TEST(only_a_predicate_that_is_always_defined_gets_any_values) {
    static const char *const total[] = {"x>-5", "(x & 1) != 0", "!(x < -2.5 || x == 7)"};
    static const char *const partial[] = {"-x > 0", "x -5", "(x) -5", "( int8_t)x", "x + 1", "x >> 40", "9 % x"};
    for (size_t i = 0; i < COUNT_OF(total); ++i) {
        assert_true(predicate_is_total(total[i]));
    }
    for (size_t i = 0; i < COUNT_OF(partial); ++i) {
        assert_false(predicate_is_total(partial[i]));
    }
}

TEST(a_rule_can_tell_flags_from_a_predicate) {
    write_text("p.csv", "format_version,primitive,where,algorithm,threads,items\n1,select,true,lookback,96,5\n"
                        "1,select,,lookback,64,7\n");
#define POLICY "scanscope policy --profile p.csv --primitive select --type i8 --n 9 --sm 90 --format csv"
    assert_contains(expect_exit(0, POLICY " --where 'x > 1'").out, "threads=96,items=5");
    write_text("ring.csv", "format_version,primitive,type,where,sm_min,sm_max,algorithm,la_warps,la_items,la_stages\n"
                           "1,select,2B,true,90,90,lookahead,5,88,5\n"); /* flags would leave it no room */
    (void)expect_exit(0, "scanscope policy --profile ring.csv --primitive select --type i16 --where x");
    expect_refusal(2, "sed -i s/true// ring.csv && scanscope policy --profile ring.csv", "cannot launch for select");
    assert_contains(expect_exit(0, POLICY).out, "threads=64,items=7");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_gives_the_answer_on_paper),
        cmocka_unit_test(x_has_the_items_type),
        cmocka_unit_test(flags_are_read_as_users_save_them),
        cmocka_unit_test(a_bad_predicate_is_refused_with_its_cause),
        cmocka_unit_test(a_range_written_as_in_mathematics_is_refused),
        cmocka_unit_test(a_value_without_an_answer_is_named_and_blames_no_kernel),
        cmocka_unit_test(a_comparison_counts_what_is_kept_as_traffic),
        cmocka_unit_test(the_users_own_flags_are_timed),
        cmocka_unit_test(a_rule_tuned_with_flags_is_not_taken_for_a_predicate),
        cmocka_unit_test(rows_and_replays_carry_the_predicate_and_the_share),
        cmocka_unit_test(flags_never_pass_for_a_predicate),
        cmocka_unit_test(only_a_predicate_that_is_always_defined_gets_any_values),
        cmocka_unit_test(a_rule_can_tell_flags_from_a_predicate),
    };
    return RUN_TESTS(tests);
}
