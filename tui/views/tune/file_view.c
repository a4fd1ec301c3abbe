/* The Tune view while a file is chosen: the last save's verdict, its time beside the others', and the earlier saves. */
#include "engine/jobs/tune/tune.h"
#include "engine/jobs/verify/causes.h"
#include "engine/jobs/verify/verify.h"
#include "tui/views/tune/state.h"
#include "tui/views/views.h"
#include "tuning/problem/size.h"
#include "util/duration.h"
#include "util/printable.h"

#include <math.h>

enum { NAME_WIDTH = 16, MOST_BAR_WIDTH = 60, LEAST_LOG_LINES = 4 };

bool tune_follow_file(App *app, View *view) {
    const ViewOps *const wanted = app_file(app) != NULL ? &TUNE_FILE_VIEW : &TUNE_VIEW;
    if (view->ops == wanted) {
        return false;
    }
    (void)view->ops->cancel(app, view);
    sweep_free(&tuning_of(view)->search);
    tuning_of(view)->saves.tried = 0;
    view->ops = wanted;
    view->cursor = (Cursor){0};
    if (app_file(app) != NULL || app->shown == view) {
        app_show(app, view);
    }
    return true;
}

static const Saves *saves_of(const View *view) {
    return &tuning_of(view)->saves;
}

static const Save *save_at(const Saves *saves, size_t number) {
    return LIST_AT(&saves->log, const Save, number);
}

/* A compiler's complaints come in one message, and each gets a line. */
static void put_error(const char *message, Text *out) {
    Text printable = {0};
    (void)text_put_printable(&printable, message);
    const char *rest = text_string(&printable);
    for (const char *end = NULL; (end = strstr(rest, "; ")) != NULL; rest = end + strlen("; ")) {
        text_printf(out, "%.*s\n", (int32_t)(end - rest), rest);
    }
    text_printf(out, "%s\n", rest);
    text_free(&printable);
}

/* Commands are left to the Verify view, which has room for them. */
static void put_causes(const Table *table, Text *out) {
    static const char *const labels[] = {"points to", "where", "found", "case"};
    Causes causes = causes_of(table);
    for (size_t i = 0; i < causes.causes.count; ++i) {
        const size_t row = causes_example(&causes, i);
        const bool is_shrunk = table_filled(table, row, COLUMN_SHRUNK_N);
        char example[512];
        FORMAT(example, "%s, %s, n = %s%s%s", row_label(table, row).text, table_get(table, row, COLUMN_CASE),
               table_get(table, row, is_shrunk ? COLUMN_SHRUNK_N : COLUMN_N), is_shrunk ? ", " : "",
               table_get(table, row, COLUMN_SHRUNK_DATA));
        const char *const texts[] = {table_get(table, row, COLUMN_MISTAKE), table_get(table, row, COLUMN_LOCATION),
                                     table_get(table, row, is_shrunk ? COLUMN_SHRUNK_DETAIL : COLUMN_DETAIL), example};
        text_put(out, i > 0 ? "\n" : "");
        for (size_t j = 0; j < COUNT_OF(labels); ++j) {
            if (*texts[j] != '\0') {
                text_printf(out, "%s\t", labels[j]);
                text_put_line(out, "%s", texts[j]);
            }
        }
    }
    causes_free(&causes);
}

static void describe_checks(const Sweep *checks, Text *out) {
    const Table *const table = &checks->table;
    const Tally tally = summary_tally(table);
    if (checks->state == SWEEP_FAILED) {
        put_error(checks->error.message, out);
    }
    if (table->rows > 0) {
        text_printf(out, "checks\t%zu passed, %zu failed and %zu skipped, with a tile of %s items%s\n", tally.done,
                    tally.bad, tally.skipped, table_get(table, 0, COLUMN_TILE_ITEMS),
                    checks->undone.rows > 0 ? "; the rest were not run" : "");
        put_causes(table, out);
    }
    if (table->rows > 0 && tally.bad == 0 && checks->state == SWEEP_DONE) {
        verify_put_reach(table, out);
        summary_list_skips(table, out);
    }
    text_put(out, text_string(&checks->warnings));
}

static void draw_time(Rect line, const char *name, const char *check, double us, double copy_us, Style style) {
    const int32_t x = NAME_WIDTH + 2;
    (void)draw_within(line, 1, 0, style, NAME_WIDTH, name);
    if (!isfinite(us)) {
        (void)draw(line, x, 0, style_of_word(check), "%10s", check);
        return;
    }
    const int32_t end =
        draw(line, x, 0, STYLE_PLAIN, "%10s %4.0f%% of a copy ", time_text(us).text, 100 * copy_us / us);
    draw_fine_bar(line, end, 0, style, fmin(copy_us / us, 1), MIN(line.width - end - 1, MOST_BAR_WIDTH));
}

/* The file is the last row's contestant. Returns the rows below. */
static Rect draw_times(const Table *table, Rect rect) {
    const double copy_us = table_real(table, 0, COLUMN_BYTES) / table_real(table, 0, COLUMN_COPY_GBPS) / 1000;
    const Rect area = draw_title(rect, short_printf("Times at n = %s", row_size(table, 0).text).text);
    int32_t y = 0;
    for (size_t i = table->rows + 1; i-- > 0; ++y) {
        const Side side = i == 0 ? SIDE_REF : SIDE_CMP;
        const size_t row = i - (i > 0);
        const char *const name = table_get(table, row, column_of(side, COLUMN_REF));
        draw_time(rect_rows(area, y, 1), name, table_get(table, row, column_of(side, COLUMN_REF_CHECK)),
                  table_real(table, row, column_of(side, COLUMN_REF_US)), copy_us,
                  i == table->rows ? STYLE_WARN : style_of_word(name));
    }
    draw_time(rect_rows(area, y++, 1), "a copy", "", copy_us, copy_us, STYLE_FAINT);
    Text notes = {0};
    for (size_t row = table->rows; row-- > 0;) {
        if (table_filled(table, row, COLUMN_DETAIL)) {
            text_put_line(&notes, "%s", table_get(table, row, COLUMN_DETAIL));
        }
    }
    y += notes.length > 0 ? draw_paragraphs(rect_rows(area, y, area.height), 0, STYLE_WARN, notes.bytes) : 0;
    text_free(&notes);
    return rect_rows(area, y, area.height);
}

static bool is_fastest(const Saves *saves, const Save *save) {
    bool fastest = isfinite(save->us);
    for (size_t i = 0; fastest && i < saves->log.count; ++i) {
        fastest = !(save_at(saves, i)->us < save->us) || !problem_same(&save_at(saves, i)->problem, &save->problem);
    }
    return fastest;
}

static void draw_log(const Saves *saves, Rect rect) {
    const Rect area = draw_title(rect, "Trials, and their time against ours; * is the fastest of its problem");
    for (int32_t y = 0; y < area.height && (size_t)y < saves->log.count; ++y) {
        const size_t i = saves->log.count - 1 - (size_t)y;
        const Save *const save = save_at(saves, i);
        const bool is_new = i > 0 && !problem_same_kind(&save->problem, &save_at(saves, i - 1)->problem);

        int32_t x =
            draw(area, 0, y, STYLE_FAINT, "%c%2zu %s ", is_fastest(saves, save) ? '*' : ' ', i + 1, save->clock.text);
        x = draw(area, x, y, text_same(save->status.text, "ERROR") ? STYLE_BAD : style_of_word(save->status.text),
                 "%-6s", save->status.text);
        if (isfinite(save->us)) {
            x = draw(area, x, y, STYLE_PLAIN, "%10s %8s ", time_text(save->us).text,
                     isfinite(save->percent) ? short_printf("%+.1f%%", save->percent).text : "");
        }
        x = draw(area, x, y, STYLE_TITLE, "%s%s", is_new ? problem_text(&save->problem).text : "", is_new ? " " : "");
        (void)draw_within(area, x, y, STYLE_PLAIN, area.width - x, save->remark);
    }
}

static void put_title(const App *app, const Saves *saves, char *title, size_t size) {
    const Save *const save = save_at(saves, saves->log.count - 1);
    const Sweep *const checks = &saves->checks;
    format_into(title, size, "Trial %zu of %s: %s", saves->log.count, path_name(app_file(app)), save->status.text);
    const char *const comma = save->status.text[0] != '\0' ? ", " : "";
    if (!saves->is_open) {
        format_append(title, size, "%s%.1f s after the save%s", comma, save->seconds,
                      saves->with_tree.state == SWEEP_RUNNING ? "; compiling CUB" : "");
    } else if (saves->times.state == SWEEP_RUNNING) {
        format_append(title, size, "%stiming", comma);
    } else {
        format_append(title, size, "%s%s", comma,
                      checks->activity[0] != '\0' ? checks->activity
                                                  : short_printf("checking %s", sweep_progress(checks).text).text);
    }
}

static void draw_view(App *app, View *view, Rect body) {
    const Saves *const saves = saves_of(view);
    char title[256];
    Text detail = {0};
    body = search_draw(tune_latest(&tuning_of(view)->search), body);
    if (saves->log.count == 0 || app_file(app) == NULL) {
        (void)draw(body, 1, 0, STYLE_FAINT,
                   "Each save of the file, or of a header of its own, is checked and timed here.");
        return;
    }
    put_title(app, saves, title, sizeof title);
    if (saves->refusal.kind != ERROR_NONE) {
        put_error(saves->refusal.message, &detail);
    }
    describe_checks(&saves->checks, &detail);
    if (saves->times.state == SWEEP_FAILED) {
        put_error(saves->times.error.message, &detail);
    }
    const bool has_times = saves->times.table.rows > 0 && !saves->is_open;
    const int32_t kept =
        MIN((int32_t)saves->log.count + 1, LEAST_LOG_LINES) + (has_times ? (int32_t)saves->times.table.rows + 3 : 0);
    body = draw_pane(body, title, &detail, MAX(body.height - kept, 2));
    draw_log(saves, has_times ? draw_times(&saves->times.table, body) : body);
}

static void move(App *app, View *view, Move move) {
    (void)app, (void)view, (void)move;
}

static void enter(App *app, View *view) {
    (void)tune_follow_file(app, view);
}

/* The checks of a save that failed, or else the times of all. */
static bool make_table(App *app, View *view, Table *table, Error *error) {
    (void)app;
    Saves *const saves = &tuning_of(view)->saves;
    const bool has_failed = summary_tally(&saves->checks.table).bad > 0;
    *table = has_failed ? sweep_report(&saves->checks) : table_copy(&saves->all_times);
    return table_ok(table, error);
}

static bool match(App *app, View *view, ShownMatch *shown, Error *error) {
    (void)view, (void)error;
    shown->request = saves_timing_request(app, true);
    return true;
}

static void put_command(App *app, View *view, Text *command, Text *remark) {
    (void)view, (void)remark;
    const Request checking = saves_checking_request(app);
    const Request timing = saves_timing_request(app, true);
    command_put_request(COMMAND_VERIFY, &checking, command);
    text_put(command, " && ");
    command_put_request(COMMAND_COMPARE, &timing, command);
}

static const Binding bindings[] = {
    {RANK_MAIN, 't', "tune", "search the file's %RANGE% knobs at this size", saves_search},
    {RANK_MAIN, INPUT_ENTER, "again", "check and time the file again", saves_try_again},
    {RANK_COUNT},
};

const ViewOps TUNE_FILE_VIEW = {.title = "Tune",
                                .traits = TRAIT_PROBLEM | TRAIT_SELECTS | TRAIT_MATCHES | TRAIT_ONE_DENSITY,
                                .command = COMMAND_TUNE,
                                .put_command = put_command,
                                .table = make_table,
                                .state_bytes = sizeof(Tuning),
                                .bindings = bindings,
                                .draw = draw_view,
                                .move = move,
                                .close = tune_close,
                                .enter = enter,
                                .match = match,
                                .pump = saves_pump,
                                .progress = trials_progress,
                                .cancel = saves_cancel};
