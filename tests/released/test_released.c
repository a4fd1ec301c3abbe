/* What each release offered must keep working. A release wrote the files in its folder, and they never change.
 * Commits 46c9a3a and f60fa34 both called themselves 0.1.0, so the second one's folder is named after its commit. */
#include "engine/jobs/jobs.h"
#include "engine/report/report.h"
#include "engine/verify/catalogue.h"
#include "tests/support/harness.h"
#include "util/sheet.h"

#include <jansson.h>
#include <stdlib.h>

#define SECOND SOURCE_DIR "/tests/released/f60fa34/"

static const char *release; /* the folder of the line that is being checked; also in $RELEASED */

static Text read_text(const char *path) {
    Text text = {0};
    Error error;
    if (!file_read(path, 1 << 24, &text, &error)) {
        fail_msg("%s", error.message);
    }
    return text;
}

/* Checks each line of that file of every release. */
static void for_each_line(const char *name, size_t expected, void (*check)(char *line)) {
    static const char *const folders[] = {RELEASED, SECOND};
    size_t count = 0;
    for (size_t i = 0; i < COUNT_OF(folders); ++i) {
        Text text = read_text(path_join(folders[i], name).text);
        release = folders[i];
        assert_int_equal(setenv("RELEASED", release, 1), 0);
        for (char *cursor = text.bytes, *line = NULL; (line = text_take_line(&cursor)) != NULL; ++count) {
            check(line);
        }
        text_free(&text);
    }
    assert_int_equal(count, expected);
}

static void check_flag(char *line) { // NOLINT(readability-non-const-parameter): the other checks split theirs
    (void)expect_exit(0, "scanscope %s --help", line);
}

TEST(every_flag_and_value_is_still_taken) {
    for_each_line("flags.txt", 164 + 342, check_flag);
}

/* A size beyond the emulator is refused with 3. A name that is known may still not apply to these problems. */
static void check_case(char *name) { // NOLINT(readability-non-const-parameter)
    const Ran ran = shell("scanscope verify --device emu --type f32 --key-type f32 --op sum --deterministic "
                          "--primitive scan,scan_by_key,rle --policy "
                          "lookahead:warps=1,items=4,window=1,stages=2 --case '%s'",
                          name);
    const bool is_for_others = strcmp(release, SECOND) == 0 && strstr(ran.err, "applies to these") != NULL;
    if (!catalogue_has_name(name) ||
        (ran.status != 0 && !is_for_others && strstr(ran.err, "of device memory") == NULL)) {
        fail_msg("%s: %s", name, ran.err);
    }
}

TEST(every_case_can_still_be_named) {
    for_each_line("cases.txt", 55 + 28, check_case);
}

static void check_exit(char *line) {
    char *command = NULL;
    const int32_t status = (int32_t)strtol(line, &command, 10);
    (void)expect_exit(status, "SIM='" ON_SIM "SIM_GPUS=1'; %s", command);
}

TEST(exit_codes_keep_their_meaning) {
    for_each_line("exits.txt", 26 + 24, check_exit);
}

static Sheet parse(const char *name, Text text) {
    Sheet sheet;
    Error error;
    assert_true(sheet_parse(&sheet, name, &text, ',', &error));
    text_free(&text);
    return sheet;
}

static int32_t released_column(const Sheet *sheet, const char *name) {
    const int32_t column = sheet_column(sheet, 0, name);
    if (column == SHEET_NO_COLUMN || strcmp(sheet_cell(sheet, 0, column), name) != 0) {
        fail_msg("the column %s is gone", name);
    }
    return column;
}

static void check_columns(char *line) {
    const char *const name = strsep(&line, " ");
    TableKinds kind = TABLE_KINDS;
    Text header = {0};
    Error error;
    while (*kind != NULL && strcmp((*kind)->name, name) != 0) {
        ++kind;
    }
    assert_non_null(*kind);
    Table table = table_new(*kind);
    assert_true(table_write(&table, FORMAT_CSV, &header, &error));
    Sheet sheet = parse("header", header);
    while (line != NULL) {
        (void)released_column(&sheet, strsep(&line, ","));
    }
    sheet_free(&sheet);
}

TEST(columns_keep_their_names) {
    for_each_line("columns.txt", 7 + 11, check_columns);
    assert_string_equal(
        expect_exit(0,
                    "printf 'key,value,flag\\n1,2,1\\n1,3,0\\n' > a.csv; for p in scan scan_by_key rle unique select "
                    "partition reduce_by_key non_trivial_runs; do scanscope run --device emu --primitive $p "
                    "--input a.csv | head -1; done | xargs")
            .out,
        "value value key,length key value value,flag key,value offset,length\n");
}

static void assert_holds_every_cell(const char *path, const char *released) {
    Sheet now = parse(path, read_text(path));
    Sheet then = parse(released, read_text(released));
    assert_int_equal(sheet_rows(&now), sheet_rows(&then));
    for (int32_t old = 0; old < (int32_t)sheet_width(&then, 0); ++old) {
        const int32_t column = released_column(&now, sheet_cell(&then, 0, old));
        for (size_t row = 1; row < sheet_rows(&then); ++row) {
            assert_string_equal(sheet_cell(&now, row, column), sheet_cell(&then, row, old));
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
    static const char *const files[] = {RELEASED "policy.csv",       RELEASED "resources.csv",
                                        RELEASED "verify.csv",       RELEASED "compare.csv",
                                        SECOND "policy.csv",         SECOND "policy-cub.csv",
                                        SECOND "resources.csv",      SECOND "verify.csv",
                                        SECOND "verify-where.csv",   SECOND "compare.csv",
                                        SECOND "family.csv",         SECOND "why.csv",
                                        SECOND "diff.csv",           SECOND "tune.csv",
                                        SECOND "tune-cub.csv",       SECOND "signoff/devices.csv",
                                        SECOND "signoff/verify.csv", SECOND "signoff/compare.csv",
                                        SECOND "signoff/soak.csv"};
    for (size_t i = 0; i < COUNT_OF(files); ++i) {
        save_again(files[i], FORMAT_CSV);
        assert_holds_every_cell("again", files[i]);
    }
}

static json_t *rows_of(const json_t *root) {
    return json_object_get(json_object_get(root, "scanscope"), "rows");
}

TEST(saved_json_results_open_whole) {
    static const char *const files[] = {RELEASED "policy.json", RELEASED "verify.json", RELEASED "compare.json",
                                        SECOND "policy.json",   SECOND "verify.json",   SECOND "compare.json",
                                        SECOND "why.json"};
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

TEST(a_saved_signoff_opens_with_its_verdict) {
    const Ran ran = shell("scanscope show " SECOND "signoff --format md");
    assert_contains(ran.out, "FAIL: 2 cards on node7: 1 failed");
    assert_contains(ran.out, "a copy moves 75 GB/s against 88 on GPU 0");
    (void)shell("scanscope show " SECOND "signoff --output cards.csv");
    Table cards = read_table("cards.csv");
    assert_true(cards.rows == 2 && count_rows(&cards, COLUMN_FAILED, "0") == 2);
    assert_string_equal(table_get(&cards, 1, COLUMN_UUID), "GPU-abababab-abab-abab-abab-ababababab01");
    table_free(&cards);
}

/* A line has the file with the release's answers, and the flags that asked. */
static void check_selection(char *line) {
    const char *const answers = strsep(&line, " ");
    (void)expect_exit(0, "cd \"$RELEASED\" && scanscope policy --sm 90 %s --output \"$OLDPWD/now.csv\"", line);
    assert_holds_every_cell("now.csv", path_join(release, answers).text);
}

TEST(saved_profiles_select_what_they_did) {
    for_each_line("selections.txt", 1 + 3, check_selection);
    assert_contains(expect_exit(0, "scanscope policy --sm 90 --primitive scan --type i32 --n 2^24 --profile " RELEASED
                                   "profile.csv")
                        .out,
                    "lookahead:warps=12,items=21,window=5,stages=auto");
    assert_contains(
        expect_exit(0, "scanscope policy --sm 90 --primitive scan --type i8 --op sum --profile " SECOND "tuned-cub.csv")
            .out,
        "lookahead:warps=5,items=175,window=8,stages=auto");
}

TEST(a_program_built_against_each_header_runs) {
    (void)expect_exit(0,
                      "cd " BINARY_DIR "/tests && export SCANSCOPE_DRIVER=$PWD/libfake_driver.so && ./client_0.1.0 && "
                      "./client_f60fa34");
    assert_contains(expect_exit(0, "readelf -d %s/libscanscope.so", BINARY_DIR).out, "[libscanscope.so.0]");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_flag_and_value_is_still_taken),
        cmocka_unit_test(every_case_can_still_be_named),
        cmocka_unit_test(exit_codes_keep_their_meaning),
        cmocka_unit_test(columns_keep_their_names),
        cmocka_unit_test(saved_csv_results_open_whole),
        cmocka_unit_test(saved_json_results_open_whole),
        cmocka_unit_test(a_saved_signoff_opens_with_its_verdict),
        cmocka_unit_test(saved_profiles_select_what_they_did),
        cmocka_unit_test(a_program_built_against_each_header_runs),
    };
    return RUN_TESTS(tests);
}
