/* The Verify view's panes about the case under the cursor. */
#ifndef TUI_VIEWS_VERIFY_CASE_PANES_H
#define TUI_VIEWS_VERIFY_CASE_PANES_H

#include "engine/table/table.h"
#include "tui/screen/draw.h"

/* Appends "label<TAB>text" lines. */
void case_describe(const Table *table, size_t row, Text *out);

/* That, and under it as many as fit of its kernel's cases, which start at row `first`. */
void case_panes_draw(Rect rect, const Table *table, size_t first, size_t row);

#endif
