/* What is selected for a problem, in words, for the Policies and Tune views. */
#ifndef TUI_VIEWS_COMMON_DESCRIBE_H
#define TUI_VIEWS_COMMON_DESCRIBE_H

#include "tui/screen/app.h"

/* With a CCCL tree chosen, a cell of the Policies view has our answer, or a second tree's, and then the tree's. */
typedef struct {
    ShortText briefs[SIDE_COUNT]; /* as policy_brief gives them */
    bool differ;
} TreeCell;

TreeCell tree_cell(const App *app, const Problem *problem, uint32_t sm);

/* Says whether the tree selects otherwise on those two SMs. */
bool tree_differs_between(const App *app, const Problem *problem, uint32_t sm, uint32_t other_sm);

/* These append "label<TAB>text" lines about the chosen problem; the chosen tree answers if there is one. */
void describe_selection(App *app, bool with_kernel, Text *out);
void describe_sizes(const App *app, Text *out); /* a line for each stretch of sizes, in our kernels only */
void describe_sms(const App *app, Text *out);

/* Appends a kernel's resources and a diagram of its block. Registers appear once a compile in the background has found
 * them. */
void describe_kernel(App *app, const Selection *selection, Text *out);

#endif
