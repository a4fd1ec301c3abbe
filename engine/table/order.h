/* Which of a table's rows are shown, and in what order. */
#ifndef ENGINE_ORDER_H
#define ENGINE_ORDER_H

#include "engine/table/table.h"

/* Whether each word of `filter` starts a word of `text`, in any letter case. */
bool filter_accepts(const char *filter, const char *text);

/* Appends, as size_t, the rows whose cells in `shown` pass the filter. They are sorted by `sort` in `table`, largest
 * first, or left in order for COLUMN_COUNT. The two tables have the same rows. */
bool order_rows(const Table *table, const Table *shown, const char *filter, Column sort, List *rows, Error *error);

#endif
