/* The table of `why`. */
#ifndef ENGINE_JOBS_WHY_TABLE_H
#define ENGINE_JOBS_WHY_TABLE_H

#include "engine/table/table.h"

extern const TableKind WHY_TABLE;

/* Appends lines of a label, the separator and some text: the knob to try, the main stalls, and each role's shares. */
void why_describe_row(const Table *table, size_t row, const char *indent, const char *separator, Text *out);

#endif
