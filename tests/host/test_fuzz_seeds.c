/* Replays the fuzzer's seeds and findings. One whose name starts with "bad" must be refused, and any other accepted. */
#include "tests/fuzz/targets.h"
#include "tests/support/harness.h"

#include <glob.h>

TEST(each_is_accepted_or_refused_as_named) {
    for (uint32_t target = 0; target < FUZZ_TARGETS.count; ++target) {
        Path pattern;
        glob_t seeds;
        FORMAT(pattern.text, SOURCE_DIR "/tests/fuzz/seeds/%s/*", names_at(&FUZZ_TARGETS, target));
        assert_int_equal(glob(pattern.text, 0, NULL, &seeds), 0);
        for (size_t i = 0; i < seeds.gl_pathc; ++i) {
            const char *const path = seeds.gl_pathv[i];
            Text contents = {0};
            Error error;
            assert_true(file_read(path, 1 << 20, &contents, &error));
            if (fuzz_one(target, text_string(&contents), contents.length) ==
                (strncmp(strrchr(path, '/'), "/bad", 4) == 0)) {
                fail_msg("%s: a seed must be refused if its name starts with bad, and else accepted", path);
            }
            text_free(&contents);
        }
        globfree(&seeds);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(each_is_accepted_or_refused_as_named)};
    return RUN_TESTS(tests);
}
