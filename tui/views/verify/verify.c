/* The Verify view: a line for each kernel, and a mark for each of its cases. */
#include "engine/jobs/verify/verify.h"
#include "engine/jobs/verify/causes.h"
#include "engine/table/display.h"
#include "engine/verify/mismatch.h"
#include "tui/screen/actions.h"
#include "tui/views/common/results.h"
#include "tui/views/views.h"
#include "util/memory.h"

#include <inttypes.h>

enum { CASE_WIDTH = 42, LEAST_PROBLEM_WIDTH = 25, POLICY_WIDTH = 18, STATUS_WIDTH = 6, LEAST_MARKS = 22 };

typedef struct {
    Results results;
    int32_t longest_label;
    bool one_primitive, is_cut_short;
    CardMarks cards;
    Causes causes;
} Verify;

static Verify *own(const View *view) {
    return view->own;
}

static const Table *table_of(const View *view) {
    return &results_of(view)->sweep.table;
}

/* The card comes first, where a narrow line cannot cut it. */
static CardLabel label_of(const View *view, size_t row, RowLabel problem) {
    const CardLabel card = card_mark(own(view)->cards, table_of(view), row);
    CardLabel label;
    FORMAT(label.text, "%s%s%s", card.text + (card.text[0] == ' '), card.text[0] != '\0' ? ": " : "", problem.text);
    return label;
}

static void refresh(View *view) {
    Results *const results = results_of(view);
    const Table *const table = table_of(view);
    const bool plain = results->sort == 0 && view->filter[0] == '\0';
    if (results->sweep.undone.rows > 0) { /* what a stopped run left out shows as skipped */
        table_append(&results->sweep.table, &results->sweep.undone);
        table_free(&results->sweep.undone);
        view->stale = true;
    }
    if (!results_take_stale(view)) {
        return;
    }
    own(view)->is_cut_short = rows_not_run(table) > 0;
    causes_free(&own(view)->causes);
    own(view)->causes = causes_of(table);
    own(view)->longest_label = 0;
    own(view)->cards = card_marks_of(table);
    own(view)->one_primitive = !rows_differ_in(table, COLUMN_PRIMITIVE);
    for (uint32_t pass = 0; pass <= results->sort; ++pass) { /* sorted, the failures come in a pass of their own */
        for (size_t row = 0; row < table->rows; row += rows_of_kernel(table, row)) {
            const char *const word = plain ? "" : rows_outcome(table, row, rows_of_kernel(table, row));
            const bool is_bad = !plain && status_is_bad(rows_worst_status(table, row, rows_of_kernel(table, row)));
            char text[448];
            const CardLabel label = label_of(view, row, row_label(table, row));
            own(view)->longest_label = MAX(own(view)->longest_label, (int32_t)strlen(label.text));
            FORMAT(text, "%s %s %s", label.text, row_brief_policy(table, row).text, word);
            if ((results->sort == 0 || is_bad == (pass == 0)) && filter_accepts(view->filter, text)) {
                LIST_PUSH(&results->lines, row);
            }
        }
    }
}

/* Returns the row under the cursor, which is first brought within the grid. There must be a line. */
static size_t row_at_cursor(View *view) {
    Cursor *const cursor = &view->cursor;
    (void)cursor_move(cursor, MOVE_NONE, (int32_t)results_of(view)->lines.count);
    const size_t first = results_row(results_of(view), cursor->row);
    cursor->column = MAX(MIN(cursor->column, (int32_t)rows_of_kernel(table_of(view), first) - 1), 0);
    return first + (size_t)cursor->column;
}

static int32_t status_width(const View *view) {
    return own(view)->is_cut_short ? (int32_t)sizeof "INCOMPLETE" : STATUS_WIDTH;
}

/* The column is as wide as the longest label and a space, while some marks still show. */
static int32_t problem_width(const View *view) {
    const int32_t most = view->cursor.area.width - 1 - POLICY_WIDTH - status_width(view) - LEAST_MARKS;
    return MAX(MIN(own(view)->longest_label + 1, most), LEAST_PROBLEM_WIDTH);
}

/* Returns where the marks start. */
static int32_t grid_x(const View *view) {
    return 1 + problem_width(view) + POLICY_WIDTH + status_width(view);
}

static void draw_line(const View *view, int32_t line) {
    static const char *const marks[STATUS_COUNT] = {NULL, "F", "X", "H", "-"};
    const Cursor *const cursor = &view->cursor;
    const Table *const table = table_of(view);
    const size_t first = results_row(results_of(view), line);
    const int32_t y = line - cursor->top;
    const int32_t width = problem_width(view);
    const bool shortens = own(view)->one_primitive && own(view)->longest_label >= width;
    const CardLabel label = label_of(view, first, shortens ? row_short_label(table, first) : row_label(table, first));
    const Style style = line == cursor->row ? STYLE_CURSOR : STYLE_PLAIN;
    const ShortText policy = row_brief_policy(table, first);
    const char *const worst = rows_outcome(table, first, rows_of_kernel(table, first));
    (void)draw(cursor->area, 0, y, style, "%-*s", width, line == cursor->row ? ">" : "");
    (void)draw_within(cursor->area, 1, y, style, width - 1, label.text);
    (void)draw(cursor->area, 1 + width, y, style_of_word(policy.text), "%s", policy.text);
    (void)draw(cursor->area, 1 + width + POLICY_WIDTH, y, style_of_word(worst), "%s", worst);
    for (int32_t column = cursor->left, count = (int32_t)rows_of_kernel(table, first); column < count; ++column) {
        const Status status = row_status(table, first + (size_t)column);
        const bool chosen = line == cursor->row && column == cursor->column;
        (void)draw(cursor->area, grid_x(view) + column - cursor->left, y,
                   chosen ? STYLE_CURSOR : style_of_word(names_at(&STATUS_NAMES, status)), "%s",
                   status == STATUS_PASS ? glyph(GLYPH_PASS) : marks[status]);
    }
    if (grid_x(view) + (int32_t)rows_of_kernel(table, first) - cursor->left >= cursor->area.width) {
        (void)draw(cursor->area, cursor->area.width - 1, y, STYLE_FAINT, ">");
    }
}

/* Appends a line for each item around the first wrong one. */
static void put_values(const Table *table, size_t row, Text *out) {
    const bool has_neighbours = table_filled(table, row, COLUMN_AROUND_ACTUAL);
    const char *actual = table_get(table, row, has_neighbours ? COLUMN_AROUND_ACTUAL : COLUMN_BAD_ACTUAL);
    const char *expected = table_get(table, row, has_neighbours ? COLUMN_AROUND_EXPECTED : COLUMN_BAD_EXPECTED);
    ItemText values[MISMATCH_AROUND][2];
    uint32_t count = 0;
    int32_t width = (int32_t)strlen("actual");
    uint64_t first = 0;
    uint64_t bad = 0;
    if (!text_to_u64(table_get(table, row, COLUMN_BAD_INDEX), &bad) ||
        !text_to_u64(table_get(table, row, has_neighbours ? COLUMN_AROUND_FIRST : COLUMN_BAD_INDEX), &first)) {
        return;
    }
    while (count < MISMATCH_AROUND &&
           text_split(&actual, has_neighbours ? " " : "", values[count][0].text, sizeof(ItemText)) &&
           text_split(&expected, has_neighbours ? " " : "", values[count][1].text, sizeof(ItemText))) {
        width = MAX(width, (int32_t)strlen(values[count][0].text));
        ++count;
    }
    text_printf(out, "index\t%-*s  expected\n", width, "actual");
    for (uint32_t i = 0; i < count; ++i) {
        text_printf(out, "[%" PRIu64 "]\t%-*s  %s%s\n", first + i, width, values[i][0].text, values[i][1].text,
                    first + i == bad ? "  < the first wrong one" : "");
    }
}

/* A row that was not shrunk itself shows the one of its group that was. */
static void put_cause(const View *view, size_t row, Text *out) {
    const Table *const table = table_of(view);
    const Causes *const causes = &own(view)->causes;
    const FailureGroup *const group = causes_group_of(causes, table, row);
    const size_t rows = LIST_AT(&causes->causes, const Cause, group->cause)->rows;
    text_printf(out, "cause\t%zu of %zu, with %zu row%s; G lists the causes\n", group->cause + 1, causes->causes.count,
                rows, rows == 1 ? "" : "s");
    if (group->example != row && table_filled(table, group->example, COLUMN_SHRUNK_NOTE)) {
        text_printf(out, "example\t%s of %s\n", table_get(table, group->example, COLUMN_CASE),
                    row_label(table, group->example).text);
    }
    shrunk_describe(table, group->example, out);
}

/* Appends "label<TAB>text" lines. */
static void describe_case(const View *view, size_t row, Text *out) {
    const Table *const table = table_of(view);
    text_printf(out, "case\t%s of %s, n = %s: %s\n", table_get(table, row, COLUMN_CASE), row_label(table, row).text,
                row_size(table, row).text, table_get(table, row, COLUMN_STATUS));
    put_values(table, row, out);
    results_put_cell(table, row, "found", COLUMN_DETAIL, out);
    text_printf(out, "replay\t%s\n", table_get(table, row, COLUMN_REPLAY));
    if (summary_row_is_bad(table, row)) {
        put_cause(view, row, out);
    }
}

static void draw_cases(Rect area, const Table *table, size_t first, size_t row) {
    const int32_t count = (int32_t)rows_of_kernel(table, first);
    const int32_t room = area.height * MAX(area.width / CASE_WIDTH, 1);
    const int32_t top = layout_scroll(0, (int32_t)(row - first), room, count);
    for (int32_t i = 0; i < MIN(room, count); ++i) {
        const size_t each = first + (size_t)(top + i);
        const char *const status = table_get(table, each, COLUMN_STATUS);
        const int32_t x =
            draw(area, 1 + i / area.height * CASE_WIDTH, i % area.height, style_of_word(status), "%-6s", status);
        (void)draw(area, x, i % area.height, each == row ? STYLE_CURSOR : STYLE_PLAIN, "%-21s %11s",
                   table_get(table, each, COLUMN_CASE), row_size(table, each).text);
    }
}

/* Draws the case, and under it as many as fit of its kernel's cases, which start at row `first`. */
static void draw_case_panes(Rect rect, const View *view, size_t first, size_t row) {
    Text detail = {0};
    describe_case(view, row, &detail);
    rect = draw_pane(rect, "Case", &detail, rect.height);
    if (rect.height > 1) {
        draw_cases(draw_title(rect, "This kernel's cases, with their sizes"), table_of(view), first, row);
    }
}

static void draw_view(App *app, View *view, Rect body) {
    Cursor *const cursor = &view->cursor;
    const Table *const table = table_of(view);
    refresh(view);
    const int32_t count = (int32_t)results_of(view)->lines.count;
    if (count == 0) {
        cursor->area = (Rect){0};
        if (table->rows == 0 && results_of(view)->sweep.state == SWEEP_RUNNING) {
            (void)draw(body, 1, 1, STYLE_PLAIN, "Compiling the first kernels...");
            return;
        }
        (void)draw(body, 1, 1, STYLE_PLAIN, "%s",
                   table->rows > 0 ? "Nothing passes the filter."
                                   : "Press v to check this primitive against a CPU reference, or V for this problem.");
        (void)draw(body, 1, 2, STYLE_FAINT, "The level is %s; L changes it. Press r for results recorded on an H100.",
                   names_at(&LEVEL_NAMES, app->options.request.level));
        return;
    }
    const size_t row = row_at_cursor(view);
    const Panes panes = layout_panes(results_draw_origin(view, body), body.width >= 190 ? 120 : 94, count + 1);
    const Tally tally = summary_tally(table);
    int32_t x = draw(panes.main, 1, 0, STYLE_GOOD, "%zu PASS %s  ", tally.done, glyph(GLYPH_PASS));
    x = draw(panes.main, x, 0, tally.bad > 0 ? STYLE_BAD : STYLE_FAINT, "%zu FAIL F, FAULT X or HANG H  ", tally.bad);
    x = draw(panes.main, x, 0, tally.skipped > 0 ? STYLE_WARN : STYLE_FAINT, "%zu SKIP -", tally.skipped);
    const size_t causes = own(view)->causes.causes.count;
    if (causes > 0) {
        x = draw(panes.main, x, 0, STYLE_BAD, "  %zu cause%s", causes, causes == 1 ? "" : "s");
    }
    x = draw(panes.main, x, 0, STYLE_WARN, "%s", own(view)->is_cut_short ? "  INCOMPLETE" : "");
    (void)draw(panes.main, x, 0, STYLE_FAINT, "%s", results_of(view)->sort != 0 ? "  failures first" : "");
    cursor->area = rect_rows(panes.main, 1, panes.main.height);
    cursor->top = layout_scroll(cursor->top, cursor->row, cursor->area.height, count);
    cursor->left = layout_scroll(cursor->left, cursor->column, cursor->area.width - grid_x(view) - 1, INT16_MAX);
    for (int32_t line = cursor->top; line < MIN(count, cursor->top + cursor->area.height); ++line) {
        draw_line(view, line);
    }
    draw_case_panes(panes.side, view, results_row(results_of(view), cursor->row), row);
}

/* A case's size follows its policy, so the chosen size stays. */
static void move(App *app, View *view, Move move) {
    const uint64_t n = app->problem.n;
    refresh(view);
    if (results_of(view)->lines.count > 0) {
        view->cursor.column += (move == MOVE_RIGHT) - (move == MOVE_LEFT);
        (void)cursor_move(&view->cursor, move, (int32_t)results_of(view)->lines.count);
        (void)row_problem(table_of(view), row_at_cursor(view), &app->problem);
        app->problem.n = n;
    }
}

static void go_to_failure(App *app, View *view) {
    Cursor *const cursor = &view->cursor;
    refresh(view);
    const int32_t count = (int32_t)results_of(view)->lines.count;
    for (int32_t step = 0; count > 0 && step <= count; ++step) {
        const int32_t line = (cursor->row + step) % count;
        const size_t first = results_row(results_of(view), line);
        const size_t end = rows_of_kernel(table_of(view), first);
        for (size_t i = step == 0 ? (size_t)cursor->column + 1 : 0; i < end; ++i) {
            if (status_is_bad(row_status(table_of(view), first + i))) {
                cursor->row = line;
                cursor->column = (int32_t)i;
                move(app, view, MOVE_NONE);
                return;
            }
        }
    }
    if (count > 0) {
        app_say(app, STYLE_GOOD, "There is no failure.");
    }
}

static void show_case(App *app, View *view) {
    move(app, view, MOVE_NONE);
    if (results_of(view)->lines.count > 0) {
        describe_case(view, row_at_cursor(view), app_page(app, "Case"));
    }
}

static void show_causes(App *app, View *view) {
    refresh(view);
    const Causes *const causes = &own(view)->causes;
    if (causes->causes.count == 0) {
        app_say(app, STYLE_PLAIN, "No row here has failed.");
        return;
    }
    Text *const page = app_page(app, "Causes");
    for (size_t i = 0; i < causes->causes.count; ++i) {
        cause_describe(causes, table_of(view), i, page);
        text_put(page, "\n");
    }
    text_put(page, "the rule\t" CAUSES_RULE "\n");
}

static void write_programs(App *app, View *view, const char *typed) {
    Error error;
    (void)app_cancel_job(app); /* two jobs on one GPU would disturb each other */
    if (verify_write_programs(&results_of(view)->sweep, path_as_typed(typed).text, &error)) {
        app->message[0] = '\0';
    } else {
        app_fail(app, &error);
    }
}

static void ask_for_programs(App *app, View *view) {
    Error error;
    if (summary_tally(table_of(view)).bad == 0) {
        app_say(app, STYLE_PLAIN, "No row here has failed.");
    } else if (!verify_can_write_programs(&results_of(view)->sweep, &error)) {
        app_fail(app, &error);
    } else {
        app_ask_path(app, view, "Write a program for each cause into the folder:", "repro", write_programs);
    }
}

static void next_level(App *app, View *view) {
    (void)view;
    const char *const level =
        names_at(&LEVEL_NAMES, app->options.request.level == LEVEL_FULL ? LEVEL_QUICK : LEVEL_FULL);
    Error error;
    if (settings_set(app, "--level", level, &error)) {
        app_say(app, STYLE_PLAIN, "The next verification is %s.", level);
    } else {
        app_fail(app, &error);
    }
}

static void next_sort(App *app, View *view) {
    results_of(view)->sort ^= 1;
    view->stale = true;
    view->cursor.row = 0;
    move(app, view, MOVE_NONE);
}

static Request request_all(const App *app, const View *view) {
    (void)view;
    return app_subject_request(app);
}

static Request request_one(const App *app, const View *view) {
    Request request = request_all(app, view);
    axes_set(&request.axes, FIELD_TYPE, app->problem.type);
    if (axes_given(&request.axes, FIELD_N)) {
        axes_set(&request.axes, FIELD_N, app->problem.n);
    } else {
        request.first = &app->problem;
    }
    return request;
}

static void start_all(App *app, View *view) {
    results_start(app, view, request_all);
}

static void start_one(App *app, View *view) {
    results_start(app, view, request_one);
}

static void click(App *app, View *view, int32_t x) {
    (void)app;
    view->cursor.column = view->cursor.left + MAX(x - grid_x(view), 0);
}

static void open_view(App *app, View *view) {
    (void)app;
    *results_of(view) = (Results){&VERIFY_SWEEP, "passed", false, request_all, refresh, row_at_cursor};
}

static void close_view(View *view) {
    causes_free(&own(view)->causes);
    results_close(view);
}

static const Binding bindings[] = {
    {RANK_JOB, 'v', "verify", "verify this primitive, in our kernels or the chosen tree's", start_all, TRAIT_LISTS},
    {RANK_MAIN, INPUT_ENTER, "details", "everything about this case", show_case},
    {RANK_MAIN, 'F', "failure", "go to the next failure", go_to_failure},
    {RANK_ROWS, 'G', "causes", "the failures by cause, each with its smallest example", show_causes},
    {RANK_ROWS, 'W', "programs", "write a standalone program for each cause; G then lists them", ask_for_programs},
    {RANK_OPTION, 'L', "level", "quick or full", next_level},
    {RANK_ROWS, 't', "sort", "failures first, or in order", next_sort},
    {RANK_RARE, 'V', NULL, "verify the chosen problem, then the edge cases of its type", start_one, TRAIT_LISTS},
    RESULTS_RECORDED_KEY,
    {RANK_COUNT},
};

const ViewOps VERIFY_VIEW = {.title = "Verify",
                             .state_bytes = sizeof(Verify),
                             .bindings = bindings,
                             .draw = draw_view,
                             .move = move,
                             .open = open_view,
                             .close = close_view,
                             .command = COMMAND_VERIFY,
                             .enter = results_enter,
                             .click = click,
                             .traits = RESULTS_TRAITS,
                             RESULTS_OPS};
