/* segmented_scan and three_way_partition from the command line: answers worked out on paper, and segments as users
 * save them. */
#include "tests/support/harness.h"
#include "util/files.h"

#define RUN "scanscope run --device emu --input in.csv --inclusive "
#define MATRIX "scanscope run --device emu --primitive segmented_scan --inclusive --input m.npy "
#define SIX "value\n1\n2\n3\n4\n5\n6\n"
#define IN_TWO "value\n1\n3\n3\n7\n12\n18\n"

static void write_npy(const char *path, const char *header, const void *items, size_t bytes) {
    Text file = {0};
    text_add(&file, "\x93NUMPY\x01\x00\x76\x00", 10);
    text_printf(&file, "%-117s\n", header);
    text_add(&file, items, bytes);
    assert_true(file_write(path, file.bytes, file.length, &(Error){0}));
    text_free(&file);
}

TEST(a_scan_starts_afresh_at_each_offset) {
    write_text("o.csv", "offset\n0\n0\n2\n2\n2\n5\n6\n6\n");
    expect_both_run("--offsets o.csv", SIX, "value\n0\n1\n0\n3\n7\n0\n");
    expect_both_run("--offsets o.csv --inclusive --init 10 --length-type i64", SIX, "value\n11\n13\n13\n17\n22\n16\n");
    expect_both_run("--segments 3 --inclusive --op prod", SIX, "value\n1\n2\n6\n4\n20\n120\n");
    write_text("o.csv", "0\n0\n");
    expect_both_run("--offsets o.csv", "value\n", "value\n");
}

TEST(results_widen_only_if_a_segment_needs_it) {
    static const char large[] = "value\n2000000000\n2000000000\n";
    expect_both_run("--segments 2 --inclusive", large, "value\n2000000000\n4000000000\n");
    write_text("o.csv", "0\n1\n2\n");
    assert_lacks(expect_exit(0, RUN "--offsets o.csv --type i32").err, "wrap");
    assert_contains(expect_exit(0, RUN "--segments 2 --type i32").err, "wrap");
}

TEST(offsets_are_read_as_users_save_them) {
    write_text("in.csv", SIX);
    write_text("o.csv", "\xef\xbb\xbfid;Offset\r\n7;0\r\n8;2\r\n9;6,0\r\n");
    assert_string_equal(expect_exit(0, RUN "--offsets o.csv").out, IN_TWO);
    write_npy("o.npy", "{'descr': '<i8', 'fortran_order': False, 'shape': (3,), }", (int64_t[]){0, 2, 6}, 24);
    assert_string_equal(expect_exit(0, RUN "--offsets o.npy").out, IN_TWO);
    assert_string_equal(expect_exit(0, RUN "--offsets o.npy --length-type i32").out, IN_TWO);
    write_npy("o.npy", "{'descr': '|u1', 'fortran_order': False, 'shape': (3,), }", (uint8_t[]){0, 2, 6}, 3);
    assert_string_equal(expect_exit(0, RUN "--offsets o.npy").out, IN_TWO);
    assert_true(file_write("o.bin", (int32_t[]){0, 2, 6}, 12, &(Error){0}));
    assert_string_equal(expect_exit(0, RUN "--offsets o.bin --length-type i32").out, IN_TWO);
    expect_refusal(2, RUN "--offsets o.bin", "--length-type");
    write_npy("o.npy", "{'descr': '<f4', 'fortran_order': False, 'shape': (3,), }", (float[]){0, 2, 6}, 12);
    expect_refusal(2, RUN "--offsets o.npy", "offsets are whole numbers");
}

TEST(other_offsets_are_refused_with_the_cause) {
    static const char *const files[][2] = {{"2\n6\n", "starts with 2"},
                                           {"2\n4\n", "if these are lengths"},
                                           {"offsets\n0\n6\n", "must name its column offset)"},
                                           {"0,2,6\n", "an offset on each line"},
                                           {"0\n2\n", "ends with 2, and there are 6 values"},
                                           {"0\n4\n2\n6\n", "offset 2 is 2, below the 4 before it"},
                                           {"0\n7\n6\n", "offset 1 is 7, outside the 6 values"},
                                           {"0\n-1\n6\n", "offset 1 is -1"},
                                           {"0\n2.5\n6\n", "o.csv:2"},
                                           {"offset\n", "has no offsets"}};
    write_text("in.csv", SIX);
    for (size_t i = 0; i < COUNT_OF(files); ++i) {
        write_text("o.csv", files[i][0]);
        expect_refusal(2, RUN "--offsets o.csv", files[i][1]);
    }
    expect_refusal(2, RUN "--offsets o.csv --segments 2", "not both");
    expect_refusal(2, RUN "--offsets o.csv --primitive scan", "are for segmented_scan");
    expect_refusal(2, RUN "--offsets o.csv --format csv --output o.csv", "which this command reads");
    expect_refusal(2, RUN "--primitive segmented_scan", "needs --offsets FILE, --segments N or a two-dimensional");
    expect_refusal(2, RUN "--segments 1..4", "one length of a row");
    expect_refusal(2, "scanscope verify --segments 9..4", "must not fall");
    expect_refusal(2, "scanscope verify --segments 0..0", "must have an item");
    assert_contains(expect_exit(0, RUN "--segments 4").err, "the last row has only 2 of its 4 values");
}

TEST(what_is_left_out_or_assumed_is_said) {
    write_text("in.csv", "segment,offset,value\n0,0,1\n1,1,2\n");
    assert_contains(expect_exit(0, RUN).err, "leaves out the offset column");
    assert_contains(expect_exit(0, RUN).err, "give --key-column segment");
    assert_contains(
        expect_exit(0, "scanscope run --device emu --input in.csv --primitive three_way_partition --where 'x < 2'").err,
        "--where-second 'x < 66'");
    write_text("in.csv", "key,value\n0,1\n1,2\n");
    assert_contains(expect_exit(0, RUN "--segments 2").err, "does not use the key column");
    expect_refusal(2, RUN "--segments 2 --where 'x > 1'", "segmented_scan, which takes no --where");
}

TEST(a_diff_of_times_on_other_offsets_says_so) {
    write_text("in.csv", SIX);
    write_text("a.csv", "0\n2\n6\n");
    write_text("b.csv", "0\n3\n6\n");
    (void)expect_exit(0, "for f in a b; do " ON_SIM "SIM_GPUS=1 scanscope compare --input in.csv --offsets $f.csv "
                         "--budget 0.001 --output $f-times.csv || exit; done");
    assert_lacks(expect_exit(0, "scanscope diff a-times.csv a-times.csv").err, "differs");
    assert_contains(expect_exit(0, "scanscope diff a-times.csv b-times.csv").err,
                    "the input differs: in.csv --offsets a.csv");
}

TEST(a_case_is_what_its_name_and_the_flags_say) {
    expect_refusal(
        2, "scanscope verify --device emu --primitive three_way_partition --type i8 --where 'x > 99' --case rest-empty",
        "no case named");
    (void)expect_exit(0, "scanscope verify --device emu --primitive segmented_scan --type i32 --op sum --algorithm "
                         "lookback --n 99 --segments 7 --case segments-7 --output v.csv");
    Table table = read_table("v.csv");
    assert_true(table_is(&table, 0, COLUMN_INCLUSIVE, "false") && table_is(&table, 0, COLUMN_INIT, ""));
    table_free(&table);
}

/* A graph holds the number of segments, so the rounds of that case must agree on it. */
TEST(a_graph_is_replayed_on_as_many_segments_at_any_seed) {
    for (uint32_t seed = 1; seed <= 6; ++seed) {
        (void)expect_exit(0,
                          "scanscope verify --device emu --primitive segmented_scan --type i32 --op sum --policy "
                          "lookback:threads=64,items=4 --case graph-replay --seed %u",
                          seed);
    }
}

TEST(a_matrix_is_scanned_by_rows_and_keeps_its_shape) {
    static const char by_rows[] = "value\n1\n3\n6\n4\n9\n15\n";
    write_npy("m.npy", "{'descr': '<i4', 'fortran_order': False, 'shape': (2, 3), }", (int32_t[]){1, 2, 3, 4, 5, 6},
              24);
    assert_string_equal(expect_exit(0, MATRIX).out, by_rows);
    assert_contains(expect_exit(0, MATRIX "--output out.npy; head -c 99 out.npy | tail -c 89").out, "'shape': (2, 3)");
    expect_refusal(2, "scanscope run --device emu --input m.npy", "--primitive segmented_scan");
    expect_refusal(2, MATRIX "--segments 2", "more than one dimension");
    write_npy("m.npy", "{'descr': '<i4', 'fortran_order': True, 'shape': (2, 3), }", (int32_t[]){1, 4, 2, 5, 3, 6}, 24);
    assert_string_equal(expect_exit(0, MATRIX).out, by_rows);
    write_npy("m.npy", "{'descr': '<i4', 'fortran_order': False, 'shape': (2, 1), }", (int32_t[]){1, 2}, 8);
    assert_string_equal(expect_exit(0, MATRIX).out, "value\n1\n2\n");
}

TEST(three_parts_come_out_in_order) {
    static const char values[] = "value\n70\n5\n40\n99\n0\n33\n";
    expect_both_run("--primitive three_way_partition", values, "value,part\n5,0\n0,0\n40,1\n33,1\n70,2\n99,2\n");
    expect_both_run("--primitive three_way_partition --type u8 --where 'x == 0' --where-second '80 / x == 2'", values,
                    "value,part\n0,0\n40,1\n33,1\n70,2\n5,2\n99,2\n");
    expect_both_run("--primitive three_way_partition --where 'x < 0'", "value\n70\n", "value,part\n70,2\n");
    expect_both_run("--primitive three_way_partition", "value\n", "value,part\n");
    expect_refusal(2, "scanscope verify --primitive three_way_partition --type f32+i32", "test single numbers");
    expect_refusal(2, "scanscope verify --device emu --primitive three_way_partition --n 9 --where-second 'y < 1'",
                   "'y < 1' does not compile");
}

TEST(a_row_of_a_table_is_replayed_with_its_segments_and_predicates) {
    (void)expect_exit(0,
                      "scanscope verify --device emu --primitive segmented_scan,three_way_partition --type i16 "
                      "--op sum --n 999 --algorithm lookback --segments 2..9 --where-second 'x > 70' --output v.csv");
    Table table = read_table("v.csv");
    assert_true(count_rows(&table, COLUMN_SEGMENTS, "2..9") > 0 &&
                count_rows(&table, COLUMN_WHERE_SECOND, "x > 70") > 0);
    for (size_t row = 0; row < table.rows; ++row) {
        (void)expect_exit(0, "%s --output again.csv", table_get(&table, row, COLUMN_REPLAY));
        Table again = read_table("again.csv");
        assert_int_equal(again.rows, 1);
        assert_string_equal(table_get(&again, 0, COLUMN_SEGMENTS), table_get(&table, row, COLUMN_SEGMENTS));
        assert_string_equal(table_get(&again, 0, COLUMN_WHERE_SECOND), table_get(&table, row, COLUMN_WHERE_SECOND));
        table_free(&again);
    }
    table_free(&table);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_scan_starts_afresh_at_each_offset),
        cmocka_unit_test(results_widen_only_if_a_segment_needs_it),
        cmocka_unit_test(offsets_are_read_as_users_save_them),
        cmocka_unit_test(other_offsets_are_refused_with_the_cause),
        cmocka_unit_test(what_is_left_out_or_assumed_is_said),
        cmocka_unit_test(a_diff_of_times_on_other_offsets_says_so),
        cmocka_unit_test(a_case_is_what_its_name_and_the_flags_say),
        cmocka_unit_test(a_graph_is_replayed_on_as_many_segments_at_any_seed),
        cmocka_unit_test(a_matrix_is_scanned_by_rows_and_keeps_its_shape),
        cmocka_unit_test(three_parts_come_out_in_order),
        cmocka_unit_test(a_row_of_a_table_is_replayed_with_its_segments_and_predicates),
    };
    return RUN_TESTS(tests);
}
