/* What is selected for a problem, in words, for the Policies view; Tune describes its kernel likewise. */
#ifndef TUI_VIEWS_COMMON_DESCRIBE_H
#define TUI_VIEWS_COMMON_DESCRIBE_H

#include "tui/screen/app.h"

/* With a CCCL tree chosen, a cell of the Policies view has our answer, or a second tree's, and then the tree's. */
typedef struct {
    ShortText briefs[SIDE_COUNT]; /* as policy_brief gives them */
    bool differ;
} TreeCell;

TreeCell tree_cell(const App *app, const Problem *problem, uint32_t sm);

/* Says whether the chosen tree, or else our rules, select otherwise on `sm` than on `other_sm`; and in `how`, which may
 * be NULL, in which knobs. */
bool selection_differs(const App *app, const Problem *problem, uint32_t sm, uint32_t other_sm, Text *how);

/* These append "label<TAB>text" lines about the chosen problem; the chosen tree answers if there is one. */
void describe_selection(App *app, bool in_full, Text *out);
void describe_sizes(const App *app, Text *out); /* a line for each stretch of sizes, in our kernels only */
void describe_sms(const App *app, Text *out);

/* Appends a line for each way in which these types differ from that SM, at the chosen size. */
void describe_differences(const App *app, const Axis *types, uint32_t other_sm, Text *out);

/* Appends a kernel's resources and a diagram of its block. Registers appear once a compile in the background has found
 * them. */
void describe_kernel(App *app, const Selection *selection, Text *out);

#endif
