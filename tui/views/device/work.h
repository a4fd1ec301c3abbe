/* The Device view's state, and its work: live readings of every card, and a sign-off. */
#ifndef TUI_VIEWS_DEVICE_WORK_H
#define TUI_VIEWS_DEVICE_WORK_H

#include "engine/jobs/signoff/signoff.h"
#include "tui/screen/app.h"
#include "tui/views/device/history.h"

typedef struct {
    Table table;        /* empty until the devices have been found */
    Monitor *monitors;  /* one for each GPU, while the view is on show; else NULL */
    History *histories; /* likewise */
    uint32_t monitor_count;
    Signoff signoff; /* it has cards while it runs */
    Path folder;
    double soak_seconds;
    Table verdicts; /* of the last one */
} Devices;

static inline Devices *devices_of(const View *view) {
    return view->own;
}

Press devices_sign_off;
Pumped devices_pump(App *app, View *view);
bool devices_progress(const View *view, Progress *progress);
bool devices_cancel(App *app, View *view);
void devices_close(View *view);

#endif
