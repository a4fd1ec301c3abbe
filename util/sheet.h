/* The one CSV reader, for profiles, saved results and input data.
 * It takes any line ending, and commas, semicolons or tabs. Cells are trimmed, empty rows dropped. */
#ifndef UTIL_SHEET_H
#define UTIL_SHEET_H

#include "util/list.h"
#include "util/text.h"

enum { SHEET_NO_COLUMN = -1, SHEET_ANY_DELIMITER = 0, SHEET_MOST_LINE_BYTES = 1 << 20 };
#define SHEET_MOST_BYTES ((size_t)1 << 30)

typedef struct {
    Text cells;           /* each ends in a NUL, and an empty one comes first */
    List offsets;         /* of uint32_t, into `cells` */
    List rows;            /* of SheetRow */
    uint32_t hollow_line; /* since the last row */
    char delimiter;
} Sheet;

/* `contents` has been through text_decode. `name` is for messages. */
bool sheet_parse(Sheet *sheet, const char *name, const Text *contents, char delimiter, Error *error);
void sheet_free(Sheet *sheet);

size_t sheet_rows(const Sheet *sheet);
uint32_t sheet_width(const Sheet *sheet, size_t row); /* up to the last cell that is not empty */
uint32_t sheet_line(const Sheet *sheet, size_t row);  /* where the row starts, from 1 */

/* A hollow line has as many cells as the row above it, all empty, as in ",,". This gives the first one between `row`
 * and the row before, or 0. `row` may be one past the last. */
uint32_t sheet_hollow_line(const Sheet *sheet, size_t row);

/* "" beyond the row's end, and for SHEET_NO_COLUMN. */
const char *sheet_cell(const Sheet *sheet, size_t row, int32_t column);

/* The cell, or "" for the NA that R writes in place of an empty one. */
const char *sheet_known(const char *cell);

/* Whether two column names agree but for letter case, and spaces or hyphens in place of underscores. */
bool sheet_same_name(const char *a, const char *b);

/* Where such a name stands in the row. */
int32_t sheet_column(const Sheet *sheet, size_t row, const char *name);

/* The first of the top rows that has a cell `name`; a title may stand above it. */
bool sheet_find_header(const Sheet *sheet, const char *name, size_t *row);

/* Refuses data above the header, where it would be passed over as a title. */
bool sheet_check_titles(const Sheet *sheet, const char *name, size_t header, Error *error);

/* Refuses a header that repeats a name, data above it, and a later row with more cells than it. */
bool sheet_check_shape(const Sheet *sheet, const char *name, size_t header, Error *error);

/* A spreadsheet would run such a cell as a formula, so an apostrophe is written before it. */
bool sheet_needs_apostrophe(const char *cell);

/* Appends one cell of a comma-separated file, quoted only if it has to be. */
void sheet_write_cell(Text *out, const char *cell);

#endif
