/* How people read `policy --differences`: the knobs that change from the first SM, with like rows grouped. */
#include "engine/engines/inspector.h"
#include "engine/jobs/policy/table.h"
#include "engine/table/display.h"

static bool is_skipped(const Table *table, size_t row) {
    return strncmp(table_get(table, row, COLUMN_DETAIL), "SKIP", strlen("SKIP")) == 0;
}

static void put_changes(const Table *table, size_t old, size_t now, Text *how) {
    const Inspector *const inspector = ENGINES[row_engine(table, now, COLUMN_ENGINE)]->inspector;
    const size_t rows[] = {old, now};
    Policy policies[COUNT_OF(rows)];
    bool are_known = true;
    if (inspector->differ != NULL && table_filled(table, old, COLUMN_CUB_POLICY) &&
        table_filled(table, now, COLUMN_CUB_POLICY)) {
        (void)inspector->differ(table_get(table, old, COLUMN_CUB_POLICY), table_get(table, now, COLUMN_CUB_POLICY),
                                how);
        return;
    }
    for (size_t i = 0; i < COUNT_OF(rows); ++i) {
        are_known &= row_policy(table, rows[i], COLUMN_POLICY, &policies[i]);
    }
    const char *const detail = table_get(table, is_skipped(table, old) ? old : now, COLUMN_DETAIL);
    if (is_skipped(table, old) != is_skipped(table, now)) {
        text_put(how, detail);
    } else if (are_known) {
        const Primitive primitive = (Primitive)row_word(table, now, COLUMN_PRIMITIVE, &PRIMITIVE_NAMES, 0);
        text_put(how, policy_changes(&policies[0], &policies[1], primitive, true).text);
    } else if (!table_cells_agree(table, old, now, COLUMN_POLICY)) {
        text_printf(how, "%s to %s",
                    table_filled(table, old, COLUMN_POLICY) ? table_get(table, old, COLUMN_POLICY) : "none",
                    table_filled(table, now, COLUMN_POLICY) ? table_get(table, now, COLUMN_POLICY) : "none");
    }
}

/* A line that differs from an earlier one only in its type is added to that one's. */
static void add_line(Table *shown, const Table *line) {
    for (size_t row = shown->rows; row-- > 0;) {
        bool is_like = true;
        for (uint32_t i = 0; is_like && i < shown->width; ++i) {
            const Column column = shown->columns[i];
            is_like = column == COLUMN_TYPE || strcmp(table_get(shown, row, column), table_get(line, 0, column)) == 0;
        }
        if (is_like) {
            Text types = {0};
            text_printf(&types, "%s %s", table_get(shown, row, COLUMN_TYPE), table_get(line, 0, COLUMN_TYPE));
            table_set(shown, row, COLUMN_TYPE, text_string(&types));
            text_free(&types);
            return;
        }
    }
    table_copy_row(shown, line, 0);
}

/* The rows first..end-1 of one SM lie `apart` after those of the first SM, with the same sizes. */
static void add_lines(Display *display, const Table *table, size_t first, size_t end, size_t apart) {
    Text how = {0};
    Text next = {0};
    for (size_t row = first, last = 0; row < end; row = last + 1) {
        text_free(&how);
        put_changes(table, row - apart, row, &how);
        for (last = row; last + 1 < end; ++last) {
            text_free(&next);
            put_changes(table, last + 1 - apart, last + 1, &next);
            if (strcmp(text_string(&next), text_string(&how)) != 0) {
                break;
            }
        }
        Display line = {display->style, table_bare(table->kind)};
        display_add_columns(&line, ROLES_OF_PROBLEM | ROLE_SM, COLUMNS_OF(COLUMN_CHANGES));
        Table *const cells = display_add_row(&line, table, row);
        table_printf(cells, COLUMN_N, "%s%s%s", row_size(table, row).text, last > row ? ".." : "",
                     last > row ? row_size(table, last).text : "");
        table_printf(cells, COLUMN_SM, "%s to %s", table_get(table, row - apart, COLUMN_SM),
                     table_get(table, row, COLUMN_SM));
        table_put(cells, COLUMN_CHANGES, text_string(&how));
        if (how.length > 0) {
            add_line(&display->table, cells);
        }
        display_free(&line);
    }
    text_free(&how);
    text_free(&next);
}

void display_differences(Display *display, const Table *table) {
    display_add_columns(display, ROLES_OF_PROBLEM | ROLE_SM, COLUMNS_OF(COLUMN_CHANGES));
    for (size_t first = 0, end = 0; first < table->rows; first = end) {
        end = table_end_of_run(table, first, ROLE_KIND | ROLE_FORM);
        const size_t sizes = table_end_of_run(table, first, ROLE_KIND | ROLE_FORM | ROLE_SM) - first;
        for (size_t row = first + sizes; row + sizes <= end; row += sizes) {
            add_lines(display, table, row, row + sizes, row - first);
        }
    }
}
