/* How a summary is judged and shown. */
#include "engine/jobs/compare/compare.h"
#include "engine/jobs/summary/summary.h"
#include "engine/report/report.h"
#include "tuning/problem/size.h"
#include "util/printable.h"

#include <math.h>

static bool is_complete(const Table *table) {
    bool complete = table_count_is(table, COLUMN_STATUS, "INCOMPLETE") == 0;
    for (size_t row = 0; row < table->rows; ++row) {
        complete &= strncmp(table_get(table, row, COLUMN_DETAIL), SUMMARY_STOPPED, strlen(SUMMARY_STOPPED)) != 0;
    }
    return complete;
}

static double total_of(const Table *table, Column column) {
    double total = 0;
    for (size_t row = 0; row < table->rows; ++row) {
        total += fmax(table_real(table, row, column), 0);
    }
    return total;
}

static const char *judge_checks(const Table *table, Text *sentence) {
    const bool has_cards = table_count_is(table, COLUMN_POLICY, SUMMARY_CARD) > 0;
    const char *const word = summary_verdict(table, has_cards ? "row" : "kernel", COLUMN_STATUS, "PASS", sentence);
    const double failed = total_of(table, COLUMN_FAILED);
    text_printf(sentence, "; of their checks, %.0f passed, %.0f failed and %.0f were skipped",
                total_of(table, COLUMN_PASSED), failed, total_of(table, COLUMN_SKIPPED));
    return failed > 0 ? "FAIL" : word;
}

static const char *judge_times(const Table *table, Text *sentence) {
    const char *const word = compare_verdict(table, sentence);
    const bool is_judged = strcmp(word, "FAIL") != 0 && strcmp(word, "INCOMPLETE") != 0;
    return is_judged && table_count_is(table, COLUMN_STATUS, "DISTURBED") > 0 ? "DISTURBED" : word;
}

static bool finish_row(Table *table, Error *error) {
    const size_t row = table->rows - 1;
    const bool of_times = table->kind == &TIME_SUMMARY_TABLE;
    const char *const status = table_get(table, row, COLUMN_STATUS);
    uint32_t index = 0;
    if (of_times && names_find(&VERDICT_NAMES, status, &index)) {
        return compare_check_verdict(table, error);
    }
    return text_same(status, "INCOMPLETE") || (of_times && text_same(status, "DISTURBED")) ||
           row_check_status(table, error);
}

static void display_rows(Display *display, const Table *table) {
    const bool of_times = table->kind == &TIME_SUMMARY_TABLE;
    display->omits_sizes = !of_times;
    display_add_columns(display, 0,
                        COLUMNS_OF(COLUMN_STATUS, COLUMN_PRIMITIVE, COLUMN_TYPE, COLUMN_OPTIONS, COLUMN_SM));
    display_add_columns(display, 0,
                        of_times ? COLUMNS_OF(COLUMN_N, COLUMN_REF, COLUMN_REF_US, COLUMN_CMP, COLUMN_CMP_US,
                                              COLUMN_DIFF_PCT, COLUMN_OF_COPY_PCT, COLUMN_CMP_POLICY)
                                 : COLUMNS_OF(COLUMN_POLICY, COLUMN_N, COLUMN_PASSED, COLUMN_FAILED, COLUMN_SKIPPED));
    display_add_columns(display, 0, COLUMNS_OF(COLUMN_KERNELS, COLUMN_DEVICE, COLUMN_CARD));
    for (size_t row = 0; row < table->rows; ++row) {
        Table *const shown = display_add_row(display, table, row);
        uint64_t least = 0;
        uint64_t most = 0;
        if (text_to_u64(table_get(table, row, COLUMN_N_MIN), &least) &&
            text_to_u64(table_get(table, row, COLUMN_N_MAX), &most) && most <= SIZE_MOST && least <= most) {
            table_printf(shown, COLUMN_N, "%s%s%s", size_text(least).text, least < most ? ".." : "",
                         least < most ? size_text(most).text : "");
        }
    }
}

/* What is too long for a cell: each failure, and the reasons for skipping. */
static void summarise(const Table *table, Text *out) {
    List reasons = rows_distinct(table, COLUMNS_OF(COLUMN_DETAIL), SIZE_MAX);
    for (size_t row = 0; row < table->rows; ++row) {
        if (table_filled(table, row, COLUMN_FIRST_FAILURE)) {
            text_put_line(out, "%s %s %s%s%s, %s: %s", table_get(table, row, COLUMN_STATUS),
                          table_get(table, row, COLUMN_PRIMITIVE), table_get(table, row, COLUMN_TYPE),
                          table_filled(table, row, COLUMN_OPTIONS) ? ", " : "", table_get(table, row, COLUMN_OPTIONS),
                          table_get(table, row, COLUMN_POLICY), table_get(table, row, COLUMN_FIRST_FAILURE));
            text_put_line(out, "  replay: %s", table_get(table, row, COLUMN_REPLAY));
        }
    }
    for (size_t i = 0; i < reasons.count; ++i) {
        const size_t row = *LIST_AT(&reasons, const size_t, i);
        const char *const reason = table_get(table, row, COLUMN_DETAIL);
        const size_t count = table_count_is(table, COLUMN_DETAIL, reason);
        const bool is_card = table_is(table, row, COLUMN_POLICY, SUMMARY_CARD);
        if (is_card && table_is(table, row, COLUMN_STATUS, "PASS")) {
            text_put_line(out, "The sign-off was %s", reason);
        } else if (is_card) {
            text_put_line(out, "The sign-off is %s: %s", table_get(table, row, COLUMN_STATUS), reason);
        } else if (*reason != '\0') {
            text_put_line(out, "%s %zu row%s: %s", table->kind == &TIME_SUMMARY_TABLE ? "In" : "Skipped in", count,
                          count == 1 ? "" : "s", reason);
        }
    }
    text_put_line(out, "Run at %s%s%s", table_get(table, 0, COLUMN_DATE),
                  table_filled(table, 0, COLUMN_LEVEL) ? ", level " : "", table_get(table, 0, COLUMN_LEVEL));
    list_free(&reasons);
}

#define FIRST_COLUMNS COLUMN_STATUS, COLUMN_PRIMITIVE, COLUMN_TYPE, COLUMN_OPTIONS, COLUMN_SM
#define LAST_COLUMNS COLUMN_DETAIL, COLUMN_KERNELS, COLUMN_DEVICE, COLUMN_CARD, COLUMN_DATE, COLUMN_FORMAT_VERSION
#define SHARED                                                                                                         \
    .telling = COLUMN_KERNELS, .has_only_filled = true, .diff_advice = "; give it the whole tables",                   \
    .finish_row = finish_row, .is_complete = is_complete, .display = display_rows, .summarise = summarise

const TableKind CHECK_SUMMARY_TABLE = {"verify summary", 0,
                                       COLUMNS_OF(FIRST_COLUMNS, COLUMN_POLICY, COLUMN_N_MIN, COLUMN_N_MAX,
                                                  COLUMN_PASSED, COLUMN_FAILED, COLUMN_SKIPPED, COLUMN_FIRST_FAILURE,
                                                  COLUMN_REPLAY, COLUMN_LEVEL, LAST_COLUMNS),
                                       SHARED, .verdict = judge_checks};

const TableKind TIME_SUMMARY_TABLE = {"compare summary", 0,
                                      COLUMNS_OF(FIRST_COLUMNS, COLUMN_N, COLUMN_REF, COLUMN_REF_US, COLUMN_CMP,
                                                 COLUMN_CMP_US, COLUMN_DIFF_PCT, COLUMN_OF_COPY_PCT, COLUMN_REF_POLICY,
                                                 COLUMN_CMP_POLICY, LAST_COLUMNS),
                                      SHARED, .verdict = judge_times};
