/* The parts of the Compare view: its list of problems, its charts, and the request that repeats a row. */
#ifndef TUI_VIEWS_COMPARE_COMPARE_H
#define TUI_VIEWS_COMPARE_COMPARE_H

#include "engine/report/report.h"
#include "tui/screen/app.h"

typedef struct {
    ShortText name;
    Side side;
} ContestantColumn;

/* It starts as {0}. */
typedef struct {
    const Table *table;
    List columns;                            /* of ContestantColumn: every contestant, the references first */
    bool varies[COLUMN_COUNT];               /* of the columns that could tell two lines apart */
    bool has_densities[PRIMITIVE_COUNT + 1]; /* several, for that primitive */
    bool has_both;                           /* of our algorithms, among more than two contestants */
    CardMarks cards;
    int32_t label_width, size_width;
} ProblemList;

/* Appends to `lines`, as size_t, the first row of each line that passes the filter. */
void problem_list_make(ProblemList *list, const Table *table, const char *filter, List *lines);

/* The rows from `first` up to this one are its line's. */
size_t problem_list_end(const Table *table, size_t first);

/* One contestant's place in the table. */
typedef struct {
    bool found;
    size_t row;
    Side side;
} TimePlace;

TimePlace problem_list_find(const ProblemList *list, size_t first, size_t contestant);

/* Returns the width at which every contestant has all its words and a good bar. */
int32_t problem_list_width(const ProblemList *list);

/* The cursor's column is a contestant. Those that do not fit scroll; the labels never give way. */
void problem_list_draw(Rect pane, const ProblemList *list, const List *lines, Cursor *cursor);

/* Returns the contestant at that column of the cursor's area. */
int32_t problem_list_column_at(const ProblemList *list, const Cursor *cursor, int32_t x);

/* A chart is about the problem of one row, and draws its own title. */
typedef void Chart(Rect rect, const Table *table, size_t row);

/* GB/s against size for every contestant, under the copy's, with the crossover. */
Chart chart_bandwidth;

/* The fastest contestant, by type and size. */
Chart chart_fastest;

/* Each side's samples. */
Chart chart_samples;

/* Returns the letter that stands for a contestant. */
char chart_letter(const char *contestant);

/* Gives `match->request` the row's problem and the very policies that were timed. */
bool row_request(const App *app, const Table *table, size_t row, ShownMatch *match, Error *error);

#endif
