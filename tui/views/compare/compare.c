/* The Compare view: a line for each problem, and charts of the one under the cursor. */
#include "engine/jobs/compare/compare.h"
#include "engine/report/report.h"
#include "engine/table/display.h"
#include "tui/views/common/results.h"
#include "tui/views/compare/compare.h"
#include "tui/views/views.h"
#include "util/duration.h"

enum { CHART_HEIGHT = 11 };

static const Column sorts[] = {COLUMN_COUNT, COLUMN_DIFF_PCT, COLUMN_CMP_GBPS, COLUMN_CMP_US, COLUMN_N};
static Chart *const charts[] = {chart_bandwidth, chart_fastest, chart_samples};

typedef struct {
    Results results;
    ProblemList list;
    Text caption; /* what all lines have in common */
    uint32_t chart;
    bool with_tree;
} Compare;

static Compare *own(const View *view) {
    return view->own;
}

static void refresh(View *view) {
    Compare *const compare = own(view);
    Results *const results = results_of(view);
    Cursor *const cursor = &view->cursor;
    if (results_take_stale(view) && results->sweep.table.rows > 0) {
        text_free(&compare->caption);
        compare->caption = display_caption(&results->sweep.table, ROLES_OF_CASE);
        problem_list_make(&compare->list, &results->sweep.table, view->filter, &results->lines);
        order_sort(&results->sweep.table, sorts[results->sort], &results->lines);
    }
    (void)cursor_move(cursor, MOVE_NONE, (int32_t)results->lines.count);
    cursor->column = MAX(MIN(cursor->column, (int32_t)compare->list.columns.count - 1), 0);
}

/* The row is that of the contestant under the cursor, or the line's first. There must be a line. */
static size_t row_at_cursor(View *view) {
    return problem_list_find(&own(view)->list, results_row(results_of(view), view->cursor.row),
                             (size_t)view->cursor.column)
        .row;
}

static void draw_table(View *view, Rect pane) {
    const Results *const results = results_of(view);
    const int32_t x =
        results->sort == 0 ? 1 : draw(pane, 1, 0, STYLE_WARN, "by %s  ", COLUMNS[sorts[results->sort]].heading);
    (void)draw(pane, x, 0, STYLE_FAINT, "%s", text_string(&own(view)->caption));
    problem_list_draw(rect_rows(pane, 1, pane.height), &own(view)->list, &results->lines, &view->cursor);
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
    const Panes panes =
        layout_panes(results_draw_origin(view, body), MIN(problem_list_width(&own(view)->list), body.width * 2 / 3),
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

static void describe_side(const Table *table, size_t row, Side side, Text *out) {
    const double us = table_real(table, row, column_of(side, COLUMN_REF_US));
    text_printf(out, "\n%s\t%s, in %s\n", side == SIDE_REF ? "reference" : "contestant",
                table_get(table, row, column_of(side, COLUMN_REF)),
                table_get(table, row, column_of(side, COLUMN_REF_ENGINE)));
    results_put_cell(table, row, "tree", column_of(side, COLUMN_REF_CCCL_REVISION), out);
    results_put_cell(table, row, "policy", column_of(side, COLUMN_REF_POLICY), out);
    results_put_cell(table, row, "check", column_of(side, COLUMN_REF_CHECK), out);
    if (us >= 0) {
        text_printf(out, "time\t%s; %s GB/s, where a copy moves %s\n", time_text(us).text,
                    table_get(table, row, column_of(side, COLUMN_REF_GBPS)), table_get(table, row, COLUMN_COPY_GBPS));
    }
    if (side == SIDE_CMP && !table_is(table, row, COLUMN_DIFF_PCT, "")) {
        text_printf(out, "verdict\t%s: the time differs by %s%% (%s to %s), from %s samples\n",
                    table_get(table, row, COLUMN_STATUS), table_get(table, row, COLUMN_DIFF_PCT),
                    table_get(table, row, COLUMN_DIFF_LOW_PCT), table_get(table, row, COLUMN_DIFF_HIGH_PCT),
                    table_get(table, row, COLUMN_SAMPLES));
    }
}

static void describe(const Table *table, size_t first, Text *out) {
    text_printf(out, "problem\t%s, n = %s\n", row_label(table, first).text, row_size(table, first).text);
    results_put_cell(table, first, "selected", COLUMN_SELECTED, out);
    results_put_cell(table, first, "SM clock, MHz", COLUMN_CLOCK_MHZ, out);
    describe_side(table, first, SIDE_REF, out);
    for (size_t row = first, end = problem_list_end(table, first); row < end; ++row) {
        describe_side(table, row, SIDE_CMP, out);
        results_put_cell(table, row, "detail", COLUMN_DETAIL, out);
    }
    text_put(out, "\n");
    summary_write(table, out);
}

static void move(App *app, View *view, Move move) {
    const Results *const results = results_of(view);
    refresh(view);
    if (results->lines.count > 0) {
        view->cursor.column += (move == MOVE_RIGHT) - (move == MOVE_LEFT);
        (void)cursor_move(&view->cursor, move, (int32_t)results->lines.count);
        refresh(view);
        (void)row_problem(&results->sweep.table, results_row(results, view->cursor.row), &app->problem);
    }
}

static void click(App *app, View *view, int32_t x) {
    (void)app;
    view->cursor.column = problem_list_column_at(&own(view)->list, &view->cursor, x);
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
    view->stale = true;
    results_enter(app, view);
    move(app, view, MOVE_NONE);
}

static void next_chart(App *app, View *view) {
    ++own(view)->chart;
    move(app, view, MOVE_NONE);
}

static void toggle_tree(App *app, View *view) {
    (void)app;
    own(view)->with_tree = !own(view)->with_tree;
    view->mode = own(view)->with_tree ? "with CUB" : NULL;
}

/* A chosen tree is set against the second one, or else against what we select. */
static Request request_all(const App *app, const View *view) {
    if (app_file(app) != NULL) {
        return app_file_request(app, own(view)->with_tree || app_tree(app, SIDE_CMP) != NULL);
    }
    Request request = app_request(app);
    if (app_tree(app, SIDE_CMP) == NULL) {
        request.sides[SIDE_CMP].contestants =
            own(view)->with_tree ? "lookahead,cub" : request.sides[SIDE_CMP].contestants;
        return request;
    }
    request.sides[SIDE_REF] = (SideRequest){.contestants = "selected"};
    for (Side side = 0; side < SIDE_COUNT; ++side) {
        if (app_tree(app, side) != NULL) {
            request.sides[side] = side_of_opened(app_tree(app, side));
        }
    }
    request.subject.profiles.count = app_tree(app, SIDE_REF) != NULL ? 0 : request.subject.profiles.count;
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
           row_request(app, &results->sweep.table, row_at_cursor(view), match, error);
}

static void start_all(App *app, View *view) {
    results_start(app, view, request_all);
}

static void start_one(App *app, View *view) {
    results_start(app, view, request_one);
}

static void open_view(App *app, View *view) {
    *results_of(view) = (Results){&COMPARE_SWEEP, "compared", true, request_all, refresh, row_at_cursor};
    app->timings = &results_of(view)->sweep.table;
    app->timings_version = &results_of(view)->version;
}

static void close_view(View *view) {
    list_free(&own(view)->list.columns);
    text_free(&own(view)->caption);
    results_close(view);
}

static const Binding bindings[] = {
    {RANK_JOB, 'c', "compare", "time lookahead against lookback, or the chosen tree", start_all, TRAIT_LISTS},
    {RANK_MAIN, INPUT_ENTER, "details", "everything about this problem; Left and Right choose a contestant", show_row},
    {RANK_MAIN, 'g', "chart", "next chart: bandwidth, winners, samples", next_chart},
    {RANK_OPTION, 'b', "CUB", "time real CUB too; it needs nvcc", toggle_tree, TRAIT_LISTS | TRAIT_SELECTS},
    {RANK_ROWS, 't', "sort", "next sort order", next_sort},
    {RANK_RARE, 'C', NULL, "time only the chosen type, at more sizes", start_one, TRAIT_LISTS},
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
                              .command = COMMAND_COMPARE,
                              .enter = results_enter,
                              .click = click,
                              .match = match_at_cursor,
                              .traits = RESULTS_TRAITS | TRAIT_MATCHES,
                              RESULTS_OPS};
