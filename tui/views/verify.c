/* The Verify view: a line for each kernel, and a mark for each of its cases. */
#include "engine/table/order.h"
#include "engine/table/summary.h"
#include "engine/verify/mismatch.h"
#include "tui/views/results.h"

enum {
    PROBLEM_WIDTH = 25,
    POLICY_WIDTH = 18,
    STATUS_WIDTH = 6,
    GRID_X = 1 + PROBLEM_WIDTH + POLICY_WIDTH + STATUS_WIDTH
};

static const Table *table_of(const App *app) {
    return &app->verify.sweep.table;
}

/* The worst among a kernel's cases. */
static Status kernel_status(const Table *table, size_t first) {
    return rows_worst_status(table, first, rows_of_kernel(table, first));
}

static void refresh(App *app) {
    Results *const results = &app->verify;
    const Table *const table = table_of(app);
    const bool plain = results->sort == 0 && app->filters[VIEW_VERIFY][0] == '\0';
    if (!results->stale) {
        return;
    }
    results->stale = false;
    results->lines.count = 0;
    for (uint32_t pass = 0; pass <= results->sort; ++pass) { /* sorted, the failures come in a pass of their own */
        for (size_t row = 0; row < table->rows; row += rows_of_kernel(table, row)) {
            const Status status = plain ? STATUS_PASS : kernel_status(table, row);
            char text[320];
            Error ignored;
            FORMAT(text, "%s %s %s", row_label(table, row).text, row_brief_policy(table, row).text,
                   names_at(&STATUS_NAMES, status));
            if ((results->sort == 0 || status_is_bad(status) == (pass == 0)) &&
                filter_accepts(app->filters[VIEW_VERIFY], text)) {
                (void)LIST_ADD(&results->lines, row, &ignored);
            }
        }
    }
}

/* The row under the cursor, which is first brought within the grid. There must be a line. */
static size_t settle(App *app) {
    Cursor *const cursor = &app->cursors[VIEW_VERIFY];
    (void)cursor_move(cursor, ACTION_NONE, (int32_t)app->verify.lines.count);
    const size_t first = results_row(&app->verify, cursor->row);
    cursor->column = MAX(MIN(cursor->column, (int32_t)rows_of_kernel(table_of(app), first) - 1), 0);
    return first + (size_t)cursor->column;
}

static void describe(const Table *table, size_t row, Text *out) {
    text_printf(out, "case\t%s of %s, n = %s: %s\n", table_get(table, row, COLUMN_CASE), row_label(table, row).text,
                row_size(table, row).text, table_get(table, row, COLUMN_STATUS));
    mismatch_lay_out(table_get(table, row, COLUMN_DETAIL), out);
    text_printf(out, "replay\t%s\n", table_get(table, row, COLUMN_REPLAY));
}

/* Where the marks start. A wide pane has more room for the problem's name. */
static int32_t grid_x(Rect area) {
    return GRID_X + (area.width >= 110 ? 12 : 0);
}

static void draw_line(const App *app, int32_t line) {
    static const char *const marks[STATUS_COUNT] = {NULL, "F", "X", "H", "-"};
    const Cursor *const cursor = &app->cursors[VIEW_VERIFY];
    const Table *const table = table_of(app);
    const size_t first = results_row(&app->verify, line);
    const int32_t y = line - cursor->top;
    const RowLabel label = row_label(table, first);
    const ShortText policy = row_brief_policy(table, first);
    const char *const worst = names_at(&STATUS_NAMES, kernel_status(table, first));
    const int32_t width = grid_x(cursor->area) - GRID_X + PROBLEM_WIDTH;
    (void)draw(cursor->area, 0, y, line == cursor->row ? STYLE_CURSOR : STYLE_PLAIN, "%c%-*.*s",
               line == cursor->row ? '>' : ' ', width - 1, width - 1,
               label.text + (strncmp(label.text, "scan_by_key", strlen("scan_by_key")) == 0 ? strlen("scan_") : 0));
    (void)draw(cursor->area, 1 + width, y, style_of_word(policy.text), "%s", policy.text);
    (void)draw(cursor->area, 1 + width + POLICY_WIDTH, y, style_of_word(worst), "%s", worst);
    for (int32_t column = cursor->left, count = (int32_t)rows_of_kernel(table, first); column < count; ++column) {
        const Status status = row_status(table, first + (size_t)column);
        const bool chosen = line == cursor->row && column == cursor->column;
        (void)draw(cursor->area, grid_x(cursor->area) + column - cursor->left, y,
                   chosen ? STYLE_CURSOR : style_of_word(names_at(&STATUS_NAMES, status)), "%s",
                   status == STATUS_PASS ? glyph(GLYPH_PASS) : marks[status]);
    }
    if (grid_x(cursor->area) + (int32_t)rows_of_kernel(table, first) - cursor->left >= cursor->area.width) {
        (void)draw(cursor->area, cursor->area.width - 1, y, STYLE_FAINT, ">");
    }
}

static void draw_view(App *app, Rect body) {
    Cursor *const cursor = &app->cursors[VIEW_VERIFY];
    const Table *const table = table_of(app);
    refresh(app);
    const int32_t count = (int32_t)app->verify.lines.count;
    if (count == 0) {
        cursor->area = (Rect){0};
        (void)draw(body, 1, 1, STYLE_PLAIN, "%s",
                   table->rows > 0 ? "Nothing passes the filter."
                                   : "Press v to check this primitive against a CPU reference, or V for one type.");
        (void)draw(body, 1, 2, STYLE_FAINT, "The level is %s; L changes it. Press r for results recorded on an H100.",
                   app->level == LEVEL_FULL ? "full" : "quick");
        return;
    }
    const size_t row = settle(app);
    const Panes panes = layout_panes(results_draw_origin(&app->verify, body), body.width >= 190 ? 120 : 94, count + 1);
    const Tally tally = summary_tally(table);
    int32_t x = draw(panes.main, 1, 0, STYLE_GOOD, "%zu PASS %s  ", tally.done, glyph(GLYPH_PASS));
    x = draw(panes.main, x, 0, tally.bad > 0 ? STYLE_BAD : STYLE_FAINT, "%zu FAIL F, FAULT X or HANG H  ", tally.bad);
    x = draw(panes.main, x, 0, tally.skipped > 0 ? STYLE_WARN : STYLE_FAINT, "%zu SKIP -", tally.skipped);
    (void)draw(panes.main, x, 0, STYLE_FAINT, "%s", app->verify.sort != 0 ? "  failures first" : "");
    cursor->area = rect_rows(panes.main, 1, panes.main.height);
    cursor->top = layout_scroll(cursor->top, cursor->row, cursor->area.height, count);
    cursor->left =
        layout_scroll(cursor->left, cursor->column, cursor->area.width - grid_x(cursor->area) - 1, INT16_MAX);
    for (int32_t line = cursor->top; line < MIN(count, cursor->top + cursor->area.height); ++line) {
        draw_line(app, line);
    }
    Text detail = {0};
    describe(table, row, &detail);
    (void)draw_paragraphs(draw_title(panes.side, "Case"), 0, STYLE_PLAIN, text_string(&detail));
    text_free(&detail);
}

static void go_to_failure(App *app) {
    Cursor *const cursor = &app->cursors[VIEW_VERIFY];
    const int32_t count = (int32_t)app->verify.lines.count;
    for (int32_t step = 0; step <= count; ++step) {
        const int32_t line = (cursor->row + step) % count;
        const size_t first = results_row(&app->verify, line);
        for (size_t i = step == 0 ? (size_t)cursor->column + 1 : 0, end = rows_of_kernel(table_of(app), first); i < end;
             ++i) {
            if (status_is_bad(row_status(table_of(app), first + i))) {
                cursor->row = line;
                cursor->column = (int32_t)i;
                return;
            }
        }
    }
    app_say(app, STYLE_GOOD, "There is no failure.");
}

/* A case's size follows its policy, so the chosen size stays. */
static void follow_cursor(App *app) {
    const uint64_t n = app->problem.n;
    (void)row_problem(table_of(app), settle(app), &app->problem);
    app->problem.n = n;
}

static void act(App *app, Action action) {
    Cursor *const cursor = &app->cursors[VIEW_VERIFY];
    if (action == ACTION_LEVEL) {
        app->level = app->level == LEVEL_FULL ? LEVEL_QUICK : LEVEL_FULL;
        app_say(app, STYLE_PLAIN, "The next verification is %s.", app->level == LEVEL_FULL ? "full" : "quick");
    } else if (action == ACTION_SORT) {
        app->verify.sort ^= 1;
        app->verify.stale = true;
        cursor->row = 0;
    }
    refresh(app);
    if (app->verify.lines.count == 0) {
        return;
    }
    if (action == ACTION_ENTER) {
        describe(table_of(app), settle(app), app_page(app, "Case"));
    } else if (action == ACTION_NEXT_FAILURE) {
        go_to_failure(app);
    }
    cursor->column += (action == ACTION_RIGHT) - (action == ACTION_LEFT);
    (void)cursor_move(cursor, action, (int32_t)app->verify.lines.count);
    follow_cursor(app);
}

static void click(App *app, int32_t x) {
    Cursor *const cursor = &app->cursors[VIEW_VERIFY];
    cursor->column = cursor->left + MAX(x - grid_x(cursor->area), 0);
    act(app, ACTION_NONE);
}

static void enter(App *app) {
    refresh(app);
    results_find_problem(app, &app->verify, &app->cursors[VIEW_VERIFY], false);
}

const ViewOps VERIFY_VIEW = {"Verify", enter, draw_view, act, click, NULL};
