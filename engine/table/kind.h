/* What a job says of its table. Each job defines its own, and engine/jobs/jobs.c lists them. */
#ifndef ENGINE_TABLE_KIND_H
#define ENGINE_TABLE_KIND_H

#include "engine/table/column.h"
#include "util/error.h"

typedef struct Table Table;
typedef struct Display Display;
typedef struct Report Report;

/* Any of the functions may be NULL. */
typedef struct {
    const char *name;
    uint32_t roles;        /* every column with one of these ColumnRoles comes first */
    const Column *columns; /* the others, from COLUMNS_OF */
    uint32_t optional;     /* a table has the columns with these roles only if it asks */
    Column telling;        /* a saved CSV is recognised by it; COLUMN_COUNT if a table has any choice of the columns */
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

#endif
