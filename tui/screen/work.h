/* What runs behind the screen: finding the devices, and each view's jobs. None of it waits. */
#ifndef TUI_SCREEN_WORK_H
#define TUI_SCREEN_WORK_H

#include "tui/screen/app.h"

/* Takes in what has arrived. */
Pumped work_pump(App *app);

/* False if no job is on the device. */
bool work_progress(const App *app, Progress *progress);
bool work_has_job(const App *app);

/* True if there was a job to cancel. */
bool work_cancel(App *app);

void work_use_device(App *app, DeviceChoice choice);

#endif
