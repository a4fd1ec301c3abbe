/* The Policies view: a matrix of what is selected, over the reasons for the cell under the cursor. */
#include "engine/jobs/policy/inspect.h"
#include "tui/screen/actions.h"
#include "tui/views/common/describe.h"
#include "tui/views/policies/matrix.h"
#include "tui/views/views.h"
#include "tuning/problem/size.h"

static const char LEGEND[] = "ahead WARPSxITEMS  back THREADSxITEMS  r: resident grid  ': other knobs differ";

enum { LEAST_DETAIL_LINES = 10, LEAST_PANE_WIDTH = 58 };

/* Puts the cursor on the chosen problem, or as near as the matrix has. */
static Matrix settle(const App *app, View *view) {
    timed_rows_update(&policies_of(view)->timed, app);
    const Matrix matrix = matrix_of(app, view);
    view->cursor.row = matrix_place(&matrix.types, app->problem.type);
    view->cursor.column = matrix_place(&matrix.columns, policies_of(view)->by_sm ? app->sm : app->problem.n);
    return matrix;
}

static void choose_at_cursor(App *app, View *view, const Matrix *matrix) {
    Cursor *const cursor = &view->cursor;
    (void)cursor_move(cursor, MOVE_NONE, (int32_t)matrix->types.count);
    cursor->column = MAX(MIN(cursor->column, (int32_t)matrix->columns.count - 1), 0);
    app->problem.type = matrix->types.count > 0 ? (Type)matrix->types.values[cursor->row] : app->problem.type;
    if (policies_of(view)->by_sm) {
        app->sm = (uint32_t)matrix->columns.values[cursor->column];
        app->sm_chosen = true;
    } else {
        app->problem.n = matrix->columns.values[cursor->column];
    }
}

static void enter(App *app, View *view) {
    const Matrix matrix = settle(app, view);
    choose_at_cursor(app, view, &matrix);
}

static void draw_reasons(App *app, const View *view, Rect pane) {
    const Policies *const policies = policies_of(view);
    const Opened *const left = app_tree(app, SIDE_REF);
    char title[192];
    Text text = {0};
    FORMAT(title, "Selected for %s", type_info(app->problem.type)->name);
    if (policies->second_sm != 0) {
        const Matrix matrix = matrix_of(app, view);
        describe_differences(app, &matrix.types, policies->second_sm, &text);
        char heading[sizeof title];
        FORMAT(heading, "* differs from sm_%u; at n = %s, from sm_%u to sm_%u", policies->second_sm,
               size_text(app->problem.n).text, policies->second_sm, app->sm);
        pane = draw_pane(pane, heading, &text, pane.height);
    } else if (left != NULL) {
        APPEND(title, " (* differs from %s %s (%.9s), on the left)", ENGINES[left->engine]->name, left->version.text,
               left->revision.text);
    } else if (app_tree(app, SIDE_CMP) != NULL) {
        APPEND(title, " (* differs from scanscope, on the left)");
    }
    if (policies->timed.found.count > 0) {
        APPEND(title, "; cells have GB/s on %s", policies->timed.device.text);
    }
    describe_selection(app, false, &text);
    (void)draw_pane(pane, title, &text, pane.height);
}

/* The reasons take two shares of a wide screen. */
static void draw_details(App *app, const View *view, Rect rest) {
    const int32_t count = MIN(rest.width / LEAST_PANE_WIDTH, 3);
    const int32_t side_width = MIN(rest.width / MAX(count, 1), LEAST_PANE_WIDTH - 8);
    const bool has_sizes = app_tree(app, SIDE_CMP) == NULL;
    const int32_t sides = MAX(MIN(count - 1, 1 + has_sizes), 0);
    Rect side = {rest.x + rest.width - sides * side_width + 2, rest.y, side_width - 2, rest.height};
    Text text = {0};
    draw_reasons(app, view, (Rect){rest.x, rest.y, rest.width - sides * side_width, rest.height});
    if (sides > 0 && has_sizes) {
        describe_sizes(app, &text);
        const Rect below = draw_pane(side, "At each size", &text, side.height);
        side = sides > 1 ? (Rect){side.x + side_width, side.y, side.width, side.height} : below;
    }
    if (sides > 0 && side.height > 1) {
        describe_sms(app, &text);
        (void)draw_pane(side, short_printf("On each SM, at n = %s", size_text(app->problem.n).text).text, &text,
                        side.height);
    }
}

static void draw_view(App *app, View *view, Rect body) {
    Policies *const policies = policies_of(view);
    policies->width = body.width;
    policies->is_tall = app_tree(app, SIDE_CMP) == NULL || policies->timed.found.count > 0;
    policies->is_tall &= 2 * (int32_t)settings_values(app, FIELD_TYPE).count + 1 + LEAST_DETAIL_LINES <= body.height;
    const Matrix matrix = settle(app, view);
    if (matrix.types.count == 0) {
        (void)draw(body, 1, 1, STYLE_PLAIN, "Nothing passes the filter.");
        return;
    }
    const int32_t height =
        MIN((int32_t)matrix.types.count * (policies->is_tall ? 2 : 1) + 1, body.height - LEAST_DETAIL_LINES);
    matrix_draw(app, view, &matrix, rect_rows(body, 0, height));
    (void)draw(body, 1, height, STYLE_FAINT, "%s", LEGEND);
    draw_details(app, view, rect_rows(body, height + 1, body.height));
}

static void take_second_sm(App *app, View *view, const char *text) {
    Error error;
    uint32_t sm = 0;
    if (text_same(text, "none") || sm_parse(text, &sm, &error)) {
        policies_of(view)->second_sm = sm;
    } else {
        app_fail(app, &error);
    }
}

static void ask_for_second_sm(App *app, View *view) {
    prompt_open(&app->prompt, PROMPT_PICK, view, "Mark what differs from:", "", take_second_sm);
    menu_add(&app->prompt.menu, "", "none", "", 0);
    for (uint32_t i = 0; i < sm_known_count(); ++i) {
        menu_add(&app->prompt.menu, "", short_printf("sm_%u", sm_known_at(i)).text, "", 0);
    }
    prompt_show_menu(&app->prompt, "none");
}

static void turn_matrix(App *app, View *view) {
    policies_of(view)->by_sm = !policies_of(view)->by_sm;
    enter(app, view);
}

static void show_reasons(App *app, View *view) {
    (void)view;
    describe_selection(app, true, app_page(app, "Why this policy"));
}

/* After a click, the cursor is not yet the chosen problem. */
static void move(App *app, View *view, Move move) {
    const Matrix matrix = move == MOVE_NONE ? matrix_of(app, view) : settle(app, view);
    view->cursor.column += (move == MOVE_RIGHT) - (move == MOVE_LEFT);
    (void)cursor_move(&view->cursor, move, (int32_t)matrix.types.count);
    choose_at_cursor(app, view, &matrix);
}

static void click(App *app, View *view, int32_t x) {
    const Matrix matrix = matrix_of(app, view);
    Cursor *const cursor = &view->cursor;
    cursor->row = cursor->top + (cursor->row - cursor->top) / (policies_of(view)->is_tall ? 2 : 1);
    cursor->column = cursor->left + MAX(x - matrix.label_width, 0) / matrix.cell_width;
}

/* The request covers the whole matrix, whatever the filter hides. */
static Request request_of(const App *app, const View *view) {
    Request request = app_subject_request(app);
    request.axes.axis[FIELD_TYPE] = settings_values(app, FIELD_TYPE);
    request.axes.axis[FIELD_TYPE].is_all &= !type_is_tuple(app->problem.type);
    request.axes.axis[policies_of(view)->by_sm ? FIELD_SM : FIELD_N] = matrix_of(app, view).columns;
    if (policies_of(view)->by_sm) {
        axes_set(&request.axes, FIELD_N, app->problem.n);
    }
    return request;
}

static bool make_table(App *app, View *view, Table *table, Error *error) {
    const Request request = request_of(app, view);
    Inspection inspection;
    const bool ok = inspect(&inspection, &request, app->has_device ? &app->device : NULL, error) &&
                    inspection_table(&inspection, table, error);
    inspection_free(&inspection);
    return ok;
}

static void put_command(App *app, View *view, Text *command, Text *remark) {
    const Request request = request_of(app, view);
    command_put_request(COMMAND_POLICY, &request, command);
    if (policies_of(view)->second_sm != 0) {
        text_printf(remark, "It has no marks. To list what differs, add %u to --sm, and add --differences.",
                    policies_of(view)->second_sm);
    }
}

static void close_view(View *view) {
    list_free(&policies_of(view)->timed.found);
}

static const Binding bindings[] = {
    {RANK_MAIN, INPUT_ENTER, "details", "the rules that were passed over, and the fallback", show_reasons},
    {RANK_OPTION, 'm', "by SM", "columns are sizes, or SMs", turn_matrix},
    {RANK_OPTION, 'd', "differences", "mark and list what differs from a second SM", ask_for_second_sm},
    {RANK_COUNT},
};

const ViewOps POLICIES_VIEW = {.title = "Policies",
                               .command = COMMAND_POLICY,
                               .traits = TRAIT_PROBLEM | TRAIT_SELECTS | TRAIT_LISTS | TRAIT_FILTERS,
                               .state_bytes = sizeof(Policies),
                               .bindings = bindings,
                               .draw = draw_view,
                               .move = move,
                               .put_command = put_command,
                               .close = close_view,
                               .enter = enter,
                               .click = click,
                               .table = make_table};
