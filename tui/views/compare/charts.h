/* The Compare view's charts. Each is about the problem of one row of a comparison, and draws its own title. */
#ifndef TUI_VIEWS_COMPARE_CHARTS_H
#define TUI_VIEWS_COMPARE_CHARTS_H

#include "engine/table/table.h"
#include "tui/screen/draw.h"

typedef void Chart(Rect rect, const Table *table, size_t row);

/* GB/s against size for every contestant, under the copy's, with the crossover. */
Chart chart_bandwidth;

/* The fastest contestant, by type and size. */
Chart chart_winners;

/* Each side's samples. */
Chart chart_samples;

/* The letter that stands for a contestant. */
char chart_letter(const char *contestant);

#endif
