#include "engine/table/reader.h"

#include "engine/table/nvbench.h"
#include "engine/table/rows.h"
#include "engine/table/writer.h"
#include "tuning/base/files.h"
#include "tuning/base/sheet.h"

#include <stdlib.h>
#include <string.h>

static bool check_version(double version, Error *error) {
    if (!(version >= 1)) {
        return FAIL(error, ERROR_INPUT, "format_version is missing");
    }
    return version <= TABLE_FORMAT_VERSION ||
           FAIL(error, ERROR_INPUT, "format_version %g is newer than this scanscope reads (%d); upgrade scanscope",
                version, TABLE_FORMAT_VERSION);
}

static bool put_number(Table *table, Column column, const char *cell, bool decimal_comma, Error *error) {
    Word number;
    FORMAT(number.text, "%s", cell);
    char *const comma = decimal_comma ? strchr(number.text, ',') : NULL;
    if (comma != NULL) {
        *comma = '.';
    }
    char *end = NULL;
    (void)strtod(number.text, &end);
    table_put(table, column, number.text);
    return *end == '\0' || (column == COLUMN_LA_STAGES && text_same(cell, "auto")) ||
           FAIL(error, ERROR_INPUT, "%s should be a number, not '%.40s'", COLUMNS[column].name, cell);
}

static bool check_row(const Table *table, size_t row, Error *error) {
    uint32_t index = 0;
    if (!check_version(table_real(table, row, COLUMN_FORMAT_VERSION), error)) {
        return false;
    }
    for (Side side = 0; side < SIDE_COUNT; ++side) {
        const Column time = column_of(side, COLUMN_REF_US);
        if (!table_is(table, row, time, "") && !(table_real(table, row, time) > 0)) {
            return FAIL(error, ERROR_INPUT, "%s should be above 0, or empty", COLUMNS[time].name);
        }
    }
    return table->kind == TABLE_POLICY || names_parse(table->kind == TABLE_VERIFY ? &STATUS_NAMES : &VERDICT_NAMES,
                                                      table_get(table, row, COLUMN_STATUS), &index, error);
}

static bool read_row(Table *table, const Sheet *sheet, size_t row, const int32_t *places, Error *error) {
    table_add_row(table);
    for (uint32_t i = 0; i < table->width; ++i) {
        const Column column = table->columns[i];
        const char *const cell = sheet_cell(sheet, row, places[column]);
        if (!COLUMNS[column].numeric || *cell == '\0') {
            table_put(table, column, cell + (*cell == '\'' && cell_needs_apostrophe(cell)));
        } else if (!put_number(table, column, cell, sheet->delimiter != ',', error)) {
            return false;
        }
    }
    return table_ok(table, error) && check_row(table, table->rows - 1, error);
}

static bool read_sheet(Table *table, const Sheet *sheet, const char *path, Error *error) {
    size_t header = 0;
    int32_t places[COLUMN_COUNT];
    const bool found = sheet_find_header(sheet, "format_version", &header);
    for (Column column = 0; column < COLUMN_COUNT; ++column) {
        places[column] = found && *COLUMNS[column].name != '\0' ? sheet_column(sheet, header, COLUMNS[column].name)
                                                                : SHEET_NO_COLUMN;
    }
    static const Column marks[] = {
        [TABLE_POLICY] = COLUMN_RULE, [TABLE_VERIFY] = COLUMN_REPLAY, [TABLE_COMPARE] = COLUMN_CMP_US};
    uint32_t kind = 0;
    while (kind < COUNT_OF(marks) && places[marks[kind]] == SHEET_NO_COLUMN) {
        ++kind;
    }
    if (kind == COUNT_OF(marks) || places[COLUMN_PRIMITIVE] == SHEET_NO_COLUMN || places[COLUMN_N] == SHEET_NO_COLUMN) {
        return FAIL(error, ERROR_INPUT,
                    "%s is not a saved policy, verify or compare table: its header lacks their columns", path);
    }
    *table = table_new((TableKind)kind);
    if (places[COLUMN_REGISTERS] != SHEET_NO_COLUMN) {
        table_add_columns(table, COLUMN_BLOCK_THREADS, COLUMN_COMPILED_SM);
    }
    if (!sheet_check_shape(sheet, path, header, error)) {
        return false;
    }
    for (size_t row = header + 1; row < sheet_rows(sheet); ++row) {
        if (!read_row(table, sheet, row, places, error)) {
            return FAIL_IN(error, "%s:%u", path, sheet_line(sheet, row));
        }
    }
    return true;
}

static void put_json(Table *table, Column column, const json_t *value) {
    if (json_is_string(value)) {
        table_put(table, column, json_string_value(value));
    } else if (json_is_number(value)) {
        table_printf(table, column, "%.15g", json_number_value(value));
    } else if (json_is_boolean(value)) {
        table_put(table, column, json_is_true(value) ? "true" : "false");
    }
}

static bool read_own_json(Table *table, const json_t *own, Error *error) {
    const char *const name = json_string_value(json_object_get(own, "table"));
    const json_t *const rows = json_object_get(own, "rows");
    uint32_t kind = 0;
    if (!check_version(json_number_value(json_object_get(own, "format_version")), error)) {
        return false;
    }
    if (name == NULL || !names_find(&TABLE_KIND_NAMES, name, &kind) || kind > TABLE_COMPARE) {
        return FAIL(error, ERROR_INPUT, "it is not a saved policy, verify or compare table");
    }
    *table = table_new((TableKind)kind);
    if (json_object_get(json_array_get(rows, 0), COLUMNS[COLUMN_REGISTERS].name) != NULL) {
        table_add_columns(table, COLUMN_BLOCK_THREADS, COLUMN_COMPILED_SM);
    }
    for (size_t row = 0; row < json_array_size(rows); ++row) {
        table_add_row(table);
        for (uint32_t i = 0; i < table->width; ++i) {
            put_json(table, table->columns[i],
                     json_object_get(json_array_get(rows, row), COLUMNS[table->columns[i]].name));
        }
    }
    return table_ok(table, error);
}

static bool read_json(Table *table, const char *text, const char *path, Error *error) {
    json_error_t problem;
    json_t *const root = json_loads(text, 0, &problem);
    if (root == NULL) {
        return FAIL(error, ERROR_INPUT, "%s:%d: %s", path, problem.line, problem.text);
    }
    const json_t *const own = json_object_get(root, "scanscope");
    const bool ok = (own != NULL ? read_own_json(table, own, error) : nvbench_read(root, table, error)) ||
                    FAIL_IN(error, "%s", path);
    json_decref(root);
    return ok;
}

bool table_parse(Table *table, const char *name, const char *text, size_t length, Error *error) {
    Sheet sheet = {0};
    *table = table_bare(TABLE_COMPARE);
    const char *const start = text + strspn(text, "\xef\xbb\xbf");
    const bool ok = start[strspn(start, " \t\r\n")] == '{'
                        ? read_json(table, start, name, error)
                        : sheet_parse(&sheet, name, text, length, error) && read_sheet(table, &sheet, name, error);
    sheet_free(&sheet);
    if (!ok) {
        table_free(table);
    }
    return ok;
}

bool table_read(Table *table, const char *path, Error *error) {
    Text contents = {0};
    *table = table_bare(TABLE_COMPARE);
    const bool ok = file_read(path, SHEET_MOST_BYTES, &contents, error) &&
                    table_parse(table, path, text_string(&contents), contents.length, error);
    text_free(&contents);
    return ok;
}

/* Generated from profiles/results/. */
extern const EmbeddedFile RECORDED_FILES[];

bool table_recorded(Table *table, TableKind kind, Error *error) {
    const EmbeddedFile *const file = &RECORDED_FILES[kind == TABLE_VERIFY];
    return table_parse(table, file->name, file->text, file->length, error);
}
