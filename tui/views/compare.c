/* The Compare view: the table, and charts of the row under the cursor. */
#include "engine/jobs/compare/compare.h"
#include "engine/table/display.h"
#include "engine/table/order.h"
#include "engine/table/series.h"
#include "engine/table/summary.h"
#include "tui/views/charts.h"
#include "tui/views/results.h"
#include "tui/views/row_match.h"
#include "tui/views/views.h"

enum { GAP = 2, FLAG_WIDTH = 3, CHART_HEIGHT = 11 };

static const Column sorts[] = {COLUMN_COUNT, COLUMN_DIFF_PCT, COLUMN_CMP_GBPS, COLUMN_CMP_US, COLUMN_N};
static Chart *const charts[] = {chart_bandwidth, chart_winners, chart_samples};

/* Where the pane is narrow, these give way in turn. */
static const Column expendable[] = {COLUMN_DIFF,    COLUMN_REF_NOISE, COLUMN_CMP_NOISE,   COLUMN_CMP_GBPS,
                                    COLUMN_OF_COPY, COLUMN_REF_US,    COLUMN_LENGTH_TYPE, COLUMN_KEY_TYPE};

typedef struct {
    Results results;
    Display display;
    uint32_t chart;
    bool with_cub;
} Compare;

static Compare *own(const View *view) {
    return view->own;
}

static void refresh(View *view) {
    Results *const results = results_of(view);
    Display *const display = &own(view)->display;
    Error ignored;
    if (results_take_stale(view) && results->sweep.table.rows > 0) {
        display_free(display);
        *display = display_of(&results->sweep.table, DISPLAY_TERMINAL);
        (void)order_rows(&results->sweep.table, &display->table, view->filter, sorts[results->sort], &results->lines,
                         &ignored);
    }
    (void)cursor_move(&view->cursor, MOVE_NONE, (int32_t)results->lines.count);
}

/* Gives each column its width, or 0 if it is left out. Returns their total. */
static int32_t fit_columns(const Table *shown, int32_t room, int32_t widths[COLUMN_COUNT]) {
    int32_t total = FLAG_WIDTH;
    for (uint32_t i = 0; i < shown->width; ++i) {
        const Column column = shown->columns[i];
        widths[column] = (int32_t)strlen(COLUMNS[column].heading) + GAP;
        for (size_t row = 0; row < shown->rows; ++row) {
            widths[column] = MAX(widths[column], (int32_t)strlen(table_get(shown, row, column)) + GAP);
        }
        total += widths[column];
    }
    for (size_t i = 0; i < COUNT_OF(expendable) && total - GAP > room; ++i) {
        total -= widths[expendable[i]];
        widths[expendable[i]] = 0;
    }
    return total - GAP;
}

/* `row` is SIZE_MAX for the headings. */
static void draw_row(Rect area, int32_t y, const Table *shown, size_t row, const int32_t *widths, bool chosen) {
    int32_t x = FLAG_WIDTH;
    for (uint32_t i = 0; i < shown->width; ++i) {
        const Column column = shown->columns[i];
        const char *const cell = row == SIZE_MAX ? COLUMNS[column].heading : table_get(shown, row, column);
        const Style own = row == SIZE_MAX ? STYLE_TITLE : style_of_word(cell);
        if (widths[column] != 0) {
            x = draw(area, x, y, chosen ? STYLE_CURSOR : own, "%*s%*s",
                     column_is_numeric(column) ? widths[column] - GAP : GAP - widths[column], cell, GAP, "");
        }
    }
}

static void draw_table(View *view, Rect pane) {
    const Results *const results = results_of(view);
    Cursor *const cursor = &view->cursor;
    const int32_t count = (int32_t)results->lines.count;
    int32_t widths[COLUMN_COUNT] = {0};
    (void)fit_columns(&own(view)->display.table, pane.width, widths);
    const int32_t x =
        results->sort == 0 ? 1 : draw(pane, 1, 0, STYLE_WARN, "by %s  ", COLUMNS[sorts[results->sort]].heading);
    (void)draw(pane, x, 0, STYLE_FAINT, "%s", text_string(&own(view)->display.caption));
    draw_row(pane, 1, &own(view)->display.table, SIZE_MAX, widths, false);
    cursor->area = rect_rows(pane, 2, pane.height);
    cursor->top = layout_scroll(cursor->top, cursor->row, cursor->area.height, count);
    for (int32_t line = cursor->top; line < MIN(count, cursor->top + cursor->area.height); ++line) {
        const size_t row = results_row(results, line);
        const Series series = series_around(&results->sweep.table, row);
        (void)draw(cursor->area, 0, line - cursor->top, STYLE_TITLE, "%c", line == cursor->row ? '>' : ' ');
        (void)draw(cursor->area, 1, line - cursor->top, STYLE_BAD, "%c",
                   series_winner(&series, row).selected_lost ? '!' : ' ');
        draw_row(cursor->area, line - cursor->top, &own(view)->display.table, row, widths, line == cursor->row);
    }
}

static void draw_invitation(const App *app, const View *view, Rect body) {
    const char *text = "Press c to time lookahead against lookback, or C for one type at more sizes.";
    if (app_tree(app, SIDE_CMP) != NULL) {
        text = app_tree(app, SIDE_REF) != NULL ? "Press c to time this tree against the second one."
                                               : "Press c to time this tree against scanscope's kernels.";
    }
    if (results_of(view)->sweep.table.rows > 0) {
        text = "Nothing passes the filter.";
    } else if (results_of(view)->sweep.state == SWEEP_RUNNING) {
        text = "Compiling the first kernels...";
    } else if (app->device.choice.emulated) {
        text = "Timing needs a GPU. Press r for results recorded on an H100.";
    }
    (void)draw(body, 1, 1, STYLE_PLAIN, "%s", text);
}

static void draw_view(App *app, View *view, Rect body) {
    const Results *const results = results_of(view);
    refresh(view);
    if (results->lines.count == 0) {
        view->cursor.area = (Rect){0};
        draw_invitation(app, view, body);
        return;
    }
    int32_t widths[COLUMN_COUNT] = {0};
    const Panes panes = layout_panes(results_draw_origin(results, body),
                                     fit_columns(&own(view)->display.table, body.width * 5 / 8, widths),
                                     (int32_t)results->lines.count + 2);
    draw_table(view, panes.main);
    const int32_t shown = MAX(MIN(panes.side.height / CHART_HEIGHT, (int32_t)COUNT_OF(charts)), 1);
    const int32_t first_height = panes.side.height - (shown - 1) * CHART_HEIGHT;
    for (int32_t i = 0; i < shown; ++i) {
        const Rect rect = i == 0 ? rect_rows(panes.side, 0, first_height)
                                 : rect_rows(panes.side, first_height + (i - 1) * CHART_HEIGHT, CHART_HEIGHT);
        charts[(own(view)->chart + (uint32_t)i) % COUNT_OF(charts)](rect, &results->sweep.table,
                                                                    results_row(results, view->cursor.row));
    }
}

static void describe(const Table *table, size_t row, Text *out) {
    static const Column columns[] = {COLUMN_REF,
                                     COLUMN_REF_ENGINE,
                                     COLUMN_REF_POLICY,
                                     COLUMN_REF_US,
                                     COLUMN_CMP,
                                     COLUMN_CMP_ENGINE,
                                     COLUMN_CMP_POLICY,
                                     COLUMN_CMP_US,
                                     COLUMN_STATUS,
                                     COLUMN_DIFF_PCT,
                                     COLUMN_DIFF_LOW_PCT,
                                     COLUMN_DIFF_HIGH_PCT,
                                     COLUMN_SELECTED,
                                     COLUMN_SAMPLES,
                                     COLUMN_CLOCK_MHZ,
                                     COLUMN_REF_CCCL_REVISION,
                                     COLUMN_CMP_CCCL_REVISION,
                                     COLUMN_DETAIL};
    text_printf(out, "problem\t%s, n = %s\n", row_label(table, row).text, row_size(table, row).text);
    for (size_t i = 0; i < COUNT_OF(columns); ++i) {
        if (!table_is(table, row, columns[i], "")) {
            text_printf(out, "%s\t%s\n", COLUMNS[columns[i]].name, table_get(table, row, columns[i]));
        }
    }
    text_put(out, "\n");
    summary_write(table, out);
}

static void move(App *app, View *view, Move move) {
    const Results *const results = results_of(view);
    refresh(view);
    if (results->lines.count > 0) {
        (void)cursor_move(&view->cursor, move, (int32_t)results->lines.count);
        (void)row_problem(&results->sweep.table, results_row(results, view->cursor.row), &app->problem);
    }
}

static void enter(App *app, View *view) {
    refresh(view);
    results_find_problem(app, view, true);
}

static void show_row(App *app, View *view) {
    const Results *const results = results_of(view);
    move(app, view, MOVE_NONE);
    if (results->lines.count > 0) {
        describe(&results->sweep.table, results_row(results, view->cursor.row), app_page(app, "Comparison"));
    }
}

static void next_sort(App *app, View *view) {
    Results *const results = results_of(view);
    results->sort = (results->sort + 1) % COUNT_OF(sorts);
    results->stale = true;
    enter(app, view);
    move(app, view, MOVE_NONE);
}

static void next_chart(App *app, View *view) {
    ++own(view)->chart;
    move(app, view, MOVE_NONE);
}

static void toggle_cub(App *app, View *view) {
    (void)app;
    own(view)->with_cub = !own(view)->with_cub;
}

static const char *mode(const View *view) {
    return own(view)->with_cub ? "with CUB" : NULL;
}

/* A chosen tree is set against the second one, or else against what we select. */
static Request request_all(const App *app, const View *view) {
    Request request = app_request(app);
    if (app_tree(app, SIDE_CMP) == NULL) {
        request.sides[SIDE_CMP].contestants =
            own(view)->with_cub ? "lookahead,cub" : request.sides[SIDE_CMP].contestants;
        return request;
    }
    request.sides[SIDE_REF] = (SideRequest){.contestants = "selected"};
    for (Side side = 0; side < SIDE_COUNT; ++side) {
        if (app_tree(app, side) != NULL) {
            request.sides[side] =
                (SideRequest){.contestants = "cub", .cccl = app->trees[side].folder.text, .tree = app_tree(app, side)};
        }
    }
    request.profiles.count = app_tree(app, SIDE_REF) != NULL ? 0 : request.profiles.count;
    return request;
}

static Request request_one(const App *app, const View *view) {
    Request request = request_all(app, view);
    axes_set(&request.axes, FIELD_TYPE, app->problem.type);
    axes_default(&request.axes, FIELD_N, "2^16:2^28:1");
    return request;
}

static bool match_at_cursor(App *app, View *view, ShownMatch *match, Error *error) {
    const Results *const results = results_of(view);
    refresh(view);
    match->request = app_request(app);
    return (results->lines.count > 0 || FAIL(error, ERROR_INPUT, "There is no row to explain yet.")) &&
           row_match(app, &results->sweep.table, results_row(results, view->cursor.row), match, error);
}

static void start_all(App *app, View *view) {
    results_start(app, view, request_all);
}

static void start_one(App *app, View *view) {
    results_start(app, view, request_one);
}

static void open_view(App *app, View *view) {
    (void)app;
    *results_of(view) = (Results){&COMPARE_SWEEP, "compared"};
}

static void close_view(View *view) {
    display_free(&own(view)->display);
    results_close(view);
}

static const Binding bindings[] = {
    {RANK_JOB, {'c'}, "c", "compare", "time lookahead against lookback, or the chosen tree", start_all, TRAIT_LISTS},
    {RANK_MAIN, {INPUT_ENTER}, "Enter", "details", "everything about this row", show_row},
    {RANK_MAIN, {'g'}, "g", "chart", "next chart: bandwidth, winners, samples", next_chart},
    {RANK_OPTION, {'b'}, "b", "CUB", "time real CUB too; it needs nvcc", toggle_cub, TRAIT_LISTS | TRAIT_SELECTS},
    {RANK_ROWS, {'t'}, "t", "sort", "next sort order", next_sort},
    {RANK_RARE, {'C'}, "C", NULL, "time only the chosen type, at more sizes", start_one, TRAIT_LISTS},
    RESULTS_RECORDED_KEY,
    {RANK_COUNT},
};

const ViewOps COMPARE_VIEW = {.title = "Compare",
                              .state_bytes = sizeof(Compare),
                              .bindings = bindings,
                              .draw = draw_view,
                              .move = move,
                              .open = open_view,
                              .close = close_view,
                              .enter = enter,
                              .mode = mode,
                              .match = match_at_cursor,
                              .traits = RESULTS_TRAITS | TRAIT_MATCHES,
                              RESULTS_OPS};
