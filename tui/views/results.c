#include "tui/views/results.h"

#include "engine/table/reader.h"
#include "engine/table/summary.h"
#include "tui/screen/files.h"
#include "tui/screen/work.h"

Rect results_draw_origin(const Results *results, Rect body) {
    const Table *const table = &results->sweep.table;
    if (results->origin[0] == '\0') {
        return body;
    }
    (void)draw(body, 1, 0, STYLE_WARN, "Recorded on %s, %.10s (%s)", table_get(table, 0, COLUMN_DEVICE),
               table_get(table, 0, COLUMN_DATE), results->origin);
    return rect_rows(body, 1, body.height);
}

static bool is_chosen(const App *app, const Results *results, int32_t line, bool with_size) {
    const Problem chosen = app_problem(app);
    Problem problem = chosen;
    const FieldId field = problem_has_flags(&chosen) ? FIELD_KEEP : FIELD_MAX_RUN;
    const Axis *const given = &app->options->request.axes.axis[field];
    const double density = table_real(&results->sweep.table, results_row(results, line), column_of_field(field));
    return row_problem(&results->sweep.table, results_row(results, line), &problem) &&
           (!with_size || given->count == 0 || !(density >= 0 && density < 0x1p63) ||
            axis_has(given, (uint64_t)density)) &&
           problem_same_kind(&problem, &chosen) && (!with_size || problem.n == chosen.n);
}

void results_find_problem(App *app, View *view, bool with_size) {
    const Results *const results = results_of(view);
    Cursor *const cursor = &view->cursor;
    const int32_t count = (int32_t)results->lines.count;
    if (cursor->row < count && is_chosen(app, results, cursor->row, with_size)) {
        return;
    }
    for (int32_t line = 0; line < count; ++line) {
        if (is_chosen(app, results, line, with_size)) {
            cursor->row = line;
            return;
        }
    }
    if (count > 0 && results->sweep.state != SWEEP_RUNNING && app->message[0] == '\0') {
        app_say(app, STYLE_WARN, "No row here is of the chosen problem; moving the cursor chooses another.");
    }
}

bool results_take_stale(View *view) {
    Results *const results = results_of(view);
    const bool stale = results->stale || strcmp(results->filter, view->filter) != 0;
    FORMAT(results->filter, "%s", view->filter);
    results->stale = false;
    results->lines.count = stale ? 0 : results->lines.count;
    return stale;
}

void results_close(View *view) {
    sweep_free(&results_of(view)->sweep);
    list_free(&results_of(view)->lines);
}

static void replace(View *view, const Sweep *sweep, const char *origin) {
    Results *const results = results_of(view);
    results_close(view);
    *results = (Results){results->job, results->verb, *sweep, .stale = true};
    FORMAT(results->origin, "%s", origin);
    view->cursor = (Cursor){0};
    view->unexported = false;
}

static void start_asked(App *app, View *view, const char *answer) {
    (void)answer;
    const Request request = results_of(view)->asked(app, view);
    Sweep sweep = {0};
    Error error;
    if (!sweep_start(&sweep, results_of(view)->job, &request, &app->device, &error)) {
        sweep_free(&sweep);
        app_say(app, STYLE_BAD, "%s", error.message);
        return;
    }
    (void)work_cancel(app); /* two jobs on one GPU would spoil each other's times */
    replace(view, &sweep, "");
    app->message[0] = '\0';
}

void results_start(App *app, View *view, Requester *requester) {
    Results *const results = results_of(view);
    const bool times = results->job->job->times;
    DeviceInfo device;
    Error error;
    app_show(app, view);
    results->asked = requester;
    results->waiting = NULL;
    if (app_is_probing(app) || app_is_asking(app)) {
        (void)work_cancel(app);
        results->waiting = requester;
    } else if (!inventory_choose(&app->inventory, app->device.choice, times, &device, &error)) {
        app_say(app, STYLE_WARN, "%s%s", error.message, times ? "; r opens recorded results" : "");
    } else if (view->unexported) {
        app_confirm(app, view, "Replace the results that were not exported?", start_asked);
    } else {
        start_asked(app, view, "");
    }
}

Pumped results_pump(App *app, View *view) {
    Results *const results = results_of(view);
    Sweep *const sweep = &results->sweep;
    if (results->waiting != NULL && !app_is_probing(app) && !app_is_asking(app)) {
        results_start(app, view, results->waiting);
    }
    if (sweep->state != SWEEP_RUNNING) {
        return PUMP_IDLE;
    }
    const size_t rows = sweep->table.rows;
    sweep_pump(sweep, 0);
    results->stale |= sweep->table.rows != rows;
    view->unexported |= sweep->table.rows != rows;
    if (sweep->state == SWEEP_FAILED) {
        app_say(app, STYLE_BAD, "%s", sweep->error.message);
    } else if (sweep->state == SWEEP_DONE) {
        const Tally tally = summary_tally(&sweep->table);
        app_say(app, tally.bad > 0 || tally.done == 0 || sweep->was_disturbed ? STYLE_BAD : STYLE_GOOD,
                "Finished: %zu %s, %zu failed, %zu skipped. %s", tally.done, results->verb, tally.bad, tally.skipped,
                sweep->was_disturbed ? "The GPU was busy or throttled, so some rows have no verdict."
                                     : "Press e to export.");
    }
    return PUMP_CHANGED;
}

bool results_progress(const View *view, Progress *progress) {
    const Sweep *const sweep = &results_of(view)->sweep;
    if (sweep->state == SWEEP_RUNNING) {
        *progress = (Progress){sweep->ops->doing, (double)sweep->finished / (double)MAX(sweep->tasks, 1),
                               sweep_progress(sweep)};
    }
    return sweep->state == SWEEP_RUNNING;
}

bool results_cancel(App *app, View *view) {
    Sweep *const sweep = &results_of(view)->sweep;
    const bool running = sweep->state == SWEEP_RUNNING;
    results_of(view)->waiting = NULL;
    if (running) {
        sweep_stop(sweep, STOP_INTERRUPTED);
        app_say(app, STYLE_WARN, "Cancelled after %zu of %zu. The rows so far are kept.", sweep->finished,
                sweep->tasks);
    }
    return running;
}

bool results_table(App *app, View *view, Table *table, Error *error) {
    (void)app;
    Sweep *const sweep = &results_of(view)->sweep;
    *table = sweep->table.rows > 0 ? sweep_report(sweep) : table_bare(results_of(view)->job->table);
    return table_ok(table, error);
}

/* The chosen problem becomes one of the file's. */
static void show_opened(App *app, View *view) {
    app_show(app, view);
    view->ops->move(app, view, MOVE_NONE);
    app->message[0] = '\0';
}

bool results_adopt(App *app, View *view, Table *table, const char *origin) {
    if (table->kind != results_of(view)->job->table) {
        return false;
    }
    replace(view, &(Sweep){.table = *table}, origin);
    show_opened(app, view);
    return true;
}

bool results_take_recorded(View *view, Error *error) {
    Table table;
    if (!table_recorded(&table, results_of(view)->job->table, error)) {
        return false;
    }
    replace(view, &(Sweep){.table = table}, "shipped with scanscope");
    return true;
}

static void open_recorded(App *app, View *view, const char *answer) {
    (void)answer;
    Error error;
    if (results_take_recorded(view, &error)) {
        show_opened(app, view);
    } else {
        app_say(app, STYLE_BAD, "%s", error.message);
    }
}

void results_open_recorded(App *app, View *view) {
    if (view->unexported) {
        app_confirm(app, view, FILES_MAY_REPLACE, open_recorded);
    } else {
        open_recorded(app, view, "");
    }
}
