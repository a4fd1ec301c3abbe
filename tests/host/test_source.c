/* verify and run of a user's file, on the simulated GPU. tests/kernels/test_files.c has real kernels. */
#include "engine/repro/locate.h"
#include "tests/support/harness.h"

#define SCAN "--primitive scan --type i32 --max-n 40000 "
#define SCANSCOPE ON_SIM "scanscope "
#define VERIFY SCANSCOPE "verify --source mine.cu --output out.csv "

static const char *cells(const char *columns) {
    return expect_exit(0, COLUMNS_NAMED "%s < out.csv", columns).out;
}

TEST(edge_cases_land_on_the_tile_that_the_launches_show) {
    simulated_file("mine.cu", SCAN "-DTUNE_THREADS=96 -DTUNE_ITEMS=7");
    (void)expect_exit(0, VERIFY);
    assert_contains(cells("engine,case,n,status,tile_items"), "source,tile+1,673,PASS,672\n");
    simulated_file("mine.cu", SCAN "-DFLAW=FIXED_GRID");
    assert_contains(expect_exit(0, VERIFY "--case tile").err, "show no tile");
    simulated_file("mine.cu", SCAN "-DFLAW=FIXED_GRID --tile 500");
    assert_lacks(expect_exit(0, VERIFY "--case tile").err, "show no tile");
    assert_contains(cells("case,n"), "tile,500\n");
}

TEST(each_mistake_fails_and_is_named) {
    static const char *const flaws[][3] = {
        {"LOSES_CARRY", "", "a carry between tiles that is lost, repeated or misplaced\n  shrunk to: n = 193 "},
        {"TRUSTS_SCRATCH", "--case tile", "state that is not cleared"},
        {"KEEPS_FLAG", "--case used-scratch", "an earlier call's flags"},
        {"SHUNS_MINUS_ONE", "--case sentinel-minus-one", "stands for \"none\""},
        {"OVERRUNS", "--case tile", "too little scratch"},
        {"STORES_PAST_END", "--case tile+1", "a write outside an array"},
        {"NEEDS_ALIGNMENT", "--case shifted", "an assumed alignment"},
        {"LAUNCHES_NOTHING", "--case empty", "a launch of no blocks"},
        {"EXITS", "--case one", "it called exit(7)"},
        {"CRASHES", "--case one", "crashed on the host, at mine.cu:"},
        {"SPINS", "--case one --timeout 3.9 --fail-fast", "still busy on the host after 1 s, at mine.cu:"},
        {"FAULTS", "--case tile+1", "an index that is out of bounds"},
        {"PADS_BADLY --op max", "--case watched-operator", "on what lies past the end"}};
    for (size_t i = 0; i < COUNT_OF(flaws); ++i) {
        simulated_file("mine.cu", short_printf("--max-n 40000 -DFLAW=%s", flaws[i][0]).text);
        assert_contains(expect_exit(1, VERIFY "%s", flaws[i][1]).err, flaws[i][2]);
    }
}

TEST(every_primitive_has_its_arrays_in_the_librarys_order) {
    static const char *const problems[] = {
        "scan_by_key --key-type i16 --inclusive", "rle --length-type i64",
        "non_trivial_runs --length-type i32",     "unique",
        "unique_by_key --key-type i16",           "select",
        "partition --where 'x % 3 == 1'",         "reduce_by_key --key-type i8 --op max",
        "segmented_scan --length-type i64",       "three_way_partition --where-second 'x % 2'"};
    simulated_file("mine.cu", "");
    for (size_t i = 0; i < COUNT_OF(problems); ++i) {
        (void)expect_exit(0, VERIFY "--primitive %s --type i32 --n 1000", problems[i]);
        assert_contains(cells("status"), "PASS");
    }
}

/* It rounds one way throughout on equal values, as no tree of sums does. */
TEST(a_float_sum_in_order_is_right) {
    simulated_file("mine.cu", "--type f32 --deterministic --max-n 40000");
    (void)expect_exit(0, VERIFY "--case same-bits-tenths");
}

TEST(only_what_is_past_a_stated_limit_is_skipped) {
    simulated_file("mine.cu", "--align=16 --max-n 2^12 --multiple 64 --not-in-place -DFLAW=NEEDS_ALIGNMENT");
    (void)expect_exit(0, VERIFY);
    const char *const rows = cells("case,status,detail");
    assert_contains(rows, "tile,PASS");
    assert_contains(rows, "tile+1,SKIP,the file states --multiple 64");
    assert_contains(rows, "alignments,SKIP,the file states --align 16");
    assert_contains(rows, "in-place,SKIP,the file states --not-in-place");
    assert_contains(rows, "SKIP,the file states --max-n 2^12");
}

TEST(a_file_as_editors_save_it_reads_the_same) {
    simulated_file("plain.cu", "");
    (void)expect_exit(0, "{ printf '\\357\\273\\277 /* Scanscope: --type=i16  --inclusive */\\n'; cat plain.cu; } |"
                         "sed 's/$/\\r/' > 'my file.cu'");
    (void)expect_exit(0, SCANSCOPE "verify --source 'my file.cu' --case one --output out.csv");
    assert_contains(cells("type,inclusive,status"), "i16,true,PASS");
    (void)expect_exit(0,
                      "{ printf 'int first; // scanscope --type i16\\n//  --inclusive\\n'; cat plain.cu; } > mine.cu");
    (void)expect_exit(0, VERIFY "--case one");
    assert_contains(cells("type,inclusive,status"), "i16,true,PASS");
    write_text("mine.cu", "#include \"my file.cu\"\n");
    (void)expect_exit(0, "sed -i '1s/^[^ ]*//' 'my file.cu'");
    expect_refusal(2, VERIFY, "my file.cu has a scanscope: line and mine.cu has none");
    (void)expect_exit(0, "iconv -t UTF-16 plain.cu > mine.cu");
    expect_refusal(2, VERIFY, "save it as UTF-8");
}

TEST(a_line_that_is_not_understood_is_refused) {
    static const char *const lines[][2] = {{"--typ i32", "mine.cu:1: '--typ' is not for this line"},
                                           {"--n 1000", "'--n' is not for this line"},
                                           {"--type i33", "--type"},
                                           {"--align 24", "a power of two"},
                                           {"--tile", "--tile needs a value"},
                                           {"--max-n 10 --multiple 64", "above its --max-n"},
                                           {"-D X", "as one word"}};
    for (size_t i = 0; i < COUNT_OF(lines); ++i) {
        simulated_file("mine.cu", lines[i][0]);
        expect_refusal(2, VERIFY, lines[i][1]);
    }
    simulated_file("mine.cu", "");
    expect_refusal(2, VERIFY "--sm 80", "--sm does not go with it");
    expect_refusal(2, VERIFY "--device emu", "need a GPU");
    expect_refusal(2, SCANSCOPE "verify --engine source", "needs --source");
    expect_refusal(2, SCANSCOPE "verify --source absent.cu", "no plain file absent.cu");
}

TEST(a_compilers_error_has_the_users_line) {
    simulated_file("mine.cu", "");
    write_text("mine.cu", "\n#include \"part.h\"\n");
    write_text("part.h", "\n\nint broken = ;\n");
    expect_refusal(2, VERIFY, "mine.cu does not compile for scan i32 sum: part.h:3:");
    write_text("part.h", "void open() {\n");
    expect_refusal(2, VERIFY, "it ends too soon");
    write_text("part.h", "cudaError_t ss_run(int) { return cudaSuccess; }\n");
    expect_refusal(2, VERIFY,
                   "it must define cudaError_t ss_run(void *scratch, size_t &scratch_bytes, const ss_value *");
}

/* The second header is named by a macro, so only the compiler knows of it. */
TEST(a_changed_header_is_never_answered_from_the_cache) {
    simulated_file("real.cu", "");
    write_text("mine.cu", "#include \"near.h\"\n#include FAR\n#include \"real.cu\"\n");
    write_text("near.h", "#define QUOTE(name) #name\n#define FAR QUOTE(far.h)\n");
    write_text("far.h", "");
    for (uint32_t i = 0; i < 2; ++i) {
        (void)expect_exit(0, "FAKE_NVCC_LOG=$PWD/compiles " VERIFY "--case tile+1");
    }
    assert_string_equal(expect_exit(0, "cat compiles").out, "compiled\n");
    write_text("far.h", "#define FLAW LOSES_CARRY\n");
    (void)expect_exit(1, VERIFY "--case tile+1");
}

TEST(run_prints_only_a_right_result) {
    simulated_file("mine.cu", "--inclusive -DFLAW=LOSES_CARRY");
    write_text("in.csv", "value\n1\n2\n3\n");
    assert_string_equal(expect_exit(0, SCANSCOPE "run --source mine.cu --input in.csv").out, "value\n1\n3\n6\n");
    (void)expect_exit(0, "seq 400 > in.csv");
    expect_refusal(1, SCANSCOPE "run --source mine.cu --input in.csv", "output[192] is 193, expected 18721");
}

TEST(only_a_branch_that_goes_back_gets_a_time_limit) {
    char ptx[] = ".visible .entry k(\n.param .u64 p\n)\n{\n\t@%p1 bra \t$L__BB0_2;\n$L__BB0_1:\n\tld.volatile.u32 %r1, "
                 "[%rd1];\n\t@%p2 bra \t$L__BB0_1;\n$L__BB0_2:\n\tret;\n}\n";
    Text out = {0};
    locate_limit_loops(ptx, 1000, &out);
    assert_contains(out.bytes, "%ss_birth, %globaltimer;\n\t@%p1 bra");
    assert_contains(out.bytes, "1000; @%ss_late trap;\n\t@%p2 bra");
    text_free(&out);
}

TEST(a_faults_line_counts_before_that_of_a_block_which_waits_for_it) {
    static const char trap[] = "========= Trace/breakpoint trap\n=========     at wait(int *)+0x80 in part.h:7\n"
                               "=========         Device Frame: k(int *)+0x10 in mine.cu:30\n=========\n";
    static const char fault[] = "========= Invalid __global__ read of size 8 bytes\n"
                                "=========     at load(int *)+0x80 in library.h:99\n"
                                "=========         Device Frame: k(int *)+0x10 in mine.cu:12\n";
    KernelFile file;
    char report[512];
    char found[128];
    write_text("mine.cu", "#include \"part.h\"\n");
    assert_true(kernel_file_read("mine.cu", &file, &(Error){0}));
    FORMAT(report, "%s", trap);
    assert_true(locate_read_report(report, &file, SHOWS_HANG, found, sizeof found));
    assert_string_equal(found, "part.h:7: a thread never leaves the loop that ends here");
    FORMAT(report, "%s%s", trap, fault);
    assert_true(locate_read_report(report, &file, SHOWS_FAULT, found, sizeof found));
    assert_string_equal(found, "mine.cu:12: Invalid __global__ read of size 8 bytes");
    kernel_file_free(&file);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(edge_cases_land_on_the_tile_that_the_launches_show),
        cmocka_unit_test(each_mistake_fails_and_is_named),
        cmocka_unit_test(every_primitive_has_its_arrays_in_the_librarys_order),
        cmocka_unit_test(a_float_sum_in_order_is_right),
        cmocka_unit_test(only_what_is_past_a_stated_limit_is_skipped),
        cmocka_unit_test(a_file_as_editors_save_it_reads_the_same),
        cmocka_unit_test(a_line_that_is_not_understood_is_refused),
        cmocka_unit_test(a_compilers_error_has_the_users_line),
        cmocka_unit_test(a_changed_header_is_never_answered_from_the_cache),
        cmocka_unit_test(run_prints_only_a_right_result),
        cmocka_unit_test(only_a_branch_that_goes_back_gets_a_time_limit),
        cmocka_unit_test(a_faults_line_counts_before_that_of_a_block_which_waits_for_it),
    };
    return RUN_TESTS(tests);
}
