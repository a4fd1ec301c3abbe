#include "engine/table/table.h"

#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>

_Static_assert(COLUMN_COUNT < UINT16_MAX, "a column's place must fit 16 bits");

Table table_new_with(const TableKind *kind, uint32_t roles) {
    Table table = table_bare(kind);
    table_add_columns(&table, kind->roles);
    for (const Column *column = kind->columns; *column != COLUMN_COUNT; ++column) {
        if ((COLUMNS[*column].role & kind->optional & ~roles) == 0) {
            table_add_column(&table, *column);
        }
    }
    return table;
}

Table table_new(const TableKind *kind) {
    return table_new_with(kind, 0);
}

void table_add_column(Table *table, Column column) {
    if (!table_has(table, column)) {
        table->columns[table->width++] = column;
        table->places[column] = (uint16_t)table->width;
    }
}

void table_add_columns(Table *table, uint32_t roles) {
    for (Column column = 0; column < COLUMN_COUNT; ++column) {
        if ((COLUMNS[column].role & roles) != 0) {
            table_add_column(table, column);
        }
    }
}

void table_free(Table *table) {
    text_free(&table->cells);
    text_free(&table->strings);
    table->rows = 0;
}

bool table_ok(const Table *table, Error *error) {
    return !table->strings.failed || FAIL_NO_MEMORY(error);
}

void table_add_row(Table *table) {
    static const uint32_t empty[COLUMN_COUNT];
    if (table->strings.length == 0) {
        text_add(&table->strings, "", 1);
    }
    text_add(&table->cells, empty, table->width * sizeof *empty);
    table->strings.failed |= table->cells.failed;
    table->rows += !table->strings.failed;
}

static uint32_t *cell(const Table *table, size_t row, Column column) {
    return (uint32_t *)(void *)table->cells.bytes + row * table->width + table->places[column] - 1;
}

/* No cell moves up, so it is done in place. */
void table_drop_columns(Table *table, const bool dropped[COLUMN_COUNT]) {
    const Table old = *table;
    table->width = 0;
    memset(table->places, 0, sizeof table->places);
    for (uint32_t i = 0; i < old.width; ++i) {
        if (!dropped[old.columns[i]]) {
            table_add_column(table, old.columns[i]);
        }
    }
    for (size_t row = 0; row < table->rows; ++row) {
        for (uint32_t i = 0; i < table->width; ++i) {
            *cell(table, row, table->columns[i]) = *cell(&old, row, table->columns[i]);
        }
    }
    table->cells.length = table->rows * table->width * sizeof(uint32_t);
}

void table_set(Table *table, size_t row, Column column, const char *text) {
    if (!table_has(table, column)) {
        return;
    }
    size_t offset = *text != '\0' ? (uintptr_t)text - (uintptr_t)table->strings.bytes : 0;
    if (offset >= table->strings.length) { /* it is not among the table's strings already */
        offset = table->strings.length;
        text_add(&table->strings, text, strlen(text) + 1);
    }
    table->strings.failed |= offset > UINT32_MAX;
    if (!table->strings.failed) {
        *cell(table, row, column) = (uint32_t)offset;
    }
}

void table_put(Table *table, Column column, const char *text) {
    table_set(table, table->rows - 1, column, text);
}

Table table_copy(const Table *table) {
    Table copy = *table;
    copy.rows = 0;
    copy.cells = copy.strings = (Text){0};
    table_append(&copy, table);
    return copy;
}

void table_append(Table *table, const Table *more) {
    const size_t base = table->strings.length;
    const size_t first = table->cells.length / sizeof(uint32_t);
    text_add(&table->strings, more->strings.bytes, more->strings.length);
    text_add(&table->cells, more->cells.bytes, more->cells.length);
    table->strings.failed |= more->strings.failed || table->cells.failed || table->strings.length > UINT32_MAX;
    if (!table->strings.failed) {
        table->rows += more->rows;
        for (size_t i = first; i < table->rows * table->width; ++i) {
            ((uint32_t *)(void *)table->cells.bytes)[i] += (uint32_t)base;
        }
    }
}

void table_fill(Table *table, Column column, const char *text) {
    if (table->rows > 0 && table_has(table, column)) {
        table_put(table, column, text);
        for (size_t row = 0; row < table->rows; ++row) {
            *cell(table, row, column) = *cell(table, table->rows - 1, column);
        }
    }
}

void table_printf(Table *table, Column column, const char *format, ...) {
    char text[2048];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    table_put(table, column, text);
}

void table_put_text(Table *table, Column column, Text *text) {
    table_put(table, column, text_string(text));
    table->strings.failed |= text->failed;
    text_free(text);
}

void table_put_count(Table *table, Column column, uint64_t count) {
    table_printf(table, column, "%" PRIu64, count);
}

void table_put_real(Table *table, Column column, double real, uint32_t decimals) {
    if (isfinite(real)) {
        table_printf(table, column, "%.*f", (int32_t)decimals, real);
    }
}

void table_copy_row(Table *to, const Table *from, size_t row) {
    table_add_row(to);
    for (uint32_t i = 0; i < to->width; ++i) {
        table_put(to, to->columns[i], table_get(from, row, to->columns[i]));
    }
}

const char *table_get(const Table *table, size_t row, Column column) {
    return table_has(table, column) ? table->strings.bytes + *cell(table, row, column) : "";
}

bool table_is(const Table *table, size_t row, Column column, const char *text) {
    return text_same(table_get(table, row, column), text);
}

double table_real(const Table *table, size_t row, Column column) {
    double real = 0;
    return text_to_double(table_get(table, row, column), &real) ? real : (double)NAN;
}

size_t table_count_is(const Table *table, Column column, const char *text) {
    size_t count = 0;
    for (size_t row = 0; row < table->rows; ++row) {
        count += table_is(table, row, column, text);
    }
    return count;
}

bool table_cells_agree(const Table *table, size_t a, size_t b, Column column) {
    return strcmp(table_get(table, a, column), table_get(table, b, column)) == 0;
}

bool table_rows_agree(const Table *table, size_t a, size_t b, uint32_t roles) {
    bool agree = true;
    for (uint32_t i = 0; agree && i < table->width; ++i) {
        agree = (COLUMNS[table->columns[i]].role & roles) == 0 || table_cells_agree(table, a, b, table->columns[i]);
    }
    return agree;
}

size_t table_end_of_run(const Table *table, size_t first, uint32_t roles) {
    size_t end = first + 1;
    while (end < table->rows && table_rows_agree(table, first, end, roles)) {
        ++end;
    }
    return end;
}
