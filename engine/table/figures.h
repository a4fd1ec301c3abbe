/* Measured numbers on their way to a row, each under its column. */
#ifndef ENGINE_TABLE_FIGURES_H
#define ENGINE_TABLE_FIGURES_H

#include "engine/table/column.h"

#include <math.h>

/* One that was not measured is a NaN, and so is whatever is worked out from it. */
typedef struct {
    double of[COLUMN_COUNT];
} Figures;

static inline Figures figures_none(void) {
    Figures figures;
    for (Column column = 0; column < COLUMN_COUNT; ++column) {
        figures.of[column] = (double)NAN;
    }
    return figures;
}

#endif
