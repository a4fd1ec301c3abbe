/* A CCCL tree as the subject, with a stand-in for nvcc. .ci/trees does the same with real ones. */
#include "engine/engines/cub/members.h"
#include "engine/engines/cub/parts.h"
#include "engine/jobs/compare/compare.h"
#include "engine/jobs/verify/verify.h"
#include "tests/support/harness.h"
#include "tui/cli/options.h"
#include "tuning/search/classes.h"

#include <stdlib.h>

#define I32 " --primitive scan --type i32 --op sum --n 2^20 "

static const DeviceInfo *h100(void) {
    static DeviceInfo device;
    device = (DeviceInfo){.name = "GPU", .limits = sm_limits(90), .sm_count = 132, .memory_bytes = (uint64_t)80 << 30};
    return &device;
}

/* As a source job does it, without the worker. */
static Opened *open_tree(const char *folder, const Axes *axes) {
    List problems = {0};
    Sources sources;
    Text output = {0};
    Error error;
    assert_true(sources_load(&sources, NULL, &error) && CUB_SOURCE.list_questions(axes, &problems, &error));
    assert_true(CUB_SOURCE.ask(&(SourceWork){folder, &sources, problems.items, problems.count * sizeof(Problem)},
                               &output, &error));
    Opened *const opened = CUB_SOURCE.open(&output, &error);
    assert_non_null(opened);
    opened->engine = ENGINE_CUB;
    list_free(&problems);
    sources_free(&sources);
    return opened;
}

/* Valid until the next call. */
static Request request_of(const char *command) {
    static char line[512];
    static Options options;
    char *arguments[32] = {NULL};
    int32_t count = 0;
    Error error;
    FORMAT(line, "scanscope %s", command);
    for (char *rest = line; rest != NULL;) {
        arguments[count] = strsep(&rest, " ");
        count += *arguments[count] != '\0';
    }
    arguments[count] = NULL;
    if (!options_parse(&options, count, arguments, &error)) {
        fail_msg("%s", error.message);
    }
    return options.request;
}

TEST(a_tree_answers_for_itself_and_is_compiled_once_for_its_content) {
    fake_tree("a", "11 107 STRIPED");
    (void)expect_exit(
        0, "export FAKE_NVCC_LOG=$PWD/log; scanscope policy --cccl a" I32 "--sm 100,107,110 --output a.csv &&"
           "cp -r a moved && touch moved/cub/* && scanscope policy --cccl moved --primitive scan --sm 80");
    assert_string_equal(expect_exit(0, "wc -l < log").out, "2\n"); /* for the nvcc in use, and the newest */
    Table table = read_table("a.csv");
    assert_true(table_is(&table, 0, COLUMN_ITEMS, "7") && table_is(&table, 2, COLUMN_ITEMS, "11"));
    assert_contains(table_get(&table, 1, COLUMN_POLICY), "lookback:threads=128,items=11,load=striped,");
    assert_contains(table_get(&table, 1, COLUMN_CUB_POLICY), ".load_algorithm = BLOCK_LOAD_STRIPED");
    assert_true(table_is(&table, 1, COLUMN_ENGINE, "cub") && table_is(&table, 1, COLUMN_NVCC, "13.0") &&
                table_is(&table, 1, COLUMN_ACCUMULATOR, "i32"));
    fake_tree("a", "12 107 STRIPED");
    const char *const edited = expect_exit(0, "scanscope policy --cccl a" I32 "--sm 107").out;
    assert_contains(edited, "items=12");
    assert_lacks(edited, table_get(&table, 0, COLUMN_CCCL_REVISION));
    table_free(&table);
    assert_string_equal(
        expect_exit(0, "scanscope policy --cccl a --n 9 --sm 100,107 --differences --format csv | " COLUMNS_NAMED
                       "primitive,type,sm")
            .out,
        "primitive,type,sm\nscan,i32,100\nscan,i32,107\n");
    expect_refusal(2, "scanscope policy --cccl a --format profile", "a profile cannot hold the policy of scan i32");
}

TEST(it_says_where_the_compiler_changes_the_answer) {
    fake_tree("a", "11 107");
    assert_contains(expect_exit(0, "scanscope policy --cccl a --primitive rle --sm 100").out,
                    "nvcc 13.0 changes this answer; a newer one selects lookahead:warps=2,items=4");
    assert_lacks(expect_exit(0, "scanscope policy --cccl a --primitive rle --sm 90").out, "newer");
    assert_contains(expect_exit(0, "scanscope policy --cccl a --primitive rle --sm 100 --newest-nvcc --explain").out,
                    "which is in use, selects lookback");
}

TEST(its_profile_selects_what_it_does) {
    fake_tree("a", "11 107");
    (void)expect_exit(
        0,
        "A='--type " NUMBER_TYPES ",u128,c32 --sm all --op all --key-type i8,f64 --length-type all --n 9,2^33 --format "
        "csv'; T='--cccl a --newest-nvcc';"
        "C='" COLUMNS_NAMED "primitive,type,key_type,length_type,op,deterministic,n,sm,algorithm,policy';"
        "scanscope policy $T --format profile --output p.csv && scanscope policy --check --profile p.csv --profile "
        "generic &&"
        "scanscope policy $T $A | $C > tree && scanscope policy --profile p.csv $A | $C | "
        "cmp - tree &&"
        "test $(wc -l < p.csv) -lt 24 && test $(wc -l < tree) -gt 4000");
}

TEST(a_tree_that_cannot_answer_is_never_replaced_by_the_frozen_table) {
    fake_tree("b", "1 90 broken");
    expect_refusal(2, "scanscope policy --cccl b", "does not compile: b/./cub/tuning(1): error: expected");
    fake_tree("b", "1 90 unknown");
    expect_refusal(2, "scanscope policy --cccl b",
                   "private interface that scanscope does not know: cub_calls/scan.h(9)");
    expect_refusal(2, "sed -i s/3006/2008/ b/cuda/std/__cccl/version.h; scanscope policy --cccl b",
                   "CCCL 2.8.0 cannot be asked");
    expect_refusal(3, "SCANSCOPE_NVCC=absent scanscope policy --cccl b", "nvcc was not found");
    expect_refusal(2, "scanscope policy --cccl .", "holds no CCCL");
    expect_refusal(2, "scanscope policy --cccl b --profile cub", "selects for itself");
    expect_refusal(2, "scanscope verify --cccl b --engine scanscope", "does not go with");
    expect_refusal(2, "scanscope verify --cccl b --device emu", "need a GPU");
    expect_refusal(2, "scanscope policy --cccl b/cub", "holds CUB alone");
    expect_refusal(3, "SCANSCOPE_DRIVER=absent scanscope verify --cccl b", "CUB's kernels need a GPU");
    expect_refusal(2, "scanscope review", "two trees");
}

TEST(a_question_does_not_die_of_another_primitives_selector) {
    static const char *const flaws[][2] = {{"1 90 no_rle", "cub_calls/rle.h(9)"}, {"1 90 odd_rle", "'128' in CUB's"}};
    for (size_t i = 0; i < COUNT_OF(flaws); ++i) {
        fake_tree("b", flaws[i][0]);
        assert_contains(expect_exit(0, "scanscope policy --cccl b --primitive select,unique --sm 90").out, "items=7");
        (void)expect_exit(0, "FAKE_NVCC_LOG=$PWD/again scanscope policy --cccl b --primitive select,unique --sm 80 && "
                             "test ! -e again");
        expect_refusal(2, "scanscope policy --cccl b --primitive select,rle", flaws[i][1]);
        expect_refusal(2, "scanscope policy --cccl b", "with --primitive, only those named must answer");
    }
}

TEST(a_diff_has_only_the_deterministic_calls_that_exist) {
    fake_tree("old", "11 107");
    fake_tree("new", "11 107");
    (void)expect_exit(0, "sed -i s/3006/3004/ old/cuda/std/__cccl/version.h");
    assert_string_equal(
        expect_exit(0, "scanscope policy --ref-cccl old --cmp-cccl new --sm 90 --format csv | " COLUMNS_NAMED
                       "primitive,type,op,deterministic | sed 1d")
            .out,
        "scan,f32,sum,true\nscan,f64,sum,true\n");
    assert_contains(expect_exit(0, "scanscope policy --ref-cccl new --cmp-cccl old --sm 90").out,
                    "only the old tree has this call");
    const char *const rows =
        expect_exit(0, "scanscope policy --cccl new --primitive scan --type f16,c32 --deterministic --sm 90").out;
    assert_contains(rows, "no deterministic form");
    assert_lacks(rows, "threads=");
}

TEST(the_words_of_cccl_3_4_mean_what_later_ones_do) {
    assert_false(members_differ(
        "scan_policy { .algorithm = scan_algorithm::warpspeed, .lookback = scan_lookback_policy { .items_per_thread = "
        "0, "
        ".delay_constructor = delay_constructor_policy { .kind = k::reduce_by_key } }, .warpspeed = "
        "scan_warpspeed_policy { "
        ".num_reduce_and_scan_warps = 5, .look_ahead_items_per_thread = 2, .items_per_thread = 31 } }",
        "ScanPolicy { .algorithm = lookahead, .lookback = { .items_per_thread = 0, .lookback_delay = { .kind = "
        "__reduce_by_key } }, "
        ".lookahead = { .reduce_and_scan_warps = 5, .lookahead_items_per_thread = 2, .items_per_thread = 31 } }",
        NULL));
}

TEST(an_interrupt_ends_the_compiler_too) {
    fake_tree("tardy", "1 90 slow");
    (void)expect_exit(130, "mkdir t; TMPDIR=$PWD/t timeout --preserve-status -s INT 1 scanscope policy --cccl tardy");
    (void)expect_exit(0, "sleep 0.2; ! pgrep -f 'fake_nvcc.*tard[y]' && rmdir t");
}

TEST(a_checkout_is_known_by_its_commit) {
    fake_tree("c/libcudacxx/include", "11 107");
    (void)expect_exit(
        0, "cd c && mkdir -p cub thrust/thrust && mv libcudacxx/include/cub cub/ && git init -q && git add . &&"
           "git -c user.name=n -c user.email=n@example.org commit -qm first");
    const ShortText commit = short_printf("%.40s", expect_exit(0, "git -C c rev-parse HEAD").out);
    assert_contains(expect_exit(0, "scanscope policy --cccl c" I32).out, short_printf("%s,", commit.text).text);
    assert_contains(expect_exit(0, "echo 12 107 > c/cub/cub/tuning; scanscope policy --cccl c" I32).out,
                    short_printf("%s+edited", commit.text).text);
}

TEST(only_a_member_that_matters_is_a_change) {
    Text how = {0};
    assert_false(members_differ("Policy { .a = 1 }",
                                "OtherPolicy { .algorithm = lookback, .a = x::1, .b = none, .lookahead = { .c = 3 } }",
                                NULL));
    assert_true(members_differ("Policy { .a = 1, .d = 2 }", "Policy { .a = 2, .b = 4 }", &how));
    assert_string_equal(text_string(&how), "a from 1 to 2, b from absent to 4, d from 2 to absent");
    text_free(&how);
}

TEST(a_review_lists_just_the_rows_that_changed_and_names_what_it_did_not_run) {
    fake_tree("old", "11 107");
    fake_tree("new", "11 105");
    (void)expect_exit(
        0, "SCANSCOPE_DRIVER=absent scanscope review --ref-cccl old --cmp-cccl new --sm 105,107 --output out");
    assert_string_equal(
        expect_exit(0, "scanscope policy --ref-cccl old --cmp-cccl new --format csv | " COLUMNS_NAMED
                       "primitive,type,op,sm")
            .out,
        "primitive,type,op,sm\nscan,i32,sum,105\nscan,i32,min,105\nscan,i32,max,105\nscan,i32,last,105\nscan,i32,prod,"
        "105\n");
    const char *const text = expect_exit(0, "cat out/review.md; ls out").out;
    assert_contains(text, "| scan | type i32; any op | sm_105 to sm_106: items_per_thread from 7 to 11 |");
    assert_contains(text, "Checks: not run: there is no GPU");
    assert_contains(
        text, "code.csv\ncompare.csv\nfit.csv\nheaders.csv\nlaunches.csv\nreport.html\nreview.md\nselection.csv\n");
    assert_contains(expect_exit(3, "scanscope review --ref-cccl old --cmp-cccl new --sm 90 --fail-on-change").err,
                    "cannot vouch");
    (void)expect_exit(
        0, "FAKE_NVCC_LOG=$PWD/none scanscope review --ref-cccl old --cmp-cccl old --fail-on-change && test ! -e none");
    assert_contains(
        expect_exit(0, "scanscope policy --ref-cccl old --cmp-cccl new").out,
        "scan on sm_105 to sm_106: items_per_thread from 7 to 11\n  for type i32; any op\nRows that change");
}

TEST(a_review_of_profiles_checks_what_changed) {
    write_text("new.csv", "format_version,primitive,type,sm_min,sm_max,n_max,algorithm,threads,items\n1,unique,i16,86,"
                          "86,1000,lookback,64,3\n");
    const char *const text = expect_exit(1, "scanscope review --cmp-profile new.csv --device emu --fail-on-change").out;
    assert_contains(text, "| unique | type i16 | sm_86, n = 0 to 1000 |");
    assert_contains(text, " PASS, 0 FAIL, FAULT or HANG, 0 SKIP, on CPU emulator");
    assert_contains(text, "| lookback 64x3 ");
    assert_contains(text, "Speed: not run: ");
    assert_contains(expect_exit(0, "scanscope review --ref-profile new.csv --cmp-profile new.csv --fail-on-change").out,
                    "Selection: the same for every problem and SM.");
    expect_refusal(2, "mkdir -p r; cp new.csv r/verify.csv; scanscope review --cmp-profile r/verify.csv --output r",
                   "would overwrite");
    (void)expect_exit(
        0,
        "P='scanscope policy --primitive unique --sm 86 --n 9'; $P --output a.csv; $P --profile new.csv --output b.csv;"
        "scanscope diff a.csv a.csv --fail-on-change && scanscope diff a.csv b.csv");
    (void)expect_exit(1, "scanscope diff a.csv b.csv --fail-on-change");
}

static const Case *find_case(const List *cases, const char *name) {
    for (size_t i = 0; i < cases->count; ++i) {
        if (strcmp(LIST_AT(cases, const Case, i)->name, name) == 0) {
            return LIST_AT(cases, const Case, i);
        }
    }
    return NULL;
}

static const char *why_skipped(const List *cases, const char *name) {
    const Case *const found = find_case(cases, name);
    return found != NULL ? found->skip : "";
}

TEST(cubs_cases_follow_its_tile_and_its_definitions) {
    static List cases = {0};
    Text warnings = {0};
    Error error;
    fake_tree("a", "11 107");
    Opened *const tree = open_tree("a", &(Axes){0});
    Request request = request_of("verify --cccl a --primitive scan,rle --type i32,f32 --op min --sm 107");
    request.subject.opened = tree;
    assert_true(verify_plan(&request, h100(), &cases, &warnings, &error));
    const Case *const edge = find_case(&cases, "tile+1");
    assert_true(edge->plan.problem.n == 128 * 11 + 1 && edge->plan.engine == ENGINE_CUB &&
                edge->plan.chosen_for_sm == 107);
    assert_contains(why_skipped(&cases, "special-values"), "do not skip NaNs");
    assert_contains(why_skipped(&cases, "keys-special"), "last key");
    assert_true(find_case(&cases, "tag-wrap") == NULL && find_case(&cases, "long-walk") == NULL);
    list_free(&cases);
    CUB_SOURCE.close(tree);
}

TEST(a_tree_is_asked_about_all_that_verify_and_tune_choose_by_themselves) {
    static const char *const flags[] = {"", "--type u16", "--type f32+f32 --op-file " EXAMPLE_OPERATORS "recurrence.c",
                                        "--key-type f64 --op max --out-type f64"};
    fake_tree("a", "11 107");
    for (size_t i = 0; i < COUNT_OF(flags); ++i) {
        char command[400];
        List cases = {0};
        List classes = {0};
        Text warnings = {0};
        Error error;
        FORMAT(command, "verify --cccl a --level full --case one %s", flags[i]);
        Request request = request_of(command);
        Opened *const tree = open_tree("a", &request.axes);
        request.subject.opened = tree;
        if (!verify_plan(&request, h100(), &cases, &warnings, &error)) {
            fail_msg("%s: %s", command, error.message);
        }
        assert_true(classes_problems(PRIMITIVE_SCAN, &classes, &error));
        for (size_t j = 0; j < classes.count; ++j) {
            assert_true(CUB_SOURCE.was_asked(tree, LIST_AT(&classes, const Problem, j)));
        }
        list_free(&cases);
        list_free(&classes);
        text_free(&warnings);
        CUB_SOURCE.close(tree);
    }
}

TEST(a_tile_that_does_not_fit_is_run_where_the_tree_selects_it) {
    fake_tree("a", "7 107 huge_rle");
    const char *const said =
        expect_exit(0, ON_SIM "scanscope verify --cccl a --primitive rle --type i8 --sm 107 --case tile+1").out;
    assert_contains(said, " 4 PASS, 0 FAIL, FAULT or HANG, 2 SKIP");
    assert_contains(expect_exit(0, "scanscope policy --cccl a --primitive rle --type i8 --sm 107").out,
                    "64 threads of 1 item");
}

static Match first_match(const char *flags) {
    const Request request = request_of(flags);
    List matches = {0};
    assert_true(compare_plan(&request, h100(), NULL, &matches, &(Text){0}, &(Error){0}));
    const Match match = *LIST_AT(&matches, const Match, 0);
    list_free(&matches);
    return match;
}

TEST(each_side_runs_in_its_own_tree_and_a_prefix_names_the_engine) {
    fake_tree("old", "11 107");
    fake_tree("new", "11 105");
    write_text("p.csv", "format_version,algorithm,threads,items\n1,lookback,64,3\n");
    Match match = first_match("compare --ref-cccl old --cmp-cccl new" I32);
    assert_true(match.contestants[0].plan.own_choice && match.contestants[0].plan.source == 0);
    assert_true(match.contestants[1].plan.engine == ENGINE_CUB && match.contestants[1].plan.source == 1);
    match = first_match("compare --ref selected --cmp-policy cub:wrps_4.lbi_3.ipt_80.lbs_-2.bis_2 --cmp-policy "
                        "wrps_4.lbi_3.ipt_80" I32);
    assert_string_equal(match.contestants[1].name, "cub:lookahead 4x79");
    assert_contains(match.contestants[1].plan.extra.text, "lookahead_stages=-2");
    assert_int_equal(match.contestants[2].plan.engine, ENGINE_DEFAULT);
    match = first_match("compare --cmp-profile cub:p.csv" I32);
    assert_true(match.contestants[0].plan.own_choice && plan_is_forced(&match.contestants[1].plan));
    assert_true(match.contestants[1].plan.engine == ENGINE_CUB && match.contestants[1].plan.policy.lookback.items == 3);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_tree_answers_for_itself_and_is_compiled_once_for_its_content),
        cmocka_unit_test(it_says_where_the_compiler_changes_the_answer),
        cmocka_unit_test(its_profile_selects_what_it_does),
        cmocka_unit_test(a_tree_that_cannot_answer_is_never_replaced_by_the_frozen_table),
        cmocka_unit_test(a_question_does_not_die_of_another_primitives_selector),
        cmocka_unit_test(a_diff_has_only_the_deterministic_calls_that_exist),
        cmocka_unit_test(the_words_of_cccl_3_4_mean_what_later_ones_do),
        cmocka_unit_test(an_interrupt_ends_the_compiler_too),
        cmocka_unit_test(a_checkout_is_known_by_its_commit),
        cmocka_unit_test(only_a_member_that_matters_is_a_change),
        cmocka_unit_test(a_review_lists_just_the_rows_that_changed_and_names_what_it_did_not_run),
        cmocka_unit_test(a_review_of_profiles_checks_what_changed),
        cmocka_unit_test(cubs_cases_follow_its_tile_and_its_definitions),
        cmocka_unit_test(a_tree_is_asked_about_all_that_verify_and_tune_choose_by_themselves),
        cmocka_unit_test(a_tile_that_does_not_fit_is_run_where_the_tree_selects_it),
        cmocka_unit_test(each_side_runs_in_its_own_tree_and_a_prefix_names_the_engine),
    };
    return RUN_TESTS(tests);
}
