/* Seeded random keys, clicks and resizes. It is meant to run under the sanitizers too. */
#include "tests/support/tmux.h"
#include "util/hash.h"

#include <stdlib.h>

#ifdef __SANITIZE_ADDRESS__
enum { KEY_COUNT = 5000 };
#else
enum { KEY_COUNT = 750 };
#endif
enum { BATCH = 50 };

/* Nothing here quits, or types a path that leads out of the scratch folder: a slash comes only after Escape. */
static const char *random_key(Random *random) {
    static const char *const named[] = {"Up",
                                        "Down",
                                        "Left",
                                        "Right",
                                        "Enter",
                                        "Enter",
                                        "Enter",
                                        "Escape",
                                        "Escape",
                                        "Escape",
                                        "Tab",
                                        "BTab",
                                        "NPage",
                                        "PPage",
                                        "Home",
                                        "End",
                                        "Space",
                                        "Space",
                                        "BSpace",
                                        "C-u",
                                        "C-w",
                                        "Escape Escape /",
                                        "Escape Escape : Tab",
                                        "Escape Escape O Tab Tab Enter y"};
    static const char plain[] = "1122334455667789abcdefghijklmnoprstuvwxyyyzCDFLOSTV?:$+-<>[]^,";
    static ShortText key;
    if (random_below(random, 5) < 2) {
        return named[random_below(random, COUNT_OF(named))];
    }
    key = short_printf("'%c'", plain[random_below(random, sizeof plain - 1)]);
    return key.text;
}

/* SCANSCOPE_TEST_SEED gives other keys. Most are sent where the sanitizers watch. */
TEST(random_keys_leave_it_running_and_clean) {
    static const int32_t sizes[][2] = {{80, 24}, {120, 35}, {200, 50}};
    const char *const seed = getenv("SCANSCOPE_TEST_SEED");
    Random random = {1, 0};
    assert_true(seed == NULL || text_to_u64(seed, &random.seed));
    (void)expect_exit(0,
                      "mkdir here && cp -r " RECORDED "h100-signoff " RECORDED "h100-why.csv " RELEASED "*.csv here");
    (void)launch("TERM=xterm-256color HOME=$PWD/here SCANSCOPE_NVCC=/absent env -C here", "--timeout 5 h100-signoff",
                 "[7 Saved]");
    (void)press("3 r 2", "[2 Verify]");
    for (uint32_t sent = 0; sent < KEY_COUNT; sent += BATCH) {
        const int32_t *const size = sizes[sent / 250 % COUNT_OF(sizes)];
        const uint32_t x = 1 + random_below(&random, (uint32_t)size[0]);
        const uint32_t y = 1 + random_below(&random, sent % 100 == 0 ? 2 : (uint32_t)size[1]);
        Text keys = {0};
        for (uint32_t i = 0; i < BATCH; ++i) {
            text_printf(&keys, " %s", random_key(&random));
        }
        resize(size[0], size[1]);
        (void)expect_exit(0,
                          "for k in %s; do echo \"$k\"; done | while read -r k; do " TMUX
                          "send-keys -- \"$k\"; done; " TMUX "send-keys -l \"$(printf '\\033[<0;%u;%uM')\"",
                          text_string(&keys), x, y);
        text_free(&keys);
        (void)press("Escape Escape Escape '?'", " Keys ");
        (void)press("Escape", "q quit");
    }
    (void)press("q y", "restored, status 0");
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(random_keys_leave_it_running_and_clean)};
    return cmocka_run_group_tests(tests, harness_begin, end_tmux);
}
