/* What version 0.1.0 released must keep working. That version wrote the files in 0.1.0/, and they never change. */
#include "engine/report/writer.h"
#include "tests/support/harness.h"
#include "util/sheet.h"

#include <jansson.h>
#include <stdlib.h>

static Text read_text(const char *path) {
    Text text = {0};
    Error error;
    assert_true(file_read(path, 1 << 24, &text, &error));
    return text;
}

static void for_each_line(const char *path, size_t expected, void (*check)(char *line)) {
    Text text = read_text(path);
    size_t count = 0;
    for (char *cursor = text.bytes, *line = NULL; (line = text_take_line(&cursor)) != NULL; ++count) {
        check(line);
    }
    assert_int_equal(count, expected);
    text_free(&text);
}

static void check_flag(char *line) { // NOLINT(readability-non-const-parameter): the other checks split theirs
    (void)expect_exit(0, "scanscope %s --help", line);
}

TEST(every_flag_and_value_is_still_taken) {
    for_each_line(RELEASED "flags.txt", 164, check_flag);
}

/* A size beyond the emulator is refused with 3; an unknown name with 2. */
static void check_case(char *name) { // NOLINT(readability-non-const-parameter)
    const Ran ran = shell("scanscope verify --device emu --type f32 --key-type f32 --op sum --deterministic "
                          "--primitive scan,scan_by_key,rle --policy "
                          "lookahead:warps=1,items=4,window=1,stages=2 --case '%s'",
                          name);
    if (ran.status != 0 && strstr(ran.err, "of device memory") == NULL) {
        fail_msg("%s: %s", name, ran.err);
    }
}

TEST(every_case_can_still_be_named) {
    for_each_line(RELEASED "cases.txt", 55, check_case);
}

static void check_exit(char *line) {
    char *command = NULL;
    const int32_t status = (int32_t)strtol(line, &command, 10);
    (void)expect_exit(status, "RELEASED='%s'; %s", RELEASED, command);
}

TEST(exit_codes_keep_their_meaning) {
    for_each_line(RELEASED "exits.txt", 26, check_exit);
}

/* New columns go at the end, so that a script which counts columns keeps working too. */
static void check_columns(char *line) {
    uint32_t kind = 0;
    Text header = {0};
    Error error;
    assert_true(names_find(&TABLE_KIND_NAMES, strsep(&line, " "), &kind));
    Table table = table_new((TableKind)kind);
    assert_true(table_write(&table, FORMAT_CSV, &header, &error));
    assert_true(header.length > strlen(line) && strchr(",\n", header.bytes[strlen(line)]) != NULL);
    assert_memory_equal(header.bytes, line, strlen(line));
    text_free(&header);
}

TEST(columns_keep_their_names_and_places) {
    for_each_line(RELEASED "columns.txt", 7, check_columns);
    assert_string_equal(expect_exit(0,
                                    "printf 'key,value\\n1,2\\n' > a.csv; for p in scan scan_by_key rle; do scanscope "
                                    "run --device emu --primitive $p --input a.csv; done")
                            .out,
                        "value\n0\nvalue\n0\nkey,length\n1,1\n");
}

static Sheet read_sheet(const char *path) {
    Text text = read_text(path);
    Sheet sheet;
    Error error;
    assert_true(sheet_parse(&sheet, path, &text, ',', &error));
    text_free(&text);
    return sheet;
}

static void assert_holds_every_cell(const char *path, const char *released) {
    Sheet now = read_sheet(path);
    Sheet then = read_sheet(released);
    assert_int_equal(sheet_rows(&now), sheet_rows(&then));
    for (size_t row = 0; row < sheet_rows(&then); ++row) {
        for (int32_t column = 0; column < (int32_t)sheet_width(&then, 0); ++column) {
            assert_string_equal(sheet_cell(&now, row, column), sheet_cell(&then, row, column));
        }
    }
    sheet_free(&now);
    sheet_free(&then);
}

static void save_again(const char *released, Format format) {
    Table table = read_table(released);
    Error error;
    assert_true(table_save(&table, format, "again", &error));
    table_free(&table);
}

TEST(saved_csv_results_open_whole) {
    static const char *const files[] = {RELEASED "policy.csv", RELEASED "resources.csv", RELEASED "verify.csv",
                                        RELEASED "compare.csv"};
    for (size_t i = 0; i < COUNT_OF(files); ++i) {
        save_again(files[i], FORMAT_CSV);
        assert_holds_every_cell("again", files[i]);
    }
}

static json_t *rows_of(const json_t *root) {
    return json_object_get(json_object_get(root, "scanscope"), "rows");
}

TEST(saved_json_results_open_whole) {
    static const char *const files[] = {RELEASED "policy.json", RELEASED "verify.json", RELEASED "compare.json"};
    for (size_t i = 0; i < COUNT_OF(files); ++i) {
        save_again(files[i], FORMAT_JSON);
        json_t *const then = json_load_file(files[i], JSON_DECODE_INT_AS_REAL, NULL);
        json_t *const now = json_load_file("again", JSON_DECODE_INT_AS_REAL, NULL);
        assert_true(json_array_size(rows_of(then)) > 0);
        assert_int_equal(json_array_size(rows_of(now)), json_array_size(rows_of(then)));
        for (size_t row = 0; row < json_array_size(rows_of(then)); ++row) {
            json_t *const cells = json_array_get(rows_of(then), row);
            assert_int_equal(json_object_update_missing(cells, json_array_get(rows_of(now), row)), 0);
            assert_true(json_equal(cells, json_array_get(rows_of(now), row)));
        }
        assert_true(json_object_get(then, "benchmarks") == NULL ||
                    json_equal(json_object_get(then, "benchmarks"), json_object_get(now, "benchmarks")));
        json_decref(then);
        json_decref(now);
    }
}

TEST(saved_profiles_select_what_they_did) {
    (void)expect_exit(0, "cp " RELEASED
                         "tuned.csv . && scanscope policy --primitive scan,scan_by_key,rle --sm 90 --profile tuned.csv "
                         "--type i8,f32,i128 "
                         "--n 2^12,2^19,2^28 --output now.csv");
    assert_holds_every_cell("now.csv", RELEASED "tuned-policy.csv");
    assert_contains(expect_exit(0, "scanscope policy --sm 90 --primitive scan --type i32 --n 2^24 --profile " RELEASED
                                   "profile.csv")
                        .out,
                    "lookahead:warps=12,items=21,window=5,stages=auto");
}

TEST(a_program_built_against_the_header_runs) {
    (void)expect_exit(0, "SCANSCOPE_DRIVER=%s/tests/libfake_driver.so %s/tests/released_client", BINARY_DIR,
                      BINARY_DIR);
    assert_contains(expect_exit(0, "readelf -d %s/libscanscope.so", BINARY_DIR).out, "[libscanscope.so.0]");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_flag_and_value_is_still_taken),
        cmocka_unit_test(every_case_can_still_be_named),
        cmocka_unit_test(exit_codes_keep_their_meaning),
        cmocka_unit_test(columns_keep_their_names_and_places),
        cmocka_unit_test(saved_csv_results_open_whole),
        cmocka_unit_test(saved_json_results_open_whole),
        cmocka_unit_test(saved_profiles_select_what_they_did),
        cmocka_unit_test(a_program_built_against_the_header_runs),
    };
    return RUN_TESTS(tests);
}
