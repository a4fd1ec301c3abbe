/* The Policies view with a CCCL tree chosen: each cell has our answer, or a second tree's, and then the tree's. */
#ifndef TUI_VIEWS_COMMON_TREE_CELLS_H
#define TUI_VIEWS_COMMON_TREE_CELLS_H

#include "tui/screen/app.h"

typedef struct {
    ShortText briefs[SIDE_COUNT]; /* as policy_brief gives them */
    bool differ;
} TreeCell;

TreeCell tree_cell(const App *app, const Problem *problem, uint32_t sm);

/* Whether the tree selects otherwise on those two SMs. */
bool tree_differs_between(const App *app, const Problem *problem, uint32_t sm, uint32_t other_sm);

/* What is on the left of each cell: "scanscope", or the second tree's version and revision. */
ShortText tree_cells_left(const App *app);

/* Appends "label<TAB>text" lines about the chosen problem. */
void tree_cells_describe(const App *app, Text *out);

#endif
