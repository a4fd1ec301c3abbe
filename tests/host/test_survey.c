/* What a tree's public calls show, with stand-ins for nvcc and nvdisasm. .ci/trees does the same with real ones. */
#include "engine/engines/cub/members.h"
#include "engine/jobs/survey/sass.h"
#include "tests/support/harness.h"

#define REVIEW "SCANSCOPE_DRIVER=absent scanscope review --ref-cccl old --cmp-cccl new "
#define SCAN "--primitive scan --type i32 --op sum --sm 90 "
#define RADIX_TUNING "cub/device/dispatch/tuning/tuning_radix_sort.cuh"

/* Two equal trees, whose scan includes their code and their block, and whose radix sort has a tuning file. */
static void make_trees(const char *tuning) {
    (void)expect_exit(0, "rm -rf old new out");
    fake_tree("old", tuning);
    write_text("old/cub/device/device_scan.cuh", "#include <cub/tuning>\n#include <cub/code>\n#include <cub/block>\n");
    write_text("old/cub/device/device_radix_sort.cuh", "#include <" RADIX_TUNING ">\nSortKeys SortPairsDescending\n");
    write_text("old/cub/device/device_merge.cuh", "#include <cub/device/device_radix_sort.cuh>\nMergeKeys\n");
    (void)expect_exit(0, "cd old; mkdir -p cub/device/dispatch/tuning; echo 1 > " RADIX_TUNING
                         "; echo 'IADD R1, R2' > cub/code; echo 128 > cub/block; cp -r . ../new");
}

TEST(a_kernel_that_differs_has_its_diff_and_its_summary) {
    make_trees("7 107");
    write_text("new/cub/code", "IADD R7, R8\n@!P0 LDG.E R4, desc[UR4][R2.64]\nBAR.SYNC 0x0\n");
    const char *const text =
        expect_exit(1, REVIEW SCAN "--fail-on-change --output out; s=$?; cat out/review.md out/sass/*; exit $s").out;
    assert_contains(text, "instructions 2 to 4, global loads 0 to 1, barriers and fences 0 to 1; registers 4 to 6");
    assert_contains(text, " IADD R, R\n+@!P LDG.E R, desc[UR][R.64]\n+BAR.SYNC 0x0\n");
    assert_contains(text, "Launches: no change in the 7 calls that ran.");
    assert_contains(expect_exit(0, "cat out/report.html").out, "<ins>+BAR.SYNC 0x0</ins>");
    assert_contains(expect_exit(0, "scanscope show out/code.csv").out, "sass/001-Kernel-sm_90.diff");
    (void)expect_exit(0, "for t in launches fit headers; do scanscope show out/$t.csv || exit; done");
    assert_string_equal(
        expect_exit(0, "echo mine > out/sass/notes; " REVIEW "--primitive rle --output out; ls out/sass").out,
        "notes\n");
    assert_contains(expect_exit(0, "mkdir -p bin; cp " SOURCE_DIR
                                   "/tests/support/fake_*.sh bin; SCANSCOPE_NVCC=bin/fake_nvcc.sh " REVIEW SCAN)
                        .out,
                    "pip install nvidia-cuda-nvdisasm");
}

TEST(a_kernel_differs_by_its_attributes_too) {
    make_trees("7 107");
    (void)expect_exit(0, "echo .explicitcluster > new/cub/attributes; echo '#include <cub/attributes>' >> "
                         "new/cub/device/device_scan.cuh");
    assert_contains(expect_exit(1, REVIEW SCAN "--fail-on-change").out, "the same 2 instructions, with other");
}

TEST(a_far_algorithm_gets_a_glance_only_if_the_selection_has_changed) {
    make_trees("7 107");
    (void)expect_exit(
        0, "for t in old new; do echo '#include <cub/code>' > $t/cub/far; echo '#include <cub/far>' > $t/cub/farther;"
           "echo '#include <cub/farther>' >> $t/cub/device/device_radix_sort.cuh; done; echo EXIT > new/cub/code");
    (void)expect_exit(0, "echo '#include <cub/code>' | tee -a */cub/device/device_run_length_encode.cuh");
    assert_lacks(expect_exit(0, REVIEW "--sm 90").out, "More than a call or two");
    write_text("new/cub/tuning", "9 90\n");
    assert_contains(expect_exit(0, REVIEW "--sm 90").out, "More than a call or two of radix_sort");
}

TEST(a_header_that_would_hide_one_of_the_systems_counts) {
    make_trees("7 107");
    write_text("new/features.h", "#error hidden\n");
    assert_contains(expect_exit(3, REVIEW "--fail-on-change").out, "features.h (new)");
}

TEST(a_change_of_host_code_shows_in_the_launches_and_may_not_fit) {
    make_trees("7 107");
    write_text("new/cub/block", "256\n");
    const char *text = expect_exit(1, REVIEW SCAN).out;
    assert_contains(text, "Machine code: identical in the 7 kernels that were compared, on sm_90.");
    assert_contains(text,
                    "Kernel from grid 2233, block 128, dynamic shared 0 to grid 2233, block 256, dynamic shared 0");
    assert_contains(text, "Kernel is launched with 256 threads, and was compiled for at most 128");
    write_text("old/cub/block", "256\n");
    write_text("new/cub/code", "EXIT\n");
    assert_contains(expect_exit(0, REVIEW SCAN).out, "7 more failures are old");
    write_text("new/cub/block", "64\n");
    assert_contains(expect_exit(1, REVIEW SCAN).out, "the policy has 128 threads, but Kernel is launched with 64");
}

TEST(the_check_names_a_tile_that_its_kernel_lacks_on_an_sm_that_nvcc_lacks) {
    make_trees("7 107 huge_rle");
    assert_string_equal(
        expect_exit(0, "scanscope policy --cccl old --check --format csv | " COLUMNS_NAMED "primitive,sm").out,
        "primitive,sm\nrle,107\n");
    assert_contains(expect_exit(1, "scanscope policy --cccl old --check --primitive rle").out,
                    "is not the kernel of 128 threads of 99 items");
    (void)expect_exit(0, "scanscope policy --cccl old --check --primitive rle --sm 100");
    assert_contains(
        expect_exit(3, "FAKE_NVCC_NAMES=unique scanscope policy --cccl old --check --primitive unique,scan --sm 90")
            .err,
        "no such member");
}

TEST(each_part_works_without_the_selectors) {
    make_trees("7 90 unknown");
    write_text("new/cub/tuning", "9 90 unknown\n");
    const char *text = expect_exit(1, REVIEW SCAN "--fail-on-change").out;
    assert_contains(text, "sm_90: items_per_thread from 7 to 9");
    assert_contains(text, "The selectors of scan, and so their other types");
    (void)expect_exit(
        0, "sed -i s/unknown/silent/ old/cub/tuning new/cub/tuning; sed -i s/3006/2008/ old/cuda/std/__cccl/version.h");
    text = expect_exit(1, REVIEW SCAN "--fail-on-change").out;
    assert_contains(text, "Selection: not known.");
    assert_contains(text, "from grid 2233, block 128, dynamic shared 0 to grid 1737");
    assert_contains(text, "as lookahead: in the old tree, CCCL 2.8.0 has no tuning API");
}

TEST(a_call_that_does_not_compile_takes_no_other_with_it) {
    make_trees("7 107");
    write_text("new/cub/code", "EXIT\n");
    const char *const text = expect_exit(0, "XDG_CACHE_HOME=$PWD/cold FAKE_NVCC_NAMES=iterators " REVIEW SCAN).out;
    assert_contains(text, "Machine code: 6 of 6 kernels changed");
    assert_contains(text, "scan i32 sum, iterators: nvcc: error: no such member");
}

TEST(a_tree_that_does_not_compile_does_not_pass) {
    make_trees("7 107");
    write_text("new/cub/tuning", "7 107 broken\n");
    assert_contains(expect_exit(1, REVIEW SCAN).out, "it no longer compiles: ");
    write_text("old/cub/tuning", "8 107 broken\n");
    assert_contains(expect_exit(2, REVIEW SCAN).err, "a tree does not compile");
}

TEST(another_algorithms_tuning_is_found_for_a_type_outside_the_sample) {
    make_trees("7 100");
    (void)expect_exit(0, "echo 2 > new/" RADIX_TUNING "; echo 9 100 > new/cub/tuning");
    const char *const text = expect_exit(0, REVIEW "--primitive radix_sort").out;
    assert_contains(text, "| radix_sort | i16 SortKeys; i16 SortKeys, 64-bit-offsets; i16 SortPairsDescending;");
    assert_contains(text, "| sm_100, sm_103, sm_107, sm_110, sm_120, sm_121: items_per_thread from 7 to 9 |");
    assert_contains(expect_exit(0, REVIEW).out,
                    "merge: they include a file of policies that differs, but have their own");
    assert_contains(
        expect_exit(0, "scanscope policy --ref-cccl old --cmp-cccl new --primitive radix_sort --type i16").out,
        "radix_sort on sm_100");
    assert_contains(
        expect_exit(
            0,
            "scanscope policy --cccl new --primitive others --type i16 --sm 100 --output p.csv; scanscope show p.csv")
            .out,
        "threads_per_block=128,items_per_thread=9");
    expect_refusal(2, "scanscope policy --primitive radix_sort", "only a CCCL tree");
    expect_refusal(2, "scanscope policy --cccl new --primitive radix_sort,scan", "name them apart");
    expect_refusal(2, REVIEW "--primitive radix", "radix_sort");
    expect_refusal(2, "scanscope verify --cccl new --primitive radix_sort", "non_trivial_runs");
}

TEST(the_users_own_kernels_are_compared_though_no_call_includes_the_header) {
    make_trees("7 107");
    (void)expect_exit(0, "echo > old/cub/device/device_scan.cuh; echo > new/cub/device/device_scan.cuh; echo BRA > "
                         "new/cub/code; touch 'my file.cu'");
    assert_contains(expect_exit(3, REVIEW "--fail-on-change").out, "1 header that no call under review includes");
    assert_contains(expect_exit(1, REVIEW "--fail-on-change --also 'my file.cu'").out,
                    "| my file.cu | sm_80, sm_90, sm_100 | Kernel | DIFFERENT |");
    expect_refusal(2, REVIEW "--also absent.cu", "there is no file absent.cu");
}

static void add_kernel(Text *facts, const char *name, uint32_t sm, uint64_t hash) {
    facts_add(facts, (Fact){FACT_KERNEL, 0, sm, .code = {short_printf("%s", name), hash, 8}}, name);
}

TEST(kernels_pair_by_their_code_and_then_by_name) {
    static const char *const statuses[] = {"SAME", "DIFFERENT", "ADDED", "REMOVED"};
    static const Opened opened = {ENGINE_CUB};
    Survey survey = {{&opened, &opened}};
    Table table = table_new(&CODE_TABLE);
    List pairs = {0};
    survey_add(&survey, &(Specimen){PRIMITIVE_COUNT, .name = "call"});
    add_kernel(&survey.facts[SIDE_REF], "Init", 90, 1);
    add_kernel(&survey.facts[SIDE_REF], "Scan", 90, 2);
    add_kernel(&survey.facts[SIDE_REF], "Gone", 90, 3);
    add_kernel(&survey.facts[SIDE_CMP], "Renamed", 90, 1);
    add_kernel(&survey.facts[SIDE_CMP], "Scan", 90, 4);
    add_kernel(&survey.facts[SIDE_CMP], "Gone", 100, 3);
    survey_put_code(&survey, &table, &pairs);
    assert_true(table.rows == COUNT_OF(statuses) && pairs.count == 1);
    for (size_t row = 0; row < COUNT_OF(statuses); ++row) {
        assert_string_equal(table_get(&table, row, COLUMN_STATUS), statuses[row]);
    }
    table_free(&table);
    list_free(&pairs);
    survey_free(&survey);
}

TEST(a_listing_loses_its_numbers_and_keeps_its_constants) {
    Text text = {0};
    sass_normalise("\n.text.f2:\n /*0000*/ EXIT ;\n.text.f:\n  /*0000*/   LDC.U8 R1, c[0x0][0x28] ;\n.L_x_0:\n"
                   "  /*0010*/ @!UP1 BRA `(.L_x_0);\n  /*0020*/ R2P PR, R12.reuse, RZ ;\n  /*0030*/ NOP;\n"
                   "//--------- .text.g ---\n  /*0000*/ RET ;\n",
                   "f", &text);
    assert_string_equal(text_string(&text), "LDC.U8 R, c[0x0][0x28]\n@!UP BRA label\nR2P PR, R, RZ\n");
    assert_true(sass_is_name("sass/001-Kernel-sm_90.diff") && !sass_is_name("sass/1/../../x-sm_9.diff"));
    text_free(&text);
}

TEST(a_renamed_member_is_no_change_at_any_depth) {
    Text how = {0};
    assert_false(members_differ_nested("p { .a = q { .block_threads = 128, .n = 2 } }",
                                       "P { .b = Q { .threads = 128 }, .a = Q { .n = x::2 } }", &how));
    assert_true(members_differ_nested("P { .a = Q { .n = 2 }, .b = Q { .n = 2 } }",
                                      "P { .a = Q { .n = 2 }, .b = Q { .n = 3, .m = 1 } }", &how));
    assert_string_equal(text_string(&how), "b.n from 2 to 3, b.m from absent to 1");
    text_free(&how);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_kernel_that_differs_has_its_diff_and_its_summary),
        cmocka_unit_test(a_kernel_differs_by_its_attributes_too),
        cmocka_unit_test(a_far_algorithm_gets_a_glance_only_if_the_selection_has_changed),
        cmocka_unit_test(a_header_that_would_hide_one_of_the_systems_counts),
        cmocka_unit_test(a_change_of_host_code_shows_in_the_launches_and_may_not_fit),
        cmocka_unit_test(the_check_names_a_tile_that_its_kernel_lacks_on_an_sm_that_nvcc_lacks),
        cmocka_unit_test(each_part_works_without_the_selectors),
        cmocka_unit_test(a_call_that_does_not_compile_takes_no_other_with_it),
        cmocka_unit_test(a_tree_that_does_not_compile_does_not_pass),
        cmocka_unit_test(another_algorithms_tuning_is_found_for_a_type_outside_the_sample),
        cmocka_unit_test(the_users_own_kernels_are_compared_though_no_call_includes_the_header),
        cmocka_unit_test(kernels_pair_by_their_code_and_then_by_name),
        cmocka_unit_test(a_listing_loses_its_numbers_and_keeps_its_constants),
        cmocka_unit_test(a_renamed_member_is_no_change_at_any_depth),
    };
    return RUN_TESTS(tests);
}
