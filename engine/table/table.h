/* The one type that holds every result. Cells are text, as they are saved; an unknown value is empty. */
#ifndef ENGINE_TABLE_H
#define ENGINE_TABLE_H

#include "engine/table/kind.h"
#include "util/list.h"
#include "util/names.h"

enum { TABLE_FORMAT_VERSION = 1 };

/* If memory runs out, later changes are dropped and table_ok says so. */
struct Table {
    const TableKind *kind;
    uint32_t width;
    Column columns[COLUMN_COUNT];
    uint16_t places[COLUMN_COUNT]; /* one more than each column's place; 0 if absent */
    size_t rows;
    Text cells;   /* uint32_t offsets into `strings` */
    Text strings; /* it starts with an empty one */
};

/* The table has the columns that its kind always has. */
Table table_new(const TableKind *kind);

/* The table has its optional columns of these ColumnRoles too. */
Table table_new_with(const TableKind *kind, uint32_t roles);

/* The table has no column yet. All columns are added before the first row. */
Table table_bare(const TableKind *kind);
void table_add_column(Table *table, Column column);
void table_add_columns(Table *table, uint32_t roles); /* every one with such a ColumnRole */
void table_drop_columns(Table *table, const bool dropped[COLUMN_COUNT]);
void table_free(Table *table);
bool table_ok(const Table *table, Error *error);

/* The setters fill the last row, and ignore a column that the table lacks. */
void table_add_row(Table *table);
void table_put(Table *table, Column column, const char *text);
void table_printf(Table *table, Column column, const char *format, ...) __attribute__((format(printf, 3, 4)));
void table_put_count(Table *table, Column column, uint64_t count);
void table_put_real(Table *table, Column column, double real, uint32_t decimals); /* empty unless finite */

/* Sets the column in every row. */
void table_fill(Table *table, Column column, const char *text);

/* Adds the rows of a table with the same columns. */
void table_append(Table *table, const Table *more);

Table table_copy(const Table *table);

/* Adds a row with the cells that the two tables have in common. */
void table_copy_row(Table *to, const Table *from, size_t row);

/* The text is valid until the table changes. It is "" for a column that the table lacks. */
const char *table_get(const Table *table, size_t row, Column column);
bool table_is(const Table *table, size_t row, Column column, const char *text);
double table_real(const Table *table, size_t row, Column column); /* NaN if unknown */

static inline bool table_filled(const Table *table, size_t row, Column column) {
    return *table_get(table, row, column) != '\0';
}

static inline bool table_has(const Table *table, Column column) {
    return table->places[column] != 0;
}

/* How many cells of the column are not empty. */
size_t table_count_filled(const Table *table, Column column);

/* Whether two rows agree in one column, or in all with such a ColumnRole. */
bool table_cells_agree(const Table *table, size_t a, size_t b, Column column);
bool table_rows_agree(const Table *table, size_t a, size_t b, uint32_t roles);

/* The first row after `first` that does not agree with it, or the number of rows. */
size_t table_end_of_run(const Table *table, size_t first, uint32_t roles);

#endif
