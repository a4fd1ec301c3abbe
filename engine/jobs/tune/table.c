#include "engine/jobs/tune/table.h"
#include "engine/report/report.h"
#include "util/duration.h"
#include "util/printable.h"

/* Whether the row is a ranked policy's at a size other than its first. */
static bool repeats_policy(const Table *table, size_t row) {
    return row > 0 && table_filled(table, row, COLUMN_VARIANT) &&
           table_cells_agree(table, row - 1, row, COLUMN_VARIANT) &&
           table_rows_agree(table, row - 1, row, ROLE_KIND | ROLE_FORM);
}

/* One row stands for each policy that was ranked. */
static void ranking_display(Display *display, const Table *table) {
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
    if (table_is(table, first, COLUMN_STATUS, "NEW") && table_filled(table, first, COLUMN_SOURCE_FILE)) {
        text_put_line(out, "  for nvcc, or for the file's scanscope: line: %s", table_get(table, first, COLUMN_POLICY));
    } else if (table_is(table, first, COLUMN_STATUS, "NEW")) {
        text_put_line(out, "  for %s() in the tuning file's policy_selector:",
                      table_is(table, first, COLUMN_ALGORITHM, "lookahead") ? "get_lookahead_policy" : "operator");
        text_put_line(out, "  %s", table_get(table, first, COLUMN_COMMENT));
        text_put_line(out, "  %s", table_get(table, first, COLUMN_INITIALISER));
    }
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

/* The algorithm that a size now selects is starred. */
static void display_picks(Display *display, const Table *table) {
    if (tune_is_ranking(table)) {
        ranking_display(display, table);
        return;
    }
    display_add_columns(display, ROLES_OF_PROBLEM | ROLE_SM,
                        COLUMNS_OF(COLUMN_OLD_US, COLUMN_NEW_US, COLUMN_DIFF_PCT, COLUMN_STATUS, COLUMN_POLICY));
    for (size_t row = 0; row < table->rows; ++row) {
        Table *const shown = display_add_row(display, table, row);
        const bool is_selected = table_is(table, row, COLUMN_SELECTED, table_get(table, row, COLUMN_ALGORITHM));
        if (table_filled(table, row, COLUMN_POLICY)) {
            table_printf(shown, COLUMN_POLICY, "%c %s", is_selected ? '*' : ' ', table_get(table, row, COLUMN_POLICY));
        }
    }
}

static void summarise_picks(const Table *table, size_t first, Text *out) {
    size_t picks = 0;
    size_t fresh = 0;
    for (size_t row = first, end = tune_end_of_problem(table, first); row < end; ++row) {
        picks += !summary_row_is_bad(table, row);
        fresh += table_is(table, row, COLUMN_STATUS, "NEW");
    }
    if (picks > 0) {
        text_put_line(out, "%s: %zu of %zu picks are new, from %s", row_label(table, first).text, fresh, picks,
                      table_get(table, first, COLUMN_DETAIL));
    } else {
        text_put_line(out, "%s: no rule was saved, since too many policies failed", row_label(table, first).text);
    }
}

static void name_failure(const Table *table, size_t row, const char *status, Text *out) {
    text_put_line(out, "%s %s, ruled out: %s", status, row_label(table, row).text,
                  table_get(table, row, table_filled(table, row, COLUMN_POLICY) ? COLUMN_POLICY : COLUMN_VARIANT));
}

static void summarise(const Table *table, Text *out) {
    for (size_t first = 0; first < table->rows; first = tune_end_of_problem(table, first)) {
        if (!table_filled(table, first, COLUMN_STOPPED)) {
            (tune_is_ranking(table) ? put_outcome : summarise_picks)(table, first, out);
        }
        if (tune_is_ranking(table)) {
            put_tuning(table, first, out);
        }
    }
    summary_list_troubles(table, name_failure, out);
    summary_describe_run(table, out);
    if (!tune_is_ranking(table)) {
        text_put_line(out, "Cold CUPTI medians; * marks the algorithm that a size selects");
    } else if (rows_not_run(table) < table->rows && table_filled(table, 0, COLUMN_SOURCE_FILE)) {
        text_put_line(out,
                      "Speed-ups over the file's defaults, from cold medians; every leader passed the quick level");
    } else if (rows_not_run(table) < table->rows) {
        text_put_line(out,
                      "Speed-ups over the default of CCCL %s (%s), from cold CUPTI medians; every leader was verified",
                      table_get(table, 0, COLUMN_CCCL), table_get(table, 0, COLUMN_CCCL_REVISION));
    }
    summary_warn(table, out);
}

const TableKind TUNE_TABLE = {
    "tune",
    ROLES_OF_PROBLEM | ROLE_SM,
    COLUMNS_OF(COLUMN_INPUT, COLUMN_ENGINE, COLUMN_ALGORITHM, COLUMN_POLICY, COLUMN_STATUS, COLUMN_OLD_US,
               COLUMN_NEW_US, COLUMN_DIFF_PCT, COLUMN_SELECTED, COLUMN_OLD_POLICY, COLUMN_DETAIL, COLUMN_VARIANT,
               COLUMN_SCORE, COLUMN_MIN_SPEEDUP, COLUMN_MEAN_SPEEDUP, COLUMN_MAX_SPEEDUP, COLUMN_COMMENT,
               COLUMN_INITIALISER, COLUMN_SELECTOR, COLUMN_DISTURBED, COLUMN_STOPPED, COLUMN_ACCUMULATOR,
               COLUMN_COMPILED_SM, TREE_COLUMNS, PROVENANCE_COLUMNS, COLUMN_SOURCE_FILE),
    .telling = COLUMN_NEW_US,
    .display = display_picks,
    .summarise = summarise};
