/* The Tune view's state, and its work on the device: a trial of the edited policy, and the tuner's search. */
#ifndef TUI_VIEWS_TRIALS_H
#define TUI_VIEWS_TRIALS_H

#include "engine/sweep/sweep.h"
#include "tui/screen/app.h"

typedef struct {
    Policy policy;
    Problem problem; /* that the policy was made for, with the SM and the application's generation */
    uint32_t sm, generation;
    double due; /* when to try it; 0 if that has begun */
    Sweep trial;
    Sweep search;
} Tuning;

static inline Tuning *tuning_of(const View *view) {
    return view->own;
}

Press trials_ask_to_search;
Pumped trials_pump(App *app, View *view);
bool trials_progress(const View *view, Progress *progress);
bool trials_cancel(App *app, View *view);
void trials_close(View *view);

#endif
