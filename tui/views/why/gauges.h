/* Rows of `why` side by side, with a bar for each figure. */
#ifndef TUI_VIEWS_WHY_GAUGES_H
#define TUI_VIEWS_WHY_GAUGES_H

#include "engine/table/table.h"
#include "tui/screen/draw.h"

enum { GAUGES_LABEL_WIDTH = 16, GAUGES_LEAST_WIDTH = 21, GAUGES_MOST_WIDTH = 44 };

/* How many lines they take if they have the room. */
int32_t gauges_height(const Table *table, const size_t *rows, int32_t count);

/* Each of `count` rows gets a column of `width` cells. Lines that do not fit are left out, the least telling first. */
void gauges_draw(Rect rect, const Table *table, const size_t *rows, int32_t count, int32_t chosen, int32_t width);

#endif
