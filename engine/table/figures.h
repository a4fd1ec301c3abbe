/* The numbers that counters and a trace measure for one row, each under its column. */
#ifndef ENGINE_TABLE_FIGURES_H
#define ENGINE_TABLE_FIGURES_H

#include "engine/table/table.h"

#include <math.h>

/* They are in the order of STALL_LIST. */
extern const Column STALL_COLUMNS[STALL_COUNT];

/* One that was not measured is a NaN, and so is whatever is worked out from it. */
typedef struct {
    double of[COLUMN_COUNT];
} Figures;

Figures figures_none(void);
Figures figures_of_row(const Table *table, size_t row);

/* Fills the last row, with its top stall. */
void figures_put(Table *table, const Figures *figures);

/* Rounds the figure for a sentence, and leaves out its unit. */
ShortText figure_text(Column column, double figure);

#endif
