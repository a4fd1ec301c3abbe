#include "engine/table/display.h"

#include "engine/table/card_names.h"
#include "engine/table/leaders.h"
#include "engine/table/rows.h"
#include "engine/verify/outcome.h"
#include "util/duration.h"

#include <math.h>

enum { FEW_CASES = 24 }; /* up to this many checks are listed one by one */

static void add_columns(Table *display, const Column *columns, size_t count) {
    for (size_t i = 0; i < count; ++i) {
        table_add_column(display, columns[i]);
    }
}

static void add_column_if(Table *display, Column column, bool wanted) {
    if (wanted) {
        table_add_column(display, column);
    }
}

/* The `where` of a row that selects by flags. Were it empty, the caption would claim another row's predicate for it. */
static const char BY_FLAGS[] = "flags";

static void begin_row(Table *display, const Table *table, size_t row) {
    uint32_t primitive = 0;
    table_copy_row(display, table, row);
    if (table_is(table, row, COLUMN_WHERE, "") &&
        names_find(&PRIMITIVE_NAMES, table_get(table, row, COLUMN_PRIMITIVE), &primitive) &&
        primitive_has_flags((Primitive)primitive)) {
        table_put(display, COLUMN_WHERE, BY_FLAGS);
    }
    table_put(display, COLUMN_N, row_size(table, row).text);
}

static void put_number(Table *display, Column column, double number, const char *unit, uint32_t decimals, bool sign) {
    table_put(display, column,
              isfinite(number) ? short_printf(sign ? "%+.*f%s" : "%.*f%s", (int32_t)decimals, number, unit).text : "");
}

/* Rows that name no tree are scanscope's own. */
static void add_tree_columns(Table *display, const Table *table) {
    static const Column columns[] = {COLUMN_ENGINE, COLUMN_CCCL_REVISION, COLUMN_NVCC};
    const bool has_tree = table->rows > 0 && !table_is(table, 0, COLUMN_CCCL_REVISION, "");
    add_columns(display, columns, has_tree ? COUNT_OF(columns) : 0);
}

static void add_card_columns(Table *display, const Table *table) {
    add_column_if(display, COLUMN_HOST, rows_differ_in(table, COLUMN_HOST));
    add_column_if(display, COLUMN_DEVICE_ID, rows_differ_in(table, COLUMN_UUID));
    add_column_if(display, COLUMN_DEVICE, rows_differ_in(table, COLUMN_DEVICE));
}

/* One row for each stretch of sizes that select the same. */
static void display_policies(Table *display, const Table *table, DisplayStyle style) {
    (void)style;
    static const Column columns[] = {COLUMN_RULE, COLUMN_ORIGIN, COLUMN_POLICY, COLUMN_DETAIL};
    table_add_columns(display, ROLES_OF_PROBLEM | ROLE_SM);
    table_add_columns(display, ROLE_RESOURCE);
    add_tree_columns(display, table);
    table_add_column(display, COLUMN_ACCUMULATOR);
    add_columns(display, columns, COUNT_OF(columns));
    for (size_t row = 0, end = 0; row < table->rows; row = end) {
        for (end = row + 1; end < table->rows && table_rows_agree(table, row, end, ~(uint32_t)ROLE_SIZE);) {
            ++end;
        }
        begin_row(display, table, row);
        if (end > row + 1) {
            table_printf(display, COLUMN_N, "%s..%s", row_size(table, row).text, row_size(table, end - 1).text);
        }
        if (table_is(table, row, COLUMN_MEASURED, "false")) {
            table_printf(display, COLUMN_ORIGIN, "%s, not measured", table_get(table, row, COLUMN_ORIGIN));
        }
    }
}

/* One row for each kernel, with the worst of its cases. */
static void display_checks(Table *display, const Table *table, DisplayStyle style) {
    (void)style;
    static const Column kernel[] = {COLUMN_SM, COLUMN_POLICY};
    static const Column single[] = {COLUMN_CASE, COLUMN_N, COLUMN_STATUS};
    static const Column merged[] = {COLUMN_PASSED, COLUMN_FAILED, COLUMN_SKIPPED, COLUMN_STATUS};
    const bool few = table->rows <= FEW_CASES;
    add_card_columns(display, table);
    table_add_columns(display, ROLE_KIND);
    add_tree_columns(display, table);
    add_columns(display, kernel, COUNT_OF(kernel));
    add_columns(display, few ? single : merged, few ? COUNT_OF(single) : COUNT_OF(merged));
    for (size_t row = 0, end = 0; row < table->rows; row = end) {
        uint64_t counts[STATUS_COUNT] = {0};
        end = row + (few ? 1 : rows_of_kernel(table, row));
        for (size_t i = row; i < end; ++i) {
            ++counts[row_status(table, i)];
        }
        begin_row(display, table, row);
        table_put(display, COLUMN_POLICY, row_brief_policy(table, row).text);
        table_put_count(display, COLUMN_PASSED, counts[STATUS_PASS]);
        table_put_count(display, COLUMN_FAILED, end - row - counts[STATUS_PASS] - counts[STATUS_SKIP]);
        table_put_count(display, COLUMN_SKIPPED, counts[STATUS_SKIP]);
        const Status worst = rows_worst_status(table, row, end - row);
        const bool cut_short = worst == STATUS_PASS && !table_is(table, end - 1, COLUMN_STOPPED, "");
        table_put(display, COLUMN_STATUS, cut_short ? "INCOMPLETE" : names_at(&STATUS_NAMES, worst));
    }
}

/* The columns that NVBench's reviewers know; a terminal also gets the bandwidth. */
static void display_times(Table *display, const Table *table, DisplayStyle style) {
    static const Column columns[] = {COLUMN_REF,    COLUMN_REF_ENGINE, COLUMN_CMP,    COLUMN_CMP_ENGINE,
                                     COLUMN_REF_US, COLUMN_REF_NOISE,  COLUMN_CMP_US, COLUMN_CMP_NOISE,
                                     COLUMN_DIFF,   COLUMN_DIFF_PCT,   COLUMN_STATUS, COLUMN_CMP_GBPS,
                                     COLUMN_OF_COPY};
    add_card_columns(display, table);
    table_add_columns(display, ROLE_KIND | ROLE_FORM);
    table_add_columns(display, ROLE_SM | ROLE_DATA);
    table_add_column(display, COLUMN_N);
    add_column_if(display, COLUMN_CASE, table_has(table, COLUMN_CASE)); /* NVBench's state */
    add_columns(display, columns, COUNT_OF(columns) - (style == DISPLAY_MARKDOWN ? 2 : 0));
    add_column_if(display, COLUMN_DISTURBED, rows_disturbed(table) > 0);
    for (size_t row = 0; row < table->rows; ++row) {
        begin_row(display, table, row);
        for (Side side = 0; side < SIDE_COUNT; ++side) {
            const Column us = column_of(side, COLUMN_REF_US);
            const Column noise = column_of(side, COLUMN_REF_NOISE);
            const char *const check = table_get(table, row, column_of(side, COLUMN_REF_CHECK));
            table_put(display, us, text_same(check, "PASS") ? time_text(table_real(table, row, us)).text : check);
            put_number(display, noise, table_real(table, row, noise), "%", 2, false);
        }
        const double gbps = table_real(table, row, COLUMN_CMP_GBPS);
        table_put(display, COLUMN_DIFF,
                  time_text(table_real(table, row, COLUMN_CMP_US) - table_real(table, row, COLUMN_REF_US)).text);
        put_number(display, COLUMN_DIFF_PCT, table_real(table, row, COLUMN_DIFF_PCT), "%", 2, true);
        put_number(display, COLUMN_CMP_GBPS, gbps, "", 0, false);
        put_number(display, COLUMN_OF_COPY, 100 * gbps / table_real(table, row, COLUMN_COPY_GBPS), "%", 1, false);
    }
}

static void put_change(Table *display, const Table *table, size_t row) {
    table_put(display, COLUMN_OLD_US, time_text(table_real(table, row, COLUMN_OLD_US)).text);
    table_put(display, COLUMN_NEW_US, time_text(table_real(table, row, COLUMN_NEW_US)).text);
    put_number(display, COLUMN_DIFF_PCT, table_real(table, row, COLUMN_DIFF_PCT), "%", 2, true);
}

/* Rows with a time or a failure are all shown; of the others, those that changed. Two policies are too wide for a
 * terminal, which lists them below the table. */
static void display_changes(Table *display, const Table *table, DisplayStyle style) {
    static const Column columns[] = {COLUMN_ALGORITHM, COLUMN_ENGINE,     COLUMN_CASE,       COLUMN_DEVICE_ID,
                                     COLUMN_DEVICE,    COLUMN_OLD_US,     COLUMN_NEW_US,     COLUMN_DIFF_PCT,
                                     COLUMN_STATUS,    COLUMN_OLD_STATUS, COLUMN_NEW_STATUS, COLUMN_CHANGES,
                                     COLUMN_DETAIL,    COLUMN_OLD_POLICY, COLUMN_NEW_POLICY};
    table_add_columns(display, ROLES_OF_CASE);
    add_columns(display, columns, COUNT_OF(columns) - (style == DISPLAY_MARKDOWN ? 0 : 2));
    for (size_t row = 0; row < table->rows; ++row) {
        if (table_is(table, row, COLUMN_CHANGES, "") && table_is(table, row, COLUMN_STATUS, "")) {
            continue;
        }
        begin_row(display, table, row);
        if (!table_is(table, row, COLUMN_SIDE, "")) {
            table_put(display, COLUMN_ALGORITHM,
                      table_get(table, row, table_is(table, row, COLUMN_SIDE, "ref") ? COLUMN_REF : COLUMN_CMP));
        }
        if ((row_changes(table, row) & CHANGED_POLICY) == 0) {
            table_put(display, COLUMN_OLD_POLICY, "");
            table_put(display, COLUMN_NEW_POLICY, "");
        }
        put_change(display, table, row);
    }
}

/* One row for each leader of a search of CUB's kernels. */
static void display_leaders(Table *display, const Table *table) {
    static const Column columns[] = {COLUMN_STATUS,       COLUMN_SCORE,       COLUMN_MIN_SPEEDUP,
                                     COLUMN_MEAN_SPEEDUP, COLUMN_MAX_SPEEDUP, COLUMN_VARIANT};
    table_add_columns(display, ROLE_KIND | ROLE_FORM | ROLE_SM);
    add_columns(display, columns, COUNT_OF(columns));
    for (size_t row = 0; row < table->rows; ++row) {
        if (leaders_repeat(table, row)) {
            continue;
        }
        begin_row(display, table, row);
        for (size_t i = 1; i + 1 < COUNT_OF(columns); ++i) {
            table_put_real(display, columns[i], table_real(table, row, columns[i]), 3);
        }
        if (table_is(table, row, COLUMN_VARIANT, "")) {
            table_put(display, COLUMN_VARIANT, table_get(table, row, COLUMN_POLICY));
        }
    }
}

/* The algorithm that a size now selects is starred. */
static void display_picks(Table *display, const Table *table, DisplayStyle style) {
    (void)style;
    if (leaders_are_in(table)) {
        display_leaders(display, table);
        return;
    }
    static const Column columns[] = {COLUMN_OLD_US, COLUMN_NEW_US, COLUMN_DIFF_PCT, COLUMN_STATUS, COLUMN_POLICY};
    table_add_columns(display, ROLES_OF_PROBLEM | ROLE_SM);
    add_columns(display, columns, COUNT_OF(columns));
    for (size_t row = 0; row < table->rows; ++row) {
        begin_row(display, table, row);
        put_change(display, table, row);
        if (table_is(table, row, COLUMN_POLICY, "")) {
            continue;
        }
        table_printf(display, COLUMN_POLICY, "%s %s",
                     table_is(table, row, COLUMN_SELECTED, table_get(table, row, COLUMN_ALGORITHM)) ? "*" : " ",
                     table_get(table, row, COLUMN_POLICY));
    }
}

static void display_code(Table *display, const Table *table, DisplayStyle style) {
    (void)style;
    static const Column columns[] = {COLUMN_KERNEL,    COLUMN_STATUS,        COLUMN_OLD_BYTES,
                                     COLUMN_NEW_BYTES, COLUMN_OLD_REGISTERS, COLUMN_NEW_REGISTERS};
    table_add_columns(display, ROLES_OF_PROBLEM | ROLE_SM);
    add_columns(display, columns, COUNT_OF(columns));
    for (size_t row = 0; row < table->rows; ++row) {
        begin_row(display, table, row);
    }
}

static void display_causes(Table *display, const Table *table, DisplayStyle style) {
    (void)style;
    static const Column first[] = {COLUMN_CONTESTANT, COLUMN_ENGINE, COLUMN_US, COLUMN_BOUND};
    static const Column shares[] = {COLUMN_OF_COPY_PCT, COLUMN_DRAM_PCT,          COLUMN_MOVED_PCT,
                                    COLUMN_ISSUE_PCT,   COLUMN_BANK_CONFLICT_PCT, COLUMN_OCCUPANCY_PCT};
    table_add_columns(display, ROLES_OF_CASE);
    add_columns(display, first, COUNT_OF(first));
    add_columns(display, shares, COUNT_OF(shares));
    table_add_column(display, COLUMN_INSTRUCTIONS_PER_ITEM);
    table_add_column(display, COLUMN_TOP_STALL);
    for (size_t row = 0; row < table->rows; ++row) {
        begin_row(display, table, row);
        table_put(display, COLUMN_US,
                  table_is(table, row, COLUMN_US, "") ? table_get(table, row, COLUMN_STATUS)
                                                      : time_text(table_real(table, row, COLUMN_US)).text);
        for (size_t i = 0; i < COUNT_OF(shares); ++i) {
            put_number(display, shares[i], table_real(table, row, shares[i]), "%", 0, false);
        }
    }
}

static void display_cards(Table *display, const Table *table, DisplayStyle style) {
    (void)style;
    static const Column columns[] = {
        COLUMN_DEVICE_ID, COLUMN_DEVICE,       COLUMN_VERDICT,    COLUMN_OUTLIER,       COLUMN_PASSED,
        COLUMN_FAILED,    COLUMN_COPY_GBPS,    COLUMN_PEAK_GBPS,  COLUMN_EXPECTED_GBPS, COLUMN_KERNEL_GBPS,
        COLUMN_SOAK_GBPS, COLUMN_CELSIUS_PEAK, COLUMN_WATTS_PEAK, COLUMN_MHZ_LOADED,    COLUMN_THROTTLE_DURING};
    add_column_if(display, COLUMN_HOST, rows_differ_in(table, COLUMN_HOST));
    add_columns(display, columns, COUNT_OF(columns));
    for (size_t row = 0; row < table->rows; ++row) {
        table_copy_row(display, table, row);
        table_put(display, COLUMN_DEVICE, row_device(table, row));
        table_put(display, COLUMN_OUTLIER, table_is(table, row, COLUMN_OUTLIER, "") ? "" : "OUTLIER");
    }
}

static void display_soak(Table *display, const Table *table, DisplayStyle style) {
    (void)style;
    static const Column columns[] = {COLUMN_SECONDS, COLUMN_ROUND,    COLUMN_LAUNCHES, COLUMN_SOAK_GBPS, COLUMN_CELSIUS,
                                     COLUMN_WATTS,   COLUMN_THROTTLE, COLUMN_STATUS,   COLUMN_DISTURBED};
    add_card_columns(display, table);
    table_add_columns(display, ROLES_OF_CASE);
    add_columns(display, columns, COUNT_OF(columns));
    for (size_t row = 0; row < table->rows; ++row) {
        begin_row(display, table, row);
    }
}

static void display_plain(Table *display, const Table *table, DisplayStyle style) {
    (void)style;
    add_columns(display, table->columns, table->width);
    for (size_t row = 0; row < table->rows; ++row) {
        uint64_t bytes = 0;
        table_copy_row(display, table, row);
        if (text_to_u64(table_get(table, row, COLUMN_MEMORY_BYTES), &bytes)) {
            table_put(display, COLUMN_MEMORY_BYTES, bytes_text(bytes).text);
        }
    }
}

/* Most empty cells mean that the column does not apply. These mean every size, no conversion, and no initial value. */
static bool is_empty_a_value(const Table *table, Column column) {
    return (column == COLUMN_N && table->kind != TABLE_VERIFY) || column == COLUMN_OUT_TYPE || column == COLUMN_INIT;
}

/* The one value of the column's cells, or NULL if they differ. */
static const char *only_value(const Table *table, Column column) {
    const char *value = "";
    for (size_t row = 0; row < table->rows; ++row) {
        const char *const cell = table_get(table, row, column);
        const bool half_empty = is_empty_a_value(table, column) && (*cell == '\0') != table_is(table, 0, column, "");
        if (half_empty || (*value != '\0' && *cell != '\0' && strcmp(value, cell) != 0)) {
            return NULL;
        }
        value = *cell != '\0' ? cell : value;
    }
    return value;
}

static void caption_add(Text *caption, Column column, const char *value) {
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
        const bool in_labels = column == COLUMN_WHERE || column == COLUMN_OUT_TYPE || column == COLUMN_N;
        const char *const value = (COLUMNS[column].role & roles) != 0 && !in_labels ? only_value(table, column) : NULL;
        if (value != NULL) {
            caption_add(&caption, column, value);
        }
    }
    return caption;
}

Display display_of(const Table *table, DisplayStyle style) {
    static void (*const makers[])(Table *, const Table *, DisplayStyle) = {
        [TABLE_POLICY] = display_policies, [TABLE_VERIFY] = display_checks, [TABLE_COMPARE] = display_times,
        [TABLE_DIFF] = display_changes,    [TABLE_DEVICES] = display_plain, [TABLE_FINDINGS] = display_plain,
        [TABLE_TUNE] = display_picks,      [TABLE_RUN] = display_plain,     [TABLE_CODE] = display_code,
        [TABLE_WHY] = display_causes,      [TABLE_SIGNOFF] = display_cards, [TABLE_SOAK] = display_soak};
    Display display = {table_bare(table->kind), {0}};
    makers[table->kind](&display.table, table, style);
    bool dropped[COLUMN_COUNT] = {false};
    for (uint32_t i = 0; i < display.table.width; ++i) {
        const Column column = display.table.columns[i];
        const char *const value = only_value(&display.table, column);
        const bool captioned = value != NULL && table_has(table, COLUMN_PRIMITIVE) &&
                               (COLUMNS[column].role & (ROLES_OF_CASE | ROLE_SUBJECT)) != 0;
        if (captioned) {
            caption_add(&display.caption, column, value);
        }
        dropped[column] = captioned || (value != NULL && *value == '\0' &&
                                        !(table->kind == TABLE_COMPARE && style == DISPLAY_MARKDOWN));
    }
    table_drop_columns(&display.table, dropped);
    return display;
}

void display_free(Display *display) {
    table_free(&display->table);
    text_free(&display->caption);
}
