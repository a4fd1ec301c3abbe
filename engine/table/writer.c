#include "engine/table/writer.h"

#include "engine/table/json.h"
#include "engine/table/summary.h"
#include "engine/table/view.h"
#include "tuning/base/files.h"
#include "tuning/base/sheet.h"

#include <stdlib.h>
#include <string.h>

static const char *const formats[] = {"table", "csv", "md", "json", "cpp"};
const Names FORMAT_NAMES = NAMES_OF("format", formats);

bool format_of_path(const char *path, Format *format, Error *error) {
    static const struct {
        const char *extension;
        Format format;
    } known[] = {{"csv", FORMAT_CSV},   {"md", FORMAT_MARKDOWN}, {"markdown", FORMAT_MARKDOWN}, {"json", FORMAT_JSON},
                 {"txt", FORMAT_TABLE}, {"cpp", FORMAT_CPP},     {"cuh", FORMAT_CPP},           {"hpp", FORMAT_CPP}};
    for (size_t i = 0; i < COUNT_OF(known); ++i) {
        if (text_same(path_extension(path), known[i].extension)) {
            *format = known[i].format;
            return true;
        }
    }
    return FAIL(error, ERROR_INPUT, "cannot tell a format from the name %s; end it in .csv, .md, .json or .txt", path);
}

/* The bytes of the printable character at `at`, or 0. */
static size_t printable_length(const uint8_t *at) {
    if (*at < 0x80) {
        return *at >= ' ' && *at != 0x7f;
    }
    const size_t length = (size_t)__builtin_clz(~((uint32_t)*at << 24));
    uint32_t code = *at & (0x7fU >> length);
    for (size_t i = 1; i < length; ++i) {
        if ((at[i] & 0xc0) != 0x80) {
            return 0;
        }
        code = code << 6 | (at[i] & 0x3fU);
    }
    static const uint32_t least[] = {0xa0, 0x800, 0x10000}; /* below 0xa0 lie more control characters */
    return length >= 2 && length <= 4 && code >= least[length - 2] && code <= 0x10ffff && code >> 11 != 0x1b ? length
                                                                                                             : 0;
}

size_t text_put_printable(Text *out, const char *text) {
    size_t characters = 0;
    const char *unwritten = text;
    const char *at = text;
    for (; *at != '\0'; ++characters) {
        const size_t length = printable_length((const uint8_t *)at);
        if (length == 0) {
            text_add(out, unwritten, (size_t)(at - unwritten));
            text_put(out, "?");
            unwritten = at + 1;
        }
        at += MAX(length, 1);
    }
    text_add(out, unwritten, (size_t)(at - unwritten));
    return characters;
}

bool cell_needs_apostrophe(const char *cell) {
    cell += strspn(cell, "'"); /* so that taking one off again is never wrong */
    return *cell != '\0' && strchr("=+-@\t\r", *cell) != NULL;
}

static bool is_number(const char *cell) {
    char *end = NULL;
    (void)strtod(cell, &end);
    return *end == '\0';
}

static void write_csv_cell(Text *out, const char *cell, bool numeric) {
    Text guarded = {0};
    if (cell_needs_apostrophe(cell) && !(numeric && is_number(cell))) {
        text_printf(&guarded, "'%s", cell);
        cell = text_string(&guarded);
    }
    sheet_write_cell(out, cell);
    out->failed |= guarded.failed;
    text_free(&guarded);
}

static void write_csv(const Table *table, Text *out) {
    for (size_t line = 0; line <= table->rows; ++line) {
        for (uint32_t i = 0; i < table->width; ++i) {
            const ColumnInfo *const column = &COLUMNS[table->columns[i]];
            write_csv_cell(out, line == 0 ? column->name : table_get(table, line - 1, table->columns[i]),
                           column->numeric);
            text_put(out, i + 1 < table->width ? "," : "\n");
        }
    }
}

static size_t put_markdown(Text *out, const char *text) {
    static const char special[] = "\\`*[]<>|&~#$!_";
    if (strpbrk(text, special) == NULL) {
        return text_put_printable(out, text);
    }
    Text plain = {0};
    size_t characters = text_put_printable(&plain, text);
    for (size_t i = 0; i < plain.length; ++i) {
        const char c = plain.bytes[i];
        const bool inside_word =
            i > 0 && plain.bytes[i - 1] != ' ' && plain.bytes[i + 1] != '\0' && plain.bytes[i + 1] != ' ';
        if (strchr(special, c) != NULL && (c != '_' || !inside_word)) {
            text_put(out, "\\");
            ++characters;
        }
        text_add(out, &c, 1);
    }
    text_free(&plain);
    return characters;
}

typedef struct {
    ViewStyle style;
    size_t (*put)(Text *out, const char *text);
    const char *start, *between, *end;
} Grid;

static const char *grid_cell(const Table *view, size_t line, uint32_t place) {
    return line == 0 ? COLUMNS[view->columns[place]].heading : table_get(view, line - 1, view->columns[place]);
}

static void write_rule(const Table *view, const Grid *grid, const size_t *widths, Text *out) {
    text_put(out, grid->start);
    for (uint32_t i = 0; i < view->width; ++i) {
        const bool right = grid->style == VIEW_MARKDOWN && COLUMNS[view->columns[i]].numeric;
        const size_t width = i + 1 == view->width && grid->style == VIEW_TERMINAL ? MIN(widths[i], 24) : widths[i];
        for (size_t dash = 1; dash <= width; ++dash) {
            text_put(out, right && dash == width ? ":" : "-");
        }
        text_put(out, i + 1 < view->width ? grid->between : grid->end);
    }
    text_put(out, "\n");
}

static void put_spaces(Text *out, size_t count) {
    static const char spaces[] = "                                ";
    for (size_t done = 0; done < count; done += sizeof spaces - 1) {
        text_add(out, spaces, MIN(count - done, sizeof spaces - 1));
    }
}

static void write_grid(const Table *view, const Grid *grid, Text *out) {
    size_t widths[COLUMN_COUNT] = {0};
    Text cell = {0};
    for (size_t i = 0; i < (view->rows + 1) * view->width; ++i) {
        const uint32_t place = (uint32_t)(i % view->width);
        const size_t width = grid->put(&cell, grid_cell(view, i / view->width, place));
        widths[place] = MAX(widths[place], MAX(width, 2));
        cell.length = 0;
    }
    for (size_t line = 0; line <= view->rows; ++line) {
        text_put(out, grid->start);
        for (uint32_t i = 0; i < view->width; ++i) {
            const size_t padding = widths[i] - grid->put(&cell, grid_cell(view, line, i));
            const bool right = COLUMNS[view->columns[i]].numeric;
            put_spaces(out, right ? padding : 0);
            text_add(out, cell.bytes, cell.length);
            put_spaces(out, right ? 0 : padding);
            text_put(out, i + 1 < view->width ? grid->between : grid->end);
            cell.length = 0;
        }
        while (out->length > 0 && out->bytes[out->length - 1] == ' ') {
            --out->length;
        }
        text_put(out, "\n");
        if (line == 0) {
            write_rule(view, grid, widths, out);
        }
    }
    text_free(&cell);
}

static void write_summary(const Table *table, const Grid *grid, Text *out) {
    Text summary = {0};
    summary_write(table, &summary);
    text_put(out, summary.length > 0 ? "\n" : "");
    for (char *cursor = summary.bytes, *line = NULL; (line = text_take_line(&cursor)) != NULL;) {
        const size_t indent = strspn(line, " ");
        text_add(out, line, indent);
        text_put(out, grid->style == VIEW_MARKDOWN ? "- " : "");
        (void)grid->put(out, line + indent);
        text_put(out, "\n");
    }
    text_free(&summary);
}

static void write_view(const Table *table, const Grid *grid, Text *out) {
    View view = view_of(table, grid->style);
    if (view.caption.length > 0) {
        (void)grid->put(out, text_string(&view.caption));
        text_put(out, "\n\n");
    }
    if (view.table.rows > 0) {
        write_grid(&view.table, grid, out);
    }
    write_summary(table, grid, out);
    out->failed |= view.table.strings.failed;
    view_free(&view);
}

bool table_write(const Table *table, Format format, Text *out, Error *error) {
    static const Grid terminal = {VIEW_TERMINAL, text_put_printable, "", "  ", ""};
    static const Grid markdown = {VIEW_MARKDOWN, put_markdown, "| ", " | ", " |"};
    if (!table_ok(table, error)) {
        return false;
    }
    if (format == FORMAT_CPP) {
        return FAIL(error, ERROR_INPUT, "only `scanscope policy` writes C++");
    }
    if (format == FORMAT_CSV) {
        write_csv(table, out);
    } else if (format == FORMAT_JSON) {
        json_write(table, out);
    } else {
        write_view(table, format == FORMAT_MARKDOWN ? &markdown : &terminal, out);
    }
    return !out->failed || FAIL_NO_MEMORY(error);
}

bool table_save(const Table *table, Format format, const char *path, Error *error) {
    Text out = {0};
    const bool ok = table_write(table, format, &out, error) && file_write(path, out.bytes, out.length, error);
    text_free(&out);
    return ok;
}
