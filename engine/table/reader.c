
#include "engine/table/formats.h"
#include "engine/table/rows.h"
#include "util/decode.h"
#include "util/numbers.h"

#include <errno.h>
#include <stdlib.h>

#define READABLE_FORMATS "the formats that can be read are scanscope's CSV and JSON, and NVBench's JSON and CSV"

static bool check_version(double version, Error *error) {
    if (!(version >= 1)) {
        return FAIL(error, ERROR_INPUT, "format_version is missing; the row may be cut short");
    }
    return version <= TABLE_FORMAT_VERSION ||
           FAIL(error, ERROR_INPUT, "format_version %g is newer than this scanscope reads (%d); upgrade scanscope",
                version, TABLE_FORMAT_VERSION);
}

static bool put_number(Table *table, Column column, const char *cell, const Marks *marks, Error *error) {
    NumberText number;
    Scalar count = 0;
    const bool is_count = column_kind(column) == CELLS_WHOLE;
    /* Our own floats have a small e, so a capital one shows a spreadsheet's work. */
    const bool identifies = column == COLUMN_SEED || (column == COLUMN_INIT && strchr(cell, 'E') != NULL);
    if (!marks_read(marks, cell, is_count, &number, error) || (identifies && !number_check_unrounded(cell, error))) {
        return FAIL_IN(error, "%s", COLUMNS[column].name);
    }
    if (is_count) {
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
    const Field *const field = COLUMNS[column].field;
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
    table_put(table, column, cell);
    return field == NULL || field->kind == FIELD_TEXT || field->choices == NULL ||
           row_respell(table, column, field->choices, error);
}

static bool end_row(Table *table, Error *error) {
    return table_ok(table, error) &&
           (!table_has(table, COLUMN_FORMAT_VERSION) ||
            check_version(table_real(table, table->rows - 1, COLUMN_FORMAT_VERSION), error)) &&
           (table->kind->finish_row == NULL || table->kind->finish_row(table, error));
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

/* Chooses, among the kinds that fit the header, the one with most of its columns; NULL if none fits. */
static const TableKind *kind_of_header(TableKinds kinds, const bool present[COLUMN_COUNT], uint32_t width) {
    static const Column needed[] = {COLUMN_FORMAT_VERSION, COLUMN_PRIMITIVE, COLUMN_N};
    const TableKind *best = NULL;
    for (size_t most = 0; *kinds != NULL; ++kinds) {
        const Table empty = table_new(*kinds);
        size_t count = 0;
        for (uint32_t i = 0; i < empty.width; ++i) {
            count += present[empty.columns[i]];
        }
        bool fits = empty.kind->telling == COLUMN_COUNT ? count == width : present[empty.kind->telling];
        for (size_t i = 0; i < COUNT_OF(needed); ++i) {
            const bool may_lack = empty.kind->has_only_filled && needed[i] == COLUMN_PRIMITIVE;
            fits &= !table_has(&empty, needed[i]) || present[needed[i]] || may_lack;
        }
        best = fits && count > most ? *kinds : best;
        most = fits ? MAX(most, count) : most;
    }
    return best;
}

static const TableKind *kind_like_nvbench(TableKinds kinds) {
    while (!(*kinds)->is_like_nvbench) {
        ++kinds;
    }
    return *kinds;
}

/* The table gets only those optional columns that the file has. */
static Table table_for(const TableKind *kind, const bool present[COLUMN_COUNT]) {
    Table table = table_new_with(kind, present[COLUMN_REGISTERS] ? ROLE_RESOURCE : 0);
    bool absent[COLUMN_COUNT];
    for (Column column = 0; column < COLUMN_COUNT; ++column) {
        absent[column] = (kind->telling == COLUMN_COUNT || kind->has_only_filled) && !present[column];
    }
    table_drop_columns(&table, absent);
    return table;
}

/* Two files that were joined by `cat` have that. */
static bool repeats_header(const Sheet *sheet, size_t header, size_t row) {
    bool repeats = true;
    for (int32_t column = 0; repeats && (uint32_t)column < sheet_width(sheet, header); ++column) {
        repeats = strcmp(sheet_cell(sheet, header, column), sheet_cell(sheet, row, column)) == 0;
    }
    return repeats;
}

static bool read_sheet(Table *table, const Sheet *sheet, const char *path, TableKinds kinds, Error *error) {
    size_t header = 0;
    int32_t places[COLUMN_COUNT];
    bool present[COLUMN_COUNT];
    const bool found = sheet_find_header(sheet, "format_version", &header);
    for (Column column = 0; column < COLUMN_COUNT; ++column) {
        places[column] = sheet_rows(sheet) > 0 && *COLUMNS[column].name != '\0'
                             ? sheet_column(sheet, header, COLUMNS[column].name)
                             : SHEET_NO_COLUMN;
        present[column] = places[column] != SHEET_NO_COLUMN;
    }
    const TableKind *const kind =
        sheet_rows(sheet) > 0 ? kind_of_header(kinds, present, sheet_width(sheet, header)) : NULL;
    if (kind == NULL) {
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
    for (size_t row = header + 1; row < sheet_rows(sheet); ++row) {
        if (!repeats_header(sheet, header, row) && !read_row(table, sheet, &marks, row, places, error)) {
            return FAIL_IN(error, "%s:%u", path, sheet_line(sheet, row));
        }
    }
    return true;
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

static bool read_own_json(Table *table, const json_t *own, TableKinds kinds, Error *error) {
    const char *const name = json_string_value(json_object_get(own, "table"));
    const json_t *const rows = json_object_get(own, "rows");
    const json_t *const version = json_object_get(own, "format_version");
    if (!check_version(json_is_string(version) ? strtod(json_string_value(version), NULL) : json_number_value(version),
                       error)) {
        return false;
    }
    while (*kinds != NULL && (name == NULL || !text_same((*kinds)->name, name))) {
        ++kinds;
    }
    if (*kinds == NULL) {
        return FAIL(error, ERROR_INPUT, "it is not a saved result: scanscope.table names no kind of table");
    }
    if (!json_is_array(rows)) {
        return FAIL(error, ERROR_INPUT, "scanscope.rows is not a list");
    }
    bool present[COLUMN_COUNT];
    for (Column column = 0; column < COLUMN_COUNT; ++column) {
        present[column] = json_object_get(json_array_get(rows, 0), COLUMNS[column].name) != NULL;
    }
    *table = table_for(*kinds, present);
    for (size_t row = 0; row < json_array_size(rows); ++row) {
        if (!read_json_row(table, json_array_get(rows, row), error)) {
            return FAIL_IN(error, "row %zu", row + 1);
        }
    }
    return true;
}

static bool read_json(Table *table, const char *text, const char *path, TableKinds kinds, Error *error) {
    json_error_t problem;
    errno = 0; /* jansson reports a failed allocation as a syntax error */
    json_t *const root = json_loads(text, 0, &problem);
    if (root == NULL) {
        return errno == ENOMEM ? FAIL_NO_MEMORY(error)
                               : FAIL(error, ERROR_INPUT, "%s:%d: %s", path, problem.line, problem.text);
    }
    const json_t *const own = json_object_get(root, "scanscope");
    const bool ok = (own != NULL ? read_own_json(table, own, kinds, error)
                                 : nvbench_read(root, kind_like_nvbench(kinds), table, error)) ||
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

bool table_parse(Table *table, const char *name, Text *contents, TableKinds kinds, Error *error) {
    Sheet sheet = {0};
    *table = (Table){0};
    bool ok = text_decode(contents, name, error);
    const char first = text_string(contents)[strspn(text_string(contents), " \t\r\n")];
    if (ok && (first == '{' || (first == '[' && text_same(path_extension(name), "json")))) {
        ok = read_json(table, contents->bytes, name, kinds, error);
    } else if (ok && is_markdown(contents->bytes)) {
        ok = FAIL(error, ERROR_INPUT, "%s is a Markdown table, whose numbers are rounded; " READABLE_FORMATS, name);
    } else if (ok) {
        ok = sheet_parse(&sheet, name, contents, SHEET_ANY_DELIMITER, error);
        text_free(contents);
        ok = ok && (nvbench_is_csv(&sheet) ? nvbench_read_csv(&sheet, name, kind_like_nvbench(kinds), table, error)
                                           : read_sheet(table, &sheet, name, kinds, error));
    }
    text_free(contents);
    sheet_free(&sheet);
    if (!ok) {
        table_free(table);
    }
    return ok;
}

bool table_read(Table *table, const char *path, TableKinds kinds, Error *error) {
    Text contents = {0};
    *table = (Table){0};
    const bool ok =
        file_read(path, SHEET_MOST_BYTES, &contents, error) && table_parse(table, path, &contents, kinds, error);
    text_free(&contents);
    return ok;
}
