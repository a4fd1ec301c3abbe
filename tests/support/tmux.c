#include "tests/support/tmux.h"

#include "util/clock.h"

#include <unistd.h>

/* A capture can catch a frame half drawn, so a later one is taken in its place unless the text has gone from that. */
const char *await_screen(const char *text) {
    static Text seen;
    const double deadline = clock_seconds() + 40;
    const char *screen = "";
    while (strstr(screen, text) == NULL && clock_seconds() < deadline) {
        (void)usleep(20000);
        screen = expect_exit(0, TMUX "capture-pane -p").out;
    }
    assert_contains(screen, text);
    text_free(&seen);
    text_put(&seen, screen);
    (void)usleep(50000);
    screen = expect_exit(0, TMUX "capture-pane -p").out;
    return strstr(screen, text) != NULL ? screen : text_string(&seen);
}

const char *press(const char *keys, const char *expected) {
    (void)expect_exit(0, TMUX "send-keys %s", keys);
    return await_screen(expected);
}

const char *launch(const char *environment, const char *flags, const char *expected) {
    write_text("start.sh", "before=$(stty -g); sh -c 'echo $$ > pid; exec env \"$@\"' - \"$@\"; status=$?\n"
                           "[ \"$before\" = \"$(stty -g)\" ] && echo \"restored, status $status\"; sleep 100\n");
    (void)shell(TMUX "kill-server; rm -f tmux.socket");
    (void)expect_exit(0, TMUX "new-session -d -x 80 -y 24 'sh start.sh SCANSCOPE_DRIVER=/absent %s scanscope %s'",
                      environment, flags);
    return await_screen(expected);
}

const char *start(const char *environment, const char *flags) {
    return launch(environment, flags, "no GPU: CPU emulator");
}

int end_tmux(void **state) {
    (void)shell(TMUX "kill-server");
    return harness_end(state);
}

void resize(int32_t width, int32_t height) {
    (void)expect_exit(0, TMUX "resize-window -x %d -y %d", width, height);
}

const char *click(int32_t x, int32_t y, const char *expected) {
    (void)expect_exit(0, TMUX "send-keys -l \"$(printf '\\033[<0;%d;%dM\\033[<0;%d;%dm')\"", x + 1, y + 1, x + 1,
                      y + 1);
    return await_screen(expected);
}
