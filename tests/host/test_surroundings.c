/* Faults of a tree's that only hostile surroundings show, planted in the simulated CUB. */
#include "tests/support/harness.h"
#include "util/pool.h"

#define VERIFY "scanscope verify --cccl t --primitive scan --type i32 --op sum --output out.csv "

/* The flaw is in the lookahead, which the tree does not select. Every row that fails is of that case. */
static void expect_failure(const char *flaw, bool names_case, const char *name, const char *detail) {
    fake_tree("t", "11 107");
    (void)expect_exit(1, ON_SIM "%s=dispatch_tuned " VERIFY "%s%s", flaw, names_case ? "--case " : "",
                      names_case ? name : "");
    Table table = read_table("out.csv");
    for (size_t row = 0; row < table.rows; ++row) {
        if (!table_is(&table, row, COLUMN_STATUS, "PASS") && !table_is(&table, row, COLUMN_STATUS, "SKIP")) {
            assert_string_equal(table_get(&table, row, COLUMN_ALGORITHM), "lookahead");
            assert_string_equal(table_get(&table, row, COLUMN_CASE), name);
            assert_contains(table_get(&table, row, COLUMN_DETAIL), detail);
        }
    }
    table_free(&table);
}

TEST(a_rare_read_of_old_scratch_is_found_unaided_and_what_was_not_tried_is_said) {
    static const char *const passed[] = {"graph-replay", "contended", "late-input", "two-threads", "race"};
    expect_failure("SIM_READS_EARLY", false, "race", "a race: 4 of 2048 launches");
    const char *const rows = expect_exit(0, COLUMNS_NAMED "algorithm,case,status,detail < out.csv").out;
    for (size_t i = 0; i < COUNT_OF(passed); ++i) {
        assert_contains(rows, short_printf("lookback,%s,PASS", passed[i]).text);
    }
    assert_contains(rows, "unmapped-after,SKIP,this driver lacks cuMemAddressReserve");
    assert_contains(rows, "few-sms,SKIP,");
}

TEST(scratch_is_unaligned_and_guarded) {
    expect_failure("SIM_OVERRUNS", true, "tile", "scratch");
}

TEST(a_refusal_is_a_failure_where_the_call_is_known_to_be_valid) {
    expect_failure("SIM_ONE_THREAD", true, "two-threads", "while another thread made one");
    expect_failure("SIM_NEEDS_ITEMS", true, "empty", "CUB refused");
}

/* Each flaw is in the code of one form, and no other row may fail. */
static void expect_only_form(const char *flaws, const char *problem, const char *name, const char *said) {
    fake_tree("t", "11 107");
    (void)expect_exit(1, ON_SIM "%s scanscope verify --cccl t --type i32 %s --output out.csv", flaws, problem);
    Table table = read_table("out.csv");
    for (size_t row = 0; row < table.rows; ++row) {
        const bool is_it = table_is(&table, row, COLUMN_FORM, name);
        assert_int_equal(table_is(&table, row, COLUMN_STATUS, "FAIL"), is_it);
        assert_contains(table_get(&table, row, COLUMN_DETAIL), is_it ? said : "");
    }
    table_free(&table);
}

TEST(a_fault_of_one_call_form_is_found_unaided) {
    expect_only_form("SIM_WRONG=Form::in_place", "--primitive unique", "in-place", "keys[");
    expect_only_form("SIM_STRAYS=WatchedKey", "--primitive non_trivial_runs --length-type i32", "watched-equality",
                     "the equality was given 3 values that are none of the caller's, first 12345");
    (void)expect_exit(
        1, ON_SIM
        "SIM_WRONG=Form::computed_flags scanscope verify --cccl t --primitive select --type i32 --output out.csv");
    assert_string_equal(expect_exit(0, COLUMNS_NAMED "where,case,status < out.csv | grep ^,.*FAIL").out,
                        ",computed-flags,FAIL\n");
}

TEST(every_primitive_of_a_tree_is_watched_though_no_type_is_named) {
    fake_tree("t", "11 107");
    (void)expect_exit(1, ON_SIM "SIM_STRAYS=Watched scanscope verify --cccl t --output out.csv --primitive "
                                "partition,non_trivial_runs,unique_by_key,segmented_scan,three_way_partition");
    assert_string_equal(
        expect_exit(0, COLUMNS_NAMED "primitive,type,form,status < out.csv | grep 'i32\\|FAIL' | sort -u").out,
        "non_trivial_runs,i32,watched-equality,FAIL\npartition,i32,watched-predicate,FAIL\n"
        "segmented_scan,i32,watched-operator,FAIL\nthree_way_partition,i32,watched-predicate,FAIL\n"
        "unique_by_key,i32,watched-equality,FAIL\n");
}

TEST(a_form_that_a_tree_lacks_is_skipped_with_the_compilers_words) {
    fake_tree("t", "11 107");
    const Ran run = expect_exit(3, ON_SIM "FAKE_NVCC_HIDES=distinct_outputs scanscope verify --cccl t --type i32 "
                                          "--primitive partition --case distinct-outputs --format csv");
    assert_contains(run.out, "this form does not compile");
}

/* With one core, the forms and policies of a problem share a compile. */
TEST(a_form_that_does_not_compile_takes_no_other_down) {
    fake_tree("t", "12 107"); /* nothing of it is cached */
    (void)expect_exit(
        0, ON_SIM
        "FAKE_NVCC_LOG=$PWD/log FAKE_NVCC_NAMES=Form::iterators taskset -c $(taskset -cp $$ | grep -o '[0-9]*$') "
        "scanscope verify --cccl t --primitive unique --type i32 --output out.csv");
    const char *const rows = expect_exit(0, COLUMNS_NAMED "form,status,detail < out.csv").out;
    assert_contains(rows, "iterators,SKIP,");
    assert_contains(rows, "in-place,PASS");
    assert_contains(rows, "watched-equality,PASS");
    assert_in_range(strlen(expect_exit(0, "cat log").out) / strlen("compiled\n"), 3, 5);
}

/* Each compile of a call logs its worker when it starts, with a hash of what it compiles, and when it ends. */
TEST(the_kernels_of_several_causes_are_compiled_side_by_side_and_once) {
    if (pool_threads() < 2) {
        skip();
    }
    fake_tree("t", "11 107");
    write_text("nvcc", "#!/bin/sh\nfor word; do case $word in */adapter.cu) unit=${word%/*}/../entries.h;; esac; done\n"
                       "[ -z \"$unit\" ] || { echo $PPID start $(cksum <$unit); sleep 1; echo $PPID; } >>\"$LOG\"\n"
                       "exec \"$REAL\" \"$@\"\n");
    const Ran run =
        expect_exit(1, "chmod +x nvcc; " ON_SIM "REAL=$SCANSCOPE_NVCC SCANSCOPE_NVCC=$PWD/nvcc LOG=$PWD/starts "
                       "XDG_CACHE_HOME=$PWD/cache SIM_WRONG=. scanscope verify --cccl t --primitive "
                       "scan_by_key,reduce_by_key --type i32 --op sum --case tile+1 --seed 2");
    assert_lacks(run.out, "not shrunk");
    assert_string_equal(expect_exit(0, "grep -o 'start.*' starts | sort | uniq -d").out, "");
    (void)expect_exit(0, "cut -d' ' -f1 starts | uniq | sort | uniq -d | grep ."); /* two workers' lines alternate */
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_fault_of_one_call_form_is_found_unaided),
        cmocka_unit_test(the_kernels_of_several_causes_are_compiled_side_by_side_and_once),
        cmocka_unit_test(every_primitive_of_a_tree_is_watched_though_no_type_is_named),
        cmocka_unit_test(a_form_that_a_tree_lacks_is_skipped_with_the_compilers_words),
        cmocka_unit_test(a_form_that_does_not_compile_takes_no_other_down),
        cmocka_unit_test(scratch_is_unaligned_and_guarded),
        cmocka_unit_test(a_rare_read_of_old_scratch_is_found_unaided_and_what_was_not_tried_is_said),
        cmocka_unit_test(a_refusal_is_a_failure_where_the_call_is_known_to_be_valid),
    };
    return RUN_TESTS(tests);
}
