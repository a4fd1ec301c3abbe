/* The tuner on a GPU. Without one, it reports itself skipped. */
#include "tests/kernels/gpu_faults.h"

#define TUNE "scanscope tune --primitive scan --n 2^16,2^22 --profile generic --format csv "

TEST(it_resumes_takes_turns_and_is_selected) {
    Ran ran = expect_exit(130, "timeout --preserve-status -s INT 3 " TUNE "--type i32,u8 --budget 2");
    assert_contains(ran.err, "the same command goes on");
    ran = expect_exit(0, TUNE "--type i32,u8 --budget 2 > first.csv & sleep 0.7; " TUNE
                              "--type f32 --budget 0.5 > second.csv && wait $!");
    assert_contains(ran.err, "resuming");
    assert_contains(ran.err, "waiting for another search");
    assert_contains(shell("cat first.csv").out, ",NEW,");
    (void)expect_exit(0, "scanscope policy --primitive scan --type i32,u8,f32 --n 1,2^22 --output out.csv");
    assert_string_equal(shell("grep -c scanscope/tuned.csv: out.csv").out, "6\n");
}

TEST(it_survives_a_fault_and_a_hang) {
    plant(TWO_BAD_SHAPES);
    const Ran ran = expect_exit(
        1, TUNE "--type i32 --algorithm lookahead --budget 0.5 --timeout 1 --kernels planted --output mine.csv");
    assert_contains(ran.out, FAULTY_SHAPE ",window=5,stages=auto\",FAULT,");
    assert_contains(ran.out, HUNG_SHAPE ",window=5,stages=auto\",HANG,");
    assert_contains(ran.err, "saved");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_resumes_takes_turns_and_is_selected),
        cmocka_unit_test(it_survives_a_fault_and_a_hang),
    };
    return harness_has_gpu() ? RUN_TESTS(tests) : EXIT_SKIPPED;
}
