/* A table's own cells, as CSV or JSON. */
#ifndef ENGINE_TABLE_EXPORT_H
#define ENGINE_TABLE_EXPORT_H

#include "engine/table/table.h"

void export_csv(const Table *table, Text *out);

/* The rows go under "scanscope", beside NVBench's layout if the kind has that too. */
void export_json(const Table *table, Text *out);

#endif
