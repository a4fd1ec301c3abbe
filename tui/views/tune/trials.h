/* The Tune view's state, and its work on the device: a trial of the edited policy, and the tuner's search. */
#ifndef TUI_VIEWS_TUNE_TRIALS_H
#define TUI_VIEWS_TUNE_TRIALS_H

#include "engine/engines/tuner.h"
#include "engine/sweep/sweep.h"
#include "tui/screen/app.h"
#include "tui/views/tune/trial_log.h"

typedef struct {
    FullPolicy edited;
    Problem problem; /* that the policy was made for, with the SM, the application's generation and the tree */
    uint32_t sm, generation;
    EngineId engine;
    uint64_t tree_hash; /* 0 for our kernels */
    double due;         /* when to try it; 0 if that has begun */
    Error refusal;      /* why it cannot launch; its kind is ERROR_NONE if it can */
    uint64_t data;      /* a hash of the flags that the trial's data and form come from */
    List earlier;       /* of FullPolicy: what undo goes back to */
    LoggedTrial running;
    TrialLog log;
    Sweep trial;
    Sweep search;
} Tuning;

static inline Tuning *tuning_of(const View *view) {
    return view->own;
}

static inline const Tuner *tuner_of(const App *app) {
    return ENGINES[subject_of(app_tree(app, SIDE_CMP)).engine]->tuner;
}

/* The tuner's calls of these names, for the chosen engine and SM. */
bool trials_selected(const App *app, const Problem *problem, FullPolicy *policy);
bool trials_can_launch(const App *app, const Problem *problem, const FullPolicy *policy, Error *error);

/* Of a policy for the view's problem. */
PolicyText trials_text(const View *view, const FullPolicy *policy);

/* Whether it is other than the edited one. */
bool trials_differs(const View *view, const FullPolicy *policy);

/* Call it when the policy has been edited. */
void trials_restart(App *app, View *view);

/* Puts it on the knobs, where it can be undone, and tries it. */
void trials_edit(App *app, View *view, const FullPolicy *policy);

/* The same, but the knobs of the other algorithm keep their values. */
void trials_take(App *app, View *view, const FullPolicy *given);

/* The edited policy, as its trial will be logged. */
LoggedTrial trials_current(const App *app, const View *view);
bool trials_passed(const View *view);

/* Of the density, the cache state and the initial value that a trial runs with. */
uint64_t trials_data_hash(const App *app);

Press trials_ask_to_search;
void trials_spell(App *app, View *view, Text *out);
bool trials_table(App *app, View *view, Table *table, Error *error);
bool trials_match(App *app, View *view, ShownMatch *match, Error *error);
Pumped trials_pump(App *app, View *view);
bool trials_progress(const View *view, Progress *progress);
bool trials_cancel(App *app, View *view);
void trials_close(View *view);

#endif
