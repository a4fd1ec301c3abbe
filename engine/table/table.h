/* The one type that holds every result. Cells are text, as they are saved; an unknown value is empty. */
#ifndef ENGINE_TABLE_H
#define ENGINE_TABLE_H

#include "engine/table/column.h"
#include "util/list.h"

typedef struct Table Table;
typedef struct Display Display;
typedef struct Report Report;

/* What a job says of its table; engine/jobs/jobs.c lists them. Any of the functions may be NULL. */
typedef struct {
    const char *name;
    uint32_t roles;        /* every column with one of these ColumnRoles comes first */
    const Column *columns; /* the others, from COLUMNS_OF */
    uint32_t optional;     /* a table has the columns with these roles only if it asks */
    Column telling;        /* a saved CSV is recognised by it; COLUMN_COUNT if a table has any choice of the columns */
    bool has_only_filled;  /* a table lacks the columns that are empty throughout */
    bool is_like_nvbench;  /* NVBench's files are read as this kind, and its JSON has their layout too */
    bool rows_are_cards;   /* so a sentence names the GPU even where there is only one */
    bool has_long_summary; /* it grows with the rows, so a page of many rows has it last */
    bool page_folds_rows;  /* its illustration counts them, so a page has neither the rows nor the summary */

    uint32_t key_roles;     /* diff pairs rows by the fields with these roles; 0 if diff refuses the kind */
    uint32_t derived_roles; /* diff overlooks these among them in rows that are left without a partner */
    const char *diff_advice;

    /* Fills in what a file may lack in the row that was just read, and checks it. */
    bool (*finish_row)(Table *table, Error *error);
    bool (*is_complete)(const Table *table);               /* by default, if no row was left undone */
    void (*display)(Display *display, const Table *table); /* by default, every column and row */
    void (*summarise)(const Table *table, Text *out);      /* of a table with rows */
    /* Returns the word at the top of a page, and appends the sentence beside it. */
    const char *(*verdict)(const Table *table, Text *sentence);
    void (*illustrate)(Report *page, const Table *table); /* the sections that only a page has */
} TableKind;

#define CARD_COLUMNS COLUMN_HOST, COLUMN_DEVICE_ID, COLUMN_DEVICE, COLUMN_UUID, COLUMN_PCI_ADDRESS, COLUMN_DEVICE_SM
#define PROVENANCE_COLUMNS CARD_COLUMNS, VERSION_COLUMNS
#define VERSION_COLUMNS                                                                                                \
    COLUMN_DRIVER, COLUMN_NVRTC, COLUMN_VERSION, COLUMN_KERNEL_HASH, COLUMN_SEED, COLUMN_DATE, COLUMN_FORMAT_VERSION
#define TREE_COLUMNS COLUMN_NVCC, COLUMN_CCCL, COLUMN_CCCL_REVISION
#define ENGINE_COLUMNS COLUMN_CUB_POLICY, COLUMN_ACCUMULATOR, TREE_COLUMNS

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
static inline Table table_bare(const TableKind *kind) {
    return (Table){.kind = kind};
}

void table_add_column(Table *table, Column column);
void table_add_columns(Table *table, uint32_t roles); /* every one with such a ColumnRole */
void table_drop_columns(Table *table, const bool dropped[COLUMN_COUNT]);
void table_free(Table *table);
bool table_ok(const Table *table, Error *error);

/* The setters fill the last row, and ignore a column that the table lacks. */
void table_add_row(Table *table);
void table_put(Table *table, Column column, const char *text);
void table_printf(Table *table, Column column, const char *format, ...) __attribute__((format(printf, 3, 4)));
void table_put_text(Table *table, Column column, Text *text); /* and frees it */
void table_put_count(Table *table, Column column, uint64_t count);
void table_put_real(Table *table, Column column, double real, uint32_t decimals); /* empty unless finite */

/* Sets a cell of any row. */
void table_set(Table *table, size_t row, Column column, const char *text);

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

size_t table_count_is(const Table *table, Column column, const char *text);

static inline size_t table_count_filled(const Table *table, Column column) {
    return table->rows - table_count_is(table, column, "");
}

/* Whether two rows agree in one column, or in all with such a ColumnRole. */
bool table_cells_agree(const Table *table, size_t a, size_t b, Column column);
bool table_rows_agree(const Table *table, size_t a, size_t b, uint32_t roles);

/* The first row after `first` that does not agree with it, or the number of rows. */
size_t table_end_of_run(const Table *table, size_t first, uint32_t roles);

#endif
