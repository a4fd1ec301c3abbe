/* The Tune view's state, and what its files share. */
#ifndef TUI_VIEWS_TUNE_STATE_H
#define TUI_VIEWS_TUNE_STATE_H

#include "engine/engines/engine.h"
#include "engine/engines/tuner.h"
#include "engine/sweep/sweep.h"
#include "engine/table/table.h"
#include "tui/screen/app.h"
#include "tuning/search/study.h"

/* The view lists the knobs that all engines share, then the engine's own. */
typedef struct {
    OwnKnob knob; /* a shared knob is put in this form too */
    bool is_own;
    uint32_t id; /* a KnobId, or its number among the engine's own */
} KnobRow;

enum { KNOB_ROWS_MOST = KNOB_COUNT + OWN_KNOBS_MOST };

int32_t knob_rows(EngineId id, Primitive primitive, Algorithm algorithm, KnobRow rows[KNOB_ROWS_MOST]);
ShortText knob_row_text(KnobRow row, const FullPolicy *policy);
void knob_row_step(KnobRow row, FullPolicy *policy, bool up);

/* Returns "32 to 1024", or the names of its choices. */
PolicyText knob_row_range(KnobRow row);

/* Appends a MenuItem for each value, or for a spread of them where there are many. */
void knob_row_offer(KnobRow row, const Problem *problem, List *menu);

/* A failure leaves the policy alone. */
bool knob_row_parse(KnobRow row, const char *text, FullPolicy *policy, Error *error);

/* A trial is one run of the edited policy. */
typedef struct {
    Problem problem;
    uint64_t conditions; /* tells apart the SMs, engines, devices and data that trials ran with */
    EngineId engine;
    FullPolicy policy;
    char change[96];
    ShortText status;
    double us, percent; /* NaN unless it was timed */
} LoggedTrial;

/* Finished trials are listed on the screen, and kept as rows to export. */
typedef struct {
    List trials;  /* of LoggedTrial, the oldest first */
    Table checks; /* from the emulator */
    Table times;
} TrialLog;

/* `trial` has its problem, conditions and policy; the rest is filled from the rows. */
void trial_log_add(TrialLog *log, LoggedTrial trial, const Table *rows);

/* Returns the last trial of this problem and conditions with that algorithm and shape; or NULL. */
const LoggedTrial *trial_log_find(const TrialLog *log, const LoggedTrial *like);

/* Draws the latest trials, as many as fit. */
void trial_log_draw(const TrialLog *log, Rect rect);

/* With a file chosen, a trial is one save of it: compiled, checked at the quick level and, if it passed, timed. */
typedef struct {
    Problem problem;
    ShortText clock, status; /* PASS, or what went wrong */
    double us, percent;      /* NaN unless it was timed; the second is against the reference */
    double seconds;          /* from the save to the last of those */
    char remark[160];
} Save;

typedef struct {
    uint64_t seen, tried; /* hashes of the file and of all else that a trial depends on */
    double seen_at, looked_at;
    bool is_open;  /* the last save has a result to come */
    Error refusal; /* why the file could not even be read */
    Sweep checks, times;
    Sweep with_tree;   /* the times again, beside CUB, whose first compile must not hold them up */
    uint64_t compiled; /* a hash of the problem and the tree for which that has ended */
    List log;          /* of Save, the oldest first */
    Table all_times;
} Saves;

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
    Saves saves;
} Tuning;

static inline Tuning *tuning_of(const View *view) {
    return view->own;
}

static inline const Tuner *tuner_of(const App *app) {
    return ENGINES[app_subject(app).engine]->tuner;
}

/* Asks the chosen engine, about the chosen SM. */
bool trials_can_launch(const App *app, const Problem *problem, const FullPolicy *policy, Error *error);

/* The policy is one for the view's problem. */
PolicyText trials_text(const View *view, const FullPolicy *policy);

/* Says whether the policy is other than the edited one. */
bool trials_differs(const View *view, const FullPolicy *policy);

/* Call it when the policy has been edited. */
void trials_restart(App *app, View *view);

/* Puts the policy on the knobs, where it can be undone, and tries it. */
void trials_edit(App *app, View *view, const FullPolicy *policy);

/* This edits too, but the knobs of the other algorithm keep their values. */
void trials_take(App *app, View *view, const FullPolicy *given);

/* Returns the edited policy, as its trial will be logged. */
LoggedTrial trials_current(const App *app, const View *view);
bool trials_passed(const View *view);

/* Hashes the density, the cache state and the initial value that a trial runs with. */
uint64_t trials_data_hash(const App *app);

Press trials_ask_to_search;
void trials_put_command(App *app, View *view, Text *command, Text *remark);
bool trials_match(App *app, View *view, ShownMatch *match, Error *error);
Pumped trials_pump(App *app, View *view);
bool trials_progress(const View *view, Progress *progress);
bool trials_cancel(App *app, View *view);

/* Draws the search's pane at the bottom of `body`, unless `study` is NULL. Returns the rest. */
Rect search_draw(const Study *study, Rect body);

void shapes_draw(const App *app, const View *view, Rect rect);

Press tune_ask_to_save;

/* The view takes these functions for as long as a file is chosen. */
extern const ViewOps TUNE_FILE_VIEW;

/* Gives the view the functions that suit the screen's flags. Returns whether it had to change them. */
bool tune_follow_file(App *app, View *view);
void tune_close(View *view);

/* The request is for the view's problem alone. */
Request trials_narrowed(Request request, const Problem *problem);

/* saves.c: the request that times the file; and the view's work, with a file chosen. */
Request saves_checking_request(const App *app);
Request saves_timing_request(const App *app, bool with_tree);
Press saves_try_again, saves_search;
Pumped saves_pump(App *app, View *view);
bool saves_cancel(App *app, View *view);
void saves_free(Saves *saves);

#endif
