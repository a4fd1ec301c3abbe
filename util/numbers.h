/* Numbers in a sheet, whichever decimal mark it was saved with. */
#ifndef UTIL_NUMBERS_H
#define UTIL_NUMBERS_H

#include "util/sheet.h"

/* What the numbers of a sheet show of its habits. */
typedef struct {
    bool semicolons;
    bool decimal_comma, decimal_point; /* some cell can only be read so */
} Marks;

/* Of the columns that will be read as numbers. Some may be SHEET_NO_COLUMN. */
Marks marks_of(const Sheet *sheet, size_t first_row, const int32_t *columns, size_t count);

typedef struct {
    char text[512];
} NumberText;

/* The cell with a decimal point. It refuses thousands separators, and a cell like 1,234 or 1.234 unless the sheet shows
 * which kind of mark that is. `whole` says that no fraction is expected. A cell that is no number is passed on. */
bool marks_read(const Marks *marks, const char *cell, bool whole, NumberText *number, Error *error);

#endif
