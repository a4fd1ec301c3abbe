/* Writes and reads a table's own cells as CSV or JSON, in our layout and in NVBench's. */
#ifndef ENGINE_TABLE_FORMATS_H
#define ENGINE_TABLE_FORMATS_H

#include "engine/table/table.h"
#include "util/sheet.h"

#include <jansson.h>

void export_csv(const Table *table, Text *out);

/* The rows go under "scanscope", beside NVBench's layout if the kind has that too. */
void export_json(const Table *table, Text *out);

/* Writes a comparison as NVBench's JSON 1.0.0: a benchmark for each primitive, with the contestant as an axis. */
json_t *nvbench_results(const Table *table);

/* These read a table of `kind` with only a cmp side: the benchmark is the primitive, and the state is the case. The
 * JSON is 1.x, or the layout from before NVBench gave its files a version. */
bool nvbench_read(const json_t *root, const TableKind *kind, Table *table, Error *error);
bool nvbench_read_csv(const Sheet *sheet, const char *path, const TableKind *kind, Table *table, Error *error);
bool nvbench_is_csv(const Sheet *sheet);

/* A JSON string, with anything unprintable replaced. Line ends stay, since a cell may hold C++ with comments. */
json_t *json_text(const char *text);

/* The first object of an array whose member `key` is the string `name`, or NULL. */
json_t *json_find_named(const json_t *array, const char *key, const char *name);

/* The kinds that a file may be of. The list ends with NULL, and one of them is like NVBench's. */
typedef const TableKind *const *TableKinds;

/* Opens a saved result: our CSV or JSON, or NVBench's. A table that could not be read is left empty. */
bool table_read(Table *table, const char *path, TableKinds kinds, Error *error);

/* `contents` is a file's bytes; it is freed. */
bool table_parse(Table *table, const char *name, Text *contents, TableKinds kinds, Error *error);

/* Such a table names its cases by state and not by problem. */
static inline bool table_is_from_nvbench(const Table *table) {
    return table_has(table, COLUMN_CMP_US) && table_has(table, COLUMN_CASE);
}

#endif
