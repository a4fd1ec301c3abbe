#include "engine/jobs/tune/table.h"
#include "engine/table/display.h"
#include "util/duration.h"
#include "util/printable.h"

/* Whether the row is a ranked policy's at a size other than its first. */
static bool repeats_policy(const Table *table, size_t row) {
    return row > 0 && table_filled(table, row, COLUMN_VARIANT) &&
           table_cells_agree(table, row - 1, row, COLUMN_VARIANT) &&
           table_rows_agree(table, row - 1, row, ROLE_KIND | ROLE_FORM);
}

void ranking_display(Display *display, const Table *table) {
    display_add_columns(display, ROLE_KIND | ROLE_FORM | ROLE_SM,
                        COLUMNS_OF(COLUMN_STATUS, COLUMN_SCORE, COLUMN_MIN_SPEEDUP, COLUMN_MEAN_SPEEDUP,
                                   COLUMN_MAX_SPEEDUP, COLUMN_VARIANT));
    for (size_t row = 0; row < table->rows; ++row) {
        if (!repeats_policy(table, row)) {
            const Column name = table_filled(table, row, COLUMN_VARIANT) ? COLUMN_VARIANT : COLUMN_POLICY;
            table_put(display_add_row(display, table, row), COLUMN_VARIANT, table_get(table, row, name));
        }
    }
}

static bool is_row_of_pick(const Table *table, size_t first, size_t row) {
    return row < table->rows && table_is(table, row, COLUMN_STATUS, "NEW") &&
           (row == first || repeats_policy(table, row));
}

void ranking_warn(const Table *table, size_t first, Text *out) {
    for (size_t row = first; is_row_of_pick(table, first, row); ++row) {
        if (table_real(table, row, COLUMN_DIFF_PCT) > 0) {
            text_put_line(out, "%s: at %s items the pick is %.2f%% slower than the default", row_label(table, row).text,
                          row_size(table, row).text, table_real(table, row, COLUMN_DIFF_PCT));
        }
    }
}

static const char *why_no_pick(const Table *table, size_t first) {
    const size_t end = tune_end_of_problem(table, first);
    for (size_t row = first; row < end; ++row) {
        if (table_is(table, row, COLUMN_VARIANT, "default")) {
            return "the default failed";
        }
    }
    return table_is(table, end - 1, COLUMN_STATUS, "SKIP") ? "every other policy was refused"
                                                           : "too many policies failed";
}

static void put_outcome(const Table *table, size_t first, Text *out) {
    const char *const detail = table_get(table, first, COLUMN_DETAIL);
    const RowLabel label = row_label(table, first);
    if (table_is(table, first, COLUMN_STATUS, "NEW")) {
        text_put_line(out, "%s: the pick scores %.3f, from %s", label.text, table_real(table, first, COLUMN_SCORE),
                      detail);
    } else if (table_is(table, first, COLUMN_STATUS, "KEPT")) {
        text_put_line(out, "%s: the default is kept, since none beats it by --threshold beyond doubt, from %s",
                      label.text, detail);
    } else if (!table_filled(table, first, COLUMN_STOPPED)) {
        text_put_line(out, "%s: there is no pick, since %s", label.text, why_no_pick(table, first));
    } else {
        text_put_line(out, "%s: not tuned: %s", label.text, detail);
    }
    for (size_t row = first; is_row_of_pick(table, first, row); ++row) {
        const double old_us = table_real(table, row, COLUMN_OLD_US);
        const double new_us = table_real(table, row, COLUMN_NEW_US);
        text_put_line(out, "  n = %s: %s against %s, %.3fx%s", row_size(table, row).text, time_text(new_us).text,
                      time_text(old_us).text, old_us / new_us,
                      table_real(table, row, COLUMN_DIFF_PCT) > 0 ? "; WARNING: slower than the default" : "");
    }
}

static void put_tuning(const Table *table, size_t first, Text *out) {
    if (table_is(table, first, COLUMN_STATUS, "NEW")) {
        text_put_line(out, "  for %s() in the tuning file's policy_selector:",
                      table_is(table, first, COLUMN_ALGORITHM, "lookahead") ? "get_lookahead_policy" : "operator");
        text_put_line(out, "  %s", table_get(table, first, COLUMN_COMMENT));
        text_put_line(out, "  %s", table_get(table, first, COLUMN_INITIALISER));
    }
}

void ranking_summarise(const Table *table, size_t first, Text *out) {
    if (!table_filled(table, first, COLUMN_STOPPED)) {
        put_outcome(table, first, out);
    }
    put_tuning(table, first, out);
}

void ranking_put_comments(const Table *table, size_t first, Text *out) {
    Text lines = {0};
    const char *heading = "The other leaders, with score, min, mean and max:\n";
    put_outcome(table, first, &lines);
    put_tuning(table, first, &lines);
    for (size_t row = first, end = tune_end_of_problem(table, first); row < end; ++row) {
        if (table_is(table, row, COLUMN_STATUS, "LEADER") && !repeats_policy(table, row)) {
            text_printf(&lines, "%s  %s\n", heading, table_get(table, row, COLUMN_COMMENT));
            heading = "";
        } else if (!table_filled(table, row, COLUMN_N) && !table_filled(table, row, COLUMN_STOPPED)) {
            text_put_line(&lines, "%s %s: %s", table_get(table, row, COLUMN_STATUS),
                          table_get(table, row, COLUMN_POLICY), table_get(table, row, COLUMN_DETAIL));
        }
    }
    text_put_comments(out, &lines);
}
