#include "util/numbers.h"

/* The first mark in a cell that starts like a number. */
typedef struct {
    char mark;      /* 0 for none */
    bool may_group; /* it stands where a thousands separator would */
    bool repeats;   /* another follows */
} Mark;

static const char *skip_digits(const char *at) {
    return at + strspn(at, "0123456789");
}

static Mark find_mark(const char *cell) {
    const char *const start = cell + (*cell == '-' || *cell == '+');
    const char *const at = skip_digits(start);
    if (*at != ',' && *at != '.') {
        return (Mark){0};
    }
    const char *const end = skip_digits(at + 1);
    const bool repeats = *end == ',' || *end == '.';
    if (end == at + 1 || (!repeats && *end != '\0' && *end != 'e' && *end != 'E')) {
        return (Mark){0};
    }
    return (Mark){*at, at > start && at - start <= 3 && *start != '0' && end - at == 4 && *end == '\0', repeats};
}

Marks marks_of(const Sheet *sheet, size_t first_row, const int32_t *columns, size_t count) {
    Marks marks = {.semicolons = sheet->delimiter == ';'};
    for (size_t row = first_row; row < sheet_rows(sheet); ++row) {
        for (size_t i = 0; i < count; ++i) {
            const Mark found = find_mark(sheet_cell(sheet, row, columns[i]));
            const bool decimal = !found.may_group && !found.repeats;
            marks.decimal_comma |= decimal && found.mark == ',';
            marks.decimal_point |= decimal && found.mark == '.';
        }
    }
    return marks;
}

/* Without proof, only a fraction's mark is trusted, and only the usual one: a comma between semicolons, which is how
 * spreadsheets make room for it, and otherwise a point. */
static bool is_surely_decimal(const Marks *marks, char mark, bool whole) {
    if (mark == ',') {
        return marks->decimal_comma || (marks->semicolons && !marks->decimal_point && !whole);
    }
    return !marks->decimal_comma && (marks->decimal_point || (!marks->semicolons && !whole));
}

bool number_check_unrounded(const char *cell, Error *error) {
    const char *const start = cell + (*cell == '-' || *cell == '+');
    const char *const mark = skip_digits(start);
    const bool has_mark = *mark == '.' || *mark == ',';
    const char *const end = has_mark ? skip_digits(mark + 1) : mark;
    const uint64_t decimals = (uint64_t)(end - mark) - has_mark;
    uint64_t exponent = 0;
    const bool by_machine = (*end == 'E' || (*end == 'e' && decimals >= 2)) && end[1] == '+';
    return mark == start || !by_machine || !text_to_u64(end + 2, &exponent) || exponent <= decimals ||
           FAIL(error, ERROR_INPUT, "'%.60s' seems to have been rounded, as by a spreadsheet; save it with every digit",
                cell);
}

bool marks_read(const Marks *marks, const char *cell, bool whole, NumberText *number, Error *error) {
    const size_t length = strlen(cell);
    const Mark found = find_mark(cell);
    if (length >= sizeof number->text) {
        return FAIL(error, ERROR_INPUT, "the cell is too long for a number");
    }
    if (found.repeats) {
        return FAIL(error, ERROR_INPUT, "'%.60s' seems to have a thousands separator; write the number without it",
                    cell);
    }
    if (found.may_group && !is_surely_decimal(marks, found.mark, whole)) {
        return FAIL(
            error, ERROR_INPUT,
            "the %s in '%.60s' could be a decimal mark or a thousands separator; write the number without it, or "
            "with one more decimal",
            found.mark == ',' ? "comma" : "point", cell);
    }
    if (whole && !number_check_unrounded(cell, error)) {
        return false;
    }
    memcpy(number->text, cell, length + 1);
    if (found.mark == ',') {
        *strchr(number->text, ',') = '.';
    }
    return true;
}
