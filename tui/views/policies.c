/* The Policies view: a matrix of types by size or by SM. Its cursor is the chosen problem itself. */
#include "engine/jobs/policy/rows.h"
#include "engine/table/order.h"
#include "tui/views/kernel.h"
#include "tui/views/tree_cells.h"
#include "tui/views/views.h"
#include "tuning/problem/size.h"
#include "tuning/profile/explain.h"

enum { LEAST_LABEL_WIDTH = 6, CELL_WIDTH = 18, NARROW_CELL_WIDTH = 14, TREE_CELL_WIDTH = 2 * NARROW_CELL_WIDTH + 1 };

typedef struct {
    bool by_sm;
    uint32_t second_sm; /* what differs from it is marked; 0 for none */
} Policies;

static Policies *own(const View *view) {
    return view->own;
}

static Axis columns_of(const App *app, const View *view) {
    return app_axis(app, own(view)->by_sm ? FIELD_SM : FIELD_N);
}

/* The filter sees a row's type and its cells. */
static bool row_passes(const App *app, const View *view, Type type) {
    const Axis columns = columns_of(app, view);
    char text[1024];
    FORMAT(text, "%s", type_info(type)->name);
    for (uint32_t i = 0; i < columns.count; ++i) {
        const SmLimits limits = app_limits(app, own(view)->by_sm ? (uint32_t)columns.values[i] : app->sm);
        Problem problem = app_problem_of(app, type);
        problem.n = own(view)->by_sm ? problem.n : columns.values[i];
        const Selection selection = select_policy(&app->layers, &problem, &limits, FORCE_NOTHING);
        APPEND(text, " %s", policy_brief(&selection.policy).text);
        if (app_tree(app, SIDE_CMP) != NULL) {
            APPEND(text, " %s", tree_cell(app, &problem, limits.sm).briefs[SIDE_CMP].text);
        }
    }
    return filter_accepts(view->filter, text);
}

static Axis rows_of(const App *app, const View *view) {
    const Axis types = app_axis(app, FIELD_TYPE);
    Axis shown = {0};
    for (uint32_t i = 0; i < types.count; ++i) {
        Problem problem = app->problem;
        problem.type = (Type)types.values[i];
        const bool is_sound = types.count == 1 || problem_check(&problem, &(Error){0});
        if (is_sound && (view->filter[0] == '\0' || row_passes(app, view, problem.type))) {
            shown.values[shown.count++] = types.values[i];
        }
    }
    return shown;
}

static int32_t label_width(const Axis *rows) {
    int32_t width = LEAST_LABEL_WIDTH;
    for (uint32_t i = 0; i < rows->count; ++i) {
        width = MAX(width, (int32_t)strlen(type_info((Type)rows->values[i])->name) + 2);
    }
    return width;
}

static int32_t cell_width(const App *app, const View *view) {
    if (app_tree(app, SIDE_CMP) != NULL) {
        return TREE_CELL_WIDTH;
    }
    return own(view)->by_sm ? NARROW_CELL_WIDTH : CELL_WIDTH;
}

/* The place of the value, or else of the last one below it. */
static int32_t place_of(const Axis *axis, uint64_t value) {
    int32_t place = 0;
    for (uint32_t i = 0; i < axis->count; ++i) {
        if (axis->values[i] == value) {
            return (int32_t)i;
        }
        place = axis->values[i] < value ? (int32_t)i : place;
    }
    return place;
}

static void choose_at_cursor(App *app, View *view) {
    Cursor *const cursor = &view->cursor;
    const Axis rows = rows_of(app, view);
    const Axis columns = columns_of(app, view);
    (void)cursor_move(cursor, MOVE_NONE, (int32_t)rows.count);
    cursor->column = MAX(MIN(cursor->column, (int32_t)columns.count - 1), 0);
    app->problem.type = rows.count > 0 ? (Type)rows.values[cursor->row] : app->problem.type;
    if (own(view)->by_sm) {
        app->sm = (uint32_t)columns.values[cursor->column];
        app->sm_chosen = true;
    } else {
        app->problem.n = columns.values[cursor->column];
    }
}

static void enter(App *app, View *view) {
    const Axis rows = rows_of(app, view);
    const Axis columns = columns_of(app, view);
    view->cursor.row = place_of(&rows, app->problem.type);
    view->cursor.column = place_of(&columns, own(view)->by_sm ? app->sm : app->problem.n);
    choose_at_cursor(app, view);
}

static void draw_tree_cell(const App *app, const View *view, Rect area, int32_t x, int32_t y, Problem problem,
                           uint32_t sm, bool chosen) {
    const TreeCell cell = tree_cell(app, &problem, sm);
    const uint32_t second_sm = own(view)->second_sm;
    const bool marked = second_sm != 0 ? tree_differs_between(app, &problem, sm, second_sm) : cell.differ;
    (void)draw(area, x, y, STYLE_FAINT, " %s", cell.briefs[SIDE_REF].text + strlen("look"));
    (void)draw(area, x + NARROW_CELL_WIDTH - 1, y, chosen ? STYLE_CURSOR : style_of_word(cell.briefs[SIDE_CMP].text),
               "%c%s%s", chosen ? '>' : ' ', cell.briefs[SIDE_CMP].text + strlen("look"), marked ? "*" : "");
}

static void draw_cell(const App *app, const View *view, Rect area, int32_t x, int32_t y, Problem problem, uint32_t sm,
                      bool chosen) {
    const SmLimits limits = app_limits(app, sm);
    const Selection selection = select_policy(&app->layers, &problem, &limits, FORCE_NOTHING);
    bool differs = false;
    if (own(view)->second_sm != 0) {
        const SmLimits second = app_limits(app, own(view)->second_sm);
        const Selection other = select_policy(&app->layers, &problem, &second, FORCE_NOTHING);
        differs = !policy_same(&selection.policy, &other.policy, problem.primitive);
    }
    const ShortText brief = policy_brief(&selection.policy);
    const char *const text = selection.runnable ? brief.text + (own(view)->by_sm ? strlen("look") : 0) : "none";
    (void)draw(area, x, y, chosen ? STYLE_CURSOR : style_of_word(brief.text), "%c%s%s", chosen ? '>' : ' ', text,
               differs ? "*" : "");
}

static void draw_matrix(App *app, View *view, Rect pane, const Axis *rows, const Axis *columns) {
    Cursor *const cursor = &view->cursor;
    const int32_t width = cell_width(app, view);
    const int32_t room = MAX((pane.width - label_width(rows)) / width, 1);
    cursor->area = rect_rows(pane, 1, pane.height);
    cursor->top = layout_scroll(cursor->top, cursor->row, cursor->area.height, (int32_t)rows->count);
    cursor->left = layout_scroll(cursor->left, cursor->column, room, (int32_t)columns->count);
    const int32_t end = MIN(cursor->left + room, (int32_t)columns->count);
    for (int32_t column = cursor->left; column < end; ++column) {
        const int32_t x = label_width(rows) + (column - cursor->left) * width;
        const uint64_t value = columns->values[column];
        (void)draw(pane, x + 1, 0, STYLE_TITLE, "%s%s", own(view)->by_sm ? "sm_" : "n = ", size_text(value).text);
        for (int32_t row = cursor->top; row < (int32_t)rows->count; ++row) {
            Problem problem = app_problem_of(app, (Type)rows->values[row]);
            problem.n = own(view)->by_sm ? problem.n : value;
            (void)draw(cursor->area, 1, row - cursor->top, STYLE_TITLE, "%s", type_info(problem.type)->name);
            (app_tree(app, SIDE_CMP) != NULL ? draw_tree_cell : draw_cell)(
                app, view, cursor->area, x, row - cursor->top, problem, own(view)->by_sm ? (uint32_t)value : app->sm,
                row == cursor->row && column == cursor->column);
        }
    }
    (void)draw(pane, 1, 0, STYLE_FAINT, "%s", cursor->left > 0 ? "<" : "");
    (void)draw(pane, pane.width - 1, 0, STYLE_FAINT, "%s", end < (int32_t)columns->count ? ">" : "");
}

/* The policy, then the kernel, then the reasons: a short pane shows what matters most. */
static void describe(App *app, Text *out) {
    if (app_tree(app, SIDE_CMP) != NULL) {
        tree_cells_describe(app, out);
        return;
    }
    const Problem problem = app_problem(app);
    const SmLimits limits = app_limits(app, app->sm);
    const Selection selection = app_selection(app, FORCE_NOTHING);
    Text reasons = {0};
    explain_selection(&reasons, &app->layers, &problem, &limits, FORCE_NOTHING, &selection);
    const size_t first_line = MIN(strcspn(text_string(&reasons), "\n") + 1, reasons.length);
    text_add(out, reasons.bytes, first_line);
    kernel_describe(app, &selection, out);
    text_put(out, text_string(&reasons) + first_line);
    text_free(&reasons);
}

static void draw_view(App *app, View *view, Rect body) {
    const Axis rows = rows_of(app, view);
    const Axis columns = columns_of(app, view);
    const Panes panes = layout_panes(body, label_width(&rows) + (int32_t)columns.count * cell_width(app, view) + 1,
                                     (int32_t)rows.count + 1);
    if (rows.count == 0) {
        (void)draw(body, 1, 1, STYLE_PLAIN, "Nothing passes the filter.");
        return;
    }
    char title[128];
    FORMAT(title, "Selected for %s", type_info(app->problem.type)->name);
    if (own(view)->second_sm != 0) {
        APPEND(title, " (* differs from sm_%u)", own(view)->second_sm);
    } else if (app_tree(app, SIDE_CMP) != NULL) {
        APPEND(title, " (* differs from %s, on the left)", tree_cells_left(app).text);
    }
    Text detail = {0};
    draw_matrix(app, view, panes.main, &rows, &columns);
    describe(app, &detail);
    (void)draw_paragraphs(draw_title(panes.side, title), 0, STYLE_PLAIN, text_string(&detail));
    text_free(&detail);
}

static void next_second_sm(App *app, View *view) {
    const Axis sms = app_axis(app, FIELD_SM);
    const int32_t next = own(view)->second_sm == 0 ? 0 : place_of(&sms, own(view)->second_sm) + 1;
    own(view)->second_sm = next < (int32_t)sms.count ? (uint32_t)sms.values[next] : 0;
}

static void turn_matrix(App *app, View *view) {
    own(view)->by_sm = !own(view)->by_sm;
    enter(app, view);
}

static void show_reasons(App *app, View *view) {
    (void)view;
    describe(app, app_page(app, "Why this policy"));
}

static void move(App *app, View *view, Move move) {
    view->cursor.column += (move == MOVE_RIGHT) - (move == MOVE_LEFT);
    (void)cursor_move(&view->cursor, move, (int32_t)rows_of(app, view).count);
    choose_at_cursor(app, view);
}

static void click(App *app, View *view, int32_t x) {
    const Axis rows = rows_of(app, view);
    view->cursor.column = view->cursor.left + MAX(x - label_width(&rows), 0) / cell_width(app, view);
}

static bool make_table(App *app, View *view, Table *table, Error *error) {
    Request request = app_subject_request(app);
    Inspection inspection;
    request.axes.axis[FIELD_TYPE] = app_axis(app, FIELD_TYPE);
    request.axes.axis[own(view)->by_sm ? FIELD_SM : FIELD_N] = columns_of(app, view);
    if (own(view)->by_sm) {
        axes_set(&request.axes, FIELD_N, app->problem.n);
    }
    const bool ok = inspect(&inspection, &request, app->has_device ? &app->device : NULL, error) &&
                    inspection_table(&inspection, &request, table, error);
    inspection_free(&inspection);
    return ok;
}

static const Binding bindings[] = {
    {RANK_MAIN, {INPUT_ENTER}, "Enter", "details", "everything about the selection", show_reasons},
    {RANK_OPTION, {'m'}, "m", "by SM", "columns are sizes, or SMs", turn_matrix},
    {RANK_OPTION,
     {'d'},
     "d",
     "differences",
     "mark with * what differs from a second SM; again for the next",
     next_second_sm},
    {RANK_COUNT},
};

const ViewOps POLICIES_VIEW = {.title = "Policies",
                               .traits = TRAIT_PROBLEM | TRAIT_SELECTS | TRAIT_LISTS | TRAIT_EXPORTS,
                               .state_bytes = sizeof(Policies),
                               .bindings = bindings,
                               .draw = draw_view,
                               .move = move,
                               .enter = enter,
                               .click = click,
                               .table = make_table};
