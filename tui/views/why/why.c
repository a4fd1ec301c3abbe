/* The Why view: one problem's contestants side by side, with the verdict and timeline of the cursor's one. */
#include "engine/jobs/why/why.h"
#include "engine/table/display.h"
#include "tui/views/common/results.h"
#include "tui/views/views.h"
#include "tui/views/why/panes.h"
#include "util/hash.h"

enum { LEAST_GAUGE_LINES = 14, LEAST_TIMELINE_LINES = 9, MOST_VERDICT_LINES = 6, MOST_GATHERED_ROWS = 2000 };

typedef struct {
    Results results;
    ShownMatch asked;
    TimeWindow window;
    bool timeline_alone, timeline_shown;
    int32_t first_shown; /* the line in the first column */
    uint64_t steered;    /* the problem among whose contestants the cursor has been placed, as problem_mark gives it */
} Why;

static Why *own(const View *view) {
    return view->own;
}

/* A spreadsheet may have sorted the rows. Each problem's are brought to the place of its first. */
static void gather_problems(const Table *table, List *lines) {
    size_t *const rows = lines->items;
    for (size_t placed = 1; placed < lines->count && lines->count <= MOST_GATHERED_ROWS; ++placed) {
        size_t next = placed;
        while (next < lines->count && !table_rows_agree(table, rows[placed - 1], rows[next], ROLES_OF_CASE)) {
            ++next;
        }
        if (next < lines->count) {
            const size_t found = rows[next];
            memmove(rows + placed + 1, rows + placed, (next - placed) * sizeof *rows);
            rows[placed] = found;
        }
    }
}

static size_t row_at_cursor(const View *view) {
    return results_row(results_of(view), view->cursor.row);
}

static bool timeline_at_cursor(const View *view, Timeline *timeline) {
    const Results *const results = results_of(view);
    return results->lines.count > 0 &&
           timeline_parse(timeline, table_get(&results->sweep.table, row_at_cursor(view), COLUMN_TIMELINE));
}

/* Returns the line furthest from the cursor, in that direction, that is still of its problem. */
static int32_t end_of_problem(const View *view, int32_t step) {
    const Results *const results = results_of(view);
    int32_t line = view->cursor.row;
    while (line + step >= 0 && line + step < (int32_t)results->lines.count &&
           table_rows_agree(&results->sweep.table, results_row(results, line + step), row_at_cursor(view),
                            ROLES_OF_CASE)) {
        line += step;
    }
    return line;
}

static uint64_t problem_mark(const View *view) {
    return hash_at(results_of(view)->version + 1, results_row(results_of(view), end_of_problem(view, -1)));
}

/* There is most to learn from one that failed, and else from the slowest that has a timeline. */
static void go_to_most_telling(View *view) {
    const Results *const results = results_of(view);
    const Table *const table = &results->sweep.table;
    const int32_t last = end_of_problem(view, 1);
    int32_t best_rank = -1;
    double best_us = 0;
    for (int32_t line = end_of_problem(view, -1); line <= last; ++line) {
        const size_t row = results_row(results, line);
        const int32_t rank = summary_row_is_bad(table, row) ? 2 : table_filled(table, row, COLUMN_TIMELINE) ? 1 : 0;
        const double us = fmax(table_real(table, row, COLUMN_US), 0);
        if (rank > best_rank || (rank == best_rank && us > best_us)) {
            view->cursor.row = line;
            best_rank = rank;
            best_us = us;
        }
    }
}

static void refresh(View *view) {
    Results *const results = results_of(view);
    const Table *const table = &results->sweep.table;
    if (results_take_stale(view) && table->rows > 0) {
        own(view)->window = (TimeWindow){0};
        Display display = display_of(table, DISPLAY_TERMINAL);
        order_rows(table, &display.table, view->filter, COLUMN_COUNT, &results->lines);
        display_free(&display);
        gather_problems(table, &results->lines);
    }
    (void)cursor_move(&view->cursor, MOVE_NONE, (int32_t)results->lines.count);
    if (results->lines.count > 0 && own(view)->steered != problem_mark(view)) {
        own(view)->steered = problem_mark(view);
        go_to_most_telling(view);
    }
}

static void put_verdict(const Table *table, size_t row, Text *out) {
    const bool judged = table_filled(table, row, COLUMN_BOUND);
    text_printf(out, "%s\t%s\n", judged ? "verdict" : table_get(table, row, COLUMN_STATUS),
                table_get(table, row, COLUMN_DETAIL));
}

/* Returns the lines that it took. */
static int32_t draw_contestants(View *view, Rect pane) {
    const Results *const results = results_of(view);
    const Table *const table = &results->sweep.table;
    Why *const why = own(view);
    const int32_t first = end_of_problem(view, -1);
    const int32_t all = end_of_problem(view, 1) + 1 - first;
    const int32_t room = pane.width - FIGURES_LABEL_WIDTH - 1;
    const int32_t count = MIN(all, room / FIGURES_LEAST_WIDTH);
    why->first_shown = first + layout_scroll(why->first_shown - first, view->cursor.row - first, count, all);
    const int32_t width = MIN(room / count, FIGURES_MOST_WIDTH);
    const size_t *const rows = LIST_AT(&results->lines, const size_t, why->first_shown);

    Text verdict = {0};
    put_verdict(table, row_at_cursor(view), &verdict);
    results_put_cell(table, row_at_cursor(view), "try", COLUMN_ADVICE, &verdict);
    results_put_cell(table, row_at_cursor(view), "no counters", COLUMN_NO_COUNTERS, &verdict);
    const Rect text = {pane.x + 1, pane.y, pane.width - 2, 0};
    const int32_t lines = MIN(draw_paragraphs(text, 0, STYLE_PLAIN, text_string(&verdict)), MOST_VERDICT_LINES);
    const int32_t height = MIN(figures_pane_height(table, rows, count), pane.height - lines);
    figures_pane_draw(rect_rows(pane, 0, height), table, rows, count, view->cursor.row - why->first_shown, width);
    if (count < all) {
        (void)draw(pane, 1, 0, STYLE_WARN, "%d to %d of %d", why->first_shown - first + 1,
                   why->first_shown - first + count, all);
    }
    (void)draw_paragraphs((Rect){text.x, pane.y + height, text.width, lines}, 0, STYLE_PLAIN, text_string(&verdict));
    text_free(&verdict);
    return height + lines;
}

static const char *why_untraced(const Table *table, size_t row) {
    if (table_filled(table, row, COLUMN_TIMELINE)) {
        return "its cell in the file is damaged";
    }
    return !table_filled(table, row, COLUMN_NO_TRACE) ? "none was recorded" : table_get(table, row, COLUMN_NO_TRACE);
}

static void describe(const Table *table, size_t row, Text *out) {
    text_printf(out, "problem\t%s, n = %s\n", row_label(table, row).text, row_size(table, row).text);
    results_put_cell(table, row, "engine", COLUMN_ENGINE, out);
    results_put_cell(table, row, "tree", COLUMN_CCCL_REVISION, out);
    results_put_cell(table, row, "policy", COLUMN_POLICY, out);
    results_put_cell(table, row, "bound", COLUMN_BOUND, out);
    put_verdict(table, row, out);
    results_put_cell(table, row, "try", COLUMN_ADVICE, out);
    why_describe_row(table, row, "", "\t", out);
    results_put_cell(table, row, "no counters", COLUMN_NO_COUNTERS, out);
    results_put_cell(table, row, "no trace", COLUMN_NO_TRACE, out);
}

static void draw_invitation(const View *view, Rect body) {
    const char *text = "Press x here, on a row of Compare or in Tune, to find what bounds each contestant.";
    if (results_of(view)->sweep.table.rows > 0) {
        text = "Nothing passes the filter.";
    } else if (results_of(view)->sweep.state == SWEEP_RUNNING) {
        text = "Compiling, timing, tracing and counting...";
    }
    (void)draw_paragraphs((Rect){body.x + 1, body.y + 1, body.width - 2, 2}, 0, STYLE_PLAIN, text);
}

static void draw_view(App *app, View *view, Rect body) {
    (void)app;
    const Results *const results = results_of(view);
    const Table *const table = &results->sweep.table;
    Timeline timeline;
    char title[256];
    refresh(view);
    if (results->lines.count == 0) {
        draw_invitation(view, body);
        return;
    }
    const size_t row = row_at_cursor(view);
    const bool traced = timeline_at_cursor(view, &timeline);
    FORMAT(title, "%s, n = %s: row %d of %zu; Up and Down choose", row_label(table, row).text,
           row_size(table, row).text, view->cursor.row + 1, results->lines.count);
    body = draw_title(results_draw_origin(view, body), title);
    const int32_t spare = body.height - LEAST_GAUGE_LINES - 3;
    const int32_t kept = traced && spare >= LEAST_TIMELINE_LINES ? MIN(timeline_pane_height(&timeline), spare) : 0;
    const bool alone = own(view)->timeline_alone && traced;
    const int32_t used = alone ? 0 : draw_contestants(view, rect_rows(body, 0, body.height - kept));
    if (alone || kept > 0) {
        timeline_pane_draw(rect_rows(body, used, body.height), table_get(table, row, COLUMN_CONTESTANT), &timeline,
                           own(view)->window);
    }
    if (!traced) {
        Text rest = {0};
        text_printf(&rest, "timeline\tnone: %s\n", why_untraced(table, row));
        results_put_cell(table, row, "policy", COLUMN_POLICY, &rest);
        why_describe_row(table, row, "", "\t", &rest);
        (void)draw_pane(rect_rows(body, used, body.height), table_get(table, row, COLUMN_CONTESTANT), &rest,
                        body.height);
    }
    own(view)->timeline_shown = alone || kept > 0;
}

/* A key for the timeline first brings it into view. False if there is none, which it then says. */
static bool reach_timeline(App *app, View *view, Timeline *timeline) {
    const Results *const results = results_of(view);
    refresh(view);
    if (timeline_at_cursor(view, timeline)) {
        own(view)->timeline_alone |= !own(view)->timeline_shown;
        return true;
    }
    if (results->lines.count > 0) {
        app_say(app, STYLE_WARN, "This contestant has no timeline: %s.",
                why_untraced(&results->sweep.table, row_at_cursor(view)));
    }
    return false;
}

static void pan(App *app, View *view, double share) {
    Timeline timeline;
    if (reach_timeline(app, view, &timeline)) {
        timeline_pane_pan(&own(view)->window, &timeline, share);
    }
}

static void zoom(App *app, View *view, double factor) {
    Timeline timeline;
    if (reach_timeline(app, view, &timeline)) {
        timeline_pane_zoom(&own(view)->window, &timeline, factor);
    }
}

static void zoom_in(App *app, View *view) {
    zoom(app, view, 0.5);
}

static void zoom_out(App *app, View *view) {
    zoom(app, view, 2);
}

static void go_to_start(App *app, View *view) {
    pan(app, view, INT32_MIN);
}

static void go_to_end(App *app, View *view) {
    pan(app, view, INT32_MAX);
}

static void turn_pane(App *app, View *view) {
    Timeline timeline;
    const bool alone = own(view)->timeline_alone && own(view)->timeline_shown;
    own(view)->timeline_alone = !alone && reach_timeline(app, view, &timeline);
}

static void move(App *app, View *view, Move move) {
    const Results *const results = results_of(view);
    refresh(view);
    if (move == MOVE_LEFT || move == MOVE_RIGHT) {
        pan(app, view, move == MOVE_LEFT ? -0.25 : 0.25);
    } else if (results->lines.count > 0) {
        const size_t before = row_at_cursor(view);
        if (move == MOVE_PAGE_UP || move == MOVE_PAGE_DOWN) {
            view->cursor.row = end_of_problem(view, move == MOVE_PAGE_UP ? -1 : 1);
        }
        (void)cursor_move(&view->cursor, move, (int32_t)results->lines.count);
        if (move != MOVE_PAGE_UP && move != MOVE_PAGE_DOWN) {
            own(view)->steered = problem_mark(view);
        }
        own(view)->window = row_at_cursor(view) == before ? own(view)->window : (TimeWindow){0};
        (void)row_problem(&results->sweep.table, row_at_cursor(view), &app->problem);
    }
}

static bool lacks_gpu(const App *app) {
    return !app_is_probing(app) && (!app->has_device || app->device.choice.emulated);
}

static void enter(App *app, View *view) {
    Error error;
    if (results_of(view)->sweep.table.rows == 0 && lacks_gpu(app) && !results_take_recorded(app, view, &error)) {
        app_fail(app, &error);
    }
    results_enter(app, view);
}

static void show_row(App *app, View *view) {
    const Table *const table = &results_of(view)->sweep.table;
    move(app, view, MOVE_NONE);
    if (results_of(view)->lines.count > 0) {
        const size_t row = row_at_cursor(view);
        Text *const page = app_page(app, table_get(table, row, COLUMN_CONTESTANT));
        describe(table, row, page);
    }
}

/* For the chosen problem, a chosen tree is set against what we select, or else our two algorithms. */
static Request request_chosen(const App *app, const View *view) {
    (void)view;
    Request request = app_file(app) != NULL ? app_file_request(app, false) : app_subject_request(app);
    axes_set(&request.axes, FIELD_TYPE, app->problem.type);
    axes_set(&request.axes, FIELD_N, app->problem.n);
    if (request.subject.opened != NULL) {
        request.sides[SIDE_REF] = (SideRequest){.contestants = "selected"};
        request.sides[SIDE_CMP] =
            (SideRequest){engine_contestant(request.subject.engine), .subject.opened = request.subject.opened};
    }
    return request;
}

static bool match_chosen(App *app, View *view, ShownMatch *match, Error *error) {
    (void)error;
    match->request = request_chosen(app, view);
    return true;
}

static Request request_asked(const App *app, const View *view) {
    (void)app;
    Request request = own(view)->asked.request;
    request.cache = CACHE_COLD; /* the counters see nothing else */
    return request;
}

static void explain(App *app, View *view) {
    View *const asker = app->shown;
    Error error;
    if (lacks_gpu(app)) {
        app->message[0] = '\0';
        app_show(app, view);
        app_say(app, STYLE_WARN, "With no GPU, these results are recorded ones%s.",
                app->message[0] != '\0' ? ", and none is of the chosen problem" : "");
    } else if (asker->ops->match(app, asker, &own(view)->asked, &error)) {
        results_start(app, view, request_asked);
    } else {
        app_say(app, STYLE_WARN, "%s", error.message);
    }
}

static void open_view(App *app, View *view) {
    (void)app;
    *results_of(view) = (Results){&WHY_SWEEP, "explained", true, request_chosen, refresh};
}

static const Binding bindings[] = {
    {RANK_JOB, 'x', "why", "find what bounds each of these contestants", explain, TRAIT_MATCHES},
    {RANK_MAIN, 'g', "timeline", "the timeline alone, or the bars again; Left and Right pan it", turn_pane},
    {RANK_MAIN, '+', "zoom", "zoom the timeline in", zoom_in},
    {RANK_MAIN, '-', "out", "zoom it out", zoom_out},
    {RANK_MAIN, INPUT_ENTER, "details", "what each role of this contestant waits for", show_row},
    {RANK_RARE, '<', NULL, "the start of the timeline", go_to_start},
    {RANK_RARE, '>', NULL, "its end", go_to_end},
    RESULTS_RECORDED_KEY,
    {RANK_COUNT},
};

const ViewOps WHY_VIEW = {.title = "Why",
                          .traits = RESULTS_TRAITS | TRAIT_MATCHES,
                          .state_bytes = sizeof(Why),
                          .bindings = bindings,
                          .draw = draw_view,
                          .move = move,
                          .open = open_view,
                          .close = results_close,
                          .command = COMMAND_WHY,
                          .enter = enter,
                          .match = match_chosen,
                          RESULTS_OPS};
