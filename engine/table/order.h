/* Which of a table's rows are shown, and in what order. */
#ifndef ENGINE_ORDER_H
#define ENGINE_ORDER_H

#include "engine/table/table.h"

/* Whether each word of `filter` is somewhere in `text`, in any letter case. */
bool filter_accepts(const char *filter, const char *text);

/* Sorts rows' numbers by that column, largest first. COLUMN_COUNT leaves them as they are. */
void order_sort(const Table *table, Column sort, List *rows);

/* Appends, as size_t, the rows whose cells in `shown` pass the filter, and sorts them. The two tables have the same
 * rows. */
void order_rows(const Table *table, const Table *shown, const char *filter, Column sort, List *rows);

#endif
