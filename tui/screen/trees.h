/* Choosing CCCL trees. They are asked in the background, and count once they have answered. */
#ifndef TUI_SCREEN_TREES_H
#define TUI_SCREEN_TREES_H

#include "tui/screen/app.h"

#define TREES_TOOLKIT "toolkit"

/* Chooses those that a request names: its subject, or none for our kernels, and perhaps its reference beside that. */
void trees_follow(App *app, const Request *request, bool with_second);

/* Takes a folder as it was typed, TREES_TOOLKIT, or "" for none. */
void trees_choose(App *app, Side side, const char *typed);

/* In that form; the toolkit's if there was none. */
const char *trees_last_choice(const App *app, Side side);

Press trees_ask_for_subject, trees_ask_for_second;
Pumped trees_pump(App *app);
bool trees_progress(const App *app, Progress *progress);

/* True if one was being asked. */
bool trees_cancel(App *app);
void trees_close(App *app);

#endif
