/* The kernels through NVRTC and the assembler, for real targets. No GPU is needed. */
#include "engine/cuda/compiler.h"
#include "engine/emu/emulator.h"
#include "engine/engines/notation.h"
#include "engine/engines/own/watch.h"
#include "tests/support/harness.h"
#include "tuning/problem/axes.h"

#include <stdlib.h>

static Table compile(const char *flags) {
    (void)expect_exit(0, "scanscope policy --resources --output out.csv %s", flags);
    Table table = read_table("out.csv");
    assert_true(table.rows > 0);
    for (size_t row = 0; row < table.rows; ++row) {
        assert_true(table_real(&table, row, COLUMN_REGISTERS) >= 16 &&
                    table_real(&table, row, COLUMN_BLOCKS_PER_SM) >= 1);
    }
    return table;
}

static void expect_no_spills(const char *flags, size_t rows) {
    Table table = compile(flags);
    assert_int_equal(table.rows, rows);
    assert_int_equal(count_rows(&table, COLUMN_SPILL_BYTES, "0"), table.rows);
    assert_int_equal(count_rows(&table, COLUMN_STACK_BYTES, "0"), table.rows);
    table_free(&table);
}

#define BOTH "--sm 90 --algorithm all --n 2^28 --primitive "

TEST(the_sm_90_policies_do_not_spill) {
    expect_no_spills(BOTH "scan,scan_by_key,rle,unique --type i8,i128", 16);
    if (getenv("SCANSCOPE_TEST_LONG") != NULL) {
        expect_no_spills(BOTH "scan,scan_by_key,rle,unique --type i16,i32,i64,f16,f64", 40);
    }
    expect_no_spills(BOTH "select,partition,reduce_by_key,non_trivial_runs --type i8,i128", 16);
    expect_no_spills(BOTH "select --type f16,i128 --where 'x * 3 > 7'", 4);
}

TEST(every_generation_compiles) {
    Table table = compile("--sm 75 --type bf16 --n 2^28");
    assert_int_equal(count_rows(&table, COLUMN_COMPILED_SM, "75"), PRIMITIVE_COUNT);
    table_free(&table);
    table = compile(getenv("SCANSCOPE_TEST_LONG") != NULL
                        ? "--sm 80,86,107,120,130 --primitive scan,scan_by_key,rle,unique --type bf16 --n 2^28"
                        : "--sm 80,86,107,120,130 --primitive scan --type bf16 --n 2^28");
    for (size_t row = 0; row < table.rows; ++row) {
        assert_in_range(table_real(&table, row, COLUMN_SM) - table_real(&table, row, COLUMN_COMPILED_SM), 0, 10);
    }
    table_free(&table);
    table = compile("--sm 80 --type f32 --op max --algorithm lookahead --n 2^28");
    assert_int_equal(count_rows(&table, COLUMN_LA_COPY, "async"), PRIMITIVE_COUNT);
    table_free(&table);
    table =
        compile("--sm 89 --primitive scan,scan_by_key,rle,unique --type f32 --op max --algorithm lookahead --n 2^28");
    assert_int_equal(count_rows(&table, COLUMN_LA_COPY, "async"), 4);
    table_free(&table);
    table = compile("--sm 90 --primitive scan --type f64 --deterministic --algorithm lookback --n 1");
    table_free(&table);
}

TEST(conversions_tuples_and_the_example_operators_do_not_spill) {
    expect_no_spills(BOTH "scan --type bool,f32 --out-type f64", 4);
    expect_no_spills(BOTH "scan --type c32 --op prod", 2);
    expect_no_spills(BOTH "reduce_by_key,partition --type u8+f64", 4);
    expect_no_spills(BOTH "scan --type f32+f32 --op-file " EXAMPLE_OPERATORS "recurrence.c", 2);
    expect_no_spills(BOTH "scan_by_key --type f32+i32 --op-file " EXAMPLE_OPERATORS "argmax.c", 2);
    expect_no_spills(BOTH "scan --type f32 --op-file " EXAMPLE_OPERATORS "logaddexp.c", 2);
}

TEST(an_operator_in_plain_c_compiles_for_the_device) {
    expect_no_spills("--sm 90 --n 9 --primitive scan --type f32+i32 --op-file " PLAIN_OPERATOR, 1);
}

/* No command compiles a watched kernel without a GPU to run it on. */
static void expect_watched_to_compile(Problem problem, CallForm form, const char *policy) {
    const DeviceInfo device = emulator_info(90);
    CudaApi api = {0};
    Sources sources = {0};
    Selection selection;
    Plan plan;
    Plan to_run;
    Text binary = {0};
    Error error = {0};
    assert_true(select_by_text_or_rule(policy, NULL, &problem, &device.limits, FORCE_NOTHING, &selection, &error) &&
                plan_of_selection(&plan, &problem, &selection, &device.limits, &device, &error));
    plan.form = form;
    assert_true(watch_has_form(&plan, form) && watch_plan_to_run(&plan, &device, &to_run, &error));
    KernelSpec spec = kernel_spec(&to_run);
    if (!cuda_open(&api, LIBRARY_NVRTC, &error) || !sources_load(&sources, NULL, &error) ||
        !compiler_build(&api, &sources, &spec, PURPOSE_RUN, &binary, &error)) {
        fail_msg("%s", error.message);
    }
    assert_non_null(memmem(text_string(&binary), binary.length, "ss_watch_log", strlen("ss_watch_log")));
    text_free(&binary);
    kernel_spec_free(&spec);
    sources_free(&sources);
}

TEST(the_watched_forms_compile) {
    const OperatorFile *file = NULL;
    assert_true(operator_file_read(EXAMPLE_OPERATORS "recurrence.c", 0, &file, &(Error){0}));
    Problem tuples = settings_problem(PRIMITIVE_SCAN, (Settings){[FIELD_TYPE] = "f32+f32"});
    tuples.op = OP_FILE;
    tuples.has_op_file = true;
    tuples.op_file = file->label;
    expect_watched_to_compile(tuples, CALL_WATCHED_OPERATOR, "lookback:threads=64,items=2");
    expect_watched_to_compile(settings_problem(PRIMITIVE_SCAN, (Settings){[FIELD_TYPE] = "u16", [FIELD_OP] = "prod"}),
                              CALL_WATCHED_OPERATOR, "lookahead:warps=2,items=5,window=1,stages=2");
    expect_watched_to_compile(
        settings_problem(PRIMITIVE_SELECT, (Settings){[FIELD_TYPE] = "i8", [FIELD_WHERE] = "x & 6"}),
        CALL_WATCHED_PREDICATE, "lookback:threads=64,items=5");
}

TEST(a_spill_is_reported) {
    Table table = compile(
        "--sm 90 --primitive scan --type i64 --n 1 --policy lookback:threads=1024,items=48,load=direct,store=direct");
    assert_true(table_real(&table, 0, COLUMN_SPILL_BYTES) > 0);
    table_free(&table);
}

/* As after build.sh has fetched it. Without the loader's cache, nothing leads to the folder. */
TEST(nvrtc_works_from_a_folder_off_the_loaders_path) {
    (void)expect_exit(
        0, "N=$(scanscope devices | awk '$1 == \"nvrtc\" { print $NF }'); P=$(command -v scanscope);"
           "L=$(ldd $P | awk '/ld-linux/ { print $1 }'); LD_LIBRARY_PATH= XDG_CACHE_HOME=$PWD "
           "SCANSCOPE_NVRTC=$N $L --inhibit-cache $P policy --sm 90 --primitive scan --type i8 --n 1 --resources");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_sm_90_policies_do_not_spill),
        cmocka_unit_test(every_generation_compiles),
        cmocka_unit_test(conversions_tuples_and_the_example_operators_do_not_spill),
        cmocka_unit_test(an_operator_in_plain_c_compiles_for_the_device),
        cmocka_unit_test(the_watched_forms_compile),
        cmocka_unit_test(a_spill_is_reported),
        cmocka_unit_test(nvrtc_works_from_a_folder_off_the_loaders_path),
    };
    return RUN_TESTS(tests);
}
