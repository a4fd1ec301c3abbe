/* Draws a Lineup: each contestant's time, its verdict against the reference, and a bar for its speed. */
#ifndef TUI_VIEWS_COMPARE_RACE_TABLE_H
#define TUI_VIEWS_COMPARE_RACE_TABLE_H

#include "tui/screen/view.h"
#include "tui/views/compare/lineup.h"

/* The width at which every contestant has all its words and a good bar. */
int32_t race_table_width(const Lineup *lineup);

/* The cursor's column is a contestant. Those that do not fit scroll; the labels never give way. */
void race_table_draw(Rect pane, const Lineup *lineup, const List *lines, Cursor *cursor);

/* The contestant at that column of the cursor's area. */
int32_t race_table_column_at(const Lineup *lineup, const Cursor *cursor, int32_t x);

#endif
