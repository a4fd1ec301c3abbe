#include "engine/jobs/tune/table.h"

#include "engine/report/summary.h"
#include "engine/table/display.h"
#include "util/printable.h"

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
    if (table_filled(table, first, COLUMN_STOPPED)) {
        return;
    }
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
                  table_get(table, row, COLUMN_POLICY));
}

static void summarise(const Table *table, Text *out) {
    for (size_t first = 0; first < table->rows; first = tune_end_of_problem(table, first)) {
        (tune_is_ranking(table) ? ranking_summarise : summarise_picks)(table, first, out);
    }
    summary_list_troubles(table, name_failure, out);
    summary_describe_run(table, out);
    if (!tune_is_ranking(table)) {
        text_put_line(out, "Cold CUPTI medians; * marks the algorithm that a size selects");
    } else if (rows_not_run(table) < table->rows) {
        text_put_line(out,
                      "Speed-ups over the default of CCCL %s (%s), from cold CUPTI medians; every leader was verified",
                      table_get(table, 0, COLUMN_CCCL), table_get(table, 0, COLUMN_CCCL_REVISION));
    }
    summary_warn(table, out);
}

const TableKind TUNE_TABLE = {"tune",
                              ROLES_OF_PROBLEM | ROLE_SM,
                              COLUMNS_OF(COLUMN_INPUT, COLUMN_ENGINE, COLUMN_ALGORITHM, COLUMN_POLICY, COLUMN_STATUS,
                                         COLUMN_OLD_US, COLUMN_NEW_US, COLUMN_DIFF_PCT, COLUMN_SELECTED,
                                         COLUMN_OLD_POLICY, COLUMN_DETAIL, COLUMN_VARIANT, COLUMN_SCORE,
                                         COLUMN_MIN_SPEEDUP, COLUMN_MEAN_SPEEDUP, COLUMN_MAX_SPEEDUP, COLUMN_COMMENT,
                                         COLUMN_INITIALISER, COLUMN_SELECTOR, COLUMN_DISTURBED, COLUMN_STOPPED,
                                         COLUMN_ACCUMULATOR, COLUMN_COMPILED_SM, TREE_COLUMNS, PROVENANCE_COLUMNS),
                              .telling = COLUMN_NEW_US,
                              .display = display_picks,
                              .summarise = summarise};
