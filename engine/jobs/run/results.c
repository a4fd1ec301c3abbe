#include "engine/jobs/run/results.h"

#include "engine/input/npy.h"
#include "util/files.h"

enum { MOST_COLUMNS = TYPE_MOST_MEMBERS + 2 };

/* One column of the results. Partition's flag has no array: it follows from the count. */
typedef struct {
    Column id;
    Type type;
    const uint8_t *first;
    uint32_t stride;
} ResultColumn;

typedef struct {
    uint32_t count;
    ResultColumn columns[MOST_COLUMNS];
    uint64_t rows;
} ResultColumns;

static ResultColumns columns_of(const RunResults *results) {
    const Problem *const problem = results->problem;
    const bool whole = primitive_array(problem->primitive, ARRAY_OUTPUT)->extent == EXTENT_ITEMS;
    ResultColumns all = {.rows = whole ? problem->n : results->count};
    for (ArrayId id = 0; id < ARRAY_COUNT; ++id) {
        const char *const name = primitive_array(problem->primitive, id)->column;
        const Type type = problem_array_type(problem, id);
        const Parts parts = type_is_tuple(type) ? type_parts(type) : (Parts){1, {type}};
        for (uint32_t i = 0; problem_writes(problem, id) && name != NULL && i < parts.count; ++i) {
            const uint8_t *const array = results->arrays[id];
            all.columns[all.count++] =
                (ResultColumn){column_named(parts.count > 1 ? short_printf("%s_%c", name, 'a' + i).text : name),
                               parts.types[i], array != NULL ? array + parts.offsets[i] : NULL, type_info(type)->bytes};
        }
    }
    if (whole && primitive_compacts(problem->primitive)) {
        all.columns[all.count++] = (ResultColumn){COLUMN_FLAG, TYPE_BOOL, NULL, 0};
    }
    return all;
}

static Item cell_at(const ResultColumn *column, const RunResults *results, uint64_t row) {
    return column->first != NULL ? item_load(column->first + row * column->stride, 0, type_info(column->type)->bytes)
                                 : item_of(row < results->count);
}

RunForm run_form_of(const char *path) {
    const char *const extension = path != NULL ? path_extension(path) : "";
    return text_same(extension, "npy") ? RUN_AS_NPY : text_same(extension, "bin") ? RUN_AS_BIN : RUN_AS_TABLE;
}

static bool has_one_output(const Problem *problem) {
    return !problem_has(problem, ARRAY_TOTALS) &&
           !(primitive_compacts(problem->primitive) &&
             primitive_array(problem->primitive, ARRAY_OUTPUT)->extent == EXTENT_ITEMS);
}

bool results_check_form(const Problem *problem, RunForm form, Error *error) {
    return form != RUN_AS_BIN || has_one_output(problem) ||
           FAIL(error, ERROR_INPUT, "%s gives two columns, and a .bin file holds one; use .npy or .csv",
                names_at(&PRIMITIVE_NAMES, problem->primitive));
}

bool results_fill_table(const RunResults *results, Table *table, Error *error) {
    const ResultColumns all = columns_of(results);
    for (uint32_t i = 0; i < all.count; ++i) {
        table_add_column(table, all.columns[i].id);
    }
    for (uint64_t row = 0; row < all.rows; ++row) {
        table_add_row(table);
        for (uint32_t i = 0; i < all.count; ++i) {
            const Item item = cell_at(&all.columns[i], results, row);
            table_put(table, all.columns[i].id, item_text(all.columns[i].type, &item).text);
        }
    }
    return table_ok(table, error);
}

/* Several columns make a structured array. A lone tuple's fields have its members' names, so it can be read again. */
bool results_write_array(const RunResults *results, RunForm form, Text *out, Error *error) {
    static const char *const members[TYPE_MOST_MEMBERS] = {"a", "b", "c", "d"};
    const ResultColumns all = columns_of(results);
    NpyField fields[MOST_COLUMNS];
    for (uint32_t i = 0; i < all.count; ++i) {
        const bool is_member = has_one_output(results->problem) && i < TYPE_MOST_MEMBERS;
        fields[i] = (NpyField){is_member ? members[i] : COLUMNS[all.columns[i].id].name, all.columns[i].type};
    }
    if (form == RUN_AS_NPY) {
        npy_put_header(fields, all.count, all.rows, out);
    }
    if (form == RUN_AS_BIN || all.count == 1) {
        text_add(out, results->arrays[ARRAY_OUTPUT], all.rows * problem_item_bytes(results->problem, ARRAY_OUTPUT));
        return !out->failed || FAIL_NO_MEMORY(error);
    }
    for (uint64_t row = 0; row < all.rows; ++row) {
        for (uint32_t i = 0; i < all.count; ++i) {
            const Item item = cell_at(&all.columns[i], results, row);
            text_add(out, &item, type_info(all.columns[i].type)->bytes);
        }
    }
    return !out->failed || FAIL_NO_MEMORY(error);
}
