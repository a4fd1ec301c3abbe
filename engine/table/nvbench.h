/* NVBench's results: nvbench.c writes its JSON 1.0.0, and nvbench_read.c reads its JSON and CSV. */
#ifndef ENGINE_TABLE_NVBENCH_H
#define ENGINE_TABLE_NVBENCH_H

#include "engine/table/json_values.h"
#include "engine/table/table.h"
#include "util/sheet.h"

/* A comparison as one benchmark for each primitive, with the contestant as an axis. */
json_t *nvbench_results(const Table *table);

/* A table of `kind` with only a cmp side: the benchmark is the primitive, and the state is the case. The JSON is 1.x,
 * or the layout from before NVBench gave its files a version. */
bool nvbench_read(const json_t *root, const TableKind *kind, Table *table, Error *error);
bool nvbench_read_csv(const Sheet *sheet, const char *path, const TableKind *kind, Table *table, Error *error);
bool nvbench_is_csv(const Sheet *sheet);

#endif
