#include "engine/report/writer.h"

#include "engine/report/page.h"
#include "engine/table/grid.h"
#include "engine/table/json.h"
#include "util/files.h"
#include "util/sheet.h"

#include <stdlib.h>
#include <string.h>

static const char *const formats[] = {"table", "csv", "md", "json", "cpp", "profile", "html"};
const Names FORMAT_NAMES = NAMES_OF("format", formats);

bool format_of_path(const char *path, Format *format, Error *error) {
    static const struct {
        const char *extension;
        Format format;
    } known[] = {{"csv", FORMAT_CSV},   {"md", FORMAT_MARKDOWN}, {"markdown", FORMAT_MARKDOWN}, {"json", FORMAT_JSON},
                 {"txt", FORMAT_TABLE}, {"cpp", FORMAT_CPP},     {"cuh", FORMAT_CPP},           {"hpp", FORMAT_CPP},
                 {"html", FORMAT_HTML}, {"htm", FORMAT_HTML}};
    for (size_t i = 0; i < COUNT_OF(known); ++i) {
        if (text_same(path_extension(path), known[i].extension)) {
            *format = known[i].format;
            return true;
        }
    }
    return FAIL(error, ERROR_INPUT, "cannot tell a format from the name %s; end it in .csv, .md, .json, .html or .txt",
                path);
}

static bool is_number(const char *cell) {
    char *end = NULL;
    (void)strtod(cell, &end);
    return *end == '\0';
}

static void write_csv_cell(Text *out, const char *cell, bool numeric) {
    Text guarded = {0};
    if (sheet_needs_apostrophe(cell) && !(numeric && is_number(cell))) {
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
            const Column column = table->columns[i];
            if (column_is_saved(column)) {
                text_put(out, i > 0 ? "," : "");
                write_csv_cell(out, line == 0 ? COLUMNS[column].name : table_get(table, line - 1, column),
                               column_is_numeric(column));
            }
        }
        text_put(out, "\n");
    }
}

bool table_write(const Table *table, Format format, Text *out, Error *error) {
    if (!table_ok(table, error)) {
        return false;
    }
    switch (format) {
    case FORMAT_TABLE:
        grid_write(table, DISPLAY_TERMINAL, out);
        break;
    case FORMAT_MARKDOWN:
        grid_write(table, DISPLAY_MARKDOWN, out);
        break;
    case FORMAT_CSV:
        write_csv(table, out);
        break;
    case FORMAT_JSON:
        json_write(table, out);
        break;
    case FORMAT_HTML:
        page_write(table, out);
        break;
    case FORMAT_CPP:
    case FORMAT_PROFILE:
        return FAIL(error, ERROR_INPUT, "only `scanscope policy` writes C++ or a profile");
    }
    return !out->failed || FAIL_NO_MEMORY(error);
}

bool table_save(const Table *table, Format format, const char *path, Error *error) {
    Text out = {0};
    const bool ok = table_write(table, format, &out, error) && file_write(path, out.bytes, out.length, error);
    text_free(&out);
    return ok;
}
