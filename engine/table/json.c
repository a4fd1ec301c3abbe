#include "engine/table/json.h"

#include "engine/table/nvbench.h"
#include "tuning/base/printable.h"

#include <string.h>

json_t *json_text(const char *text) {
    Text printable = {0};
    (void)text_put_printable(&printable, text);
    json_t *const string = json_string(text_string(&printable));
    text_free(&printable);
    return string;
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

static int append(const char *bytes, size_t length, void *out) {
    text_add(out, bytes, length);
    return 0;
}

void json_write(const Table *table, Text *out) {
    json_t *const root = table->kind == TABLE_COMPARE ? nvbench_results(table) : json_object();
    json_t *const rows = json_array();
    for (size_t row = 0; row < table->rows; ++row) {
        json_t *const object = json_object();
        for (uint32_t i = 0; i < table->width; ++i) {
            const ColumnInfo *const column = &COLUMNS[table->columns[i]];
            out->failed |=
                json_object_set_new(object, column->name,
                                    json_cell(table_get(table, row, table->columns[i]), column->numeric)) != 0;
        }
        out->failed |= json_array_append_new(rows, object) != 0;
    }
    out->failed |= json_object_set_new(root, "scanscope",
                                       json_pack("{s:s, s:i, s:o}", "table", names_at(&TABLE_KIND_NAMES, table->kind),
                                                 "format_version", TABLE_FORMAT_VERSION, "rows", rows)) != 0;
    out->failed |= json_dump_callback(root, append, out, JSON_INDENT(2) | JSON_REAL_PRECISION(15)) != 0;
    text_put(out, "\n");
    json_decref(root);
}
