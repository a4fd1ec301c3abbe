/* The user's data and the user's files: read as meant, or refused with the cause, and never overwritten. */
#include "engine/input/input.h"
#include "tests/support/harness.h"
#include "tuning/problem/operator_file.h"

#define RUN "scanscope run --device emu "

/* `items` is in printf's octal escapes. */
static void write_npy(const char *dtype, uint32_t count, const char *items) {
    (void)expect_exit(0, "printf '\\223NUMPY\\1\\0\\100\\0%%-63s\\n%s' \"{'descr': '%s', 'shape': (%u,), }\" > a.npy",
                      items, dtype, count);
}

TEST(an_inclusive_scan_starts_from_its_first_item) {
    expect_run("--type f64 --inclusive", "-0.0\n-0.0\n1.5\n", "value\n-0.0\n-0.0\n1.5\n");
    expect_run("--type f16 --inclusive --algorithm lookahead", "key,value\n1,2\n2,-0.0\n2,-0.0\n",
               "value\n2.0\n-0.0\n-0.0\n");
    expect_run("--type f32 --inclusive --op max", "nan\nnan\n4\nnan\n", "value\nnan\nnan\n4.0\n4.0\n");
    expect_run("--type f32 --inclusive --op min", "key,value\n1,2\n2,nan\n2,3\n", "value\n2.0\nnan\n3.0\n");
    expect_run("--type f64 --inclusive --init 0", "-0.0\n", "value\n0.0\n");
}

TEST(a_flag_that_the_inferred_primitive_lacks_is_refused) {
    write_text("sales.csv", "key,price\n7,2\n7,3\n8,4\n");
    write_text("parts.csv", "part,value\n7,2\n7,3\n8,4\n");
    expect_refusal(2, RUN "--input sales.csv --op min --inclusive",
                   "inferred to be rle, which takes no --op, --inclusive");
    expect_refusal(2, RUN "--input parts.csv --key-type i64", "inferred to be scan, which takes no --key-type");
    expect_refusal(2, RUN "--input parts.csv --length-type i64", "takes no --length-type");
    assert_string_equal(expect_exit(0, RUN "--input sales.csv --value-column Price").out, "value\n0\n2\n0\n");
    assert_string_equal(expect_exit(0, RUN "--input parts.csv --key-column part").out, "value\n0\n2\n0\n");
    assert_string_equal(expect_exit(0, RUN "--input sales.csv --value-column key").out, "value\n0\n7\n14\n");
    assert_string_equal(
        expect_exit(0, RUN "--input sales.csv --value-column price --keys parts.csv --key-column value").out,
        "value\n0\n0\n0\n");
    expect_refusal(2, RUN "--input sales.csv --value-column cost",
                   "no column named cost; choose with --value-column from 'key', 'price'");
    expect_refusal(2, RUN "--input sales.csv --primitive rle --value-column price", "rle takes no --value-column");
    expect_refusal(2, "scanscope compare --key-column part", "--input FILE, which is missing");
}

TEST(an_empty_row_is_never_dropped_in_silence) {
    static const char *const hollow[] = {"key,value\n1,1\n,\n3,3\n", "key;value\n1;1\n\"\";\"\"\n3;3\n",
                                         "title\nkey\tvalue\n\t\n3\t3\n"};
    for (size_t i = 0; i < COUNT_OF(hollow); ++i) {
        write_text("in.csv", hollow[i]);
        expect_refusal(2, RUN "--input in.csv", "in.csv:3: this row inside the data has only empty cells");
    }
    write_text("in.csv", "key,value\n1,1\n,\n");
    assert_contains(expect_exit(0, RUN "--input in.csv").err, "in.csv:3: an empty row was skipped");
    write_text("in.csv", "1\n\n3\n");
    assert_contains(expect_exit(0, RUN "--input in.csv").err, "in.csv:2: an empty row was skipped");
}

TEST(numpys_files) {
    expect_run("", "# value\n1.000e+00\n2.0e+00\n5\n", "value\n0\n1\n3\n");
    expect_run("", "# made today\n# key value\n1 5\n1 6\n2 7\n", "value\n0\n5\n0\n");
    expect_run("", "# key,value\r\n1,5\r\n1,6\r\n", "value\n0\n5\n");
    expect_refusal(2, "printf '# 2\\n5\\n6\\n' | " RUN "--input -", "-:1: value: '# 2' is not a number");
    write_npy("|b1", 3, "\\1\\1\\0");
    assert_string_equal(expect_exit(0, RUN "--input a.npy --primitive rle").out, "key,length\n1,2\n0,1\n");
    assert_string_equal(expect_exit(0, RUN "--input a.npy --init 255").out, "value\n255\n256\n257\n");
    write_npy("<V2", 2, "\\200\\77\\0\\100");
    assert_string_equal(expect_exit(0, RUN "--input a.npy --type bf16 --inclusive").out, "value\n1.0\n3.0\n");
    assert_string_equal(expect_exit(0, "cp a.npy a.bin;" RUN "--input a.bin --type bf16").out, "value\n0.0\n1.0\n");
    expect_refusal(2, RUN "--input a.npy", "--type bf16");
    expect_refusal(2, RUN "--input a.npy --value-column x", "is for a CSV");
}

TEST(a_refusal_names_the_format_or_the_flag) {
    static const char *const files[][3] = {{"a.npz", "PK\\3\\4\\0", "a NumPy .npz archive"},
                                           {"a.xlsx", "PK\\3\\4\\0", "an Excel .xlsx workbook"},
                                           {"a.csv", "PK\\3\\4\\0", "a zip archive"},
                                           {"a.parquet", "PAR1\\25\\0", "a Parquet file"},
                                           {"a.csv.gz", "\\37\\213\\10\\0", "compressed with gzip"}};
    static const char *const readers[] = {RUN "--input", "scanscope policy --sm 90 --profile",
                                          "scanscope diff " RELEASED "compare.csv"};
    for (size_t i = 0; i < COUNT_OF(files) * COUNT_OF(readers); ++i) {
        const char *const *const file = files[i / COUNT_OF(readers)];
        Path command;
        FORMAT(command.text, "printf '%s' > %s; %s %s", file[1], file[0], readers[i % COUNT_OF(readers)], file[0]);
        expect_refusal(2, command.text, file[2]);
    }
    expect_refusal(2, "printf '1\\nnan\\n' | " RUN "--input -", "add --type f32 or f64");
    expect_refusal(2, "printf 'key,value\\n0.5,1\\n' | " RUN "--input -", "add --key-type f32 or f64");
}

TEST(no_output_replaces_what_is_read) {
    write_text("in.csv", "1\n2\n");
    expect_refusal(2, RUN "--input - --output in.csv < in.csv", "which this command reads");
    expect_refusal(2, RUN "--input other.csv --keys - --output ./in.csv < in.csv", "which this command reads");
    (void)expect_exit(0, "mkdir scanscope");
    expect_refusal(2, "scanscope policy --sm 90 --output scanscope/tuned.csv", "your own profile");
    (void)expect_exit(0, "cp " RELEASED "tuned.csv scanscope && ln -s scanscope/tuned.csv link.csv");
    expect_refusal(2, "scanscope devices --output link.csv", "your own profile");
    plant("config.h", "#", "#");
    expect_refusal(2, "scanscope policy --kernels planted --format csv --output planted/config.h",
                   "which this command reads");
    assert_string_equal(
        expect_exit(0, "cmp scanscope/tuned.csv " RELEASED "tuned.csv && rm -r scanscope && cat in.csv").out, "1\n2\n");
}

TEST(a_descriptor_is_appended_to) {
    write_text("in.csv", "1\n");
    write_text("log", "earlier\n");
    const Ran ran = expect_exit(0, RUN "--input in.csv --format csv --output /dev/stdout >> log &&" RUN
                                       "--input in.csv --init 4 --output /dev/fd/5 5>> log && cat log");
    assert_string_equal(ran.out, "earlier\nvalue\n0\nvalue\n4\n");
}

TEST(an_array_too_large_for_the_device_is_not_read) {
    expect_refusal(3, "truncate -s 200G big.bin && " RUN "--input big.bin --type i32",
                   "need at least 400.0 GiB of device memory");
}

TEST(a_caller_may_ignore_sigchld) {
    write_text("in.csv", "1\n2\n");
    assert_string_equal(expect_exit(0, "XDG_CACHE_HOME=$PWD/cold env --ignore-signal=CHLD " RUN "--input in.csv").out,
                        "value\n0\n1\n");
}

TEST(unique_keeps_each_runs_first_key) {
    expect_run("--primitive unique", "key\n7\n7\n9\n7\n7\n", "key\n7\n9\n7\n");
    expect_run("--primitive unique --type f32 --algorithm lookahead", "-0.0\n0.0\nnan\nnan\n1\n",
               "key\n-0.0\nnan\nnan\n1.0\n");
    expect_run("", "key\n7\n7\n", "key,length\n7,2\n"); /* keys alone still mean rle */
}

/* CUB reads them as C++ bools, for which any other byte is undefined. */
TEST(raw_bools_are_loaded_as_0_or_1) {
    static const char *const paths[] = {"a.bin", "a.npy"};
    (void)expect_exit(0, "printf '\\7\\0\\377\\1' > a.bin");
    write_npy("|V1", 4, "\\7\\0\\377\\1");
    for (size_t i = 0; i < COUNT_OF(paths); ++i) {
        Request request = request_default();
        Input input;
        Error error;
        request.input = paths[i];
        axes_set(&request.axes, FIELD_TYPE, TYPE_BOOL);
        assert_true(input_load(&input, &request, &error));
        assert_int_equal(input.problem.n, 4);
        assert_memory_equal(input.arrays[primitive_values(input.problem.primitive)].bytes, "\1\0\1\1", 4);
        input_free(&input);
    }
}

/* The screen reads its flags again after every change. */
TEST(an_operator_that_is_read_again_takes_the_new_tolerance) {
    static const double tolerances[] = {0, 0.25, 0.25, 0};
    for (size_t i = 0; i < COUNT_OF(tolerances); ++i) {
        const OperatorFile *file = NULL;
        Error error;
        assert_true(operator_file_read(PLAIN_OPERATOR, tolerances[i], &file, &error));
        assert_true(file->source.tolerance == tolerances[i]);
        assert_ptr_equal(operator_file_find(file->label.text), file);
        assert_ptr_equal(operator_file_latest(), file);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_inclusive_scan_starts_from_its_first_item),
        cmocka_unit_test(a_flag_that_the_inferred_primitive_lacks_is_refused),
        cmocka_unit_test(an_empty_row_is_never_dropped_in_silence),
        cmocka_unit_test(numpys_files),
        cmocka_unit_test(a_refusal_names_the_format_or_the_flag),
        cmocka_unit_test(no_output_replaces_what_is_read),
        cmocka_unit_test(a_descriptor_is_appended_to),
        cmocka_unit_test(an_array_too_large_for_the_device_is_not_read),
        cmocka_unit_test(unique_keeps_each_runs_first_key),
        cmocka_unit_test(a_caller_may_ignore_sigchld),
        cmocka_unit_test(raw_bools_are_loaded_as_0_or_1),
        cmocka_unit_test(an_operator_that_is_read_again_takes_the_new_tolerance),
    };
    return RUN_TESTS(tests);
}
