#include "engine/table/leaders.h"

#include "engine/table/display.h"
#include "engine/table/rows.h"
#include "util/printable.h"

bool leaders_are_in(const Table *table) {
    return table->kind == TABLE_TUNE && table->rows > 0 && table_is(table, 0, COLUMN_ENGINE, "cub");
}

size_t leaders_end_of_problem(const Table *table, size_t first) {
    size_t end = first + 1;
    while (end < table->rows && table_rows_agree(table, first, end, ROLE_KIND | ROLE_FORM)) {
        ++end;
    }
    return end;
}

bool leaders_repeat(const Table *table, size_t row) {
    return row > 0 && !table_is(table, row, COLUMN_VARIANT, "") &&
           table_cells_agree(table, row - 1, row, COLUMN_VARIANT) &&
           table_rows_agree(table, row - 1, row, ROLE_KIND | ROLE_FORM);
}

static bool is_picks(const Table *table, size_t first, size_t row) {
    return row < table->rows && table_is(table, row, COLUMN_STATUS, "NEW") &&
           (row == first || leaders_repeat(table, row));
}

void leaders_warn(const Table *table, size_t first, Text *out) {
    for (size_t row = first; is_picks(table, first, row); ++row) {
        if (table_real(table, row, COLUMN_DIFF_PCT) > 0) {
            text_put_line(out, "%s: at %s items the pick is %.2f%% slower than the default", row_label(table, row).text,
                          row_size(table, row).text, table_real(table, row, COLUMN_DIFF_PCT));
        }
    }
}

static void put_outcome(const Table *table, size_t first, Text *out) {
    const char *const detail = table_get(table, first, COLUMN_DETAIL);
    const RowLabel label = row_label(table, first);
    if (table_is(table, first, COLUMN_STATUS, "NEW")) {
        text_put_line(out, "%s: the pick scores %.3f, from %s", label.text, table_real(table, first, COLUMN_SCORE),
                      detail);
    } else if (table_is(table, first, COLUMN_STATUS, "KEPT")) {
        text_put_line(out, "%s: the default is kept, since none is clearly better, from %s", label.text, detail);
    } else if (table_is(table, first, COLUMN_STOPPED, "")) {
        text_put_line(out, "%s: there is no pick, since the default or too many policies failed", label.text);
    } else {
        text_put_line(out, "%s: not tuned: %s", label.text, detail);
    }
    for (size_t row = first; is_picks(table, first, row); ++row) {
        const double old_us = table_real(table, row, COLUMN_OLD_US);
        const double new_us = table_real(table, row, COLUMN_NEW_US);
        text_put_line(out, "  n = %s: %s against %s, %.3fx%s", row_size(table, row).text, time_text(new_us).text,
                      time_text(old_us).text, old_us / new_us,
                      table_real(table, row, COLUMN_DIFF_PCT) > 0 ? "; WARNING: slower than the default" : "");
    }
}

void leaders_summarise(const Table *table, size_t first, Text *out) {
    if (table_is(table, first, COLUMN_STOPPED, "")) {
        put_outcome(table, first, out);
    }
    if (table_is(table, first, COLUMN_STATUS, "NEW")) {
        text_put_line(out, "  %s", table_get(table, first, COLUMN_COMMENT));
        text_put_line(out, "  %s", table_get(table, first, COLUMN_INITIALISER));
    }
}

void leaders_put_comments(const Table *table, size_t first, Text *out) {
    Text lines = {0};
    put_outcome(table, first, &lines);
    for (char *cursor = lines.bytes, *line = NULL; (line = text_take_line(&cursor)) != NULL;) {
        text_printf(out, "// %s.\n", line);
    }
    text_free(&lines);
    const char *heading = "// The other leaders, with score, min, mean and max:\n";
    for (size_t row = first, end = leaders_end_of_problem(table, first); row < end; ++row) {
        if (table_is(table, row, COLUMN_STATUS, "LEADER") && !leaders_repeat(table, row)) {
            text_printf(out, "%s%s\n", heading, table_get(table, row, COLUMN_COMMENT));
            heading = "";
        }
    }
}
