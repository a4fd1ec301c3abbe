/* The Tune view's jobs: a trial of the edited policy, and the tuner's search. */
#ifndef TUI_TUNING_H
#define TUI_TUNING_H

#include "tui/screen/app.h"

void tuning_ask_to_search(App *app);

/* As work_pump, which calls it. It also starts a trial that has become due. */
bool tuning_pump(App *app);

#endif
