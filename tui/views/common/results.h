/* What the views of a sweep's rows share. Such a view's state begins with a Results. */
#ifndef TUI_VIEWS_COMMON_RESULTS_H
#define TUI_VIEWS_COMMON_RESULTS_H

#include "engine/saved/saved.h"
#include "engine/sweep/sweep.h"
#include "tui/screen/app.h"

/* Makes the request for a job, once the device is known. */
typedef Request Requester(const App *app, const View *view);

typedef struct {
    const SweepOps *job;
    const char *verb;                    /* for its good rows: "passed" */
    bool by_size;                        /* a row is of one size that the user can choose */
    Requester *usual;                    /* the job of the view's main key */
    void (*refresh)(View *view);         /* makes `lines`, if results_take_stale says so */
    size_t (*row_at_cursor)(View *view); /* NULL if a line has only one row */
    uint32_t version;                    /* it rises when the rows change */
    Sweep sweep;                         /* its table may also come from a file */
    char origin[96];                     /* that file's name; empty for results made here */
    Recorded recorded;                   /* which of the shipped files that is */
    Requester *waiting;                  /* a job that starts once the device and the trees are known */
    Requester *asked;                    /* a job that starts if the user says yes */
    List lines;                          /* of size_t: the first row of each line shown */
    uint32_t sort;
} Results;

static inline Results *results_of(const View *view) {
    return view->own;
}

/* Returns the first row of line `index`. There must be such a line. */
static inline size_t results_row(const Results *results, int32_t index) {
    return *LIST_AT(&results->lines, const size_t, index);
}

/* Empties the lines if they are out of date, and says whether it did. */
bool results_take_stale(View *view);

/* Shows the view and starts its job. It asks before it discards rows that were not exported. */
void results_start(App *app, View *view, Requester *requester);

/* Says where the cursor's line was recorded, if it was. There must be a line. Returns the rest of the body. */
Rect results_draw_origin(const View *view, Rect body);

/* Appends a "label<TAB>text" line, unless the cell is empty. */
void results_put_cell(const Table *table, size_t row, const char *label, Column column, Text *out);

/* Takes the recorded rows, and leaves the chosen problem and the view on show as they are. */
bool results_take_recorded(const App *app, View *view, Error *error);

/* Moves the cursor to the first line of the chosen problem, unless it is on one. Says so if there is none. */
void results_enter(App *app, View *view);

Press results_open_recorded, results_run;
RowShown results_row_shown(App *app, View *view);
void results_put_command(App *app, View *view, Text *command, Text *remark);
void results_close(View *view);
bool results_table(App *app, View *view, Table *table, Error *error);
bool results_adopt(App *app, View *view, Table *table, const char *origin, const char *command);
Pumped results_pump(App *app, View *view);
bool results_progress(const View *view, Progress *progress);
bool results_cancel(App *app, View *view);

#define RESULTS_RECORDED_KEY                                                                                           \
    { RANK_RARE, 'r', NULL, "open the results recorded on an H100", results_open_recorded }
#define RESULTS_TRAITS (TRAIT_PROBLEM | TRAIT_LISTS | TRAIT_FILTERS)
#define RESULTS_OPS                                                                                                    \
    .table = results_table, .adopt = results_adopt, .row = results_row_shown, .pump = results_pump,                    \
    .progress = results_progress, .cancel = results_cancel, .run = results_run, .put_command = results_put_command

#endif
