#include "engine/table/display.h"
#include "util/duration.h"
#include "util/memory.h"

#include <math.h>

/* The `where` of a row that selects by flags. Were it empty, the caption would claim another row's predicate for it. */
static const char BY_FLAGS[] = "flags";

void display_add_columns(Display *display, uint32_t roles, const Column *others) {
    table_add_columns(&display->table, roles);
    for (; *others != COLUMN_COUNT; ++others) {
        table_add_column(&display->table, *others);
    }
}

void display_add_card_columns(Display *display, const Table *table) {
    static const Column telling[][2] = {
        {COLUMN_HOST, COLUMN_HOST}, {COLUMN_UUID, COLUMN_DEVICE_ID}, {COLUMN_DEVICE, COLUMN_DEVICE}};
    for (size_t i = 0; i < COUNT_OF(telling); ++i) {
        if (rows_differ_in(table, telling[i][0])) {
            table_add_column(&display->table, telling[i][1]);
        }
    }
}

/* Rows that name no tree are scanscope's own. */
void display_add_tree_columns(Display *display, const Table *table) {
    if (table->rows > 0 && table_filled(table, 0, COLUMN_CCCL_REVISION)) {
        display_add_columns(display, 0, COLUMNS_OF(COLUMN_ENGINE, COLUMN_CCCL_REVISION, COLUMN_NVCC));
    } else if (table->rows > 0 && table_filled(table, 0, COLUMN_SOURCE_FILE)) {
        display_add_columns(display, 0, COLUMNS_OF(COLUMN_SOURCE_FILE));
    }
}

static void put_unit(Table *shown, Column column, const Table *table, size_t row) {
    static const struct {
        int32_t decimals;
        const char *unit;
    } numbers[COLUMN_COUNT] = {
        [COLUMN_REF_NOISE] = {2, "%"},         [COLUMN_CMP_NOISE] = {2, "%"},     [COLUMN_DIFF_PCT] = {2, "%"},
        [COLUMN_CMP_GBPS] = {0, ""},           [COLUMN_SCORE] = {3, ""},          [COLUMN_MIN_SPEEDUP] = {3, ""},
        [COLUMN_MEAN_SPEEDUP] = {3, ""},       [COLUMN_MAX_SPEEDUP] = {3, ""},    [COLUMN_OF_COPY_PCT] = {0, "%"},
        [COLUMN_DRAM_PCT] = {0, "%"},          [COLUMN_MOVED_PCT] = {0, "%"},     [COLUMN_ISSUE_PCT] = {0, "%"},
        [COLUMN_BANK_CONFLICT_PCT] = {0, "%"}, [COLUMN_OCCUPANCY_PCT] = {0, "%"}, [COLUMN_MEMORY_CHECKED] = {1, "%"}};
    const bool is_time = column == COLUMN_US || column == COLUMN_REF_US || column == COLUMN_CMP_US ||
                         column == COLUMN_OLD_US || column == COLUMN_NEW_US;
    uint64_t bytes = 0;
    if (numbers[column].unit != NULL) {
        const double number = table_real(table, row, column);
        const ShortText text = short_printf(column == COLUMN_DIFF_PCT ? "%+.*f%s" : "%.*f%s", numbers[column].decimals,
                                            number, numbers[column].unit);
        table_put(shown, column, isfinite(number) ? text.text : "");
    } else if (is_time || column == COLUMN_N) {
        table_put(shown, column, (is_time ? time_text(table_real(table, row, column)) : row_size(table, row)).text);
    } else if (column == COLUMN_MEMORY_BYTES && text_to_u64(table_get(table, row, column), &bytes)) {
        table_put(shown, column, bytes_text(bytes).text);
    }
}

Table *display_add_row(Display *display, const Table *table, size_t row) {
    Table *const shown = &display->table;
    table_copy_row(shown, table, row);
    for (uint32_t i = 0; i < shown->width; ++i) {
        put_unit(shown, shown->columns[i], table, row);
    }
    if (table_has(shown, COLUMN_WHERE) && !table_filled(table, row, COLUMN_WHERE) &&
        primitive_has_flags((Primitive)row_word(table, row, COLUMN_PRIMITIVE, &PRIMITIVE_NAMES, PRIMITIVE_SCAN))) {
        table_put(shown, COLUMN_WHERE, BY_FLAGS);
    }
    return shown;
}

void display_add_rows(Display *display, const Table *table) {
    for (size_t row = 0; row < table->rows; ++row) {
        (void)display_add_row(display, table, row);
    }
}

/* The one value of the column's cells, or NULL if they differ. Most empty cells mean that the column does not apply,
 * but some mean every size, no conversion, or no initial value. */
static const char *only_value(const Table *table, Column column, bool omits_sizes) {
    const bool is_empty_a_value =
        (column == COLUMN_N && !omits_sizes) || column == COLUMN_OUT_TYPE || column == COLUMN_INIT;
    const char *value = "";
    for (size_t row = 0; row < table->rows; ++row) {
        const char *const cell = table_get(table, row, column);
        const bool half_empty = is_empty_a_value && (*cell == '\0') != !table_filled(table, 0, column);
        if (half_empty || (*value != '\0' && *cell != '\0' && strcmp(value, cell) != 0)) {
            return NULL;
        }
        value = *cell != '\0' ? cell : value;
    }
    return value;
}

void caption_add(Text *caption, Column column, const char *value) {
    const char *const usual = column == COLUMN_OFFSET  ? "0"
                              : column == COLUMN_CACHE ? "cold"
                              : column == COLUMN_WHERE ? BY_FLAGS
                                                       : "false";
    if (*value != '\0' && strcmp(value, usual) != 0) {
        const bool flag = strcmp(value, "true") == 0;
        text_printf(caption, "%s%s%s%s", caption->length > 0 ? ", " : "", COLUMNS[column].name, flag ? "" : " ",
                    flag ? "" : value);
    }
}

Text display_caption(const Table *table, uint32_t roles) {
    Text caption = {0};
    for (uint32_t i = 0; i < table->width; ++i) {
        const Column column = table->columns[i];
        const bool in_labels =
            column == COLUMN_WHERE || column == COLUMN_WHERE_SECOND || column == COLUMN_OUT_TYPE || column == COLUMN_N;
        const char *const value =
            (COLUMNS[column].role & roles) != 0 && !in_labels ? only_value(table, column, false) : NULL;
        if (value != NULL) {
            caption_add(&caption, column, value);
        }
    }
    return caption;
}

static void display_all(Display *display, const Table *table) {
    for (uint32_t i = 0; i < table->width; ++i) {
        table_add_column(&display->table, table->columns[i]);
    }
    display_add_rows(display, table);
}

Display display_of(const Table *table, DisplayStyle style) {
    Display display = {style, table_bare(table->kind)};
    (table->kind->display != NULL ? table->kind->display : display_all)(&display, table);
    bool dropped[COLUMN_COUNT] = {false};
    for (uint32_t i = 0; i < display.table.width; ++i) {
        const Column column = display.table.columns[i];
        const char *const value = only_value(&display.table, column, display.omits_sizes);
        const bool captioned = value != NULL && table_has(table, COLUMN_PRIMITIVE) &&
                               (COLUMNS[column].role & (ROLES_OF_CASE | ROLE_SUBJECT)) != 0;
        if (captioned) {
            caption_add(&display.caption, column, value);
        }
        dropped[column] = captioned || (value != NULL && *value == '\0' && !display.keeps_empty_columns);
    }
    table_drop_columns(&display.table, dropped);
    return display;
}

void display_free(Display *display) {
    table_free(&display->table);
    text_free(&display->caption);
    text_free(&display->overflow);
}

bool filter_accepts(const char *filter, const char *text) {
    ShortText word;
    while (text_split(&filter, " ", word.text, sizeof word.text)) {
        if (strcasestr(text, word.text) == NULL) {
            return false;
        }
    }
    return true;
}

typedef struct {
    const Table *table;
    Column column;
} Sorting;

/* fmax turns an unknown cell's NaN into the lowest value. Ties keep their order. */
static int descending(const void *a, const void *b, void *context) {
    const Sorting *const sorting = context;
    const size_t rows[2] = {*(const size_t *)a, *(const size_t *)b};
    const double left = fmax(table_real(sorting->table, rows[0], sorting->column), -(double)INFINITY);
    const double right = fmax(table_real(sorting->table, rows[1], sorting->column), -(double)INFINITY);
    const int32_t order = (left < right) - (left > right);
    return order != 0 ? order : (rows[0] > rows[1]) - (rows[0] < rows[1]);
}

void order_sort(const Table *table, Column sort, List *rows) {
    if (sort != COLUMN_COUNT && rows->count > 0) {
        qsort_r(rows->items, rows->count, sizeof(size_t), descending, &(Sorting){table, sort});
    }
}

void order_rows(const Table *table, const Table *shown, const char *filter, Column sort, List *rows) {
    for (size_t row = 0; row < shown->rows; ++row) {
        char text[1024];
        FORMAT(text, "%s %s", table_get(table, row, COLUMN_PRIMITIVE), table_get(table, row, COLUMN_TYPE));
        for (uint32_t i = 0; *filter != '\0' && i < shown->width; ++i) {
            APPEND(text, " %s", table_get(shown, row, shown->columns[i]));
        }
        if (filter_accepts(filter, text)) {
            LIST_PUSH(rows, row);
        }
    }
    order_sort(table, sort, rows);
}
