#include "engine/table/formats.h"

#include "engine/table/rows.h"

#include <stdlib.h>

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

void export_csv(const Table *table, Text *out) {
    for (size_t line = 0; line <= table->rows; ++line) {
        for (uint32_t i = 0; i < table->width; ++i) {
            const Column column = table->columns[i];
            text_put(out, i > 0 ? "," : "");
            write_csv_cell(out, line == 0 ? COLUMNS[column].name : table_get(table, line - 1, column),
                           column_is_numeric(column));
        }
        text_put(out, "\n");
    }
}

/* A number that JSON readers would round, such as a 64-bit seed or an i128, stays a string. So do NaNs. */
static json_t *json_cell(const char *cell, bool numeric) {
    if (*cell == '\0') {
        return json_null();
    }
    if (strcmp(cell, "true") == 0 || strcmp(cell, "false") == 0) {
        return json_boolean(*cell == 't');
    }
    const bool short_enough = strlen(cell) <= 15;
    json_t *const number = numeric && short_enough ? json_loads(cell, JSON_DECODE_ANY, NULL) : NULL;
    if (json_is_number(number)) {
        return number;
    }
    json_decref(number);
    return json_text(cell);
}

static void dump(json_t *value, size_t flags, Text *out) {
    char *const text = json_dumps(value, flags | JSON_REAL_PRECISION(15));
    out->failed |= text == NULL;
    text_put(out, text != NULL ? text : "");
    free(text);
    json_decref(value);
}

/* Each row is written before the next is made: as jansson's objects, millions of them would take gigabytes. */
void export_json(const Table *table, Text *out) {
    text_put(out, "{");
    if (table->kind->is_like_nvbench) {
        dump(nvbench_results(table), JSON_INDENT(2) | JSON_EMBED, out);
        out->length -= !out->failed; /* its last line end */
        text_put(out, ",");
    }
    text_printf(out,
                "\n  \"scanscope\": {\n    \"table\": \"%s\",\n    \"format_version\": %d,\n    \"complete\": %s,\n    "
                "\"rows\": [",
                table->kind->name, TABLE_FORMAT_VERSION, names_at(&TRUTH_NAMES, table_is_complete(table)));
    for (size_t row = 0; row < table->rows && !out->failed; ++row) {
        json_t *const object = json_object();
        for (uint32_t i = 0; i < table->width; ++i) {
            const Column column = table->columns[i];
            json_t *const cell = json_cell(table_get(table, row, column), column_is_numeric(column));
            out->failed |= json_object_set_new(object, COLUMNS[column].name, cell) != 0;
        }
        text_put(out, row > 0 ? ",\n      " : "\n      ");
        dump(object, 0, out);
    }
    text_put(out, "\n    ]\n  }\n}\n");
}
