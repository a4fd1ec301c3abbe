/* Opens a saved result: our CSV or JSON, or NVBench's. */
#ifndef ENGINE_READER_H
#define ENGINE_READER_H

#include "engine/table/table.h"

bool table_read(Table *table, const char *path, Error *error);

/* `contents` is a file's bytes; it is freed. */
bool table_parse(Table *table, const char *name, Text *contents, Error *error);

/* Whether it came from NVBench, and so names its cases by state and not by problem. */
static inline bool table_is_foreign(const Table *table) {
    return table->kind == TABLE_COMPARE && table_has(table, COLUMN_CASE);
}

#endif
