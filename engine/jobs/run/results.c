/* What a run gives, as a table or as an array file. */
#include "engine/jobs/run/run.h"

#include "engine/input/npy.h"
#include "util/files.h"

const TableKind RUN_TABLE = {"run", 0,
                             COLUMNS_OF(COLUMN_KEY, COLUMN_OFFSET, COLUMN_LENGTH, COLUMN_VALUE, COLUMN_VALUE_A,
                                        COLUMN_VALUE_B, COLUMN_VALUE_C, COLUMN_VALUE_D, COLUMN_FLAG),
                             .telling = COLUMN_COUNT};

enum { MOST_COLUMNS = TYPE_MOST_MEMBERS * MOST_ARRAYS };

/* One column of the results. A count's has no items: it says whether the count reaches that row. */
typedef struct {
    Column id;
    Type type;
    const uint8_t *first;
    uint32_t stride;
} ResultColumn;

typedef struct {
    uint32_t count, arrays; /* of columns, and of the arrays that they show */
    ResultColumn columns[MOST_COLUMNS];
    uint64_t rows;
} ResultColumns;

static ResultColumns columns_of(const RunResults *results) {
    const Problem *const problem = results->problem;
    ResultColumns all = {0};
    for (ArrayId id = 0; id < MOST_ARRAYS; ++id) {
        const ArrayInfo *const array = primitive_array(problem->primitive, id);
        if (!problem_writes(problem, id) || array->column == NULL) {
            continue;
        }
        const Type type = array->extent == EXTENT_ONE ? TYPE_BOOL : problem_array_type(problem, id);
        const Parts parts = type_is_tuple(type) ? type_parts(type) : (Parts){1, {type}};
        const uint8_t *const items = array->extent == EXTENT_ONE ? NULL : results->arrays[id];
        for (uint32_t i = 0; i < parts.count; ++i) {
            const ShortText member = short_printf("%s_%c", array->column, 'a' + i);
            all.columns[all.count++] =
                (ResultColumn){column_named(parts.count > 1 ? member.text : array->column), parts.types[i],
                               items != NULL ? items + parts.offsets[i] : NULL, type_info(type)->bytes};
        }
        all.rows = MAX(all.rows, array->extent == EXTENT_ITEMS ? problem->n : results->count);
        ++all.arrays;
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

bool results_check_form(const Problem *problem, RunForm form, Error *error) {
    return form != RUN_AS_BIN || columns_of(&(RunResults){problem}).arrays == 1 ||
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
        const bool is_member = all.arrays == 1 && i < TYPE_MOST_MEMBERS;
        fields[i] = (NpyField){is_member ? members[i] : COLUMNS[all.columns[i].id].name, all.columns[i].type};
    }
    if (form == RUN_AS_NPY) {
        npy_put_header(fields, all.count, all.rows, out);
    }
    if (form == RUN_AS_BIN || all.count == 1) {
        text_add(out, all.columns[0].first, all.rows * all.columns[0].stride);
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
