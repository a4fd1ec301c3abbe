#include "tui/views/policies/matrix.h"

#include "engine/table/display.h"
#include "engine/table/rows.h"
#include "tui/screen/actions.h"
#include "tui/views/common/describe.h"
#include "tuning/problem/size.h"
#include "util/memory.h"

#include <math.h>
#include <stdlib.h>

enum { LEAST_LABEL_WIDTH = 6, CELL_WIDTH = 14, SPEED_WIDTH = 6 };
enum { LEAST_POWER = 10, FIRST_POWER = 16, LAST_POWER = 28, MOST_POWER = 32, WIDEST_STEP = 4 };

typedef struct {
    Type type;
    uint64_t n;
    size_t row;
} TimedRow;

/* A row counts only if it was timed as the screen would time it now. */
static bool is_usable(const TimedRows *timed, const Table *table, size_t row) {
    const FieldId density = problem_density_field(&timed->kind);
    return table_is(table, row, COLUMN_PRIMITIVE, names_at(&PRIMITIVE_NAMES, timed->kind.primitive)) &&
           table_is(table, row, COLUMN_DISTURBED, "") && table_is(table, row, COLUMN_INPUT, "") &&
           !(table_real(table, row, COLUMN_OFFSET) > 0) &&
           table_is(table, row, COLUMN_CACHE, "warm") == (timed->cache == CACHE_WARM) &&
           (density == FIELD_COUNT || row_has_density(table, row, density, timed->density)) &&
           table_cells_agree(table, 0, row, COLUMN_DEVICE);
}

void timed_rows_update(TimedRows *timed, const App *app) {
    const Table *const table = app->timings;
    const Problem kind = app_problem_of(app, TYPE_I32);
    if (timed->version == *app->timings_version && problem_same_kind(&kind, &timed->kind) &&
        timed->density == app_density(app) && timed->cache == app->options.request.cache) {
        return;
    }
    *timed = (TimedRows){timed->found, kind, *app->timings_version, app_density(app), app->options.request.cache};
    timed->found.count = 0;
    for (size_t row = 0; row < table->rows; ++row) {
        Problem problem = app->problem;
        if (is_usable(timed, table, row) && row_problem(table, row, &problem)) {
            const Problem wanted = app_problem_of(app, problem.type);
            const TimedRow found = {problem.type, problem.n, row};
            problem = problem_normalise(problem);
            if (problem_same_kind(&problem, &wanted)) {
                LIST_PUSH(&timed->found, found);
            }
            timed->device = short_printf("%s", table_get(table, row, COLUMN_DEVICE));
        }
    }
}

static bool ran_it(const App *app, size_t row, Side side, const Problem *problem, const Policy *policy) {
    const Table *const table = app->timings;
    if (policy == NULL) {
        return table_is(table, row, column_of(side, COLUMN_REF), engine_contestant(app_tree(app, SIDE_CMP)->engine)) &&
               table_is(table, row, column_of(side, COLUMN_REF_CCCL_REVISION), app_tree(app, SIDE_CMP)->revision.text);
    }
    return table_is(table, row, column_of(side, COLUMN_REF_ENGINE), ENGINES[ENGINE_DEFAULT]->name) &&
           table_is(table, row, column_of(side, COLUMN_REF_POLICY), policy_text(policy, problem->primitive).text);
}

typedef struct {
    double gbps, copy_gbps; /* NaN if unknown */
} Speed;

/* Finds the speed of our kernel with this very policy; or, with NULL, of what the chosen tree selects. */
static Speed find_speed(const TimedRows *timed, const App *app, const Problem *problem, uint32_t sm,
                        const Policy *policy) {
    for (size_t i = 0; i < SIDE_COUNT * timed->found.count; ++i) {
        const TimedRow *const found = LIST_AT(&timed->found, const TimedRow, i / SIDE_COUNT);
        const Side side = (Side)(i % SIDE_COUNT);
        if (found->type == problem->type && found->n == problem->n &&
            table_real(app->timings, found->row, COLUMN_DEVICE_SM) == sm &&
            ran_it(app, found->row, side, problem, policy)) {
            return (Speed){table_real(app->timings, found->row, column_of(side, COLUMN_REF_GBPS)),
                           table_real(app->timings, found->row, COLUMN_COPY_GBPS)};
        }
    }
    return (Speed){NAN, NAN};
}

int32_t matrix_place(const Axis *axis, uint64_t value) {
    int32_t place = 0;
    for (uint32_t i = 0; i < axis->count; ++i) {
        if (axis->values[i] == value) {
            return (int32_t)i;
        }
        place = axis->values[i] < value ? (int32_t)i : place;
    }
    return place;
}

/* The sizes are powers of two: the usual range as finely as fits, then smaller ones, then larger; and the chosen size.
 */
static Axis fitting_sizes(uint64_t chosen, int32_t room) {
    int32_t step = 1;
    while (step < WIDEST_STEP && (LAST_POWER - FIRST_POWER) / step + 1 > room) {
        step *= 2;
    }
    const int32_t spare = MAX(room - ((LAST_POWER - FIRST_POWER) / step + 1), 0);
    const int32_t below = MIN(spare, (FIRST_POWER - LEAST_POWER) / step);
    const int32_t last = MIN(LAST_POWER + (spare - below) * step, MOST_POWER);
    Axis sizes = {0};
    for (int32_t power = FIRST_POWER - below * step; power <= last; power += step) {
        sizes.values[sizes.count++] = (uint64_t)1 << power;
    }
    sizes.values[sizes.count] = chosen;
    sizes.count += !axis_has(&sizes, chosen);
    qsort(sizes.values, sizes.count, sizeof *sizes.values, size_ascending);
    return sizes;
}

typedef struct {
    Problem problem;
    uint32_t sm;
} Cell;

static Cell cell_at(const App *app, const View *view, Type type, uint64_t column) {
    Cell cell = {app_problem_of(app, type), policies_of(view)->by_sm ? (uint32_t)column : app->sm};
    cell.problem.n = policies_of(view)->by_sm ? cell.problem.n : column;
    return cell;
}

/* The filter sees a row's type and its cells. */
static bool row_passes(const App *app, const View *view, const Axis *columns, Type type) {
    char text[2048];
    FORMAT(text, "%s", type_info(type)->name);
    for (uint32_t i = 0; i < columns->count; ++i) {
        const Cell cell = cell_at(app, view, type, columns->values[i]);
        const Selection selection = app_select(app, &cell.problem, cell.sm);
        APPEND(text, " %s", policy_brief(&selection.policy).text);
        if (app_tree(app, SIDE_CMP) != NULL) {
            APPEND(text, " %s", tree_cell(app, &cell.problem, cell.sm).briefs[SIDE_CMP].text);
        }
    }
    return filter_accepts(view->filter, text);
}

/* A later release's types come last in their table, so here each goes back among its kind. */
static int by_kind_and_size(const void *a, const void *b) {
    static const int32_t ranks[] = {
        [KIND_SIGNED] = 0, [KIND_UNSIGNED] = 1, [KIND_FLOAT] = 2, [KIND_COMPOUND] = 3, [KIND_BOOL] = 4};
    const uint64_t types[] = {*(const uint64_t *)a, *(const uint64_t *)b};
    const int32_t order = ranks[type_info((Type)types[0])->kind] - ranks[type_info((Type)types[1])->kind];
    return order != 0 ? order : size_ascending(a, b);
}

Matrix matrix_of(const App *app, const View *view) {
    const Policies *const policies = policies_of(view);
    const bool has_speeds_in_line = policies->timed.found.count > 0 && !policies->is_tall;
    Axis types = settings_values(app, FIELD_TYPE);
    Matrix matrix = {.label_width = LEAST_LABEL_WIDTH,
                     .cell_width = CELL_WIDTH * (app_tree(app, SIDE_CMP) != NULL ? 2 : 1) +
                                   (has_speeds_in_line ? SPEED_WIDTH : 0)};
    qsort(types.values, types.count, sizeof *types.values, by_kind_and_size);
    for (uint32_t i = 0; i < types.count; ++i) {
        matrix.label_width = MAX(matrix.label_width, (int32_t)strlen(type_info((Type)types.values[i])->name) + 2);
    }
    matrix.columns =
        policies->by_sm || axes_given(&app->options.request.axes, FIELD_N)
            ? settings_values(app, policies->by_sm ? FIELD_SM : FIELD_N)
            : fitting_sizes(app->problem.n, (policies->width - matrix.label_width - 1) / matrix.cell_width);
    for (uint32_t i = 0; i < types.count; ++i) {
        const Problem problem = app_problem_of(app, (Type)types.values[i]);
        const bool is_sound = types.count == 1 || problem_check(&problem, &(Error){0});
        if (is_sound && (view->filter[0] == '\0' || row_passes(app, view, &matrix.columns, problem.type))) {
            matrix.types.values[matrix.types.count++] = types.values[i];
        }
    }
    return matrix;
}

/* `rect` has a second line in a tall matrix. */
static void draw_speed(Rect rect, int32_t x, Speed speed, const char *otherwise) {
    if (rect.height == 1 && isfinite(speed.gbps)) {
        (void)draw(rect, MAX(x + 1, CELL_WIDTH), 0, STYLE_PLAIN, "%4.0f", speed.gbps);
    } else if (isfinite(speed.gbps)) {
        x = draw(rect, rect.width - CELL_WIDTH + 1, 1, STYLE_PLAIN, "%.0f", speed.gbps);
        (void)draw(rect, x, 1, STYLE_FAINT, " %s",
                   speed.copy_gbps > 0 ? short_printf("%.0f%%", 100 * speed.gbps / speed.copy_gbps).text : "");
    } else {
        (void)draw(rect, 1, 1, STYLE_FAINT, "%s", otherwise);
    }
}

static void draw_tree_cell(const App *app, const View *view, Rect rect, const Cell *cell, bool chosen) {
    const TreeCell both = tree_cell(app, &cell->problem, cell->sm);
    const uint32_t second_sm = policies_of(view)->second_sm;
    const bool marked =
        second_sm != 0 ? selection_differs(app, &cell->problem, cell->sm, second_sm, NULL) : both.differ;
    (void)draw(rect, 0, 0, STYLE_FAINT, " %s", both.briefs[SIDE_REF].text + strlen("look"));
    const int32_t x =
        draw(rect, CELL_WIDTH - 1, 0, chosen ? STYLE_CURSOR : style_of_word(both.briefs[SIDE_CMP].text), "%c%s%s",
             chosen ? '>' : ' ', both.briefs[SIDE_CMP].text + strlen("look"), marked ? "*" : "");
    draw_speed(rect, x, find_speed(&policies_of(view)->timed, app, &cell->problem, cell->sm, NULL), "");
}

/* The cell before, as a row is drawn. */
typedef struct {
    Policy policy;
    bool is_primed; /* a prime sets it apart from a neighbour that has the same short name and other knobs */
} Left;

/* `left` becomes this cell. */
static void draw_cell(const App *app, const View *view, Rect rect, const Cell *cell, bool chosen, Left *left) {
    const Policies *const policies = policies_of(view);
    const Primitive primitive = cell->problem.primitive;
    const Selection selection = app_select(app, &cell->problem, cell->sm);
    const Selection second =
        policies->second_sm != 0 ? app_select(app, &cell->problem, policies->second_sm) : selection;
    const ShortText brief = policy_brief(&selection.policy);
    if (policy_has_part(&left->policy, left->policy.algorithm) &&
        !policy_same(&left->policy, &selection.policy, primitive)) {
        (void)draw(rect, 0, 0, STYLE_FAINT, "%s", glyph(GLYPH_AXIS));
        left->is_primed = !left->is_primed && strcmp(brief.text, policy_brief(&left->policy).text) == 0;
    }
    left->policy = selection.policy;
    const int32_t x =
        draw(rect, !chosen, 0, chosen ? STYLE_CURSOR : style_of_word(brief.text), "%s%s%s%s", chosen ? ">" : "",
             selection.runnable ? brief.text + strlen("look") : "none", left->is_primed ? "'" : "",
             policy_same(&selection.policy, &second.policy, primitive) ? "" : "*");
    draw_speed(rect, x, find_speed(&policies->timed, app, &cell->problem, cell->sm, &selection.policy),
               selection.runnable ? short_printf("tile %u", selection.geometry.tile_items).text : "");
}

void matrix_draw(const App *app, View *view, const Matrix *matrix, Rect pane) {
    const Policies *const policies = policies_of(view);
    Cursor *const cursor = &view->cursor;
    const int32_t room = MAX((pane.width - matrix->label_width - 1) / matrix->cell_width, 1);
    const int32_t lines = policies->is_tall ? 2 : 1;
    cursor->area = rect_rows(pane, 1, pane.height);
    cursor->top = layout_scroll(cursor->top, cursor->row, cursor->area.height / lines, (int32_t)matrix->types.count);
    cursor->left = layout_scroll(cursor->left, cursor->column, room, (int32_t)matrix->columns.count);
    const int32_t end = MIN(cursor->left + room, (int32_t)matrix->columns.count);
    for (int32_t row = cursor->top; row < MIN((int32_t)matrix->types.count, cursor->top + cursor->area.height); ++row) {
        const Rect line = rect_rows(cursor->area, (row - cursor->top) * lines, lines);
        const Type type = (Type)matrix->types.values[row];
        Left left = {{0}};
        (void)draw(line, 1, 0, STYLE_TITLE, "%s", type_info(type)->name);
        for (int32_t column = cursor->left; column < end; ++column) {
            const int32_t x = matrix->label_width + (column - cursor->left) * matrix->cell_width;
            const Rect rect = {line.x + x, line.y, MIN(matrix->cell_width + 1, line.width - x), line.height};
            const Cell cell = cell_at(app, view, type, matrix->columns.values[column]);
            const bool chosen = row == cursor->row && column == cursor->column;
            (void)draw(pane, x + 1, 0, STYLE_TITLE, "%s%s",
                       policies->by_sm ? "sm_" : "n = ", size_text(matrix->columns.values[column]).text);
            if (app_tree(app, SIDE_CMP) != NULL) {
                draw_tree_cell(app, view, rect, &cell, chosen);
            } else {
                draw_cell(app, view, rect, &cell, chosen, &left);
            }
        }
    }
    (void)draw(pane, 1, 0, STYLE_FAINT, "%s", cursor->left > 0 ? "<" : "");
    (void)draw(pane, pane.width - 1, 0, STYLE_FAINT, "%s", end < (int32_t)matrix->columns.count ? ">" : "");
}
