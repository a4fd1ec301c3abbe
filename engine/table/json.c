#include "engine/table/json.h"

#include "engine/table/cards.h"
#include "engine/table/json_values.h"
#include "engine/table/nvbench.h"
#include "engine/table/rows.h"
#include "util/printable.h"

#include <stdlib.h>
#include <string.h>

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

static void dump(json_t *value, size_t flags, Text *out) {
    out->failed |= json_dump_callback(value, append, out, flags | JSON_REAL_PRECISION(15)) != 0;
    json_decref(value);
}

/* Each row is written before the next is made: as jansson's objects, millions of them would take gigabytes. */
void json_write(const Table *table, Text *out) {
    text_put(out, "{");
    if (table->kind == TABLE_COMPARE) {
        dump(nvbench_results(table), JSON_INDENT(2) | JSON_EMBED, out);
        out->length -= !out->failed; /* its last line end */
        text_put(out, ",");
    }
    text_printf(
        out,
        "\n  \"scanscope\": {\n    \"table\": \"%s\",\n    \"format_version\": %d,\n    \"complete\": %s,\n    "
        "\"rows\": [",
        names_at(&TABLE_KIND_NAMES, table->kind), TABLE_FORMAT_VERSION,
        names_at(&TRUTH_NAMES, table->kind == TABLE_SIGNOFF ? cards_are_complete(table) : rows_not_run(table) == 0));
    for (size_t row = 0; row < table->rows && !out->failed; ++row) {
        json_t *const object = json_object();
        for (uint32_t i = 0; i < table->width; ++i) {
            const Column column = table->columns[i];
            out->failed |= column_is_saved(column) && json_object_set_new(object, COLUMNS[column].name,
                                                                          json_cell(table_get(table, row, column),
                                                                                    column_is_numeric(column))) != 0;
        }
        text_put(out, row > 0 ? ",\n      " : "\n      ");
        dump(object, 0, out);
    }
    text_put(out, "\n    ]\n  }\n}\n");
}
