/* Profiles, selection and `scanscope policy`. */
#include "tests/support/harness.h"
#include "tuning/problem/axes.h"
#include "tuning/profile/save.h"
#include "tuning/profile/selector.h"

#define HEADER "format_version,primitive,sm_min,sm_max,type,n_max,algorithm,threads,items,la_warps,la_items\n"
#define ONE "scanscope policy --n 2^28 --format csv "

static void expect_answer(const char *flags, const char *part) {
    assert_contains(expect_exit(0, ONE "%s", flags).out, part);
}

TEST(sm_107_has_its_own_range) {
    static const char *const like_100[] = {"10.0", "10.3", "10.6", "11.0", "11.9"};
    for (size_t i = 0; i < COUNT_OF(like_100); ++i) {
        assert_contains(expect_exit(0, ONE "--primitive scan --type f32 --sm %s", like_100[i]).out,
                        "lookahead:warps=4,items=87,window=3");
    }
    expect_answer("--primitive scan --type f32 --sm 107", "lookahead:warps=3,items=119,window=8");
    expect_answer("--primitive scan --type bf16 --sm 10.9", "lookahead:warps=6,items=103,window=8");
    expect_answer("--primitive rle --type i8 --sm 107",
                  "\",512,24,direct,default,,no_delay,60,155,,,,,,ticketed,cub.csv:");
    expect_answer("--primitive rle --type i8 --length-type i64 --sm 107", "lookahead:warps=8,items=32");
    expect_answer("--primitive scan_by_key --type i32 --sm 107", ",derived,");
    expect_answer("--profile cub --primitive scan_by_key --type i32 --sm 107",
                  ",lookback,\"lookback:threads=288,items=20,");
    expect_answer("--primitive scan --type u32 --sm 100", ",upstream,CCCL 3.6.0,false,false,");
}

static void put_answers(const char *flags, Text *out) {
    static const Column columns[] = {COLUMN_PRIMITIVE,     COLUMN_TYPE, COLUMN_KEY_TYPE, COLUMN_LENGTH_TYPE, COLUMN_OP,
                                     COLUMN_DETERMINISTIC, COLUMN_N,    COLUMN_SM,       COLUMN_ALGORITHM};
    (void)expect_exit(
        0, "scanscope policy --profile cub --sm 75,80,86,89,90,100,103,107,110,120,121 --output out.csv %s", flags);
    Table table = read_table("out.csv");
    assert_int_equal(count_rows(&table, COLUMN_ASSUMED, "false"), table.rows);
    for (size_t row = 0; row < table.rows; ++row) {
        const bool unset =
            table_is(&table, row, COLUMN_PRIMITIVE, "scan") && table_is(&table, row, COLUMN_ALGORITHM, "lookahead");
        for (size_t i = 0; i < COUNT_OF(columns); ++i) {
            text_printf(out, "%s,", table_get(&table, row, columns[i]));
        }
        for (Column column = COLUMN_THREADS; column <= COLUMN_LA_WINDOW; ++column) {
            text_printf(out, "%s,", unset && column < COLUMN_LA_WARPS ? "" : table_get(&table, row, column));
        }
        text_printf(out, "%s\n", table_get(&table, row, COLUMN_CUB_EXTRA));
    }
    table_free(&table);
}

/* The digest is of the 8,910 answers that the selectors of CCCL 3.6.0 gave, as under nvcc 13.4. Beside a lookahead scan
 * they leave the lookback part unset. */
TEST(the_cub_profile_answers_as_cub_does) {
    Text answers = {0};
    put_answers("--primitive scan --type " NUMBER_TYPES " --op " FIRST_OPERATORS " --n 2^28,2^32", &answers);
    put_answers("--primitive scan --type f32,f64 --deterministic --n 2^28,2^32", &answers);
    put_answers("--primitive scan_by_key,rle --type " NUMBER_TYPES " --key-type " NUMBER_TYPES
                " --length-type all --op " FIRST_OPERATORS " --n 2^28",
                &answers);
    write_text("answers", text_string(&answers));
    assert_string_equal(expect_exit(0, "wc -l < answers; LC_ALL=C sort answers | cksum").out,
                        "8910\n2795357843 1073795\n");
    text_free(&answers);
    expect_answer("--profile cub --primitive scan --type i8 --sm 90", "lookback:threads=128,items=24,");
    expect_answer("--profile cub --primitive scan --type i32 --sm 120", "under CUDA 13.0 CUB selects lookback");
    expect_answer("--profile cub --primitive rle --type i32 --sm 100", "under CUDA 13.0 CUB selects lookback");
}

static void expect_little_workspace(GpuModel model) {
    SmLimits limits = sm_limits(90);
    limits.model = model;
    Axes axes = {0};
    List problems = {0};
    Layers layers;
    Error error;
    axes_default(&axes, FIELD_PRIMITIVE, "scan,scan_by_key,rle,unique");
    axes_sweep_kinds(&axes);
    axes_default(&axes, FIELD_N, "2^24:2^28:1,2^32");
    assert_true(layers_load(&layers, &(LayerNames){1, {"measured"}}, &error));
    assert_true(axes_problems(&axes, &problems, &error));
    for (size_t i = 0; i < problems.count * ALGORITHM_COUNT; ++i) {
        const Problem *const problem = LIST_AT(&problems, const Problem, i / ALGORITHM_COUNT);
        const Selection selection = select_policy(&layers, problem, &limits, force_algorithm(i % ALGORITHM_COUNT));
        const uint64_t input_bytes = problem->n * (problem_input_bytes(problem) +
                                                   (problem_converts(problem) ? problem_output_bytes(problem, 0) : 0));
        assert_true(selection.runnable);
        assert_in_range(geometry_workspace_bytes(&selection.geometry, problem->n), 1,
                        input_bytes / (problem_multiplies_floats(problem) ? 250 : 400)); /* their states are wider */
    }
    list_free(&problems);
    layers_free(&layers);
}

TEST(the_sm_90_profile_covers_its_primitives_with_little_workspace) {
    expect_little_workspace((GpuModel){"NVIDIA H100 80GB HBM3", 3352});
    expect_little_workspace((GpuModel){"NVIDIA H200", 4814});
}

TEST(layers_forcing_and_fallback) {
    write_text("mine.csv", HEADER "1,scan,,,4B,1000,lookback,64,3,,\n1,scan,,,i32,,lookahead,,,15,40\n");
    expect_answer("--primitive scan --type i32 --sm 90 --profile mine.csv", "lookahead:warps=15,items=40");
    expect_answer("--primitive scan --type i32 --sm 86 --profile mine.csv", "fell back from lookahead: 2 stages");
    expect_answer("--primitive scan --type i32 --sm 86 --profile mine.csv --algorithm lookahead", "SKIP: 2 stages");
    expect_answer("--primitive scan --type i32 --sm 86 --algorithm lookahead --profile cub --profile generic",
                  ",async,ticketed,generic.csv:");
    expect_answer("--primitive scan --type i32 --sm 86 --algorithm lookahead --profile cub",
                  "SKIP: no rule gives a lookahead");
    expect_answer("--primitive scan --type i32 --sm 90", ",measured,NVIDIA H100");
    assert_lacks(expect_exit(0, ONE "--sm 15.0").out, "SKIP");
    const Ran ran =
        expect_exit(0, "scanscope policy --primitive scan --type i32 --sm 86 --n 2^20 --profile mine.csv --explain");
    assert_contains(ran.out, "mine.csv:3 (user)");
    assert_contains(ran.out, "mine.csv:2 ends at n = 1000");
    assert_contains(ran.out, "not eligible: 2 stages");
    assert_contains(ran.out, "taken: the rule chose lookahead");
    assert_contains(expect_exit(0, "scanscope policy --primitive scan --type i32 --sm 107 --explain").out,
                    "lookahead_stages=-2");
}

TEST(bad_profiles_name_file_line_and_cause) {
    static const char *const cases[][2] = {
        {HEADER "1,scan,,,,,lookback,64,3\n\n1,scna,,,,,lookback,64,3\n",
         "bad.csv:4: primitive: unknown primitive 'scna'"},
        {HEADER "1,scan,,,,,lookback,2000,3\n", "bad.csv:2: threads must be"},
        {HEADER "1,scan,,,i64,,lookback,1024,64\n", "bad.csv:2: its lookback part cannot launch"},
        {HEADER "3,scan,,,,,lookback,64,3\n", "bad.csv:2: format_version 3 is newer"},
        {HEADER "1,scan,100,90,,,lookback,64,3\n", "bad.csv:2: sm_min is above"},
        {HEADER "1,\"scan,,,,,lookback,64,3\n", "bad.csv:2: a quote is never closed"},
        {"format_version,sm_mn,algorithm\n", "bad.csv:1: a profile has no column 'sm_mn'; did you mean sm_min?"},
        {"format_version,stages,algorithm\n", "did you mean la_stages?"},
        {"format_version,Operator,algorithm\n", "did you mean op?"},
        {"a,b\n", "not a profile"}};
    for (size_t i = 0; i < COUNT_OF(cases); ++i) {
        write_text("bad.csv", cases[i][0]);
        expect_refusal(2, "scanscope policy --sm 90 --profile bad.csv", cases[i][1]);
    }
}

TEST(the_audit_passes_what_ships_and_finds_each_flaw) {
    (void)expect_exit(0, "scanscope policy --check && scanscope policy --check --profile cub && scanscope policy "
                         "--check --profile generic --profile cub");
    write_text("flawed.csv", HEADER
               "1,scan,,,i32,,lookback,64,3\n1,scan,90,90,i32,,lookback,128,3\n1,scan,,,i64,,lookback,1024,20\n");
    const Ran ran = expect_exit(1, "scanscope policy --check --profile flawed.csv --profile measured --format csv");
    assert_contains(ran.out, "unreachable,flawed.csv:3");
    assert_contains(ran.out, "cannot_launch,flawed.csv:4");
    assert_contains(ran.out, "gap,,");
}

TEST(differences_and_cpp) {
    const Ran ran = expect_exit(0, ONE "--sm 100,107 --differences");
    assert_contains(ran.out, "\nrle,i8,");
    assert_lacks(ran.out, "\nrle,i16,");
    const char *const cpp =
        expect_exit(0, "scanscope policy --primitive scan --type i32 --sm 107,100 --format cpp").out;
    assert_contains(cpp, "if (cc >= cuda::compute_capability{10, 7}) {");
    assert_contains(cpp, "policy.lookahead = {4, 79, 3};");
    assert_contains(
        expect_exit(0,
                    "scanscope policy --primitive scan --type i32 --sm 100 --format cpp --policy wrps_4.ipt_80.lbs_-2")
            .out,
        "lookahead_stages = -2;");
    expect_refusal(
        2,
        "scanscope policy --primitive scan --type i32 --sm 90 --format cpp --policy lookahead:warps=4,items=8,stages=3",
        "cannot express stages=3");
    (void)expect_exit(0, "scanscope policy --primitive rle --type i8 --sm 90 --format cpp --policy ipt_23.tpb_256");
    expect_refusal(2, "scanscope policy --primitive rle --type i8 --sm 90 --format cpp --policy ipt_24.tpb_256",
                   "its tile would take 49160 bytes");
}

TEST(a_change_of_profile_is_found_on_any_sm_and_at_any_size) {
    write_text("new.csv", "format_version,primitive,type,op,sm_min,sm_max,n_min,n_max,algorithm,threads,items\n"
                          "1,scan,i32,sum,107,107,2^23,,lookback,64,3\n1,scan,u8,max,80,80,2^30,2^32,lookback,96,5\n"
                          "1,rle,f64,,95,96,2^33,,lookback,32,1\n");
    assert_string_equal(
        expect_exit(0, "scanscope policy --cmp-profile new.csv --format csv | " COLUMNS_NAMED
                       "primitive,type,length_type,n,sm")
            .out,
        "primitive,type,length_type,n,sm\nscan,i32,,8388608,107\nscan,bool,,8388608,107\nscan,u8,,1073741824,80\n"
        "scan,u8,,4294967296,80\nrle,f64,i32,8589934592,95\nrle,f64,i64,8589934592,95\nscan,i8,,8388608,107\n"); /* the
                                                                                                              last is i8
                                                                                                              to i32 */
    assert_contains(expect_exit(0, "scanscope policy --cmp-profile new.csv --sm all").out,
                    "sm_95 to sm_96, n = 2^33 up");
    assert_contains(expect_exit(0, "scanscope policy --ref-profile new.csv --sm 80 --format md").out,
                    "| lookback:threads=96,items=5,");
    assert_contains(expect_exit(0, "scanscope policy --cmp-profile new.csv --sm 90").err, "select the same");
    expect_refusal(2, "scanscope policy --cmp-profile new.csv --explain", "do not go with --explain");
    expect_refusal(2, "scanscope diff new.csv new.csv", "use scanscope policy --ref-profile OLD --cmp-profile NEW");
}

TEST(a_rules_text_stays_on_its_line) {
    write_text(
        "mine.csv",
        "format_version,algorithm,threads,items,source,cub_extra\n1,lookback,64,3,\"two\nlines\tof it\",\"a\nb\"\n");
    const Ran ran =
        expect_exit(0, "scanscope policy --primitive scan --type i32 --sm 90 --n 1 --profile mine.csv --explain");
    assert_contains(ran.out, "(user: two lines of it)\n");
    assert_contains(ran.out, "a b: knobs of CUB's");
}

TEST(saving_a_rule_keeps_the_others) {
    NewRule rule = {.sm = 90,
                    .n_max = 5000,
                    .policy = {ALGORITHM_LOOKAHEAD, .lookahead = {3, 9, 5, STAGES_AUTO, COPY_AUTO}},
                    .source = "a test"};
    new_rule_cover(&rule, &(Problem){.type = TYPE_I32, .key_type = TYPE_I32});
    Error error;
    (void)expect_exit(
        0, "mkdir scanscope && printf 'format_version;type;algorithm;threads;items;remark\\n1;i8;lookback;96;5;keep, "
           "me\\n' > scanscope/tuned.csv");
    assert_true(profile_save_rules("scanscope/tuned.csv", &rule, 1, &error));
    rule.policy.lookahead.items = 11;
    assert_true(profile_save_rules("scanscope/tuned.csv", &rule, 1, &error));
    const Ran ran = expect_exit(0, "scanscope policy --sm 90 --primitive scan --type i8,i32 --n 100; wc -l "
                                   "scanscope/tuned.csv; cat scanscope/tuned.csv; rm -r scanscope");
    assert_contains(ran.out, "lookahead:warps=3,items=11,");
    assert_contains(ran.out, "lookback:threads=96,items=5,");
    assert_contains(ran.out, "3 scanscope/tuned.csv");
    assert_contains(ran.out, "\"keep, me\"");
}

TEST(a_condition_or_knob_that_the_primitive_lacks_is_named) {
    write_text("idle.csv", "format_version,primitive,algorithm,threads,items,key_type\n1,unique,lookback,128,8,i8\n");
    assert_contains(expect_exit(1, "scanscope policy --check --profile idle.csv").out, "has no key_type");
    assert_contains(
        expect_exit(0, "scanscope policy --primitive unique --policy lookback:threads=64,items=2,store=direct").err,
        "store: no effect");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sm_107_has_its_own_range),
        cmocka_unit_test(the_cub_profile_answers_as_cub_does),
        cmocka_unit_test(the_sm_90_profile_covers_its_primitives_with_little_workspace),
        cmocka_unit_test(layers_forcing_and_fallback),
        cmocka_unit_test(bad_profiles_name_file_line_and_cause),
        cmocka_unit_test(the_audit_passes_what_ships_and_finds_each_flaw),
        cmocka_unit_test(differences_and_cpp),
        cmocka_unit_test(a_change_of_profile_is_found_on_any_sm_and_at_any_size),
        cmocka_unit_test(a_rules_text_stays_on_its_line),
        cmocka_unit_test(a_condition_or_knob_that_the_primitive_lacks_is_named),
        cmocka_unit_test(saving_a_rule_keeps_the_others),
    };
    return RUN_TESTS(tests);
}
