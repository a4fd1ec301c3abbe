/* What a review says of trees whose selections and compiled kernels agree, with a stand-in for nvcc. */
#include "engine/engines/cub/parts.h"
#include "engine/jobs/review/review.h"
#include "tests/support/harness.h"

#define REVIEW "scanscope review --ref-cccl old --cmp-cccl new "
#define DISPATCH "cub/device/dispatch/scan.cuh"

enum {
    SCANS = 1U << PRIMITIVE_SCAN | 1U << PRIMITIVE_SCAN_BY_KEY,
    SELECTS = 1U << PRIMITIVE_SELECT | 1U << PRIMITIVE_UNIQUE | 1U << PRIMITIVE_UNIQUE_BY_KEY
};

/* Two equal trees, in which the scans and the selections each include a header of their own. */
static void make_trees(void) {
    (void)expect_exit(0, "rm -rf old new");
    fake_tree("old", "7 107");
    (void)expect_exit(0, "mkdir -p old/cub/device/dispatch old/thrust/system/cuda/detail");
    write_text("old/cub/device/device_scan.cuh", "#if NEWER\n#  include <" DISPATCH ">\n#endif\n");
    write_text("old/cub/device/device_select.cuh", "// #include <" DISPATCH ">\n#include \"../agent.cuh\"\n");
    write_text("old/cub/device/device_partition.cuh", "#include <thrust/tag.h>\n");
    write_text("old/thrust/tag.h", "#include SYSTEM_HEADER(tag.h)\n");
    (void)expect_exit(0, "cd old; echo 'int grid = 1;' | tee " DISPATCH
                         " cub/agent.cuh cub/sort.cuh thrust/system/cuda/detail/tag.h;"
                         "cp -r . ../new");
}

static List compare_trees(void) {
    CubTree old = {0};
    CubTree new = {0};
    List changes = {0};
    Error error;
    assert_true(cccl_open(&old.cccl, "old", &error) && cccl_open(&new.cccl, "new", &error));
    old.opened.hash = old.cccl.hash;
    new.opened.hash = new.cccl.hash;
    assert_true(cub_compare_headers(&old.opened, &new.opened, &changes, &error));
    return changes;
}

TEST(only_comments_and_spacing_are_no_difference) {
    static const struct {
        const char *old, *new;
        bool differ;
    } edits[] = {
        {"f(1, 2);\n", "// why\n\n  f(/* n */ 1,2); /* two\nlines */\r\n", false},
        {"int n = 1'000; // a\n", "int n = 1'000; // b", false},
        {"char c = '\"'; // a\n", "char c = '\"'; // b\n", false},
        {"#define A 1 \\\n + 2\n", "#define A 1 + 2\n", false},
        {"f(\"http://a\");\n", "f(\"http://b\");\n", true},
        {"f(\"\\\"/*\", 1); /* */\n", "f(\"\\\"/*\", 2); /* */\n", true},
        {"f(R\"x(\" // a)x\");\n", "f(R\"x(\" // b)x\");\n", true},
        {"f(\"a b\");\n", "f(\"a  b\");\n", true},
        {"// note\nf();\n", "// note \\\nf();\n", true},
        {"#define F(x) x\n", "#define F (x) x\n", true},
        {"#define A\nf();\n", "#define A f();\n", true},
        {"a - -b;\n", "a --b;\n", true},
        {"#error don't\nf(1);\n", "#error don't\nf(2);\n", true},
        {"// note\nf();\n", "// note \\ \t\nf();\n", true},
        {"// note\rf(1);\n", "// note\rf(2);\n", true},
        {"#include <a//b.h>\n", "#include <a//c.h>\n", true},
        {"#if __has_include(<a//b.h>)\n", "#if __has_include(<a//c.h>)\n", true},
        {"f(R\"(a\\\nb)\");\n", "f(R\"(ab)\");\n", true},
        {"f(BAR\"(\", \")\" \"//\", 1);\n", "f(BAR\"(\", \")\" \"//\", 2);\n", true},
        {"f(1'0, u8'a', \"'//\", 1);\n", "f(1'0, u8'a', \"'//\", 2);\n", true},
        {"\xEF\xBB\xBF#define A\nf();\n", "\xEF\xBB\xBF#define A f();\n", true},
        {"%:define A\nf();\n", "%:define A f();\n", true},
        {"#define F(x) x\n", "#define F/**/(x) x\n", true},
        {"a + +b;\n", "a++b;\n", true},
        {"f(L\"a\");\n", "f(L \"a\");\n", true},
        {"f(\"a\"_b);\n", "f(\"a\" _b);\n", true},
        {"f(0xe + 1);\n", "f(0xe+1);\n", true},
        {"min(a+b, c<::d>());\n", "min(\n    a + b,\n    c<\n ::d> ());\n", false},
        {"#if A&&B\n#include<a.h>\n", "#  if A && B\n  # include <a.h> // why\n", false},
        {"#define F(x) (x+1)\n", "#define F( x )(x + \\ \r\n 1)\r", false},
        {"f(R\"(\")\", 0x1'f'f); // a\n", "f( R\"(\")\" , 0x1'f'f ); // b\n", false},
    };
    make_trees();
    for (size_t i = 0; i < COUNT_OF(edits); ++i) {
        write_text("old/cub/sort.cuh", edits[i].old);
        write_text("new/cub/sort.cuh", edits[i].new);
        List changes = compare_trees();
        if (changes.count != edits[i].differ) {
            fail_msg("%zu changes from %s to %s", changes.count, edits[i].old, edits[i].new);
        }
        list_free(&changes);
    }
}

TEST(code_after_a_nul_is_compared) {
    make_trees();
    (void)expect_exit(0, "printf 'a;\\0b;' > old/cub/sort.cuh; printf 'a;\\0c;' > new/cub/sort.cuh");
    assert_contains(expect_exit(0, REVIEW "--sm 107").out, "Headers: 1 differs");
}

TEST(a_header_outside_the_libraries_counts_if_it_is_named) {
    static const char *const names[] = {"extra/z.h", "top.h", "cub/.hidden.h", "by_macro.h"};
    make_trees();
    write_text("old/" DISPATCH, "#include <extra//z.h>\n#include \"../../.hidden.h\"\n");
    write_text("old/cub/device/device_scan.cuh", "#include <" DISPATCH ">\n#define H <by_macro.h>\n#include H\n");
    (void)expect_exit(0, "cd old; mkdir extra; echo '#include \"../top.h\"' > extra/z.h;"
                         "touch top.h cub/.hidden.h by_macro.h; cp -r . ../new; echo 'int a;' > extra/test.cu");
    assert_contains(expect_exit(0, REVIEW "--sm 107").out, "Headers: identical");
    for (size_t i = 0; i < COUNT_OF(names); ++i) {
        (void)expect_exit(0, "cp -r old/. new; echo 'int b;' >> new/%s", names[i]);
        List changes = compare_trees();
        assert_int_equal(changes.count, 1);
        assert_string_equal(LIST_AT(&changes, const HeaderChange, 0)->name, names[i]);
        assert_int_equal(LIST_AT(&changes, const HeaderChange, 0)->included_by, SCANS);
        list_free(&changes);
    }
}

TEST(a_header_is_traced_to_the_primitives_that_include_it) {
    static const HeaderChange expected[] = {{"cub/agent.cuh", HEADER_REMOVED, SELECTS},
                                            {DISPATCH, HEADER_EDITED, SCANS},
                                            {"cub/fresh.cuh", HEADER_ADDED, SCANS},
                                            {"cub/sort.cuh", HEADER_EDITED, 0},
                                            {"thrust/system/cuda/detail/tag.h", HEADER_EDITED,
                                             1U << PRIMITIVE_PARTITION | 1U << PRIMITIVE_THREE_WAY_PARTITION}};
    make_trees();
    (void)expect_exit(0, "cd new; rm cub/agent.cuh; echo '#include <cub/fresh.cuh>' >> " DISPATCH
                         "; echo 'int b;' | tee cub/fresh.cuh cub/sort.cuh thrust/system/cuda/detail/tag.h");
    List changes = compare_trees();
    assert_int_equal(changes.count, COUNT_OF(expected));
    for (size_t i = 0; i < changes.count; ++i) {
        const HeaderChange *const change = LIST_AT(&changes, const HeaderChange, i);
        assert_string_equal(change->name, expected[i].name);
        assert_int_equal(change->fate, expected[i].fate);
        assert_int_equal(change->included_by & PRIMITIVE_FAMILIES, expected[i].included_by);
    }
    list_free(&changes);
}

TEST(an_edit_that_no_selection_shows_is_named_checked_and_timed) {
    make_trees();
    write_text("new/" DISPATCH, "int grid = 2;\n");
    (void)expect_exit(0, ON_SIM REVIEW "--sm 107 --primitive scan --n 2^12 --fail-on-slow --output out");
    const char *text = expect_exit(0, "cat out/review.md").out;
    assert_contains(text, "Headers: 1 differs beyond comments, included by scan.");
    assert_contains(text, DISPATCH ": scan, scan");
    assert_contains(text, "the arguments of launches");
    assert_contains(text, " PASS, 0 FAIL");
    assert_contains(text, "1 SAME");
    assert_lacks(text, "nothing changed");
    assert_lacks(expect_exit(0, "cat out/report.html").out, "UNCHANGED");
    (void)expect_exit(3, "SCANSCOPE_DRIVER=absent " REVIEW "--sm 107 --fail-on-slow");
}

/* The simulated GPU knows a kernel by its entry, in which the stand-in for nvcc puts the tree's cub/mark. */
TEST(a_check_fails_the_review_unless_the_old_tree_fails_it_alike) {
    make_trees();
    write_text("new/" DISPATCH, "int grid = 2;\n");
    write_text("new/cub/mark", "newer");
    const char *text = expect_exit(0, ON_SIM "SIM_WRONG=uint64_t " REVIEW "--primitive scan --n 2^12").out;
    assert_contains(text, " PASS, 0 FAIL");
    assert_contains(text, "more failures are old");
    assert_contains(text, "the old tree fails this too");
    text = expect_exit(1, ON_SIM "SIM_WRONG=uint64_t.*newer " REVIEW "--primitive scan --n 2^12").out;
    assert_contains(text, "Checks: FAILED");
    assert_lacks(text, "failures are old");
    text = expect_exit(1, ON_SIM "SIM_WRONG=uint64_t SIM_OVERRUNS=newer " REVIEW "--primitive scan --n 2^12").out;
    assert_contains(text, "Checks: FAILED");
}

/* Only the newer tree has deterministic sums, which no other GPU can run for sm_107. */
TEST(a_change_that_was_not_timed_does_not_pass_as_no_slower) {
    make_trees();
    (void)expect_exit(0, "sed -i s/3006/3004/ old/cuda/std/__cccl/version.h; echo 'int b;' > new/" DISPATCH);
    const Ran ran = expect_exit(3, ON_SIM REVIEW "--sm 107 --primitive scan --n 2^12 --fail-on-slow");
    assert_contains(ran.out, "1 SAME");
    assert_contains(ran.err, "changes of policy that were not timed: 1 of 1");
}

TEST(a_review_says_why_it_ran_nothing) {
    make_trees();
    write_text("new/" DISPATCH, "// One block.\nint grid = 1;\n");
    const char *text = expect_exit(0, REVIEW "--sm 107 --fail-on-slow").out;
    assert_contains(text, "Headers: the same but for comments and spacing.");
    assert_contains(text, "Checks: not run: nothing changed.");
    write_text("new/cub/sort.cuh", "int grid = 2;\n");
    text = expect_exit(0, REVIEW "--sm 107 --fail-on-slow").out;
    assert_contains(text, "cub/sort.cuh: none of the");
    assert_contains(text, "Checks: not run: no call under review includes a header that differs.");
    assert_contains(expect_exit(3, REVIEW "--sm 107 --fail-on-change").err, "headers differ beyond comments");
    (void)expect_exit(0, REVIEW "--sm 107 --fail-on-change --primitive rle");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_comments_and_spacing_are_no_difference),
        cmocka_unit_test(code_after_a_nul_is_compared),
        cmocka_unit_test(a_header_outside_the_libraries_counts_if_it_is_named),
        cmocka_unit_test(a_header_is_traced_to_the_primitives_that_include_it),
        cmocka_unit_test(an_edit_that_no_selection_shows_is_named_checked_and_timed),
        cmocka_unit_test(a_check_fails_the_review_unless_the_old_tree_fails_it_alike),
        cmocka_unit_test(a_change_that_was_not_timed_does_not_pass_as_no_slower),
        cmocka_unit_test(a_review_says_why_it_ran_nothing),
    };
    return RUN_TESTS(tests);
}
