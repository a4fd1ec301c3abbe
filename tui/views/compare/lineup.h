/* A comparison as the Compare view lists it: a line for each problem, with its contestants side by side. */
#ifndef TUI_VIEWS_COMPARE_LINEUP_H
#define TUI_VIEWS_COMPARE_LINEUP_H

#include "engine/report/card_names.h"

typedef struct {
    ShortText name;
    Side side;
} LineupColumn;

/* It starts as {0}. */
typedef struct {
    const Table *table;
    List columns;                            /* of LineupColumn: every contestant, the references first */
    bool varies[COLUMN_COUNT];               /* of the columns that could tell two lines apart */
    bool has_densities[PRIMITIVE_COUNT + 1]; /* several, for that primitive */
    CardMarks cards;
    int32_t label_width, size_width;
} Lineup;

/* Appends to `lines`, as size_t, the first row of each line that passes the filter. */
void lineup_make(Lineup *lineup, const Table *table, const char *filter, List *lines);

/* All that tells the line from others, but its size. */
typedef struct {
    char text[320];
} LineLabel;

LineLabel lineup_label(const Lineup *lineup, size_t first);

/* The rows from `first` up to this one are its line's. */
size_t lineup_end(const Table *table, size_t first);

/* One contestant's place in the table. */
typedef struct {
    bool found;
    size_t row;
    Side side;
} TimePlace;

TimePlace lineup_find(const Lineup *lineup, size_t first, size_t contestant);

#endif
