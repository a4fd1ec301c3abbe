/* A review as one Markdown text, for a pull request. */
#include "engine/jobs/review/report.h"
#include "engine/table/grid.h"
#include "engine/table/rows.h"
#include "engine/table/summary.h"

/* So that the text stays within what a pull request takes. */
enum { MOST_HEADERS = 60, MOST_GROUPS = 60, MOST_KERNELS = 30, MOST_TIMED_ROWS = 120 };

static bool same_group(const Table *table, size_t a, size_t b) {
    return table_cells_agree(table, a, b, COLUMN_DETAIL) && table_cells_agree(table, a, b, COLUMN_NEW_POLICY) &&
           table_cells_agree(table, a, b, COLUMN_OLD_POLICY) && table_cells_agree(table, a, b, COLUMN_PRIMITIVE);
}

/* "type i32 u32; op sum": the values that the group's rows have. Not every combination need be among them. */
static void put_problems(const Table *table, size_t first, Text *out) {
    const char *separator = "";
    for (FieldId id = FIELD_TYPE; id < FIELD_COUNT; ++id) {
        uint32_t present = 0;
        for (size_t row = first; field_is_condition(id) && row < table->rows; ++row) {
            const char *const cell = table_get(table, row, column_of_field(id));
            uint64_t choice = *cell != '\0';
            if (same_group(table, first, row) &&
                (FIELDS[id].kind == FIELD_TEXT || field_choice_parse(id, cell, &choice, &(Error){0}))) {
                present |= 1U << (id == FIELD_TYPE ? type_rule_place((Type)choice) : choice);
            }
        }
        if (present == 0 || (FIELDS[id].kind != FIELD_CHOICE && present != 2)) {
            continue;
        }
        const uint32_t taken = ((1U << FIELDS[id].choices->count) - 1) & (FIELDS[id].only != 0 ? FIELDS[id].only : ~0U);
        const bool all = present == taken && id != FIELD_LENGTH_TYPE;
        text_printf(out, "%s%s%s", separator, all ? "any " : "", FIELDS[id].name);
        for (uint32_t i = 0; !all && FIELDS[id].kind == FIELD_CHOICE && i < condition_names(id)->count; ++i) {
            text_put(out, (present >> i & 1) != 0 ? short_printf(" %s", names_at(condition_names(id), i)).text : "");
        }
        separator = "; ";
    }
}

static void write_selection(const Table *table, Text *out) {
    static const Column columns[] = {COLUMN_DETAIL, COLUMN_OLD_POLICY, COLUMN_NEW_POLICY};
    size_t firsts[MOST_GROUPS];
    size_t count = 0;
    size_t unlisted = 0;
    text_put(out, "| Primitive | Problems | Where and what | Old | New |\n|---|---|---|---|---|\n");
    for (size_t row = 0; row < table->rows; ++row) {
        size_t i = 0;
        while (i < count && !same_group(table, firsts[i], row)) {
            ++i;
        }
        unlisted += i == MOST_GROUPS;
        if (i < count || i == MOST_GROUPS) {
            continue;
        }
        firsts[count++] = row;
        text_printf(out, "| %s | ", table_get(table, row, COLUMN_PRIMITIVE));
        put_problems(table, row, out);
        for (size_t j = 0; j < COUNT_OF(columns); ++j) {
            text_put(out, " | ");
            (void)grid_put_markdown(out, table_get(table, row, columns[j]));
        }
        text_put(out, " |\n");
    }
    if (unlisted > 0) {
        text_printf(out, "\n%zu more rows are only in selection.csv.\n", unlisted);
    }
}

static void write_code(const Review *review, Text *out) {
    const Table *const table = &review->tables[REVIEW_CODE];
    Table changed = review_changed_code(review, MOST_KERNELS);
    text_put(out, "| SM | Kernels | Identical |\n|---|--:|--:|\n");
    for (uint32_t i = 0; i < review->code_sms.count; ++i) {
        size_t counts[2] = {0, 0};
        for (size_t row = 0; row < table->rows; ++row) {
            counts[table_is(table, row, COLUMN_STATUS, "SAME")] +=
                (uint64_t)table_real(table, row, COLUMN_SM) == review->code_sms.values[i];
        }
        text_printf(out, "| sm_%u | %zu | %zu |\n", (uint32_t)review->code_sms.values[i], counts[0] + counts[1],
                    counts[1]);
    }
    text_printf(out, "\nThese are the kernels that nvcc %s selects and compiles for the problems in code.csv.",
                table_get(table, 0, COLUMN_NVCC));
    if (review->lacking_sms.count > 0) {
        text_put(out, " It cannot compile for ");
        report_put_sms(&review->lacking_sms, out);
        text_put(out, ".");
    }
    text_put(out, changed.rows < review_code_changes(review) ? " The first that changed:\n" : "\n");
    if (changed.rows > 0) {
        text_put(out, "\n");
        grid_write(&changed, DISPLAY_MARKDOWN, out);
    }
    table_free(&changed);
}

static void write_speed(const Table *table, Text *out) {
    Text summary = {0};
    if (table->rows <= MOST_TIMED_ROWS) {
        grid_write(table, DISPLAY_MARKDOWN, out);
        return;
    }
    text_printf(out, "compare.csv has all %zu rows.\n\n", table->rows);
    summary_write(table, &summary);
    grid_put_list(out, &summary);
}

void report_write(const Review *review, Text *out) {
    Text lines = {0};
    report_title(review, &lines);
    text_put(out, "## ");
    (void)grid_put_markdown(out, text_string(&lines));
    text_put(out, "\n\n");
    text_free(&lines);
    report_verdicts(review, &lines);
    grid_put_list(out, &lines);
    if (review->headers.count > 0) {
        text_put(out, "\n### Headers that differ, and what includes them\n\n");
        report_headers(review, MOST_HEADERS, &lines);
        grid_put_list(out, &lines);
    }
    for (ReviewPart part = 0; part < REVIEW_PARTS; ++part) {
        const Table *const table = &review->tables[part];
        if (table->rows == 0) {
            continue;
        }
        text_printf(out, "\n### %s\n\n", REVIEW_PART_TITLES[part]);
        if (part == REVIEW_SELECTION) {
            write_selection(table, out);
        } else if (part == REVIEW_CODE) {
            write_code(review, out);
        } else if (part == REVIEW_CHECKS) {
            report_coverage(review, out);
            text_put(out, "\n");
            grid_write(table, DISPLAY_MARKDOWN, out);
        } else {
            write_speed(table, out);
        }
    }
    text_put(out, "\nWritten by scanscope " SCANSCOPE_VERSION ".\n");
}
