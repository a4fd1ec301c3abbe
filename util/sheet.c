#include "util/sheet.h"

#include <csv.h>
#include <ctype.h>

enum { TOP_ROWS = 20, MOST_COLUMNS = 1024, PARSER_OPTIONS = CSV_STRICT_FINI | CSV_REPALL_NL | CSV_EMPTY_IS_NULL };

typedef struct {
    uint32_t first_cell, width, line;
    uint32_t hollow_line;
} SheetRow;

typedef struct {
    Sheet *sheet;
    SheetRow row;
    uint32_t line;
    size_t cells_before; /* in the last row that was kept */
    bool ok;
    Error *error;
} Reader;

static void on_cell(void *bytes, size_t length, void *context) {
    Reader *const reader = context;
    const bool quoted = bytes != NULL;
    Sheet *const sheet = reader->sheet;
    const char *start = quoted ? bytes : "";
    while (length > 0 && (*start == ' ' || *start == '\t')) {
        ++start, --length;
    }
    while (length > 0 && (start[length - 1] == ' ' || start[length - 1] == '\t')) {
        --length;
    }
    const uint32_t offset = (uint32_t)sheet->cells.length;
    text_add(&sheet->cells, start, length);
    text_add(&sheet->cells, "", 1);
    reader->ok = reader->ok && LIST_ADD(&sheet->offsets, offset, reader->error);
    /* A lone "" is how a one-column file spells a missing value, so that is no empty row. */
    if (length > 0 || (quoted && sheet->offsets.count == reader->row.first_cell + 1)) {
        reader->row.width = (uint32_t)sheet->offsets.count - reader->row.first_cell;
    }
}

static void on_row(int terminator, void *context) {
    (void)terminator;
    Reader *const reader = context;
    Sheet *const sheet = reader->sheet;
    const size_t cells = sheet->offsets.count - reader->row.first_cell;
    const bool all_quoted_empty =
        reader->ok && cells > 1 && reader->row.width == 1 && !sheet->cells.failed &&
        sheet->cells.bytes[*LIST_AT(&sheet->offsets, const uint32_t, reader->row.first_cell)] == '\0';
    if (reader->row.width > 0 && !all_quoted_empty) {
        reader->row.hollow_line = sheet->hollow_line;
        sheet->hollow_line = 0;
        reader->cells_before = cells;
        reader->ok = reader->ok && LIST_ADD(&sheet->rows, reader->row, reader->error);
    } else if (cells > 1 && cells == reader->cells_before && sheet->hollow_line == 0) {
        sheet->hollow_line = reader->row.line;
    }
    reader->row = (SheetRow){(uint32_t)reader->sheet->offsets.count, 0, reader->line + 1};
}

static int is_blank(unsigned char c) {
    return c == ' ';
}

/* The line's ending counts. */
static size_t line_length(const char *bytes, size_t length) {
    const size_t end = strcspn(bytes, "\r\n");
    const bool pair = end + 1 < length && bytes[end] == '\r' && bytes[end + 1] == '\n';
    return MIN(length, end + (pair ? 2 : 1));
}

/* The candidate that appears, outside quotes, on the most consecutive lines at the top. So one that is only in a title
 * loses. Ties go against the comma, which may be a decimal one. */
static char guess_delimiter(const char *bytes, size_t length) {
    static const char candidates[] = {'\t', ';', ','};
    uint32_t stretch[COUNT_OF(candidates)] = {0};
    uint32_t longest[COUNT_OF(candidates)] = {0};
    bool quoted = false;
    for (size_t at = 0, line = 0; at < length && line < TOP_ROWS; ++line) {
        const bool blank = quoted || bytes[at] == '\r' || bytes[at] == '\n';
        bool seen[COUNT_OF(candidates)] = {false};
        for (const size_t end = at + line_length(bytes + at, length - at); at < end; ++at) {
            quoted ^= bytes[at] == '"' && (quoted || at == 0 || !isalnum((unsigned char)bytes[at - 1]));
            for (size_t i = 0; i < COUNT_OF(candidates); ++i) {
                seen[i] |= !quoted && bytes[at] == candidates[i];
            }
        }
        for (size_t i = 0; i < COUNT_OF(candidates); ++i) {
            stretch[i] = seen[i] || blank ? stretch[i] + seen[i] : 0;
            longest[i] = MAX(longest[i], stretch[i]);
        }
    }
    size_t best = COUNT_OF(candidates) - 1;
    for (size_t i = best; i-- > 0;) {
        best = longest[i] > 0 && longest[i] >= longest[best] ? i : best;
    }
    return candidates[best];
}

/* A quote inside a bare cell is only text, as in a title about a 5" disk. Beside a quoted cell it could hide rows. */
static bool has_quoted_cell(const char *line, size_t length, char delimiter) {
    bool starts = true;
    for (size_t at = 0; at < length; ++at) {
        if (starts && line[at] == '"') {
            return true;
        }
        starts = line[at] == delimiter || (starts && isblank((unsigned char)line[at]));
    }
    return false;
}

/* libcsv knows nothing of lines, so it gets one at a time. */
bool sheet_parse(Sheet *sheet, const char *name, const Text *contents, char delimiter, Error *error) {
    const char *const bytes = text_string(contents);
    const size_t length = contents->length;
    *sheet = (Sheet){.delimiter = delimiter};
    struct csv_parser parser;
    if (csv_init(&parser, PARSER_OPTIONS) != 0) {
        return FAIL_NO_MEMORY(error);
    }
    if (sheet->delimiter == SHEET_ANY_DELIMITER) {
        sheet->delimiter = guess_delimiter(bytes, length);
    }
    csv_set_delim(&parser, (unsigned char)sheet->delimiter);
    csv_set_space_func(&parser, sheet->delimiter == '\t' ? is_blank : NULL); /* its own takes tabs too */
    csv_set_blk_size(&parser, 1 << 20);
    text_add(&sheet->cells, "", 1);
    Reader reader = {.sheet = sheet, .row = {0, 0, 1}, .ok = true, .error = error};
    for (size_t at = 0; reader.ok && at < length;) {
        const size_t piece = line_length(bytes + at, length - at);
        ++reader.line;
        const bool strict = reader.row.line < reader.line || has_quoted_cell(bytes + at, piece, sheet->delimiter);
        (void)csv_set_opts(&parser, strict ? PARSER_OPTIONS | CSV_STRICT : PARSER_OPTIONS);
        if (piece > SHEET_MOST_LINE_BYTES) {
            reader.ok = FAIL(error, ERROR_INPUT, "%s:%u: the line is longer than the limit of %s", name, reader.line,
                             bytes_text(SHEET_MOST_LINE_BYTES).text);
        } else if (csv_parse(&parser, bytes + at, piece, on_cell, on_row, &reader) != piece) {
            reader.ok = csv_error(&parser) == CSV_ENOMEM
                            ? FAIL_NO_MEMORY(error)
                            : FAIL(error, ERROR_INPUT, "%s:%u: a quote is out of place", name, reader.row.line);
        }
        at += piece;
    }
    (void)csv_set_opts(&parser, PARSER_OPTIONS | CSV_STRICT);
    if (reader.ok && csv_fini(&parser, on_cell, on_row, &reader) != 0) {
        reader.ok = FAIL(error, ERROR_INPUT, "%s:%u: a quote is never closed", name, reader.row.line);
    }
    csv_free(&parser);
    const bool ok = reader.ok && (!sheet->cells.failed || FAIL_NO_MEMORY(error));
    if (!ok) {
        sheet_free(sheet);
    }
    return ok;
}

void sheet_free(Sheet *sheet) {
    text_free(&sheet->cells);
    list_free(&sheet->offsets);
    list_free(&sheet->rows);
}

size_t sheet_rows(const Sheet *sheet) {
    return sheet->rows.count;
}

uint32_t sheet_width(const Sheet *sheet, size_t row) {
    return LIST_AT(&sheet->rows, const SheetRow, row)->width;
}

uint32_t sheet_line(const Sheet *sheet, size_t row) {
    return LIST_AT(&sheet->rows, const SheetRow, row)->line;
}

uint32_t sheet_hollow_line(const Sheet *sheet, size_t row) {
    return row < sheet_rows(sheet) ? LIST_AT(&sheet->rows, const SheetRow, row)->hollow_line : sheet->hollow_line;
}

const char *sheet_cell(const Sheet *sheet, size_t row, int32_t column) {
    const SheetRow *const found = LIST_AT(&sheet->rows, const SheetRow, row);
    if (column < 0 || (uint32_t)column >= found->width) {
        return "";
    }
    return sheet->cells.bytes + *LIST_AT(&sheet->offsets, const uint32_t, found->first_cell + (uint32_t)column);
}

const char *sheet_known(const char *cell) {
    return strcmp(cell, "NA") == 0 ? "" : cell;
}

static int32_t plain_character(char c) {
    return c == ' ' || c == '-' ? '_' : tolower((unsigned char)c);
}

bool sheet_same_name(const char *a, const char *b) {
    while (*a != '\0' && plain_character(*a) == plain_character(*b)) {
        ++a, ++b;
    }
    return *a == *b;
}

int32_t sheet_column(const Sheet *sheet, size_t row, const char *name) {
    for (int32_t column = 0; (uint32_t)column < sheet_width(sheet, row); ++column) {
        if (sheet_same_name(sheet_cell(sheet, row, column), name)) {
            return column;
        }
    }
    return SHEET_NO_COLUMN;
}

bool sheet_find_header(const Sheet *sheet, const char *name, size_t *row) {
    for (size_t i = 0; i < MIN(sheet_rows(sheet), TOP_ROWS); ++i) {
        if (sheet_column(sheet, i, name) != SHEET_NO_COLUMN) {
            *row = i;
            return true;
        }
    }
    return false;
}

/* A title has few cells and starts with words. A row that a sort moved up has a number, in any of its columns. */
static bool looks_like_data(const Sheet *sheet, size_t row, size_t header) {
    enum { MANY_CELLS = 3 };
    uint32_t filled = 0;
    bool has_number = false;
    for (int32_t column = 0; (uint32_t)column < sheet_width(sheet, row); ++column) {
        filled += *sheet_cell(sheet, row, column) != '\0';
        has_number |= (uint32_t)column < sheet_width(sheet, header) &&
                      text_to_double(sheet_cell(sheet, row, column), &(double){0});
    }
    return text_to_double(sheet_cell(sheet, row, 0), &(double){0}) ||
           (has_number && filled >= MIN(sheet_width(sheet, header), MANY_CELLS));
}

bool sheet_check_titles(const Sheet *sheet, const char *name, size_t header, Error *error) {
    for (size_t row = 0; row < header; ++row) {
        if (looks_like_data(sheet, row, header)) {
            return FAIL(error, ERROR_INPUT, "%s:%u: this looks like data, but stands above the header on line %u", name,
                        sheet_line(sheet, row), sheet_line(sheet, header));
        }
    }
    return true;
}

bool sheet_check_shape(const Sheet *sheet, const char *name, size_t header, Error *error) {
    const uint32_t width = sheet_width(sheet, header);
    if (width > MOST_COLUMNS) {
        return FAIL(error, ERROR_INPUT, "%s:%u: more than %d columns", name, sheet_line(sheet, header), MOST_COLUMNS);
    }
    for (int32_t column = 0; (uint32_t)column < width; ++column) {
        const char *const title = sheet_cell(sheet, header, column);
        if (*title != '\0' && sheet_column(sheet, header, title) != column) {
            return FAIL(error, ERROR_INPUT, "%s:%u: two columns are named '%.60s'", name, sheet_line(sheet, header),
                        title);
        }
    }
    if (!sheet_check_titles(sheet, name, header, error)) {
        return false;
    }
    for (size_t row = header + 1; row < sheet_rows(sheet); ++row) {
        if (sheet_width(sheet, row) > width) {
            return FAIL(error, ERROR_INPUT,
                        "%s:%u: %u cells, but the header has %u; quote a cell that holds the delimiter", name,
                        sheet_line(sheet, row), sheet_width(sheet, row), width);
        }
    }
    return true;
}

void sheet_write_cell(Text *out, const char *cell) {
    const size_t length = strlen(cell);
    if (strpbrk(cell, ",;\"\t\r\n") == NULL) {
        text_add(out, cell, length);
    } else if (text_reserve(out, 2 * length + 2)) {
        out->length += csv_write(out->bytes + out->length, 2 * length + 2, cell, length);
        out->bytes[out->length] = '\0';
    }
}

bool sheet_needs_apostrophe(const char *cell) {
    cell += strspn(cell, "'"); /* so that taking one off again is never wrong */
    return *cell != '\0' && strchr("=+-@\t\r", *cell) != NULL;
}
