#include "tui/views/common/results.h"

#include "engine/jobs/compare/compare.h"
#include "engine/jobs/why/why.h"
#include "engine/report/report.h"
#include "tui/screen/actions.h"

#include <math.h>

Rect results_draw_origin(const View *view, Rect body) {
    const Results *const results = results_of(view);
    const size_t row = results_row(results, view->cursor.row);
    const Table *const table = &results->sweep.table;
    if (results->origin[0] == '\0') {
        return body;
    }
    (void)draw(body, 1, 0, STYLE_WARN, "Recorded on %s, %.10s (%s)", table_get(table, row, COLUMN_DEVICE),
               table_get(table, row, COLUMN_DATE), results->origin);
    return rect_rows(body, 1, body.height);
}

void results_put_cell(const Table *table, size_t row, const char *label, Column column, Text *out) {
    if (!table_is(table, row, column, "")) {
        text_printf(out, "%s\t%s\n", label, table_get(table, row, column));
    }
}

static bool is_of_chosen_kind(const App *app, const Table *table, size_t row, Problem *problem) {
    const Problem chosen = app_problem(app);
    *problem = chosen;
    return table_is(table, row, COLUMN_TYPE, type_info(chosen.type)->name) && row_problem(table, row, problem) &&
           problem_same_kind(problem, &chosen);
}

static bool is_chosen(const App *app, const Results *results, int32_t line) {
    const Table *const table = &results->sweep.table;
    const size_t row = results_row(results, line);
    const Problem chosen = app_problem(app);
    Problem problem;
    const FieldId field = problem_density_field(&chosen);
    bool has_density = field == FIELD_COUNT || !axes_given(&app->options.request.axes, field) ||
                       !table_filled(table, row, column_of_field(field));
    for (uint32_t i = 0; !has_density && i < app->options.request.axes.axis[field].count; ++i) {
        has_density = row_has_density(table, row, field, app->options.request.axes.axis[field].values[i]);
    }
    return is_of_chosen_kind(app, table, row, &problem) &&
           (!results->by_size || (has_density && problem.n == chosen.n));
}

static bool find_chosen(const App *app, View *view) {
    const Results *const results = results_of(view);
    results->refresh(view);
    const int32_t count = (int32_t)results->lines.count;
    if (view->cursor.row < count && is_chosen(app, results, view->cursor.row)) {
        return true;
    }
    for (int32_t line = 0; line < count; ++line) {
        if (is_chosen(app, results, line)) {
            view->cursor.row = line;
            return true;
        }
    }
    return false;
}

/* Moves to the chosen problem at the nearest size that there is. */
static void find_nearest(const App *app, View *view) {
    const Results *const results = results_of(view);
    double least = INFINITY;
    for (int32_t line = 0; line < (int32_t)results->lines.count; ++line) {
        Problem problem;
        if (is_of_chosen_kind(app, &results->sweep.table, results_row(results, line), &problem)) {
            const double distance = fabs(log1p((double)problem.n) - log1p((double)app->problem.n));
            view->cursor.row = distance < least ? line : view->cursor.row;
            least = fmin(least, distance);
        }
    }
}

void results_enter(App *app, View *view) {
    const Results *const results = results_of(view);
    if (find_chosen(app, view) || results->lines.count == 0 || results->sweep.state == SWEEP_RUNNING) {
        return;
    }
    find_nearest(app, view);
    if (app->message[0] == '\0') {
        app_say(app, STYLE_WARN, "No row here is of the chosen problem; moving the cursor chooses another.");
    }
}

RowShown results_row_shown(App *app, View *view) {
    const Results *const results = results_of(view);
    results->refresh(view);
    if (view->cursor.row >= (int32_t)results->lines.count) {
        return (RowShown){0};
    }
    const size_t row =
        results->row_at_cursor != NULL ? results->row_at_cursor(view) : results_row(results, view->cursor.row);
    return (RowShown){&results->sweep.table, row, is_chosen(app, results, view->cursor.row)};
}

void results_put_command(App *app, View *view, Text *command, Text *remark) {
    const Request request = results_of(view)->usual(app, view);
    command_put_request(view->ops->command, &request, command);
    if (results_of(view)->origin[0] != '\0') {
        text_put(remark, "It measures the chosen problem anew. The rows on show were recorded, and e exports them.");
    }
}

bool results_take_stale(View *view) {
    const bool stale = view->stale;
    view->stale = false;
    results_of(view)->lines.count = stale ? 0 : results_of(view)->lines.count;
    return stale;
}

void results_close(View *view) {
    sweep_free(&results_of(view)->sweep);
    list_free(&results_of(view)->lines);
    text_free(&view->command);
    table_free(&view->cards);
}

static void replace(View *view, const Sweep *sweep, const char *origin) {
    Results *const results = results_of(view);
    results_close(view);
    results->sweep = *sweep;
    results->recorded = RECORDED_NONE;
    results->waiting = NULL;
    results->sort = 0;
    ++results->version;
    view->stale = true;
    FORMAT(results->origin, "%s", origin);
    view->cursor = (Cursor){0};
    view->unexported = false;
}

/* Returns NULL unless that side's tree has answered, and is the one that the request names. */
static const Opened *tree_for(const App *app, const Request *request, Side side) {
    const Subject subject = request_side(request, side);
    const Side slot = request_shares_source(request) ? SIDE_CMP : side;
    return strcmp(app->trees[slot].folder.text, subject_source(&subject)) == 0 ? app_tree(app, slot) : NULL;
}

static Request request_typed(const App *app, const View *view) {
    (void)view;
    Request request = app->typed_job.request;
    request.quiet = true;
    request.device = app->device.choice;
    if (options_need_sources(&app->typed_job)) {
        request_take_opened(&request, tree_for(app, &request, SIDE_REF), tree_for(app, &request, SIDE_CMP));
    }
    return request;
}

void results_run(App *app, View *view) {
    const Request *const request = &app->typed_job.request;
    if (app->typed_job.device_given) {
        app_use_device(app, request->device);
        if (app->message_style == STYLE_BAD && app->message[0] != '\0') {
            return;
        }
    }
    if (options_need_sources(&app->typed_job)) {
        trees_follow(app, request, !request_shares_source(request));
    }
    results_start(app, view, request_typed);
}

static void start_asked(App *app, View *view) {
    Results *const results = results_of(view);
    Request request = results->asked(app, view);
    request.shrinks = true;
    const bool was_typed = results->asked == request_typed;
    Sweep sweep = {0};
    Error error;
    if (!sweep_start(&sweep, results->job, &request, &app->device, &error)) {
        sweep_free(&sweep);
        app_fail(app, &error);
        return;
    }
    (void)app_cancel_job(app); /* two jobs on one GPU would spoil each other's times */
    replace(view, &sweep, "");
    if (was_typed) {
        text_printf(&view->command, "%s%s%s",
                    strncmp(app->typed_line, "scanscope ", strlen("scanscope ")) != 0 ? "scanscope " : "",
                    app->typed_line, request.device.emulated && !app->typed_job.device_given ? " --device emu" : "");
    } else {
        command_put_request(view->ops->command, &request, &view->command);
    }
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
        (void)app_cancel_job(app);
        results->waiting = requester;
    } else if (!inventory_choose(&app->inventory, app->device.choice, times, &device, &error)) {
        app_say(app, STYLE_WARN, "%s%s", error.message, times ? "; r opens recorded results" : "");
    } else {
        app_confirm(app, view, view->unexported ? "Replace the results that were not exported?" : NULL, start_asked);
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
    const size_t before = sweep->table.rows + sweep->table.strings.length;
    sweep_pump(sweep, 0);
    const bool changed = sweep->table.rows + sweep->table.strings.length != before; /* an old row may get new cells */
    view->stale |= changed;
    view->unexported |= changed;
    results->version += changed;
    if (sweep->state != SWEEP_RUNNING && app->shown == view && !find_chosen(app, view)) {
        view->ops->move(app, view, MOVE_NONE);
    }
    if (sweep->state == SWEEP_FAILED) {
        app_fail(app, &sweep->error);
    } else if (sweep->state == SWEEP_DONE) {
        const Tally tally = summary_tally(&sweep->table);
        app_say(app, tally.bad > 0 || tally.done == 0 || sweep->was_disturbed ? STYLE_BAD : STYLE_GOOD,
                "Finished: %zu %s, %zu failed, %zu skipped. %s", tally.done, results->verb, tally.bad, tally.skipped,
                sweep->was_disturbed ? "The GPU was busy or throttled, so some rows have no verdict."
                                     : "Press e to export.");
        if (sweep->notice[0] != '\0' && !sweep->was_disturbed) {
            app_say(app, app->message_style, "Finished: %zu failed; %s", tally.bad, sweep->notice);
            sweep->notice[0] = '\0';
        } else if (sweep->warnings.length > 0) {
            APPEND(app->message, " Note: %.*s", (int32_t)strcspn(sweep->warnings.bytes, "\n"), sweep->warnings.bytes);
        }
    }
    return PUMP_CHANGED;
}

bool results_progress(const View *view, Progress *progress) {
    const Sweep *const sweep = &results_of(view)->sweep;
    if (sweep->state == SWEEP_RUNNING) {
        *progress = (Progress){sweep->ops->doing, (double)sweep->finished / (double)MAX(sweep->tasks, 1),
                               sweep->is_following_up ? short_printf("%s", sweep->activity) : sweep_progress(sweep)};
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

bool results_adopt(App *app, View *view, Table *table, const char *origin, const char *command) {
    if (table->kind != results_of(view)->job->table) {
        return false;
    }
    replace(view, &(Sweep){.table = *table}, origin);
    text_put(&view->command, command);
    show_opened(app, view);
    return true;
}

/* For a scan, the wide comparison and the fine sweep take turns. */
static Recorded next_recorded(const Results *results, Primitive primitive) {
    const TableKind *const kind = results->job->table;
    if (kind != &COMPARE_TABLE) {
        return kind == &WHY_TABLE ? RECORDED_WHY : RECORDED_VERIFY;
    }
    if (primitive == PRIMITIVE_SCAN && results->recorded == RECORDED_COMPARE) {
        return RECORDED_SWEEP;
    }
    return primitive > PRIMITIVE_RLE ? RECORDED_FAMILY : RECORDED_COMPARE;
}

bool results_take_recorded(const App *app, View *view, Error *error) {
    const Recorded which = next_recorded(results_of(view), app->problem.primitive);
    Table table;
    if (!table_recorded(&table, which, error)) {
        return false;
    }
    replace(view, &(Sweep){.table = table}, "shipped with scanscope");
    results_of(view)->recorded = which;
    return true;
}

static void open_recorded(App *app, View *view) {
    Error error;
    if (!results_take_recorded(app, view, &error)) {
        app_fail(app, &error);
        return;
    }
    show_opened(app, view);
    if (next_recorded(results_of(view), app->problem.primitive) == RECORDED_SWEEP) {
        app_say(app, STYLE_PLAIN, "Press r again for the i32 sum at every power of two.");
    }
}

void results_open_recorded(App *app, View *view) {
    app_confirm(app, view, view->unexported ? FILES_MAY_REPLACE : NULL, open_recorded);
}
