/* `show`, and the page that every table can be. */
#include "tests/support/harness.h"

#define RESULTS SOURCE_DIR "/profiles/results/"
#define ON_ONE_CARD "SIM_GPUS=1 " ON_SIM "scanscope "

/* What each command prints is what `show` prints of its CSV and of its JSON. Lines with a date or a duration vary. */
TEST(every_kind_of_result_shows_as_its_command_prints_it) {
    static const char *const commands[] = {
        "scanscope devices",
        "scanscope policy --sm 90,107 --type i8,f32",
        "scanscope policy --check --profile hidden.csv",
        "scanscope policy --cmp-profile hidden.csv",
        "scanscope verify --device emu --primitive scan --type i32 --op sum --n 100",
        "scanscope diff " RESULTS "h100-compare.csv " RESULTS "h200-compare.csv",
        "scanscope run --device emu --primitive rle --type f32 --input keys.csv",
        "scanscope run --device emu --primitive scan --type i128 --input values.csv",
        ON_ONE_CARD "compare --primitive scan --type i32 --n 2^10,2^16",
        ON_SIM "scanscope tune --cccl t --primitive scan --type i8 --budget 0.01 --n 2^12 --output $(mktemp -up .).csv",
    };
    fake_tree("t", "11 107");
    write_text(
        "hidden.csv",
        "format_version,primitive,type,algorithm,threads,items\n1,scan,i8,lookback,64,3\n1,scan,i8,lookback,96,3\n");
    write_text("keys.csv", "key\n-1.5\n-1.5\nnan\ninf\n1e-30\n");
    write_text("values.csv", "value\n-170141183460469231731687303715884105727\n5\n6\n");
    for (size_t i = 0; i < COUNT_OF(commands); ++i) {
        (void)shell("for f in csv json md; do %s --format $f > own.$f; done", commands[i]);
        (void)expect_exit(
            0, "steady() { grep -v 'Run at\\| in [0-9.]* s'; }; test -s own.md && steady < own.md > wanted && "
               "for f in csv json; do scanscope show own.$f --format md | steady | diff wanted - || exit; done");
        (void)expect_exit(0, "scanscope show own.csv --format csv | cmp - own.csv");
        assert_contains(expect_exit(0, "scanscope show own.csv --output own.html && cat own.html").out,
                        "<p id=\"verdict\"");
    }
}

TEST(a_page_folds_passes_and_lists_failures_with_their_replay) {
    const char *page = expect_exit(0, "scanscope show " RESULTS "h100-verify.csv --format html").out;
    assert_contains(page, "<b>PASS</b>\n13119 checks");
    assert_contains(page, "<th>rle, lookahead</th>");
    assert_true(strlen(page) < 20000);
    page = expect_exit(1, "SIM_CARD_0=wrong " ON_ONE_CARD
                          "verify --primitive scan --type i32 --op sum --n 99 --format html")
               .out;
    assert_contains(page, "<b>FAIL</b>");
    assert_contains(page, "<pre>scanscope verify --primitive scan");
    assert_contains(page, ">2 FAIL of 2<");
    page = expect_exit(1, "SIM_CARD_0=wrong " ON_ONE_CARD
                          "verify --primitive scan --type i32 --op sum --n 99 --fail-fast --format html")
               .out;
    assert_contains(page, "--fail-fast stopped the run");
}

TEST(text_stays_text_in_every_part_of_a_page) {
    static const char *const files[] = {"h100-compare.csv", "h100-verify.csv", "h100-why.csv",
                                        "h200-signoff/devices.csv"};
    for (size_t i = 0; i < COUNT_OF(files); ++i) {
        const char *const page =
            expect_exit(0,
                        "sed '2,$s/NVIDIA/<script>\\&x/; 2,$s/,lookback,/,<i>x,/' " RESULTS
                        "%s | sed '/,random,\\|,PASS,,\"\\?scanscope/s/,<i>x,/,lookback,/' > odd.csv && "
                        "scanscope show odd.csv --format html",
                        files[i])
                .out;
        assert_contains(page, "&#60;script&#62;&#38;x");
        assert_lacks(page, "<script");
        assert_lacks(page, "<i>");
        assert_lacks(page, "http:");
    }
}

TEST(what_is_no_result_is_refused) {
    write_text("notes.csv", "a,b\n1,2\n");
    expect_refusal(2, "scanscope show", "needs a saved result");
    expect_refusal(2, "scanscope show notes.csv", "not a saved result");
    expect_refusal(2, "scanscope show " SOURCE_DIR "/tests/data/nvbench-mean-only.json", "NVBench's");
    expect_refusal(2, "scanscope show notes.csv --output notes.csv", "would overwrite");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_kind_of_result_shows_as_its_command_prints_it),
        cmocka_unit_test(a_page_folds_passes_and_lists_failures_with_their_replay),
        cmocka_unit_test(text_stays_text_in_every_part_of_a_page),
        cmocka_unit_test(what_is_no_result_is_refused),
    };
    return RUN_TESTS(tests);
}
