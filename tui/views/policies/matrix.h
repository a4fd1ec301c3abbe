/* The Policies view's matrix: types down, and sizes or SMs across. Its cursor is the chosen problem. */
#ifndef TUI_VIEWS_POLICIES_MATRIX_H
#define TUI_VIEWS_POLICIES_MATRIX_H

#include "tui/screen/app.h"

/* The rows of the comparison on show that are of the chosen problem's types, whose GB/s go in the cells. */
typedef struct {
    List found;
    Problem kind; /* that they were found for, with the next three */
    uint32_t version;
    uint64_t density;
    CacheState cache;
    ShortText device; /* that they were timed on */
} TimedRows;

void timed_rows_update(TimedRows *timed, const App *app);

/* The view's state. */
typedef struct {
    bool by_sm;
    uint32_t second_sm; /* what differs from it is marked; 0 for none */
    TimedRows timed;
    int32_t width; /* of the pane, and with `is_tall` what decides the columns */
    bool is_tall;  /* each type has a second line */
} Policies;

static inline Policies *policies_of(const View *view) {
    return view->own;
}

typedef struct {
    Axis types, columns;
    int32_t label_width, cell_width;
} Matrix;

Matrix matrix_of(const App *app, const View *view);

/* Returns the place of the value, or else of the last one below it. */
int32_t matrix_place(const Axis *axis, uint64_t value);

void matrix_draw(const App *app, View *view, const Matrix *matrix, Rect pane);

#endif
