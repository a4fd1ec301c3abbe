#include "engine/table/view.h"

#include "engine/table/rows.h"
#include "engine/verify/outcome.h"

#include <math.h>

enum { FEW_CASES = 24 }; /* up to this many checks are listed one by one */

Word time_text(double us) {
    if (isnan(us)) {
        return (Word){""};
    }
    return fabs(us) >= 1000 ? fixed_text(us / 1000, 3, false, " ms") : fixed_text(us, 2, false, " us");
}

static void add_columns(Table *view, const Column *columns, size_t count) {
    for (size_t i = 0; i < count; ++i) {
        table_add_column(view, columns[i]);
    }
}

static void begin_row(Table *view, const Table *table, size_t row) {
    table_copy_row(view, table, row);
    table_put(view, COLUMN_N, row_size(table, row).text);
}

static void put_number(Table *view, Column column, double number, const char *unit, uint32_t decimals, bool sign) {
    table_put(view, column, isfinite(number) ? fixed_text(number, decimals, sign, unit).text : "");
}

/* One row for each stretch of sizes that select the same. */
static void view_policies(Table *view, const Table *table, ViewStyle style) {
    (void)style;
    static const Column columns[] = {COLUMN_RULE, COLUMN_ORIGIN, COLUMN_POLICY, COLUMN_DETAIL};
    table_add_columns(view, COLUMN_PRIMITIVE, COLUMN_SM);
    table_add_columns(view, COLUMN_BLOCK_THREADS, COLUMN_COMPILED_SM);
    add_columns(view, columns, COUNT_OF(columns));
    for (size_t row = 0, end = 0; row < table->rows; row = end) {
        for (end = row + 1; end < table->rows &&
                            table_rows_agree(table, row, end, COLUMN_PRIMITIVE, COLUMN_DETERMINISTIC) &&
                            table_rows_agree(table, row, end, COLUMN_SM, COLUMN_DETAIL);) {
            ++end;
        }
        begin_row(view, table, row);
        if (end > row + 1) {
            table_printf(view, COLUMN_N, "%s..%s", row_size(table, row).text, row_size(table, end - 1).text);
        }
        if (table_is(table, row, COLUMN_MEASURED, "false")) {
            table_printf(view, COLUMN_ORIGIN, "%s, not measured", table_get(table, row, COLUMN_ORIGIN));
        }
    }
}

/* One row for each kernel, with the worst of its cases. */
static void view_checks(Table *view, const Table *table, ViewStyle style) {
    (void)style;
    static const Column kernel[] = {COLUMN_DETERMINISTIC, COLUMN_SM, COLUMN_POLICY};
    static const Column single[] = {COLUMN_CASE, COLUMN_N, COLUMN_STATUS};
    static const Column merged[] = {COLUMN_PASSED, COLUMN_FAILED, COLUMN_SKIPPED, COLUMN_STATUS};
    const bool few = table->rows <= FEW_CASES;
    table_add_columns(view, COLUMN_PRIMITIVE, COLUMN_OP);
    add_columns(view, kernel, COUNT_OF(kernel));
    add_columns(view, few ? single : merged, few ? COUNT_OF(single) : COUNT_OF(merged));
    for (size_t row = 0, end = 0; row < table->rows; row = end) {
        uint64_t counts[STATUS_COUNT] = {0};
        end = row + (few ? 1 : rows_of_kernel(table, row));
        for (size_t i = row; i < end; ++i) {
            ++counts[row_status(table, i)];
        }
        begin_row(view, table, row);
        table_put(view, COLUMN_POLICY, row_brief_policy(table, row).text);
        table_put_count(view, COLUMN_PASSED, counts[STATUS_PASS]);
        table_put_count(view, COLUMN_FAILED, end - row - counts[STATUS_PASS] - counts[STATUS_SKIP]);
        table_put_count(view, COLUMN_SKIPPED, counts[STATUS_SKIP]);
        const Status worst = rows_worst_status(table, row, end - row);
        const bool cut_short = worst == STATUS_PASS && !table_is(table, end - 1, COLUMN_STOPPED, "");
        table_put(view, COLUMN_STATUS, cut_short ? "INCOMPLETE" : names_at(&STATUS_NAMES, worst));
    }
}

/* The columns that NVBench's reviewers know; a terminal also gets the bandwidth. */
static void view_times(Table *view, const Table *table, ViewStyle style) {
    static const Column columns[] = {COLUMN_REF,    COLUMN_REF_ENGINE, COLUMN_CMP,    COLUMN_CMP_ENGINE,
                                     COLUMN_REF_US, COLUMN_REF_NOISE,  COLUMN_CMP_US, COLUMN_CMP_NOISE,
                                     COLUMN_DIFF,   COLUMN_DIFF_PCT,   COLUMN_STATUS, COLUMN_CMP_GBPS,
                                     COLUMN_OF_COPY};
    table_add_columns(view, COLUMN_PRIMITIVE, COLUMN_DETERMINISTIC);
    table_add_columns(view, COLUMN_SM, COLUMN_INPUT);
    table_add_column(view, COLUMN_N);
    add_columns(view, columns, COUNT_OF(columns) - (style == VIEW_MARKDOWN ? 2 : 0));
    for (size_t row = 0; row < table->rows; ++row) {
        begin_row(view, table, row);
        for (Side side = 0; side < SIDE_COUNT; ++side) {
            const Column us = column_of(side, COLUMN_REF_US);
            const Column noise = column_of(side, COLUMN_REF_NOISE);
            const char *const check = table_get(table, row, column_of(side, COLUMN_REF_CHECK));
            table_put(view, us, text_same(check, "PASS") ? time_text(table_real(table, row, us)).text : check);
            put_number(view, noise, table_real(table, row, noise), "%", 2, false);
        }
        const double gbps = table_real(table, row, COLUMN_CMP_GBPS);
        table_put(view, COLUMN_DIFF,
                  time_text(table_real(table, row, COLUMN_CMP_US) - table_real(table, row, COLUMN_REF_US)).text);
        put_number(view, COLUMN_DIFF_PCT, table_real(table, row, COLUMN_DIFF_PCT), "%", 2, true);
        put_number(view, COLUMN_CMP_GBPS, gbps, "", 0, false);
        put_number(view, COLUMN_OF_COPY, 100 * gbps / table_real(table, row, COLUMN_COPY_GBPS), "%", 1, false);
    }
}

static void put_change(Table *view, const Table *table, size_t row) {
    table_put(view, COLUMN_OLD_US, time_text(table_real(table, row, COLUMN_OLD_US)).text);
    table_put(view, COLUMN_NEW_US, time_text(table_real(table, row, COLUMN_NEW_US)).text);
    put_number(view, COLUMN_DIFF_PCT, table_real(table, row, COLUMN_DIFF_PCT), "%", 2, true);
}

/* Rows with a time or a failure are all shown; of the others, those that changed. Two policies are too wide for a
 * terminal, which lists them below the table. */
static void view_changes(Table *view, const Table *table, ViewStyle style) {
    static const Column columns[] = {COLUMN_ALGORITHM, COLUMN_ENGINE,     COLUMN_CASE,       COLUMN_DEVICE_ID,
                                     COLUMN_DEVICE,    COLUMN_OLD_US,     COLUMN_NEW_US,     COLUMN_DIFF_PCT,
                                     COLUMN_STATUS,    COLUMN_OLD_STATUS, COLUMN_NEW_STATUS, COLUMN_CHANGES,
                                     COLUMN_DETAIL,    COLUMN_OLD_POLICY, COLUMN_NEW_POLICY};
    table_add_columns(view, COLUMN_PRIMITIVE, COLUMN_INPUT);
    add_columns(view, columns, COUNT_OF(columns) - (style == VIEW_MARKDOWN ? 0 : 2));
    for (size_t row = 0; row < table->rows; ++row) {
        if (table_is(table, row, COLUMN_CHANGES, "") && table_is(table, row, COLUMN_STATUS, "")) {
            continue;
        }
        begin_row(view, table, row);
        if (!table_is(table, row, COLUMN_SIDE, "")) {
            table_put(view, COLUMN_ALGORITHM,
                      table_get(table, row, table_is(table, row, COLUMN_SIDE, "ref") ? COLUMN_REF : COLUMN_CMP));
        }
        if (strstr(table_get(table, row, COLUMN_CHANGES), "policy") == NULL) {
            table_put(view, COLUMN_OLD_POLICY, "");
            table_put(view, COLUMN_NEW_POLICY, "");
        }
        put_change(view, table, row);
    }
}

/* The algorithm that a size now selects is starred. */
static void view_picks(Table *view, const Table *table, ViewStyle style) {
    (void)style;
    static const Column columns[] = {COLUMN_OLD_US, COLUMN_NEW_US, COLUMN_DIFF_PCT, COLUMN_STATUS, COLUMN_POLICY};
    table_add_columns(view, COLUMN_PRIMITIVE, COLUMN_SM);
    add_columns(view, columns, COUNT_OF(columns));
    for (size_t row = 0; row < table->rows; ++row) {
        begin_row(view, table, row);
        put_change(view, table, row);
        if (table_is(table, row, COLUMN_POLICY, "")) {
            continue;
        }
        table_printf(view, COLUMN_POLICY, "%s %s",
                     table_is(table, row, COLUMN_SELECTED, table_get(table, row, COLUMN_ALGORITHM)) ? "*" : " ",
                     table_get(table, row, COLUMN_POLICY));
    }
}

static void view_plain(Table *view, const Table *table, ViewStyle style) {
    (void)style;
    add_columns(view, table->columns, table->width);
    for (size_t row = 0; row < table->rows; ++row) {
        uint64_t bytes = 0;
        table_copy_row(view, table, row);
        if (text_to_u64(table_get(table, row, COLUMN_MEMORY_BYTES), &bytes)) {
            table_put(view, COLUMN_MEMORY_BYTES, bytes_text(bytes).text);
        }
    }
}

/* The one value of the column's cells that are not empty, or NULL if they differ. */
static const char *only_value(const Table *table, Column column) {
    const char *value = "";
    for (size_t row = 0; row < table->rows; ++row) {
        const char *const cell = table_get(table, row, column);
        if (*value != '\0' && *cell != '\0' && strcmp(value, cell) != 0) {
            return NULL;
        }
        value = *cell != '\0' ? cell : value;
    }
    return value;
}

static bool names_the_problem(Column column) {
    return column <= COLUMN_INPUT || column == COLUMN_REF || column == COLUMN_CMP || column == COLUMN_REF_ENGINE ||
           column == COLUMN_CMP_ENGINE || column == COLUMN_ENGINE || column == COLUMN_DEVICE ||
           column == COLUMN_DEVICE_ID;
}

static void caption_add(Text *caption, Column column, const char *value) {
    if (*value != '\0' && strcmp(value, "false") != 0 && !(column == COLUMN_OFFSET && strcmp(value, "0") == 0)) {
        const bool flag = strcmp(value, "true") == 0;
        text_printf(caption, "%s%s%s%s", caption->length > 0 ? ", " : "", COLUMNS[column].name, flag ? "" : " ",
                    flag ? "" : value);
    }
}

View view_of(const Table *table, ViewStyle style) {
    static void (*const makers[])(Table *, const Table *, ViewStyle) = {
        [TABLE_POLICY] = view_policies, [TABLE_VERIFY] = view_checks, [TABLE_COMPARE] = view_times,
        [TABLE_DIFF] = view_changes,    [TABLE_DEVICES] = view_plain, [TABLE_FINDINGS] = view_plain,
        [TABLE_TUNE] = view_picks,      [TABLE_RUN] = view_plain};
    View view = {table_bare(table->kind), {0}};
    makers[table->kind](&view.table, table, style);
    bool dropped[COLUMN_COUNT] = {false};
    for (uint32_t i = 0; i < view.table.width; ++i) {
        const Column column = view.table.columns[i];
        const char *const value = only_value(&view.table, column);
        const bool captioned = value != NULL && names_the_problem(column) && table->kind <= TABLE_TUNE;
        if (captioned) {
            caption_add(&view.caption, column, value);
        }
        dropped[column] =
            captioned || (value != NULL && *value == '\0' && !(table->kind == TABLE_COMPARE && style == VIEW_MARKDOWN));
    }
    table_drop_columns(&view.table, dropped);
    return view;
}

void view_free(View *view) {
    table_free(&view->table);
    text_free(&view->caption);
}
