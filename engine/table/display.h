/* A result as people read it: fewer columns, units, and like rows merged. The terminal, Markdown, pages and the screen
 * all show a display; CSV and JSON hold the table itself. */
#ifndef ENGINE_TABLE_DISPLAY_H
#define ENGINE_TABLE_DISPLAY_H

#include "engine/table/rows.h"

/* A page and the screen are wide, since they can scroll. */
typedef enum { DISPLAY_TERMINAL, DISPLAY_MARKDOWN, DISPLAY_WIDE } DisplayStyle;

struct Display {
    DisplayStyle style;
    Table table;
    Text caption;  /* what all rows have in common; those columns are left out */
    Text overflow; /* lines for what is too wide for the style's table */
    bool keeps_empty_columns;
    bool omits_sizes; /* an empty n then means that none applies, and not every size */
};

Display display_of(const Table *table, DisplayStyle style);
void display_free(Display *display);

/* Makes such a caption for the table's columns with those roles. */
Text display_caption(const Table *table, uint32_t roles);

/* Appends "name value" to such a list, unless the value goes without saying. */
void caption_add(Text *caption, Column column, const char *value);

/* The rest is for a kind's `display`. This adds every column with one of `roles`, and then the others. */
void display_add_columns(Display *display, uint32_t roles, const Column *others);

/* Each adds only the columns that this table needs. */
void display_add_card_columns(Display *display, const Table *table);
void display_add_tree_columns(Display *display, const Table *table);

/* The cells are copied with their units. display_add_row returns the table in which to change them. */
Table *display_add_row(Display *display, const Table *table, size_t row);
void display_add_rows(Display *display, const Table *table);

/* Whether each word of `filter` is somewhere in `text`, in any letter case. */
bool filter_accepts(const char *filter, const char *text);

/* Sorts rows' numbers by that column, largest first. COLUMN_COUNT leaves them as they are. */
void order_sort(const Table *table, Column sort, List *rows);

/* Appends, as size_t, the rows whose cells in `shown` pass the filter, and sorts them. The two tables have the same
 * rows. */
void order_rows(const Table *table, const Table *shown, const char *filter, Column sort, List *rows);

#endif
