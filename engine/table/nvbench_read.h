/* Reads NVBench's results as a comparison with only a cmp side: the benchmark is the primitive, the state is the case.
 */
#ifndef ENGINE_TABLE_NVBENCH_READ_H
#define ENGINE_TABLE_NVBENCH_READ_H

#include "engine/table/json_values.h"
#include "engine/table/table.h"
#include "util/sheet.h"

/* JSON 1.x, or the layout from before NVBench gave its files a version. */
bool nvbench_read(const json_t *root, Table *table, Error *error);

bool nvbench_is_csv(const Sheet *sheet);
bool nvbench_read_csv(const Sheet *sheet, const char *path, Table *table, Error *error);

#endif
