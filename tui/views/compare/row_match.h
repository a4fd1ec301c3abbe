/* The request that runs a comparison's row again. */
#ifndef TUI_VIEWS_COMPARE_ROW_MATCH_H
#define TUI_VIEWS_COMPARE_ROW_MATCH_H

#include "tui/screen/app.h"

/* Gives `match->request` the row's problem and the very policies that were timed. */
bool row_match(const App *app, const Table *table, size_t row, ShownMatch *match, Error *error);

#endif
