/* A table's display in aligned columns, with its caption and summary, for a terminal or as Markdown. */
#ifndef ENGINE_GRID_H
#define ENGINE_GRID_H

#include "engine/table/display.h"

/* A Markdown list of these lines, which it frees. One that starts with a space belongs to the line above. */
void grid_put_list(Text *out, Text *lines);

void grid_write(const Table *table, DisplayStyle style, Text *out);

/* Appends text so that Markdown shows it as it is. Returns how many characters that took. */
size_t grid_put_markdown(Text *out, const char *text);

#endif
