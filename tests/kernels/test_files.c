/* A user's file on a real GPU: the examples pass, and each usual mistake fails and is named. tests/host/test_source.c
 * has what needs no GPU. */
#include "tests/support/harness.h"

#define EXAMPLES "\"${SCANSCOPE_TEST_KIT:-" SOURCE_DIR "}\"/examples/kernels/"
#define LOAD "s/first + i < n ? ss_total(values.first + i.) : ss_identity();/"
#define CLEARS_LESS "s/0, cleared_bytes, stream/0, 4, stream/;"

static const struct {
    const char *name;
    const char *edit; /* of lookback.cu, for sed */
    const char *flags;
    const char *mistake;
    const char *line; /* of the file, which must be named; NULL if none need be */
} plants[] = {
    {"fence", "/whoever sees/d", "", "missing __threadfence"},
    {"silent", "/flag = kind/d", "--case tile+1", "a flag that is never set", "flag == NOTHING_YET"},
    {"aligned",
     LOAD "first + i + 1 < n ? (i % 2 ? pair.y : pair.x) : first + i < n ? values[first + i] : 0;/;"
          "s/^ *items.i. = /const auto pair = first + i + 1 < n ? ((longlong2 *)values)[(first + i) >> 1] : "
          "longlong2{}; &/",
     "", "assumed alignment", "const auto pair"},
    {"past_end", LOAD "values[first + i];/", "", "past the end", "items.i. = values"},
    {"index", "s/const int64_t first/const int first/", "--type i32 --n 2^31+4096 --case random", "32 bits"},
    {"stream", "s/, 0, stream>>>/>>>/", "--case late-input", "wrong stream"},
    {"memset", "s/cudaMemsetAsync(\\(.*\\), stream)/cudaMemset(\\1)/", "--case late-input", "wrong stream"},
    {"barrier", "/tile_prefix = prefix/,/running = tile_prefix/{/__syncthreads/d}", "", "missing __syncthreads"},
    {"uncleared", CLEARS_LESS, "", "not cleared"},
    {"stale", CLEARS_LESS "s/while (flag == NOTHING_YET/& || flag > HAS_PREFIX/", "", "not cleared"},
    {"stores", "s/if (first + i < n)/if (first + i <= n)/", "--case tile+1", "write outside"},
    {"scratch", "s/+ cleared_bytes;/+ cleared_bytes - 4;/", "", "too little scratch"},
    {"empty", "s/ || n == 0//", "", "no blocks"},
};

/* They are checked side by side, but for the first: a race shows best on an idle GPU. */
TEST(each_usual_mistake_fails_and_is_named) {
    Text commands = {0};
    for (size_t i = 0; i < COUNT_OF(plants); ++i) {
        const char *const name = plants[i].name;
        (void)expect_exit(1, "sed '%s' " EXAMPLES "lookback.cu > %s.cu; cmp %s.cu " EXAMPLES "lookback.cu",
                          plants[i].edit, name, name);
        text_printf(&commands, "scanscope verify --source %s.cu --timeout 3 %s >%s.log 2>&1; echo exit $? >>%s.log\n",
                    name, plants[i].flags, name, name);
    }
    write_text("commands", commands.bytes);
    (void)expect_exit(0, "head -1 commands | sh && tail -n +2 commands | xargs -d '\\n' -n 1 -P 6 sh -c");
    (void)expect_exit(0, "[ -z \"$RESULTS\" ] || tail -n 99 *.log > \"$RESULTS/plants.log\"");
    for (size_t i = 0; i < COUNT_OF(plants); ++i) {
        const char *const name = plants[i].name;
        assert_contains(expect_exit(0, "cat %s.log", name).out, "\nexit 1\n");
        assert_contains(expect_exit(0, "grep 'points to' %s.log", name).out, plants[i].mistake);
        if (plants[i].line != NULL) {
            (void)expect_exit(
                0,
                "n=$(grep -n '%s' %s.cu | cut -d: -f1); cat %s.log; grep -E \"where: %s.cu:($n|$((n + 1))):\" %s.log",
                plants[i].line, name, name, name, name);
        }
    }
    text_free(&commands);
}

TEST(the_examples_pass_every_check) {
    (void)expect_exit(0, "for name in three_pass lookback thrust; do "
                         "scanscope verify --source " EXAMPLES "$name.cu --output $name.csv & done; wait");
    assert_string_equal(
        expect_exit(0, "for name in three_pass lookback thrust; do "
                       "grep -c ,race,PASS, $name.csv; ! grep -E ',(FAIL|FAULT|HANG),' $name.csv || exit; done")
            .out,
        "1\n1\n1\n");
}

TEST(a_failure_has_its_program_which_passes_once_the_file_is_mended) {
    (void)expect_exit(0, "sed 's/+ cleared_bytes;/+ cleared_bytes - 4;/' " EXAMPLES "lookback.cu > mine.cu");
    (void)expect_exit(1, "scanscope verify --source mine.cu --case tile --repro programs --output out.csv");
    Table table = read_table("out.csv");
    const char *const command = table_get(&table, 0, COLUMN_REPRO_COMMAND);
    assert_contains(table_get(&table, 0, COLUMN_REPRO_NOTE), "past the end of the scratch");
    assert_contains(expect_exit(0, "cp " EXAMPLES "lookback.cu mine.cu && %s", command).out, "PASS");
    table_free(&table);
}

TEST(work_on_another_stream_is_timed_only_if_the_calls_stream_waits_for_it) {
    write_text(
        "side.cu",
        "// scanscope: --type i64 --inclusive\n#define ss_run on_its_stream\n#include \"lookback.cu\"\n#undef ss_run\n"
        "cudaError_t ss_run(void *scratch, size_t &bytes, const ss_value *values, ss_result *out, int64_t n,\n"
        "                   cudaStream_t stream) {\n"
        "    static cudaStream_t side;\n"
        "    static cudaEvent_t event;\n"
        "    if (!side) cudaStreamCreateWithFlags(&side, cudaStreamNonBlocking), cudaEventCreate(&event);\n"
        "    cudaEventRecord(event, stream), cudaStreamWaitEvent(side, event);\n"
        "    on_its_stream(scratch, bytes, values, out, n, side), cudaEventRecord(event, side);\n"
        "    return JOINS ? cudaStreamWaitEvent(stream, event) : cudaSuccess;\n"
        "}\n");
    (void)expect_exit(0, "cp " EXAMPLES "lookback.cu . && for n in 0 1; do "
                         "{ echo \"#define JOINS $n\"; cat side.cu; } > joins$n.cu; done");
    (void)expect_exit(1, "scanscope compare --ref-source lookback.cu --cmp-source joins0.cu --cmp-source joins1.cu "
                         "--n 2^24 --output out.csv");
    Table table = read_table("out.csv");
    assert_string_equal(table_get(&table, 0, COLUMN_CMP_CHECK), "FAIL");
    assert_false(table_filled(&table, 0, COLUMN_CMP_US));
    assert_true(table_real(&table, 1, COLUMN_CMP_US) > table_real(&table, 1, COLUMN_REF_US) / 2);
    table_free(&table);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_usual_mistake_fails_and_is_named),
        cmocka_unit_test(the_examples_pass_every_check),
        cmocka_unit_test(a_failure_has_its_program_which_passes_once_the_file_is_mended),
        cmocka_unit_test(work_on_another_stream_is_timed_only_if_the_calls_stream_waits_for_it),
    };
    return harness_has_gpu() ? RUN_TESTS(tests) : EXIT_SKIPPED;
}
