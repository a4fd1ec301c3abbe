/* Drives the real binary's screen through tmux. Each call waits until the screen has the expected text, and returns it.
 */
#ifndef TESTS_SUPPORT_TMUX_H
#define TESTS_SUPPORT_TMUX_H

#include "tests/support/harness.h"

#define TMUX "LC_ALL=C.UTF-8 tmux -f /dev/null -S tmux.socket "
#define RECORDED SOURCE_DIR "/profiles/results/"

/* At 80x24. When it ends, the shell reports its status and whether the terminal is as it was. */
const char *launch(const char *environment, const char *flags, const char *expected);

/* The same, until it has fallen back on the emulator. */
const char *start(const char *environment, const char *flags);

const char *await_screen(const char *text);

/* `keys` are as tmux send-keys takes them. */
const char *press(const char *keys, const char *expected);
const char *click(int32_t x, int32_t y, const char *expected);
void resize(int32_t width, int32_t height);

/* A group's teardown. */
int end_tmux(void **state);

#endif
