/* Who won a comparison, for its summary. */
#ifndef ENGINE_TABLE_STANDINGS_H
#define ENGINE_TABLE_STANDINGS_H

#include "engine/table/table.h"

/* Appends lines: each contestant against the reference, and the sizes from which lookahead wins. */
void standings_write(const Table *table, Text *out);

#endif
