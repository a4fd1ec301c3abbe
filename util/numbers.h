/* Numbers in a sheet, whichever decimal mark it was saved with. */
#ifndef UTIL_NUMBERS_H
#define UTIL_NUMBERS_H

#include "util/sheet.h"

/* What the numbers of a sheet show of its habits. */
typedef struct {
    bool semicolons;
    bool decimal_comma, decimal_point; /* some cell can only be read so */
} Marks;

/* Looks at the columns that will be read as numbers. Some may be SHEET_NO_COLUMN. */
Marks marks_of(const Sheet *sheet, size_t first_row, const int32_t *columns, size_t count);

typedef struct {
    char text[512];
} NumberText;

/* Refuses a whole number whose digits a spreadsheet or a format such as %g seems to have cut, as in 2.68E+08. What
 * people type, 1e6 or 1.5e6, and what R writes, 1e+06, is taken as exact. */
bool number_check_unrounded(const char *cell, Error *error);

/* The cell with a decimal point. It refuses thousands separators, and a cell like 1,234 or 1.234 unless the sheet shows
 * which kind of mark that is. `whole` says that no fraction is expected, and refuses a rounded number too. A cell that
 * is no number is passed on. */
bool marks_read(const Marks *marks, const char *cell, bool whole, NumberText *number, Error *error);

#endif
