/* A result as people read it: fewer columns, units, and like rows merged. The terminal, Markdown and the screen all
 * show a view; CSV and JSON hold the table itself. */
#ifndef ENGINE_VIEW_H
#define ENGINE_VIEW_H

#include "engine/table/table.h"

typedef enum { VIEW_TERMINAL, VIEW_MARKDOWN } ViewStyle;

typedef struct {
    Table table;
    Text caption; /* what all rows have in common; those columns are left out */
} View;

View view_of(const Table *table, ViewStyle style);
void view_free(View *view);

/* "12.3 us" or "1.41 ms"; empty for NaN. */
Word time_text(double us);

#endif
