/* Opens a saved result: our CSV or JSON, or NVBench's. */
#ifndef ENGINE_TABLE_READER_H
#define ENGINE_TABLE_READER_H

#include "engine/table/table.h"

/* The kinds that a file may be of. The list ends with NULL, and one of them is like NVBench's. */
typedef const TableKind *const *TableKinds;

/* A table that could not be read is left empty. */
bool table_read(Table *table, const char *path, TableKinds kinds, Error *error);

/* `contents` is a file's bytes; it is freed. */
bool table_parse(Table *table, const char *name, Text *contents, TableKinds kinds, Error *error);

/* Such a table names its cases by state and not by problem. */
static inline bool table_is_from_nvbench(const Table *table) {
    return table_has(table, COLUMN_CMP_US) && table_has(table, COLUMN_CASE);
}

#endif
