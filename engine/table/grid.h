/* A table's view in aligned columns, with its caption and summary, for a terminal or as Markdown. */
#ifndef ENGINE_GRID_H
#define ENGINE_GRID_H

#include "engine/table/view.h"

void grid_write(const Table *table, ViewStyle style, Text *out);

#endif
