/* Choosing CCCL trees. They are asked in the background, and count once they have answered. */
#ifndef TUI_SCREEN_TREES_H
#define TUI_SCREEN_TREES_H

#include "tui/screen/app.h"

/* Starts on those that the command line names. */
void trees_open(App *app);

Press trees_ask_for_subject, trees_ask_for_second;
Pumped trees_pump(App *app);
bool trees_progress(const App *app, Progress *progress);

/* True if one was being asked. */
bool trees_cancel(App *app);
void trees_close(App *app);

#endif
