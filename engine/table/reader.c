#include "engine/table/reader.h"

#include "engine/table/cards.h"
#include "engine/table/figures.h"
#include "engine/table/nvbench_read.h"
#include "engine/table/rows.h"
#include "util/decode.h"
#include "util/files.h"
#include "util/numbers.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define READABLE_FORMATS "the formats that can be read are scanscope's CSV and JSON, and NVBench's JSON and CSV"

static bool check_version(double version, Error *error) {
    if (!(version >= 1)) {
        return FAIL(error, ERROR_INPUT, "format_version is missing; the row may be cut short");
    }
    return version <= TABLE_FORMAT_VERSION ||
           FAIL(error, ERROR_INPUT, "format_version %g is newer than this scanscope reads (%d); upgrade scanscope",
                version, TABLE_FORMAT_VERSION);
}

static bool is_count(Column column) {
    return column_kind(column) == CELLS_WHOLE;
}

static const Names *words_of(Column column) {
    if (COLUMNS[column].field != NULL) {
        return COLUMNS[column].field->kind != FIELD_TEXT ? COLUMNS[column].field->choices : NULL;
    }
    if (column == COLUMN_BOUND || column == COLUMN_VERDICT) {
        return column == COLUMN_BOUND ? &BOUND_NAMES : &CARD_VERDICT_NAMES;
    }
    return column == COLUMN_REF_CHECK || column == COLUMN_CMP_CHECK ? &STATUS_NAMES : NULL;
}

static bool put_number(Table *table, Column column, const char *cell, const Marks *marks, Error *error) {
    NumberText number;
    Scalar count = 0;
    /* Our own floats have a small e, so a capital one shows a spreadsheet's work. */
    const bool identifies = column == COLUMN_SEED || (column == COLUMN_INIT && strchr(cell, 'E') != NULL);
    if (!marks_read(marks, cell, is_count(column), &number, error) ||
        (identifies && !number_check_unrounded(cell, error))) {
        return FAIL_IN(error, "%s", COLUMNS[column].name);
    }
    if (is_count(column)) {
        if (!scalar_parse(TYPE_U64, number.text, &count, error)) {
            return FAIL(error, ERROR_INPUT, "%s should be a whole number, not '%.40s'", COLUMNS[column].name, cell);
        }
        FORMAT(number.text, "%s", scalar_text(TYPE_U64, count).text);
    }
    char *end = NULL;
    (void)strtod(number.text, &end); /* an initial value may be a NaN or infinite */
    table_put(table, column, number.text);
    return *end == '\0' || (column == COLUMN_LA_STAGES && text_same(number.text, "auto")) ||
           FAIL(error, ERROR_INPUT, "%s should be a number, not '%.40s'", COLUMNS[column].name, number.text);
}

/* Words and whole numbers get their usual spelling, so that rows still match after a spreadsheet has respelled them. */
static bool put_cell(Table *table, Column column, const char *cell, const Marks *marks, Error *error) {
    const Names *const words = words_of(column);
    uint32_t index = 0;
    if (*sheet_known(cell) == '\0') {
        return true;
    }
    if (column == COLUMN_NVRTC &&
        cell[strspn(cell, "0123456789,")] == '\0') { /* a spreadsheet took 13.0 for a number */
        const char *const comma = strchr(cell, ',');
        table_printf(table, column, "%.*s.%s", (int32_t)strcspn(cell, ","), cell, comma != NULL ? comma + 1 : "0");
        return true;
    }
    if (column == COLUMN_TYPE && strchr(cell, '+') != NULL) {
        Type tuple = TYPE_COUNT;
        const bool ok = tuple_parse(cell, &tuple, error) || FAIL_IN(error, "%s", COLUMNS[column].name);
        table_put(table, column, ok ? type_info(tuple)->name : "");
        return ok;
    }
    if (column_is_numeric(column) && !(column == COLUMN_INIT && *cell == '(')) {
        return put_number(table, column, cell, marks, error);
    }
    if (words != NULL && !names_parse(words, cell, &index, error)) {
        return FAIL_IN(error, "%s", COLUMNS[column].name);
    }
    table_put(table, column, words != NULL ? names_at(words, index) : cell);
    return true;
}

static bool check_row(const Table *table, size_t row, Error *error) {
    uint32_t index = 0;
    if (table_has(table, COLUMN_FORMAT_VERSION) &&
        !check_version(table_real(table, row, COLUMN_FORMAT_VERSION), error)) {
        return false;
    }
    for (Side side = 0; side < SIDE_COUNT; ++side) {
        const Column time = column_of(side, COLUMN_REF_US);
        if (!table_is(table, row, time, "") && !(table_real(table, row, time) > 0)) {
            return FAIL(error, ERROR_INPUT, "%s should be above 0, or empty", COLUMNS[time].name);
        }
        const Column low = column_of(side, COLUMN_REF_LOW_US);
        const Column high = column_of(side, COLUMN_REF_HIGH_US);
        if (table_real(table, row, time) < table_real(table, row, low) ||
            table_real(table, row, time) > table_real(table, row, high)) {
            return FAIL(error, ERROR_INPUT, "%s is %.20s, outside its own interval from %s %.20s to %s %.20s",
                        COLUMNS[time].name, table_get(table, row, time), COLUMNS[low].name, table_get(table, row, low),
                        COLUMNS[high].name, table_get(table, row, high));
        }
    }
    if (table->kind == TABLE_SIGNOFF) {
        return names_parse(&CARD_VERDICT_NAMES, table_get(table, row, COLUMN_VERDICT), &index, error);
    }
    const bool is_checked = table->kind == TABLE_VERIFY || table->kind == TABLE_WHY || table->kind == TABLE_SOAK;
    return (!is_checked && table->kind != TABLE_COMPARE) ||
           names_parse(is_checked ? &STATUS_NAMES : &VERDICT_NAMES, table_get(table, row, COLUMN_STATUS), &index,
                       error);
}

/* Fills in what a file may lack, and checks the row. Without engine columns, a contestant named cub... is CUB's. */
static bool end_row(Table *table, Error *error) {
    if (!table_ok(table, error)) {
        return false;
    }
    const size_t row = table->rows - 1;
    for (Side side = 0; table->kind == TABLE_COMPARE && side < SIDE_COUNT; ++side) {
        const char *const name = table_get(table, row, column_of(side, COLUMN_REF));
        if (*table_get(table, row, column_of(side, COLUMN_REF_ENGINE)) == '\0' && *name != '\0') {
            table_put(table, column_of(side, COLUMN_REF_ENGINE),
                      strncasecmp(name, "cub", strlen("cub")) == 0 ? "cub" : "scanscope");
        }
    }
    table_put_count(table, COLUMN_CHANGE_BITS, row_changes_named(table_get(table, row, COLUMN_CHANGES)));
    return check_row(table, row, error);
}

static bool read_row(Table *table, const Sheet *sheet, const Marks *marks, size_t row, const int32_t *places,
                     Error *error) {
    table_add_row(table);
    for (uint32_t i = 0; i < table->width; ++i) {
        const char *const cell = sheet_cell(sheet, row, places[table->columns[i]]);
        if (!put_cell(table, table->columns[i], cell + (*cell == '\'' && sheet_needs_apostrophe(cell)), marks, error)) {
            return false;
        }
    }
    return end_row(table, error);
}

static Marks marks_of_numbers(const Sheet *sheet, size_t header, const int32_t places[COLUMN_COUNT]) {
    int32_t numeric[COLUMN_COUNT];
    size_t count = 0;
    for (Column column = 0; column < COLUMN_COUNT; ++column) {
        numeric[count] = places[column];
        count += column_is_numeric(column) && places[column] != SHEET_NO_COLUMN;
    }
    return marks_of(sheet, header + 1, numeric, count);
}

/* Of the kinds that fit the header, the one with most of its columns; TABLE_KIND_COUNT if none does. */
static TableKind kind_of_header(const int32_t places[COLUMN_COUNT], uint32_t width) {
    static const Column needed[] = {COLUMN_FORMAT_VERSION, COLUMN_PRIMITIVE, COLUMN_N};
    TableKind best = TABLE_KIND_COUNT;
    size_t most = 0;
    for (TableKind kind = 0; kind < TABLE_KIND_COUNT; ++kind) {
        Table empty = table_new(kind);
        size_t count = 0;
        for (uint32_t i = 0; i < empty.width; ++i) {
            count += places[empty.columns[i]] != SHEET_NO_COLUMN;
        }
        bool fits = kind == TABLE_RUN ? count == width : places[SCHEMAS[kind].telling] != SHEET_NO_COLUMN;
        for (size_t i = 0; i < COUNT_OF(needed); ++i) {
            fits &= !table_has(&empty, needed[i]) || places[needed[i]] != SHEET_NO_COLUMN;
        }
        best = fits && count > most ? kind : best;
        most = fits ? MAX(most, count) : most;
        table_free(&empty);
    }
    return best;
}

/* With the optional columns that the file has. */
static Table table_for(TableKind kind, const bool present[COLUMN_COUNT]) {
    Table table =
        kind == TABLE_RUN ? table_bare(kind) : table_new_with(kind, present[COLUMN_REGISTERS] ? ROLE_RESOURCE : 0);
    for (size_t i = 0; kind == TABLE_RUN && i < SCHEMAS[kind].count; ++i) {
        if (present[SCHEMAS[kind].columns[i]]) {
            table_add_column(&table, SCHEMAS[kind].columns[i]);
        }
    }
    return table;
}

static bool read_sheet(Table *table, const Sheet *sheet, const char *path, Error *error) {
    size_t header = 0;
    int32_t places[COLUMN_COUNT];
    bool present[COLUMN_COUNT];
    const bool found = sheet_find_header(sheet, "format_version", &header);
    for (Column column = 0; column < COLUMN_COUNT; ++column) {
        places[column] = sheet_rows(sheet) > 0 && column_is_saved(column)
                             ? sheet_column(sheet, header, COLUMNS[column].name)
                             : SHEET_NO_COLUMN;
        present[column] = places[column] != SHEET_NO_COLUMN;
    }
    const TableKind kind =
        sheet_rows(sheet) > 0 ? kind_of_header(places, sheet_width(sheet, header)) : TABLE_KIND_COUNT;
    if (kind == TABLE_KIND_COUNT) {
        const bool profile = found && present[COLUMN_ALGORITHM] && !present[COLUMN_N];
        return FAIL(
            error, ERROR_INPUT,
            "%s:%u: not a saved result, whose header has format_version, primitive, n, and a column such as rule, "
            "replay or cmp_us; %s",
            path, found ? sheet_line(sheet, header) : 1,
            profile ? "for two profiles, use scanscope policy --ref-profile OLD --cmp-profile NEW" : READABLE_FORMATS);
    }
    *table = table_for(kind, present);
    if (!sheet_check_shape(sheet, path, header, error)) {
        return false;
    }
    const Marks marks = marks_of_numbers(sheet, header, places);
    bool ok = true;
    for (size_t row = header + 1; ok && row < sheet_rows(sheet); ++row) {
        ok =
            read_row(table, sheet, &marks, row, places, error) || FAIL_IN(error, "%s:%u", path, sheet_line(sheet, row));
    }
    return ok;
}

static bool read_json_row(Table *table, const json_t *row, Error *error) {
    const Marks marks = {.decimal_point = true};
    table_add_row(table);
    for (uint32_t i = 0; i < table->width; ++i) {
        const json_t *const value = json_object_get(row, COLUMNS[table->columns[i]].name);
        ShortText plain = {""};
        if (json_is_integer(value)) {
            FORMAT(plain.text, "%" JSON_INTEGER_FORMAT, json_integer_value(value));
        } else if (json_is_real(value)) {
            FORMAT(plain.text, "%.15g", json_number_value(value));
        } else if (json_is_boolean(value)) {
            FORMAT(plain.text, "%s", names_at(&TRUTH_NAMES, json_is_true(value)));
        }
        if (!put_cell(table, table->columns[i], json_is_string(value) ? json_string_value(value) : plain.text, &marks,
                      error)) {
            return false;
        }
    }
    return end_row(table, error);
}

static bool read_own_json(Table *table, const json_t *own, Error *error) {
    const char *const name = json_string_value(json_object_get(own, "table"));
    const json_t *const rows = json_object_get(own, "rows");
    uint32_t kind = 0;
    const json_t *const version = json_object_get(own, "format_version");
    if (!check_version(json_is_string(version) ? strtod(json_string_value(version), NULL) : json_number_value(version),
                       error)) {
        return false;
    }
    if (name == NULL || !names_find(&TABLE_KIND_NAMES, name, &kind)) {
        return FAIL(error, ERROR_INPUT, "it is not a saved result: scanscope.table names no kind of table");
    }
    if (!json_is_array(rows)) {
        return FAIL(error, ERROR_INPUT, "scanscope.rows is not a list");
    }
    bool present[COLUMN_COUNT];
    for (Column column = 0; column < COLUMN_COUNT; ++column) {
        present[column] = json_object_get(json_array_get(rows, 0), COLUMNS[column].name) != NULL;
    }
    *table = table_for((TableKind)kind, present);
    for (size_t row = 0; row < json_array_size(rows); ++row) {
        if (!read_json_row(table, json_array_get(rows, row), error)) {
            return FAIL_IN(error, "row %zu", row + 1);
        }
    }
    return true;
}

static bool read_json(Table *table, const char *text, const char *path, Error *error) {
    json_error_t problem;
    errno = 0; /* jansson reports a failed allocation as a syntax error */
    json_t *const root = json_loads(text, 0, &problem);
    if (root == NULL) {
        return errno == ENOMEM ? FAIL_NO_MEMORY(error)
                               : FAIL(error, ERROR_INPUT, "%s:%d: %s", path, problem.line, problem.text);
    }
    const json_t *const own = json_object_get(root, "scanscope");
    const bool ok = (own != NULL ? read_own_json(table, own, error) : nvbench_read(root, table, error)) ||
                    FAIL_IN(error, "%s", path);
    json_decref(root);
    return ok;
}

static bool is_markdown(const char *text) {
    const char *rule = text;
    while ((rule = strstr(rule, "\n|")) != NULL && strncmp(rule + 2 + strspn(rule + 2, " :"), "--", 2) != 0) {
        ++rule;
    }
    return rule != NULL && strcasestr(text, COLUMNS[COLUMN_FORMAT_VERSION].name) == NULL;
}

bool table_parse(Table *table, const char *name, Text *contents, Error *error) {
    Sheet sheet = {0};
    *table = table_bare(TABLE_COMPARE);
    bool ok = text_decode(contents, name, error);
    const char first = text_string(contents)[strspn(text_string(contents), " \t\r\n")];
    if (ok && (first == '{' || (first == '[' && text_same(path_extension(name), "json")))) {
        ok = read_json(table, contents->bytes, name, error);
    } else if (ok && is_markdown(contents->bytes)) {
        ok = FAIL(error, ERROR_INPUT, "%s is a Markdown table, whose numbers are rounded; " READABLE_FORMATS, name);
    } else if (ok) {
        ok = sheet_parse(&sheet, name, contents, SHEET_ANY_DELIMITER, error);
        text_free(contents);
        ok = ok && (nvbench_is_csv(&sheet) ? nvbench_read_csv(&sheet, name, table, error)
                                           : read_sheet(table, &sheet, name, error));
    }
    text_free(contents);
    sheet_free(&sheet);
    if (!ok) {
        table_free(table);
    }
    return ok;
}

bool table_read(Table *table, const char *path, Error *error) {
    Text contents = {0};
    *table = table_bare(TABLE_COMPARE);
    const bool ok = file_read(path, SHEET_MOST_BYTES, &contents, error) && table_parse(table, path, &contents, error);
    text_free(&contents);
    return ok;
}
