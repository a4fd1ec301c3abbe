/* Whole screens, against the pictures in screens/. After a change that is meant, SCANSCOPE_TEST_RENEW=1 writes them
 * anew. They show the generic rules and saved results of their own, so a retuning leaves them as they are. */
#include "tests/support/tmux.h"
#include "util/clock.h"

#include <stdlib.h>
#include <unistd.h>

#define SCREENS SOURCE_DIR "/tests/app/screens/"

/* What depends on the machine and its compiler becomes an X. */
#define CAPTURE                                                                                                        \
    TMUX "capture-pane -p | sed -E 's/[0-9]+ regs, ([0-9]+ B spills, [0-9]+ per SM) */X regs, \\1 /;"                  \
         "s/^(.(nvrtc|cupti|cccl|nvml) ).*/\\1X/; s/^(your rules|kernels|asking CUB|layer [0-9]) .*/\\1 X/;"           \
         "s/^(detail|size) .*/\\1 X/' > seen.txt"

static void expect_picture(const char *name, int32_t width, int32_t height) {
    const Path path = path_join(SCREENS, short_printf("%s-%dx%d.txt", name, width, height).text);
    if (getenv("SCANSCOPE_TEST_RENEW") != NULL) {
        (void)expect_exit(0, "sleep 1; %s && cp seen.txt %s", CAPTURE, path.text);
    }
    const double deadline = clock_seconds() + 20;
    while (shell("%s && cmp seen.txt %s", CAPTURE, path.text).status != 0 && clock_seconds() < deadline) {
        (void)usleep(50000);
    }
    (void)expect_exit(0, "diff %s seen.txt", path.text);
}

static void expect_pictures(int32_t width, int32_t height) {
    static const struct {
        const char *name, *keys, *sign;
    } steps[] = {{"policies", "Down Up", " regs, "},
                 {"keys", "'?'", "Everyday"},
                 {"picker", "q Space out", "out_"},
                 {"differences", "C-c d 75 Enter", "differs from sm_75"},
                 {"tune", "4", " 1 look"},
                 {"device", "5", "What can run"},
                 {"verify", "O verify.csv Enter Down", "[2 Verify]"},
                 {"compare", "O compare.csv Enter Down", "[3 Compare]"},
                 {"export", "e", "summary"},
                 {"why", "C-c O why.csv Enter Down", "[6 Why]"},
                 {"saved", "O summary.csv Enter Down", "[7 Saved]"}};
    (void)expect_exit(0, "cp " SCREENS "*.csv " RELEASED "verify.csv . && "
                         "scanscope show verify.csv --summary --output summary.csv");
    (void)start("SCANSCOPE_NVML=/absent", "--profile generic --n 2^12,2^16,2^20,2^24,2^28");
    resize(width, height);
    for (size_t i = 0; i < COUNT_OF(steps); ++i) {
        (void)press(steps[i].keys, steps[i].sign);
        expect_picture(steps[i].name, width, height);
    }
}

TEST(every_view_at_80x24) {
    expect_pictures(80, 24);
}

TEST(every_view_at_180x50) {
    expect_pictures(180, 50);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_view_at_80x24), cmocka_unit_test(every_view_at_180x50)};
    return cmocka_run_group_tests(tests, harness_begin, end_tmux);
}
