/* The results that were recorded on an H100, which the program carries with it. */
#ifndef ENGINE_TABLE_RECORDED_H
#define ENGINE_TABLE_RECORDED_H

#include "engine/table/table.h"

/* Those of compare, verify or why. Of the two comparisons, it is the one with that primitive. */
bool table_recorded(Table *table, TableKind kind, Primitive primitive, Error *error);

#endif
