#include "engine/jobs/review/report.h"

#include "engine/table/grid.h"
#include "engine/table/rows.h"
#include "engine/table/summary.h"
#include "util/printable.h"

/* So that the text stays within what a pull request takes. */
enum { MOST_GROUPS = 60, MOST_KERNELS = 30, MOST_TIMED_ROWS = 120 };

static const char *const titles[REVIEW_PARTS] = {"Selection", "Machine code", "Checks", "Speed"};

static void put_sms(const Axis *sms, Text *out) {
    for (uint32_t i = 0; i < sms->count; ++i) {
        text_printf(out, "%ssm_%u", i > 0 ? ", " : "", (uint32_t)sms->values[i]);
    }
}

static Axis sms_of_rows(const Table *table, const char *unless_status) {
    Axis sms = {0};
    bool present[SM_NEWEST + 1] = {false};
    for (size_t row = 0; row < table->rows; ++row) {
        present[(uint32_t)table_real(table, row, COLUMN_SM)] |= !table_is(table, row, COLUMN_STATUS, unless_status);
    }
    for (uint32_t sm = 0; sm <= SM_NEWEST && sms.count < AXIS_MOST_VALUES; ++sm) {
        sms.values[sms.count] = sm;
        sms.count += present[sm];
    }
    return sms;
}

static void judge_selection(const Review *review, Text *out) {
    const Table *const table = &review->tables[REVIEW_SELECTION];
    const Axes *const axes = &review->request.axes;
    const Axis sms = sms_of_rows(table, "SAME");
    const bool narrowed =
        axes_give_role(axes, FIELD_ROLE_KIND) || axes_given(axes, FIELD_SM) || axes_given(axes, FIELD_N);
    if (table->rows == 0) {
        text_printf(out, "the same for every problem and SM%s", narrowed ? " that the flags name" : "");
        return;
    }
    text_printf(out, "%zu row%s changed, on ", table->rows, table->rows == 1 ? "" : "s");
    put_sms(&sms, out);
}

static void judge_code(const Review *review, Text *out) {
    const Table *const table = &review->tables[REVIEW_CODE];
    const Axis sms = sms_of_rows(table, "SAME");
    if (sms.count == 0) {
        text_printf(out, "the same for all %zu kernels, of %zu problem%s on %u SM%s", table->rows, review->plans.count,
                    review->plans.count == 1 ? "" : "s", review->code_sms.count,
                    review->code_sms.count == 1 ? "" : "s");
        return;
    }
    text_printf(out, "%zu of %zu kernels changed, on ", review_code_changes(review), table->rows);
    put_sms(&sms, out);
}

static void judge_run(const Review *review, ReviewPart part, Text *out) {
    const Table *const table = &review->tables[part];
    const Tally tally = summary_tally(table);
    size_t counts[VERDICT_SKIP + 1] = {0};
    if (part == REVIEW_CHECKS) {
        text_printf(out, "%s%zu PASS, %zu FAIL, FAULT or HANG, %zu SKIP", tally.bad > 0 ? "FAILED: " : "", tally.done,
                    tally.bad, tally.skipped);
    }
    for (size_t row = 0; part == REVIEW_SPEED && row < table->rows; ++row) {
        uint32_t verdict = VERDICT_SKIP;
        (void)names_find(&VERDICT_NAMES, table_get(table, row, COLUMN_STATUS), &verdict);
        ++counts[verdict];
    }
    for (uint32_t verdict = 0; part == REVIEW_SPEED && verdict <= VERDICT_SKIP; ++verdict) {
        text_printf(out, "%s%zu %s", verdict > 0 ? ", " : "", counts[verdict], names_at(&VERDICT_NAMES, verdict));
    }
    if (part == REVIEW_SPEED && tally.bad > 0) {
        text_printf(out, "; %zu FAILED their check", tally.bad);
    }
    text_printf(out, ", on %s", table_get(table, 0, COLUMN_DEVICE));
    Axis others = {0};
    for (size_t i = 0; i < review->targets.count; ++i) {
        const uint32_t sm = LIST_AT(&review->targets, const Target, i)->sm;
        others.values[others.count] = sm;
        others.count += sm != review->device_sm && !axis_has(&others, sm);
    }
    if (others.count > 0) {
        text_printf(out, ", which is sm_%u and ran the policies of another SM: ", review->device_sm);
        put_sms(&others, out);
    }
}

void report_verdicts(const Review *review, Text *out) {
    for (ReviewPart part = 0; part < REVIEW_PARTS; ++part) {
        const char *const missing = review->not_run[part].message;
        Text line = {0};
        if (part == REVIEW_SELECTION) {
            judge_selection(review, &line);
        } else if (review->tables[part].rows > 0 && part == REVIEW_CODE) {
            judge_code(review, &line);
        } else if (review->tables[part].rows > 0) {
            judge_run(review, part, &line);
        }
        if (*missing != '\0') {
            text_printf(&line, "%s: %s", line.length > 0 ? "; INCOMPLETE" : "not run", missing);
        }
        if (line.length > 0) {
            text_put_line(out, "%s: %s.", titles[part], text_string(&line));
        }
        text_free(&line);
    }
}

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
    Table changed = table_new(TABLE_CODE);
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
    for (size_t row = 0; row < table->rows && changed.rows < MOST_KERNELS; ++row) {
        if (!table_is(table, row, COLUMN_STATUS, "SAME")) {
            table_copy_row(&changed, table, row);
        }
    }
    text_printf(out, "\nThese are the kernels that nvcc %s selects and compiles for the problems in code.csv.",
                table_get(table, 0, COLUMN_NVCC));
    if (review->lacking_sms.count > 0) {
        text_put(out, " It cannot compile for ");
        put_sms(&review->lacking_sms, out);
        text_put(out, ".");
    }
    text_put(out, changed.rows < review_code_changes(review) ? " The first that changed:\n" : "\n");
    if (changed.rows > 0) {
        text_put(out, "\n");
        grid_write(&changed, DISPLAY_MARKDOWN, out);
    }
    table_free(&changed);
}

void report_coverage(const Review *review, Text *out) {
    const size_t left = review->changes - review->changes_run - review->changes_idle;
    text_printf(out, "Problems run: %zu. Changes of policy that they cover: %zu of %zu.", review->targets.count,
                review->changes_run, review->changes);
    if (review->changes_idle > 0) {
        text_printf(out,
                    " Changes that cannot be run, since they need a newer nvcc, determinism or a 2-byte float "
                    "accumulator: %zu.",
                    review->changes_idle);
    }
    if (left > 0) {
        text_printf(out, " Changes left out: %zu; narrow the problems or SMs to run them.", left);
    }
    text_put(out, "\n");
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

static void put_side(const SideRequest *side, Text *out) {
    if (side->tree != NULL || side->profiles.count == 0) {
        text_put(out, side->tree != NULL ? tree_name(&side->tree->cccl).text : "the present profiles");
    }
    for (uint32_t i = 0; i < side->profiles.count; ++i) {
        text_put(out, i > 0 ? " and " : side->tree != NULL ? " with " : "");
        text_put(out, path_name(side->profiles.names[i]));
    }
}

void report_title(const Review *review, Text *out) {
    text_put(out, "Review of ");
    put_side(&review->request.sides[SIDE_CMP], out);
    text_put(out, " against ");
    put_side(&review->request.sides[SIDE_REF], out);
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
    for (ReviewPart part = 0; part < REVIEW_PARTS; ++part) {
        const Table *const table = &review->tables[part];
        if (table->rows == 0) {
            continue;
        }
        text_printf(out, "\n### %s\n\n", titles[part]);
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
