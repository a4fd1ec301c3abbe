/* A table's display in aligned columns, for a terminal or as Markdown. */
#ifndef ENGINE_TABLE_GRID_H
#define ENGINE_TABLE_GRID_H

#include "engine/table/display.h"

void grid_write(const Display *display, Text *out);

/* Appends text so that the style shows it as it is. Returns how many characters that took. */
size_t grid_put_text(Text *out, DisplayStyle style, const char *text);

#endif
