/* Planning a comparison, and its table in every form, from made-up times. */
#include "engine/jobs/compare/compare.h"
#include "engine/jobs/jobs.h"
#include "engine/report/report.h"
#include "tests/support/harness.h"
#include "tui/cli/options.h"

static DeviceInfo device_named(const char *name) {
    DeviceInfo device = {.limits = sm_limits(90), .sm_count = 132, .memory_bytes = (uint64_t)80 << 30};
    FORMAT(device.name, "%s", name);
    return device;
}

/* Plans as `scanscope compare` would. The error is empty if it succeeded. */
static Error plan(const char *flags, List *matches) {
    char line[512];
    char *arguments[32] = {NULL};
    char *cursor = line;
    int32_t count = 0;
    FORMAT(line, "scanscope compare %s", flags);
    while (cursor != NULL) {
        arguments[count++] = strsep(&cursor, " ");
    }
    const DeviceInfo device = device_named("GPU");
    Options options;
    Error error;
    return options_parse(&options, count, arguments, &error) &&
                   compare_plan(&options.request, &device, NULL, matches, &(Text){0}, &error)
               ? (Error){0}
               : error;
}

static Statistics steady(double us) {
    double samples[20];
    for (uint32_t i = 0; i < 20; ++i) {
        samples[i] = us * (1 + (i - 9.5) / 10000);
    }
    return statistics_of(samples, 20);
}

/* Lookback takes 4 us and 3 ps an item; lookahead 6 us and 2 ps, times `factor`. */
static Table made_up(const char *device, double factor, Status lookahead) {
    const Provenance provenance = {device_named(device), {"k1"}, {"2000-01-01T00:00:00Z"}, 1};
    Table table = table_new(&COMPARE_TABLE);
    List matches = {0};
    assert_int_equal(plan("--primitive scan --type i32", &matches).kind, ERROR_NONE);
    for (size_t i = 0; i < matches.count; ++i) {
        const Match *const match = LIST_AT(&matches, const Match, i);
        const double n = (double)match->problem.n;
        const MatchResult result = {.checks = {{STATUS_PASS, ""}, {lookahead, "output[3] is wrong"}},
                                    .times = {steady(4 + 3e-6 * n), steady((6 + 2e-6 * n) * factor)},
                                    .copy = steady(1 + 2e-6 * n),
                                    .traffic_bytes = 8 * match->problem.n};
        compare_add_rows(&table, match, &result, &provenance, 1);
    }
    list_free(&matches);
    return table;
}

static void save(Table table, const char *path) {
    Format format = FORMAT_CSV;
    Error error;
    assert_true(format_of_path(path, &format, &error) && table_save(&table, format, path, &error));
    table_free(&table);
}

TEST(contestants_follow_the_flags) {
    List matches = {0};
    assert_int_equal(plan("--primitive scan --type f32 --n 2^28 --ref-sm 100 --cmp-sm 107", &matches).kind, ERROR_NONE);
    assert_int_equal(plan("--primitive scan_by_key --type i8 --n 9 --ref cub --cmp selected,cub-lookahead --cmp-policy "
                          "lookback:threads=64,items=2",
                          &matches)
                         .kind,
                     ERROR_NONE);
    const Contestant *const tunings = LIST_AT(&matches, const Match, 0)->contestants;
    const Contestant *const contestants = LIST_AT(&matches, const Match, 1)->contestants;
    assert_string_equal(tunings[1].name, "selected (sm_107)");
    assert_true(tunings[0].plan.geometry.items == 87 && tunings[1].plan.geometry.items == 119 &&
                tunings[1].plan.device_sm == 90);
    assert_true(contestants[0].plan.engine == ENGINE_CUB && contestants[2].ruled_out.status == STATUS_SKIP);
    assert_string_equal(contestants[3].name, "lookback 64x2");
    list_free(&matches);
    assert_contains(plan("--primitive scan --type i64 --n 2^40", &matches).message, "2^40 items of i64 need 16.0 TiB");
    assert_contains(plan("--ref lookback,cub", &matches).message, "there is one reference");
    list_free(&matches);
}

TEST(summaries_and_markdown) {
    save(made_up("GPU", 1, STATUS_PASS), "a.md");
    const char *const markdown = expect_exit(0, "tr -s ' ' < a.md").out;
    assert_contains(markdown, "| Items | Ref Time | Ref Noise | Cmp Time | Cmp Noise | Diff | %Diff | Status |");
    assert_contains(markdown, "| 2^28 | 809.31 us | 0.06% | 542.87 us | 0.06% | -266.44 us | -32.92% | FAST |");
    assert_contains(markdown, "lookahead overtakes lookback between 2^20 and 2^24: scan i32");
    assert_contains(markdown, "1.055x the speed (geometric mean of 4); 2 FAST, 2 SLOW");
    assert_contains(markdown, "worst row: scan i32 at 2^16");
}

TEST(dropped_samples_are_counted_once_for_each_problem_on_each_card) {
    write_text("cards.csv",
               "format_version,primitive,type,n,ref,cmp,ref_us,cmp_us,status,throttled,late_samples,device_uuid\n"
               "1,scan,i32,1024,lookback,lookahead,5,5,SAME,3,1,GPU-a\n"
               "1,scan,i32,1024,lookback,cub,5,5,SAME,3,1,GPU-a\n"
               "1,scan,i32,1024,lookback,lookahead,5,5,SAME,40,20,GPU-b\n");
    assert_contains(expect_exit(0, "scanscope show cards.csv").out,
                    "43 throttled samples dropped, and 21 that were queued late");
}

TEST(a_wrong_contestant_is_never_ranked_and_a_wrong_selection_is_flagged) {
    Table table = made_up("GPU", 1, STATUS_FAIL);
    assert_int_equal(count_rows(&table, COLUMN_STATUS, "SKIP"), 4);
    assert_int_equal(count_rows(&table, COLUMN_CMP_US, ""), 4);
    table_free(&table);
    table = made_up("GPU", 2, STATUS_PASS);
    const Series series = series_around(&table, 0);
    assert_false(series_winner(&series, 0).selected_lost);
    assert_true(series_winner(&series, 3).selected_lost);
    assert_false(series_crossover(&series).overtakes);
    table_free(&table);
}

TEST(selected_does_not_tie_with_its_own_algorithm) {
    const Provenance provenance = {device_named("GPU")};
    const MatchResult result = {.times = {steady(900), steady(700), steady(701)}};
    Table table = table_new(&COMPARE_TABLE);
    List matches = {0};
    assert_int_equal(plan("--primitive scan --type i32 --n 2^28 --cmp selected,lookahead", &matches).kind, ERROR_NONE);
    compare_add_rows(&table, matches.items, &result, &provenance, 1);
    const Series series = series_around(&table, 0);
    const Winner winner = series_winner(&series, 0);
    assert_string_equal(winner.name, "lookahead");
    assert_true(winner.clear && !winner.selected_lost);
    list_free(&matches);
    table_free(&table);
}

TEST(foreign_text_stays_text) {
    static const char *const name = "=cmd|\"x\",\033[2J*<b>";
    save(made_up(name, 1, STATUS_PASS), "a.csv");
    save(made_up(name, 1, STATUS_PASS), "a.md");
    assert_contains(expect_exit(0, "cat a.csv").out, ",\"'=cmd|\"\"x\"\",");
    assert_contains(expect_exit(0, "cat a.md").out, "=cmd\\|\"x\",?\\[2J\\*\\<b\\>");
    Table table = read_table("a.csv");
    assert_string_equal(table_get(&table, 0, COLUMN_DEVICE), name);
    save(table, "b.csv");
    (void)expect_exit(0, "cmp a.csv b.csv");
}

TEST(diff_reports_time_device_and_unmatched_rows) {
    save(made_up("One", 1, STATUS_PASS), "old.csv");
    save(made_up("Two", 1.1, STATUS_PASS), "new.json");
    save(made_up("One", 1, STATUS_FAIL), "wrong.csv");
    assert_contains(expect_exit(0, "scanscope diff old.csv old.csv --fail-on-slow").out, "0 changed time");
    const Ran ran = expect_exit(1, "scanscope diff old.csv new.json --fail-on-slow");
    assert_contains(ran.out, "+10.00%  SLOW");
    assert_contains(ran.err, "the device differs: One in the old file, Two in the new");
    assert_contains(
        expect_exit(0, "head -3 old.csv | sed s/window=/window=1/ > part.csv; scanscope diff old.csv part.csv").out,
        "2 policy and 0 verdict; 4 are only in the old");
    assert_contains(expect_exit(1, "scanscope diff old.csv wrong.csv").out, "4 rows of the new file failed");
    assert_contains(expect_exit(2, "head -1 old.csv > none.csv; scanscope diff old.csv none.csv --fail-on-slow").err,
                    "the new file has no rows");
    expect_refusal(2, "sed '3s/Z,1/Z,2/' old.csv > newer.csv; scanscope diff old.csv newer.csv",
                   "newer.csv:3: format_version 2 is newer");
}

TEST(diff_pairs_by_sm_first) {
    const Ran ran =
        expect_exit(0, "P='scanscope policy --primitive scan --type i32 --n 2^28'; $P --sm 100,107 --output a.csv; $P "
                       "--sm 107 --output b.csv;"
                       "$P --sm 100 --output c.csv; scanscope diff a.csv b.csv; scanscope diff c.csv b.csv");
    assert_contains(ran.out, "0 policy and 0 verdict; 1 are only in the old");
    assert_contains(ran.out, "1 policy and 0 verdict; 0 are only in the old");
}

TEST(nvbench_files_are_read) {
    save(made_up("One", 1, STATUS_PASS), "ours.json");
    assert_contains(expect_exit(0, "cat ours.json").out, "\"tag\": \"nv/cold/time/gpu/stdev/relative\"");
    assert_contains(
        expect_exit(0,
                    "sed 's/^  \"scanscope\"/  \"other\"/' ours.json > bare.json; scanscope diff bare.json ours.json")
            .out,
        "Of 8 rows, 0 changed time");
    const Ran ran = expect_exit(1,
                                "sed s/0.000100/0.000120/ %s/tests/data/nvbench-mean-only.json > slow.json;"
                                "scanscope diff %s/tests/data/nvbench-mean-only.json slow.json --fail-on-slow",
                                SOURCE_DIR, SOURCE_DIR);
    assert_contains(ran.out, "T{ct}=I32 Elements{io}=2^28  100.00 us  120.00 us  +20.00%  SLOW");
}

TEST(every_kind_of_table_is_recognised_by_its_own_header) {
    for (TableKinds kind = TABLE_KINDS; *kind != NULL; ++kind) {
        for (size_t i = 0; i < 2; ++i) {
            const Table empty = table_new(*kind);
            Table read;
            Text saved = {0};
            Error error;
            assert_true(table_write(&empty, i == 0 ? FORMAT_CSV : FORMAT_JSON, &saved, &error));
            assert_true(table_parse(&read, "saved", &saved, TABLE_KINDS, &error));
            assert_string_equal(read.kind->name, (*kind)->name);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(contestants_follow_the_flags),
        cmocka_unit_test(summaries_and_markdown),
        cmocka_unit_test(dropped_samples_are_counted_once_for_each_problem_on_each_card),
        cmocka_unit_test(a_wrong_contestant_is_never_ranked_and_a_wrong_selection_is_flagged),
        cmocka_unit_test(selected_does_not_tie_with_its_own_algorithm),
        cmocka_unit_test(foreign_text_stays_text),
        cmocka_unit_test(diff_reports_time_device_and_unmatched_rows),
        cmocka_unit_test(diff_pairs_by_sm_first),
        cmocka_unit_test(nvbench_files_are_read),
        cmocka_unit_test(every_kind_of_table_is_recognised_by_its_own_header),
    };
    return RUN_TESTS(tests);
}
