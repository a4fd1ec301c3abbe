#include "engine/table/display.h"

#include "util/memory.h"

#include <math.h>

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
