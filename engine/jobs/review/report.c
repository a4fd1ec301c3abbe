#include "engine/jobs/review/review.h"

#include "engine/jobs/compare/compare.h"
#include "engine/jobs/verify/verify.h"
#include "util/printable.h"

/* These keep the Markdown within what a pull request takes. A page lists all headers, kernels and times. */
enum { MOST_HEADERS = 60, MOST_GROUPS = 60, MOST_KERNELS = 30, MOST_TIMED_ROWS = 120 };

static void put_sms(const Axis *sms, Text *out) {
    for (uint32_t i = 0; i < sms->count; ++i) {
        text_printf(out, "%ssm_%u", i > 0 ? ", " : "", (uint32_t)sms->values[i]);
    }
}

static Axis changed_sms(const Table *table) {
    Axis sms = {0};
    bool present[SM_NEWEST + 1] = {false};
    for (size_t row = 0; row < table->rows; ++row) {
        present[(uint32_t)table_real(table, row, COLUMN_SM)] |= !table_is(table, row, COLUMN_STATUS, "SAME");
    }
    for (uint32_t sm = 0; sm <= SM_NEWEST && sms.count < AXIS_MOST_VALUES; ++sm) {
        sms.values[sms.count] = sm;
        sms.count += present[sm];
    }
    return sms;
}

static void judge_selection(const Review *review, const Table *table, Text *out) {
    const Axes *const axes = &review->request.axes;
    const Axis sms = changed_sms(table);
    const bool narrowed =
        axes_give_role(axes, FIELD_ROLE_KIND) || axes_given(axes, FIELD_SM) || axes_given(axes, FIELD_N);
    if (table->rows == 0) {
        text_printf(out, "the same for every problem and SM%s", narrowed ? " that the flags name" : "");
        return;
    }
    text_printf(out, "%zu row%s changed, on ", table->rows, table->rows == 1 ? "" : "s");
    put_sms(&sms, out);
}

static void judge_code(const Review *review, const Table *table, Text *out) {
    const Axis sms = changed_sms(table);
    if (sms.count == 0) {
        text_printf(out, "identical in the %zu kernels that were compared, of %zu problem%s on %u SM%s", table->rows,
                    review->plans.count, review->plans.count == 1 ? "" : "s", review->code_sms.count,
                    review->code_sms.count == 1 ? "" : "s");
        return;
    }
    text_printf(out, "%zu of %zu kernels changed, on ", review_code_changes(review), table->rows);
    put_sms(&sms, out);
}

static void put_device(const Review *review, const Table *table, Text *out) {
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

static void judge_checks(const Review *review, const Table *table, Text *out) {
    const Tally tally = summary_tally(table);
    text_printf(out, "%s%zu PASS, %zu FAIL, FAULT or HANG, %zu SKIP", tally.bad > 0 ? "FAILED: " : "", tally.done,
                tally.bad, tally.skipped);
    put_device(review, table, out);
}

static void judge_speed(const Review *review, const Table *table, Text *out) {
    const Tally tally = summary_tally(table);
    for (uint32_t verdict = 0; verdict <= VERDICT_SKIP; ++verdict) {
        const char *const word = names_at(&VERDICT_NAMES, verdict);
        text_printf(out, "%s%zu %s", verdict > 0 ? ", " : "", table_count_is(table, COLUMN_STATUS, word), word);
    }
    if (tally.bad > 0) {
        text_printf(out, "; %zu FAILED their check", tally.bad);
    }
    put_device(review, table, out);
}

static void put_primitives(uint32_t primitives, Text *out) {
    const size_t start = out->length;
    for (Primitive primitive = 0; primitive < PRIMITIVE_COUNT; ++primitive) {
        if ((primitives >> primitive & 1) != 0) {
            text_printf(out, "%s%s", out->length > start ? ", " : "", names_at(&PRIMITIVE_NAMES, primitive));
        }
    }
}

static void judge_headers(const Review *review, Text *out) {
    const SideRequest *const sides = review->request.sides;
    const size_t count = review->headers.count;
    Text line = {0};
    if (count == 0) {
        text_put(&line, sides[SIDE_REF].subject.opened->hash == sides[SIDE_CMP].subject.opened->hash
                            ? "identical"
                            : "the same but for comments and spacing");
    } else {
        text_printf(&line, "%s beyond comments, included by %s",
                    count == 1 ? "1 differs" : short_printf("%zu differ", count).text,
                    review->touched == 0 ? "no primitive under review" : "");
        put_primitives(review->touched, &line);
    }
    text_put_line(out, "Headers: %s.", text_string(&line));
    text_free(&line);
}

/* Each header gets a line, with the primitives that include it. */
static void list_headers(const Review *review, size_t most, Text *out) {
    static const char *const fates[] = {[HEADER_EDITED] = "", [HEADER_ADDED] = " (new)", [HEADER_REMOVED] = " (gone)"};
    const size_t count = review->headers.count;
    size_t listed = 0;
    for (size_t i = 0; i < 2 * count && listed < most; ++i) { /* first those that matter here */
        const HeaderChange *const change = LIST_AT(&review->headers, const HeaderChange, i < count ? i : i - count);
        Text users = {0};
        put_primitives(change->primitives, &users);
        if (((change->primitives & review->touched) != 0) == (i < count)) {
            text_put_line(out, "%s%s: %s", change->name, fates[change->fate],
                          change->primitives == 0                             ? "no primitive"
                          : change->primitives == (1U << PRIMITIVE_COUNT) - 1 ? "every primitive"
                                                                              : text_string(&users));
            ++listed;
        }
        text_free(&users);
    }
    if (listed < count) {
        text_put_line(out, "%zu more are only in report.html.", count - listed);
    }
}

static void put_side(const Subject *side, Text *out) {
    if (side->opened != NULL || side->profiles.count == 0) {
        text_put(out, side->opened != NULL ? side->opened->name : "the present profiles");
    }
    for (uint32_t i = 0; i < side->profiles.count; ++i) {
        text_put(out, i > 0 ? " and " : side->opened != NULL ? " with " : "");
        text_put(out, path_name(side->profiles.names[i]));
    }
}

static const char *judge(const Review *review, ShortText *sentence) {
    const Table *const tables = review->tables;
    const Tally checks = summary_tally(&tables[REVIEW_CHECKS]);
    const Tally times = summary_tally(&tables[REVIEW_SPEED]);
    const struct {
        bool holds;
        const char *word;
        ShortText sentence;
    } verdicts[] = {{checks.bad + times.bad > 0, "FAIL", {"The change gives a wrong result."}},
                    {times.slow > 0, "SLOW", short_printf("%zu of %zu timed rows are slower.", times.slow, times.done)},
                    {!review->is_whole, "INCOMPLETE", {"The review was cut short."}},
                    {!review_found_change(review) && review->headers.count == 0,
                     "UNCHANGED",
                     {"Nothing that was compared has changed."}},
                    {rows_disturbed(&tables[REVIEW_SPEED]) > 0,
                     "DISTURBED",
                     {"The GPU was busy or throttled, so some times have no verdict."}},
                    {times.done > 0, "CHANGED", {"No check failed, and no timed row is measurably slower."}},
                    {true, "CHANGED", {"The change was not timed."}}};
    size_t first = 0;
    while (!verdicts[first].holds) {
        ++first;
    }
    *sentence = verdicts[first].sentence;
    return verdicts[first].word;
}

/* Rows with the same change share a line. */
#define GROUP_COLUMNS COLUMNS_OF(COLUMN_DETAIL, COLUMN_NEW_POLICY, COLUMN_OLD_POLICY, COLUMN_PRIMITIVE)

/* Lists the values that the group's rows have, as "type i32 u32; op sum". Not every combination need be among them. */
static void put_problems(const Table *table, size_t first, Text *out) {
    for (FieldId id = FIELD_TYPE; id < FIELD_COUNT; ++id) {
        uint32_t present = 0;
        for (size_t row = first; field_is_condition(id) && row < table->rows; ++row) {
            const char *const cell = table_get(table, row, column_of_field(id));
            uint64_t choice = *cell != '\0';
            if (rows_agree_in(table, first, row, GROUP_COLUMNS) &&
                (FIELDS[id].kind == FIELD_TEXT || field_choice_parse(id, cell, &choice, &(Error){0}))) {
                present |= 1U << (id == FIELD_TYPE ? type_rule_place((Type)choice) : choice);
            }
        }
        if (present == 0 || (FIELDS[id].kind != FIELD_CHOICE && present != 2)) {
            continue;
        }
        const uint32_t taken = ((1U << FIELDS[id].choices->count) - 1) & (FIELDS[id].only != 0 ? FIELDS[id].only : ~0U);
        const bool all = present == taken && id != FIELD_LENGTH_TYPE;
        text_printf(out, "%s%s%s", out->length > 0 ? "; " : "", all ? "any " : "", FIELDS[id].name);
        for (uint32_t i = 0; !all && FIELDS[id].kind == FIELD_CHOICE && i < condition_names(id)->count; ++i) {
            text_put(out, (present >> i & 1) != 0 ? short_printf(" %s", names_at(condition_names(id), i)).text : "");
        }
    }
}

static void put_selection(Report *report, const Review *review, const Table *table) {
    (void)review;
    static const char *const headings[] = {"Primitive", "Problems", "Where and what", "Old", "New"};
    Cells cells = {COUNT_OF(headings)};
    List firsts = rows_distinct(table, GROUP_COLUMNS, MOST_GROUPS);
    size_t unlisted = table->rows;
    for (size_t i = 0; i < cells.width; ++i) {
        cells_add(&cells, CELL_TEXT, headings[i]);
    }
    for (size_t i = 0; i < firsts.count; ++i) {
        const size_t row = *LIST_AT(&firsts, const size_t, i);
        for (size_t other = row; other < table->rows; ++other) {
            unlisted -= rows_agree_in(table, row, other, GROUP_COLUMNS);
        }
        Text problems = {0};
        put_problems(table, row, &problems);
        cells_add(&cells, CELL_TEXT, table_get(table, row, COLUMN_PRIMITIVE));
        cells_add(&cells, CELL_TEXT, text_string(&problems));
        cells_add(&cells, CELL_TEXT, table_get(table, row, COLUMN_DETAIL));
        cells_add(&cells, CELL_TEXT, table_get(table, row, COLUMN_OLD_POLICY));
        cells_add(&cells, CELL_TEXT, table_get(table, row, COLUMN_NEW_POLICY));
        text_free(&problems);
    }
    list_free(&firsts);
    report_cells(report, &cells);
    if (report->is_page) {
        report_rows(report, "Each row that changed", table);
    } else if (unlisted > 0) {
        report_paragraph(report, "%zu more rows are only in selection.csv.", unlisted);
    }
}

static void put_code(Report *report, const Review *review, const Table *table) {
    Table changed = table_new(&CODE_TABLE);
    for (size_t row = 0; row < table->rows && (report->is_page || changed.rows < MOST_KERNELS); ++row) {
        if (!table_is(table, row, COLUMN_STATUS, "SAME")) {
            table_copy_row(&changed, table, row);
        }
    }
    Cells cells = {3};
    Text lacking = {0};
    cells_add(&cells, CELL_TEXT, "SM");
    cells_add(&cells, CELL_NUMBER, "Kernels");
    cells_add(&cells, CELL_NUMBER, "Identical");
    for (uint32_t i = 0; i < review->code_sms.count; ++i) {
        size_t counts[2] = {0, 0};
        for (size_t row = 0; row < table->rows; ++row) {
            counts[table_is(table, row, COLUMN_STATUS, "SAME")] +=
                (uint64_t)table_real(table, row, COLUMN_SM) == review->code_sms.values[i];
        }
        cells_add(&cells, CELL_TEXT, short_printf("sm_%u", (uint32_t)review->code_sms.values[i]).text);
        cells_add(&cells, CELL_NUMBER, short_printf("%zu", counts[0] + counts[1]).text);
        cells_add(&cells, CELL_NUMBER, short_printf("%zu", counts[1]).text);
    }
    report_cells(report, &cells);
    if (review->lacking_sms.count > 0) {
        text_put(&lacking, " It cannot compile for ");
        put_sms(&review->lacking_sms, &lacking);
        text_put(&lacking, ".");
    }
    report_paragraph(report,
                     "These are the kernels that nvcc %s selects and compiles for the problems in code.csv.%s%s",
                     table_get(table, 0, COLUMN_NVCC), text_string(&lacking),
                     changed.rows < review_code_changes(review) ? " The first that changed:" : "");
    if (changed.rows > 0) {
        report_rows(report, "Machine code that changed", &changed);
    }
    text_free(&lacking);
    table_free(&changed);
}

static void put_checks(Report *report, const Review *review, const Table *table) {
    const size_t left = review->changes - review->changes_run - review->changes_unrunnable;
    char gaps[256] = "";
    if (review->changes_unrunnable > 0) {
        APPEND(gaps,
               " Changes that cannot be run, since they need a newer nvcc, determinism or a 2-byte float accumulator: "
               "%zu.",
               review->changes_unrunnable);
    }
    if (left > 0) {
        APPEND(gaps, " Changes left out: %zu; narrow the problems or SMs to run them.", left);
    }
    report_paragraph(report, "Problems run: %zu. Changes of policy that they cover: %zu of %zu.%s",
                     review->targets.count, review->changes_run, review->changes, gaps);
    verify_put_matrix(report, table);
    report_rows(report, NULL, table);
    report_summary(report, table);
}

static void put_speed(Report *report, const Review *review, const Table *table) {
    (void)review;
    Text summary = {0};
    if (report->is_page || table->rows <= MOST_TIMED_ROWS) {
        report_rows(report, NULL, table);
    } else {
        report_paragraph(report, "compare.csv has all %zu rows.", table->rows);
    }
    summary_write(table, &summary);
    report_findings(report, &summary);
}

static void illustrate(Report *page, const Table tables[REVIEW_PARTS]) {
    const CheckedTable checked[] = {{&tables[REVIEW_CHECKS]}, {&tables[REVIEW_SPEED], "Not timed"}};
    ReviewPart last = REVIEW_SPEED;
    while (last > REVIEW_SELECTION && tables[last].rows == 0) {
        --last;
    }
    html_provenance(page, &tables[last]);
    compare_put_charts(page, &tables[REVIEW_SPEED]);
    verify_put_failures(page, checked, COUNT_OF(checked));
}

static const struct {
    const char *title;
    void (*judge)(const Review *review, const Table *table, Text *out);
    void (*put)(Report *report, const Review *review, const Table *table);
} PARTS[REVIEW_PARTS] = {{"Selection", judge_selection, put_selection},
                         {"Machine code", judge_code, put_code},
                         {"Checks", judge_checks, put_checks},
                         {"Speed", judge_speed, put_speed}};

void review_list_verdicts(const Review *review, Text *out) {
    if (request_compares_sources(&review->request)) {
        judge_headers(review, out);
    }
    for (ReviewPart part = 0; part < REVIEW_PARTS; ++part) {
        const char *const missing = review->not_run[part].message;
        Text line = {0};
        if (part == REVIEW_SELECTION || review->tables[part].rows > 0) {
            PARTS[part].judge(review, &review->tables[part], &line);
        }
        if (*missing != '\0') {
            text_printf(&line, "%s: %s", line.length > 0 ? "; INCOMPLETE" : "not run", missing);
        }
        if (line.length > 0) {
            text_put_line(out, "%s: %s.", PARTS[part].title, text_string(&line));
        }
        text_free(&line);
    }
    if (review->headers.count > 0) {
        text_put_line(
            out,
            "Not compared: host code; kernels for 64-bit offsets, and for inclusive, in-place or deterministic "
            "calls; kernels that nvcc %s does not select; other problems than those in code.csv; and CUB's "
            "other algorithms.",
            review->request.sides[SIDE_CMP].subject.opened->compiler.text);
    }
}

void review_write(const Review *review, const Printer *printer, Text *out) {
    Report report;
    ShortText sentence = {""};
    Text text = {0};
    report_open(&report, printer, out);
    text_put(&text, "Review of ");
    put_side(&review->request.sides[SIDE_CMP].subject, &text);
    text_put(&text, " against ");
    put_side(&review->request.sides[SIDE_REF].subject, &text);
    const char *const word = report.is_page ? judge(review, &sentence) : "";
    report_title(&report, text_string(&text), word, sentence.text);
    text_free(&text);
    review_list_verdicts(review, &text);
    report_findings(&report, &text);
    if (report.is_page) {
        illustrate(&report, review->tables);
    }
    if (review->headers.count > 0) {
        report_heading(&report, "Headers that differ, and what includes them");
        list_headers(review, report.is_page ? SIZE_MAX : MOST_HEADERS, &text);
        report_list(&report, &text);
    }
    for (ReviewPart part = 0; part < REVIEW_PARTS; ++part) {
        const Table *const table = &review->tables[part];
        if (table->rows > 0) {
            report_heading(&report, PARTS[part].title);
            PARTS[part].put(&report, review, table);
        }
    }
    report_close(&report);
}
