/* A result as people read it: fewer columns, units, and like rows merged. The terminal, Markdown and the screen all
 * show a display; CSV and JSON hold the table itself. */
#ifndef ENGINE_TABLE_DISPLAY_H
#define ENGINE_TABLE_DISPLAY_H

#include "engine/table/table.h"

typedef enum { DISPLAY_TERMINAL, DISPLAY_MARKDOWN } DisplayStyle;

typedef struct {
    Table table;
    Text caption; /* what all rows have in common; those columns are left out */
} Display;

Display display_of(const Table *table, DisplayStyle style);
void display_free(Display *display);

/* The same caption, for the table's columns with those roles. */
Text display_caption(const Table *table, uint32_t roles);

#endif
