/* What the Verify and Compare views share. */
#ifndef TUI_RESULTS_H
#define TUI_RESULTS_H

#include "tui/screen/app.h"

/* The first row of line `index`. There must be such a line. */
static inline size_t results_row(const Results *results, int32_t index) {
    return *LIST_AT(&results->lines, const size_t, index);
}

/* Says that the rows are recorded, if they are. Returns the rest of the body. */
Rect results_draw_origin(const Results *results, Rect body);

/* Moves the cursor to the first line of the chosen problem, unless it is on one. Says so if there is none. */
void results_find_problem(App *app, const Results *results, Cursor *cursor, bool with_size);

#endif
