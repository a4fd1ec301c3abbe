/* A row of `why` in sentences. */
#ifndef ENGINE_TABLE_CAUSES_H
#define ENGINE_TABLE_CAUSES_H

#include "engine/table/table.h"

/* Appends lines of a label, the separator and some text: the knob to try, the main stalls, and each role's shares. */
void causes_describe(const Table *table, size_t row, const char *indent, const char *separator, Text *out);

/* Appends every row's verdict, with its description if all are of one problem, and why any figures are missing. */
void causes_summarise(const Table *table, Text *out);

#endif
