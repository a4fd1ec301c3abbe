/* A compiler that never returns is named, is blamed on nothing else, and does not outlive scanscope. */
#include "tests/support/harness.h"

#define STUCK BINARY_DIR "/tests/libstuck.so"
#define SOON "env XDG_CACHE_HOME=$PWD/cache SCANSCOPE_COMPILE_TIMEOUT=1 "
#define STUCK_CC "env PATH=$PWD/bin:$PATH "
#define SCAN " --primitive scan --type i32 --op sum --n 1000 "
#define VERIFY "scanscope verify --device emu" SCAN

/* It answers only what `pattern` matches. Otherwise it waits for a child, whose number it adds to `children`. */
static void make_stuck_cc(const char *pattern) {
    (void)expect_exit(
        0,
        "mkdir -p bin; rm -f children; printf '%%s\\n' '#!/bin/sh' 'case $1 in %s) echo 1.0; exit;; esac' "
        "\"sleep 600 & echo \\$! >> $PWD/children; wait\" > bin/cc; chmod +x bin/cc",
        pattern);
}

static void expect_no_child_left(void) {
    (void)expect_exit(0, "test -s children && for try in $(seq 100); do "
                         "ps -o stat= -p $(paste -sd, children) | grep -qv Z || exit 0; sleep 0.1; done; exit 1");
}

TEST(a_stuck_cc_is_named) {
    make_stuck_cc("--version");
    assert_contains(expect_exit(3, SOON STUCK_CC VERIFY).err, "cc did not finish in 1 s");
    expect_no_child_left();
    write_text("in.csv", "1\n");
    assert_contains(expect_exit(3, SOON STUCK_CC
                                "scanscope run --device emu --input in.csv --type f32 --op-file " EXAMPLE_OPERATORS
                                "logaddexp.c")
                        .err,
                    "cc did not finish in 1 s");
    expect_no_child_left();
}

TEST(one_that_does_not_even_give_its_version_costs_only_the_emulator) {
    make_stuck_cc("nothing");
    assert_contains(expect_exit(0, SOON STUCK_CC "scanscope devices | grep emulator").out, "cc did not finish");
    assert_contains(expect_exit(3, SOON STUCK_CC VERIFY).err, "cc did not finish");
    expect_no_child_left();
}

TEST(no_compiler_outlives_a_kill) {
    static const char *const victims[] = {"$!", "$! $(pgrep -P $!)"};
    for (size_t i = 0; i < COUNT_OF(victims); ++i) {
        make_stuck_cc("--version");
        (void)expect_exit(0,
                          "TMPDIR=$PWD XDG_CACHE_HOME=$PWD/cache " STUCK_CC VERIFY
                          "& while kill -0 $! && ! [ -s children ]; do sleep 0.1; done; kill -KILL %s",
                          victims[i]);
        expect_no_child_left();
    }
}

TEST(a_stuck_nvrtc_is_named) {
    expect_refusal(2, "SCANSCOPE_COMPILE_TIMEOUT=5m scanscope policy", "is not a number of seconds");
    expect_refusal(3, SOON "SCANSCOPE_NVRTC=" STUCK " scanscope policy --sm 90 --resources", "NVRTC did not finish");
    assert_contains(expect_exit(3, SOON ON_SIM "SIM_GPUS=1 SCANSCOPE_NVRTC=" STUCK " scanscope verify" SCAN).err,
                    "NVRTC did not finish in 1 s");
}

/* The card's own patience, 30 times --timeout, ends first. */
TEST(a_signoff_does_not_blame_the_card) {
    const Ran ran = expect_exit(3, SOON ON_SIM "SCANSCOPE_COMPILE_TIMEOUT=3 SIM_GPUS=1 SCANSCOPE_NVRTC=" STUCK
                                               " scanscope signoff --timeout 0.05" SCAN);
    assert_contains(ran.out, "INCOMPLETE");
    assert_contains(ran.out, "NVRTC did not finish in 3 s");
    assert_lacks(ran.out, "did not answer");
}

TEST(a_cupti_that_does_not_answer_is_not_ok) {
    const Ran ran = expect_exit(0, "SCANSCOPE_DRIVER=/absent SCANSCOPE_CUPTI=" STUCK
                                   " scanscope devices --format csv | grep ^cupti");
    assert_contains(ran.out, "does not answer without the NVIDIA driver");
    assert_lacks(ran.out, ",ok,");
}

TEST(another_kind_of_host_has_cache_entries_of_its_own) {
    const char *const counts =
        expect_exit(0, "export XDG_CACHE_HOME=$PWD/home; for host in env env linux32; do $host " VERIFY
                       "--algorithm lookback --case random > /dev/null && ls home/scanscope/*.bin | wc -l; done")
            .out;
    assert_string_equal(counts, "1\n1\n2\n");
}

TEST(a_stuck_nvcc_is_named) {
    fake_tree("t", "11 107 slow");
    expect_refusal(3, SOON "scanscope policy --cccl t" SCAN, "fake_nvcc.sh did not finish in 1 s");
    assert_contains(expect_exit(3, SOON ON_SIM "scanscope compare --cccl t --ref cub --cmp selected" SCAN).err,
                    "did not finish in 1 s");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_stuck_cc_is_named),
        cmocka_unit_test(one_that_does_not_even_give_its_version_costs_only_the_emulator),
        cmocka_unit_test(no_compiler_outlives_a_kill),
        cmocka_unit_test(a_stuck_nvrtc_is_named),
        cmocka_unit_test(a_signoff_does_not_blame_the_card),
        cmocka_unit_test(a_cupti_that_does_not_answer_is_not_ok),
        cmocka_unit_test(another_kind_of_host_has_cache_entries_of_its_own),
        cmocka_unit_test(a_stuck_nvcc_is_named),
    };
    return RUN_TESTS(tests);
}
