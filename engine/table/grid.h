/* A table's display in aligned columns, with its caption and summary, for a terminal or as Markdown. */
#ifndef ENGINE_GRID_H
#define ENGINE_GRID_H

#include "engine/table/display.h"

void grid_write(const Table *table, DisplayStyle style, Text *out);

#endif
