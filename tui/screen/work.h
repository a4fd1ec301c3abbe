/* What runs behind the screen: finding the devices, verifying, comparing and tuning. None of it waits. */
#ifndef TUI_WORK_H
#define TUI_WORK_H

#include "tui/screen/app.h"

/* For ACTION_VERIFY, ACTION_COMPARE and their _ONE forms. It asks before it discards unexported results. */
void work_start(App *app, Action action);

/* Takes in what has arrived. True if the screen should be drawn again. */
bool work_pump(App *app);
bool work_is_busy(const App *app);

/* Whether a verification, a comparison or a search is running. */
bool work_has_job(const App *app);

/* True if there was a job to cancel. */
bool work_cancel(App *app);

void work_use_device(App *app, DeviceChoice choice);
void results_clear(Results *results);

#endif
