/* The Compare view: the table, and charts of the row under the cursor. */
#include "engine/table/order.h"
#include "engine/table/series.h"
#include "engine/table/summary.h"
#include "tui/views/charts.h"
#include "tui/views/results.h"

enum { GAP = 2, FLAG_WIDTH = 3, CHART_HEIGHT = 11 };

static const Column sorts[] = {COLUMN_COUNT, COLUMN_DIFF_PCT, COLUMN_CMP_GBPS, COLUMN_CMP_US, COLUMN_N};
static Chart *const charts[] = {chart_bandwidth, chart_winners, chart_samples};

/* Where the pane is narrow, these give way in turn. */
static const Column expendable[] = {COLUMN_DIFF,    COLUMN_REF_NOISE, COLUMN_CMP_NOISE,   COLUMN_CMP_GBPS,
                                    COLUMN_OF_COPY, COLUMN_REF_US,    COLUMN_LENGTH_TYPE, COLUMN_KEY_TYPE};

static void refresh(App *app) {
    Results *const results = &app->compare;
    Error ignored;
    if (results->stale && results->sweep.table.rows > 0) {
        display_free(&results->display);
        results->display = display_of(&results->sweep.table, DISPLAY_TERMINAL);
        results->lines.count = 0;
        (void)order_rows(&results->sweep.table, &results->display.table, app->filters[VIEW_COMPARE],
                         sorts[results->sort], &results->lines, &ignored);
        results->stale = false;
    }
    (void)cursor_move(&app->cursors[VIEW_COMPARE], ACTION_NONE, (int32_t)results->lines.count);
}

/* Gives each column its width, or 0 if it is left out. Returns their total. */
static int32_t fit_columns(const Table *view, int32_t room, int32_t widths[COLUMN_COUNT]) {
    int32_t total = FLAG_WIDTH;
    for (uint32_t i = 0; i < view->width; ++i) {
        const Column column = view->columns[i];
        widths[column] = (int32_t)strlen(COLUMNS[column].heading) + GAP;
        for (size_t row = 0; row < view->rows; ++row) {
            widths[column] = MAX(widths[column], (int32_t)strlen(table_get(view, row, column)) + GAP);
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
static void draw_row(Rect area, int32_t y, const Table *view, size_t row, const int32_t *widths, bool chosen) {
    int32_t x = FLAG_WIDTH;
    for (uint32_t i = 0; i < view->width; ++i) {
        const Column column = view->columns[i];
        const char *const cell = row == SIZE_MAX ? COLUMNS[column].heading : table_get(view, row, column);
        const Style own = row == SIZE_MAX ? STYLE_TITLE : style_of_word(cell);
        if (widths[column] != 0) {
            x = draw(area, x, y, chosen ? STYLE_CURSOR : own, "%*s%*s",
                     COLUMNS[column].numeric ? widths[column] - GAP : GAP - widths[column], cell, GAP, "");
        }
    }
}

static void draw_table(App *app, Rect pane) {
    const Results *const results = &app->compare;
    Cursor *const cursor = &app->cursors[VIEW_COMPARE];
    const int32_t count = (int32_t)results->lines.count;
    int32_t widths[COLUMN_COUNT] = {0};
    (void)fit_columns(&results->display.table, pane.width, widths);
    const int32_t x =
        results->sort == 0 ? 1 : draw(pane, 1, 0, STYLE_WARN, "by %s  ", COLUMNS[sorts[results->sort]].heading);
    (void)draw(pane, x, 0, STYLE_FAINT, "%s", text_string(&results->display.caption));
    draw_row(pane, 1, &results->display.table, SIZE_MAX, widths, false);
    cursor->area = rect_rows(pane, 2, pane.height);
    cursor->top = layout_scroll(cursor->top, cursor->row, cursor->area.height, count);
    for (int32_t line = cursor->top; line < MIN(count, cursor->top + cursor->area.height); ++line) {
        const size_t row = results_row(results, line);
        const Series series = series_around(&results->sweep.table, row);
        (void)draw(cursor->area, 0, line - cursor->top, STYLE_TITLE, "%c", line == cursor->row ? '>' : ' ');
        (void)draw(cursor->area, 1, line - cursor->top, STYLE_BAD, "%c",
                   series_winner(&series, row).selected_lost ? '!' : ' ');
        draw_row(cursor->area, line - cursor->top, &results->display.table, row, widths, line == cursor->row);
    }
}

static void draw_invitation(const App *app, Rect body) {
    const char *text = "Press c to time lookahead against lookback, or C for one type at more sizes.";
    if (app->compare.sweep.table.rows > 0) {
        text = "Nothing passes the filter.";
    } else if (app->compare.sweep.state == SWEEP_RUNNING) {
        text = "Compiling the first kernels...";
    } else if (app->device.choice.emulated) {
        text = "Timing needs a GPU. Press r for results recorded on an H100.";
    }
    (void)draw(body, 1, 1, STYLE_PLAIN, "%s", text);
}

static void draw_view(App *app, Rect body) {
    const Results *const results = &app->compare;
    refresh(app);
    if (results->lines.count == 0) {
        app->cursors[VIEW_COMPARE].area = (Rect){0};
        draw_invitation(app, body);
        return;
    }
    int32_t widths[COLUMN_COUNT] = {0};
    const Panes panes = layout_panes(results_draw_origin(results, body),
                                     fit_columns(&results->display.table, body.width * 5 / 8, widths),
                                     (int32_t)results->lines.count + 2);
    draw_table(app, panes.main);
    const int32_t shown = MAX(MIN(panes.side.height / CHART_HEIGHT, (int32_t)COUNT_OF(charts)), 1);
    const int32_t first_height = panes.side.height - (shown - 1) * CHART_HEIGHT;
    for (int32_t i = 0; i < shown; ++i) {
        const Rect rect = i == 0 ? rect_rows(panes.side, 0, first_height)
                                 : rect_rows(panes.side, first_height + (i - 1) * CHART_HEIGHT, CHART_HEIGHT);
        charts[(app->chart + (uint32_t)i) % COUNT_OF(charts)](rect, &results->sweep.table,
                                                              results_row(results, app->cursors[VIEW_COMPARE].row));
    }
}

static void describe(const Table *table, size_t row, Text *out) {
    static const Column columns[] = {COLUMN_REF,      COLUMN_REF_ENGINE, COLUMN_REF_POLICY,   COLUMN_REF_US,
                                     COLUMN_CMP,      COLUMN_CMP_ENGINE, COLUMN_CMP_POLICY,   COLUMN_CMP_US,
                                     COLUMN_STATUS,   COLUMN_DIFF_PCT,   COLUMN_DIFF_LOW_PCT, COLUMN_DIFF_HIGH_PCT,
                                     COLUMN_SELECTED, COLUMN_SAMPLES,    COLUMN_CLOCK_MHZ,    COLUMN_DETAIL};
    text_printf(out, "problem\t%s, n = %s\n", row_label(table, row).text, row_size(table, row).text);
    for (size_t i = 0; i < COUNT_OF(columns); ++i) {
        if (!table_is(table, row, columns[i], "")) {
            text_printf(out, "%s\t%s\n", COLUMNS[columns[i]].name, table_get(table, row, columns[i]));
        }
    }
    text_put(out, "\n");
    summary_write(table, out);
}

static void act(App *app, Action action) {
    Results *const results = &app->compare;
    Cursor *const cursor = &app->cursors[VIEW_COMPARE];
    if (action == ACTION_SORT) {
        results->sort = (results->sort + 1) % COUNT_OF(sorts);
        results->stale = true;
        refresh(app);
        results_find_problem(app, results, cursor, true);
    }
    app->chart += action == ACTION_CHART;
    refresh(app);
    if (results->lines.count > 0) {
        (void)cursor_move(cursor, action, (int32_t)results->lines.count);
        (void)row_problem(&results->sweep.table, results_row(results, cursor->row), &app->problem);
        if (action == ACTION_ENTER) {
            describe(&results->sweep.table, results_row(results, cursor->row), app_page(app, "Comparison"));
        }
    }
}

static void click(App *app, int32_t x) {
    (void)x;
    act(app, ACTION_NONE);
}

static void enter(App *app) {
    refresh(app);
    results_find_problem(app, &app->compare, &app->cursors[VIEW_COMPARE], true);
}

const ViewOps COMPARE_VIEW = {"Compare", enter, draw_view, act, click, NULL};
