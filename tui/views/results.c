#include "tui/views/results.h"

Rect results_draw_origin(const Results *results, Rect body) {
    const Table *const table = &results->sweep.table;
    if (results->origin[0] == '\0') {
        return body;
    }
    (void)draw(body, 1, 0, STYLE_WARN, "Recorded on %s, %.10s (%s)", table_get(table, 0, COLUMN_DEVICE),
               table_get(table, 0, COLUMN_DATE), results->origin);
    return rect_rows(body, 1, body.height);
}

static bool is_chosen(const App *app, const Results *results, int32_t line, bool with_size) {
    Problem problem = app->problem;
    return row_problem(&results->sweep.table, results_row(results, line), &problem) &&
           problem.primitive == app->problem.primitive && problem.type == app->problem.type &&
           problem.key_type == app->problem.key_type && problem.op == app->problem.op &&
           (!with_size || problem.n == app->problem.n);
}

void results_find_problem(App *app, const Results *results, Cursor *cursor, bool with_size) {
    const int32_t count = (int32_t)results->lines.count;
    if (cursor->row < count && is_chosen(app, results, cursor->row, with_size)) {
        return;
    }
    for (int32_t line = 0; line < count; ++line) {
        if (is_chosen(app, results, line, with_size)) {
            cursor->row = line;
            return;
        }
    }
    if (count > 0 && results->sweep.state != SWEEP_RUNNING && app->message[0] == '\0') {
        app_say(app, STYLE_WARN, "No row here is of the chosen problem; moving the cursor chooses another.");
    }
}
