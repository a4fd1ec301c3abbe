#include "engine/jobs/review/review.h"

#include "engine/jobs/compare/compare.h"
#include "engine/jobs/diff/table.h"
#include "engine/jobs/verify/verify.h"
#include "util/printable.h"

/* These keep the Markdown within what a pull request takes. A page has more room. */
enum { MOST_HEADERS = 60, MOST_GROUPS = 60, MOST_LINES = 25, MOST_TIMED_ROWS = 120 };
enum { MOST_PAGE_LINES = 400, MOST_DIFFS = 30, MOST_DIFF_LINES = 400 };

static Table rows_with_status(const Table *table, const char *status) {
    Table some = table_new(table->kind);
    for (size_t row = 0; row < table->rows; ++row) {
        if (table_is(table, row, COLUMN_STATUS, status)) {
            table_copy_row(&some, table, row);
        }
    }
    return some;
}

static Axis changed_sms(const Table *table) {
    Axis sms = {0};
    bool present[SM_NEWEST + 1] = {false};
    for (size_t row = 0; row < table->rows; ++row) {
        const double sm = table_real(table, row, COLUMN_SM);
        present[sm >= 0 ? (uint32_t)sm : 0] |=
            sm >= 0 && !table_is(table, row, COLUMN_STATUS, "SAME") && !table_is(table, row, COLUMN_STATUS, "SKIP");
    }
    for (uint32_t sm = 0; sm <= SM_NEWEST && sms.count < AXIS_MOST_VALUES; ++sm) {
        sms.values[sms.count] = sm;
        sms.count += present[sm];
    }
    return sms;
}

static void judge_selection(const Review *review, const Table *table, Text *out) {
    const Request *const request = &review->request;
    const Axis sms = changed_sms(table);
    const bool narrowed = axes_give_role(&request->axes, FIELD_ROLE_KIND) || axes_given(&request->axes, FIELD_SM) ||
                          axes_given(&request->axes, FIELD_N) || request->other_families != 0;
    if (table->rows > 0) {
        text_printf(out, "%zu row%s changed, on ", table->rows, table->rows == 1 ? "" : "s");
        review_put_sms(&sms, out);
    } else if (review->including == review->answered && (review->headers.count == 0 || review->answered != 0)) {
        text_printf(out, "the same for every problem and SM%s", narrowed ? " that the flags name" : "");
    } else {
        text_put(out, review->touched == 0                                         ? ""
                      : (review->answered | review_printing_families(review)) != 0 ? "no change in what was compared"
                                                                                   : "not known");
    }
}

static void judge_code(const Review *review, const Table *table, Text *out) {
    const Axis sms = changed_sms(table);
    if (sms.count == 0) {
        text_printf(out, "identical in the %zu kernel%s compared, on ", table->rows,
                    table->rows == 1 ? " that was" : "s that were");
    } else {
        text_printf(out, "%zu of %zu kernels changed, on ", rows_changed(table), table->rows);
    }
    review_put_sms(sms.count == 0 ? &review->code_sms : &sms, out);
    if (review->no_sass.message[0] != '\0') {
        text_printf(out, ". There is no diff of their instructions: %s", review->no_sass.message);
    }
}

static void judge_launches(const Review *review, const Table *table, Text *out) {
    (void)review;
    const Axis sms = changed_sms(table);
    Table changed = rows_with_status(table, "DIFFERENT");
    List calls = rows_distinct(sms.count > 0 ? &changed : table, COLUMNS_OF(COLUMN_CALL), SIZE_MAX);
    text_printf(out, sms.count > 0 ? "changed in %zu call%s, on " : "no change in the %zu call%s that ran", calls.count,
                calls.count == 1 ? "" : "s");
    review_put_sms(&sms, out);
    list_free(&calls);
    table_free(&changed);
}

static void put_old_failures(Failures failures, Text *out) {
    if (failures.old > 0) {
        text_printf(out, "; %zu more %s old, since the old tree fails too", failures.old,
                    failures.old == 1 ? "failure is" : "failures are");
    }
}

static void judge_fit(const Review *review, const Table *table, Text *out) {
    (void)table;
    const Failures failures = review_failures(review, REVIEW_FIT);
    if (failures.new > 0) {
        text_printf(out, "FAILED: %zu call%s would not compile, or not run as written", failures.new,
                    failures.new == 1 ? "" : "s");
    } else {
        text_printf(out, "no %skernel or launch that was compiled is at odds with its policy",
                    failures.old > 0 ? "new " : "");
    }
    put_old_failures(failures, out);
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
        review_put_sms(&others, out);
    }
}

static void judge_checks(const Review *review, const Table *table, Text *out) {
    const Tally tally = summary_tally(table);
    const Failures failures = review_failures(review, REVIEW_CHECKS);
    text_printf(out, "%s%zu PASS, %zu FAIL, FAULT or HANG, %zu SKIP", failures.new > 0 ? "FAILED: " : "", tally.done,
                failures.new, tally.skipped);
    put_device(review, table, out);
    put_old_failures(failures, out);
}

static void judge_speed(const Review *review, const Table *table, Text *out) {
    const Failures failures = review_failures(review, REVIEW_SPEED);
    for (uint32_t verdict = 0; verdict <= VERDICT_SKIP; ++verdict) {
        const char *const word = names_at(&VERDICT_NAMES, verdict);
        text_printf(out, "%s%zu %s", verdict > 0 ? ", " : "", table_count_is(table, COLUMN_STATUS, word), word);
    }
    if (failures.new > 0) {
        text_printf(out, "; %zu FAILED their check", failures.new);
    }
    put_device(review, table, out);
    put_old_failures(failures, out);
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
                    review->including == 0 ? "none of scanscope's calls under review" : "");
        if (review->including != 0) {
            review_put_some_families(review, review->including, &line);
        }
    }
    text_put_line(out, "Headers: %s.", text_string(&line));
    text_free(&line);
}

/* Each header gets a line, with the algorithms that include it. */
static void list_headers(const Review *review, size_t most, Text *out) {
    static const char *const fates[] = {[HEADER_EDITED] = "", [HEADER_ADDED] = " (new)", [HEADER_REMOVED] = " (gone)"};
    const size_t count = review->headers.count;
    size_t listed = 0;
    for (size_t i = 0; i < 2 * count && listed < most; ++i) { /* first those that matter here */
        const HeaderChange *const change = LIST_AT(&review->headers, const HeaderChange, i < count ? i : i - count);
        Text users = {0};
        review_put_some_families(review, change->included_by, &users);
        if (((change->included_by & review->touched) != 0) == (i < count)) {
            text_put_line(out, "%s%s: %s", change->name, fates[change->fate], text_string(&users));
            ++listed;
        }
        text_free(&users);
    }
    if (listed < count) {
        text_put_line(out, "%zu more are only in headers.csv.", count - listed);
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
    const Tally times = summary_tally(&tables[REVIEW_SPEED]);
    const struct {
        bool holds;
        const char *word;
        ShortText sentence;
    } verdicts[] = {{review_failures(review, REVIEW_PARTS).new > 0, "FAIL", {"The change fails a check."}},
                    {times.slow > 0, "SLOW", short_printf("%zu of %zu timed rows are slower.", times.slow, times.done)},
                    {!review->is_whole, "INCOMPLETE", {"The review was cut short."}},
                    {!review_found_change(review) && review->headers.count == 0,
                     "UNCHANGED",
                     {"Nothing that was compared has changed."}},
                    {rows_disturbed(&tables[REVIEW_SPEED]) > 0,
                     "DISTURBED",
                     {"The GPU was busy or throttled, so some times have no verdict."}},
                    {times.done > 0, "CHANGED", {"No check newly fails, and no timed row is measurably slower."}},
                    {!review_found_change(review), "CHANGED", {"Headers differ, but nothing that was compared does."}},
                    {true, "CHANGED", {"The change was not timed."}}};
    size_t first = 0;
    while (!verdicts[first].holds) {
        ++first;
    }
    *sentence = verdicts[first].sentence;
    return verdicts[first].word;
}

static void put_headings(Cells *cells, const char *const *headings) {
    for (size_t i = 0; i < cells->width; ++i) {
        cells_add(cells, CELL_TEXT, headings[i]);
    }
}

/* A group's policies are given if it has just one pair, and they are short. */
static void put_selection(Report *report, const Review *review, const Table *table) {
    (void)review;
    Cells cells = {5};
    List groups = diff_group_changes(table);
    size_t unlisted = table->rows;
    put_headings(&cells, (const char *[]){"Primitive", "Problems", "Where and what", "Old", "New"});
    for (size_t i = 0; i < MIN(groups.count, MOST_GROUPS); ++i) {
        const ChangeGroup *const group = LIST_AT(&groups, const ChangeGroup, i);
        const bool has_policies = group->has_one_pair && !table_filled(table, group->first, COLUMN_CALL);
        unlisted -= group->rows;
        cells_add(&cells, CELL_TEXT, group->family.text);
        cells_add(&cells, CELL_TEXT, text_string(&group->problems));
        cells_add(&cells, CELL_TEXT, text_string(&group->change));
        cells_add(&cells, CELL_TEXT, has_policies ? table_get(table, group->first, COLUMN_OLD_POLICY) : "");
        cells_add(&cells, CELL_TEXT, has_policies ? table_get(table, group->first, COLUMN_NEW_POLICY) : "");
    }
    diff_groups_free(&groups);
    report_cells(report, &cells);
    if (unlisted > 0) {
        report_paragraph(report, "%zu more rows are only in selection.csv.", unlisted);
    }
}

/* Rows that agree in those columns share a line, which names the first. `shown` ends in COLUMN_COUNT. */
static void put_distinct(Report *report, const Table *table, const Column *keys, const Column *shown,
                         const char *file) {
    List firsts = rows_distinct(table, keys, SIZE_MAX);
    const size_t most = report->is_page ? MOST_PAGE_LINES : MOST_LINES;
    Cells cells = {2};
    cells_add(&cells, CELL_TEXT, COLUMNS[COLUMN_CALL].heading);
    cells_add(&cells, CELL_TEXT, "SMs");
    for (const Column *column = shown; *column != COLUMN_COUNT; ++column, ++cells.width) {
        cells_add(&cells, CELL_TEXT, COLUMNS[*column].heading);
    }
    for (size_t i = 0; i < MIN(firsts.count, most); ++i) {
        const size_t first = *LIST_AT(&firsts, const size_t, i);
        Table like = table_new(table->kind);
        Text text = {0};
        for (size_t row = first; row < table->rows; ++row) {
            if (rows_agree_in(table, first, row, keys)) {
                table_copy_row(&like, table, row);
            }
        }
        List calls = rows_distinct(&like, COLUMNS_OF(COLUMN_CALL), SIZE_MAX);
        const Axis sms = changed_sms(&like);
        text_printf(&text, "%s%s", table_get(table, first, COLUMN_CALL),
                    calls.count > 1 ? short_printf(" and %zu more", calls.count - 1).text : "");
        cells_add(&cells, CELL_TEXT, text_string(&text));
        text_free(&text);
        review_put_sms(&sms, &text);
        cells_add(&cells, CELL_TEXT, text_string(&text));
        for (const Column *column = shown; *column != COLUMN_COUNT; ++column) {
            cells_add(&cells, CELL_TEXT,
                      *column == COLUMN_N ? row_size(table, first).text : table_get(table, first, *column));
        }
        text_free(&text);
        list_free(&calls);
        table_free(&like);
    }
    report_cells(report, &cells);
    if (firsts.count > most) {
        report_paragraph(report, "%zu more changes are only in %s.", firsts.count - most, file);
    }
    list_free(&firsts);
}

static void put_diff(const SassDiff *diff, Text *out) {
    Text lines = {0};
    size_t count = 0;
    text_put(&lines, text_string(&diff->text));
    char *cursor = lines.bytes;
    text_put(out, "<details>");
    html_element(out, "summary", text_take_line(&cursor));
    text_put(out, "<pre>");
    for (char *line = NULL; count++ < MOST_DIFF_LINES && (line = text_take_line(&cursor)) != NULL;) {
        html_element(out, *line == '+' ? "ins" : *line == '-' ? "del" : "span", line);
    }
    if (cursor != NULL && *cursor != '\0') {
        text_printf(out, "The rest is in %s.", diff->name);
    }
    text_put(out, "</pre></details>\n");
    text_free(&lines);
}

static void put_code(Report *report, const Review *review, const Table *table) {
    Table changed = table_new(&CODE_TABLE);
    for (size_t row = 0; row < table->rows; ++row) {
        if (!table_is(table, row, COLUMN_STATUS, "SAME")) {
            table_copy_row(&changed, table, row);
        }
    }
    put_distinct(report, &changed, COLUMNS_OF(COLUMN_KERNEL, COLUMN_STATUS, COLUMN_DETAIL, COLUMN_SASS),
                 COLUMNS_OF(COLUMN_KERNEL, COLUMN_STATUS, COLUMN_DETAIL), REVIEW_FILES[REVIEW_CODE]);
    for (size_t i = 0; report->is_page && i < MIN(review->diffs.count, MOST_DIFFS); ++i) {
        put_diff(LIST_AT(&review->diffs, const SassDiff, i), report->out);
    }
    if (review->diffs.count > (report->is_page ? MOST_DIFFS : 0)) {
        report_paragraph(report, "With --output, the folder " SASS_FOLDER " has the diffs of their instructions.");
    }
    table_free(&changed);
}

static void put_launches(Report *report, const Review *review, const Table *table) {
    (void)review;
    Table changed = rows_with_status(table, "DIFFERENT");
    put_distinct(report, &changed, COLUMNS_OF(COLUMN_DETAIL), COLUMNS_OF(COLUMN_N, COLUMN_DETAIL),
                 REVIEW_FILES[REVIEW_LAUNCHES]);
    table_free(&changed);
}

static void put_fit(Report *report, const Review *review, const Table *table) {
    (void)review;
    put_distinct(report, table, COLUMNS_OF(COLUMN_FINDING, COLUMN_DETAIL), COLUMNS_OF(COLUMN_FINDING, COLUMN_DETAIL),
                 REVIEW_FILES[REVIEW_FIT]);
}

static void put_checks(Report *report, const Review *review, const Table *table) {
    const size_t left = review->changes - review->changes_run - review->changes_unrunnable;
    char gaps[256] = "";
    if (review->changes_unrunnable > 0) {
        APPEND(gaps,
               " Changes that cannot be run, being of another algorithm or form, or needing a newer nvcc or a 2-byte "
               "float accumulator: "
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
} PARTS[REVIEW_HEADERS] = {{"Selection", judge_selection, put_selection}, {"Machine code", judge_code, put_code},
                           {"Launches", judge_launches, put_launches},    {"Fit", judge_fit, put_fit},
                           {"Checks", judge_checks, put_checks},          {"Speed", judge_speed, put_speed}};

void review_list_verdicts(const Review *review, Text *out) {
    if (review->preface[0] != '\0') {
        text_put_line(out, "Bisection: %s.", review->preface);
    }
    if (request_compares_sources(&review->request)) {
        judge_headers(review, out);
    }
    for (ReviewPart part = 0; part < REVIEW_HEADERS; ++part) {
        const char *const missing = review->not_run[part].message;
        Text line = {0};
        if (part == REVIEW_SELECTION || review->tables[part].rows > 0 ||
            (part == REVIEW_FIT && review->tables[REVIEW_CODE].rows > 0 &&
             review->surveys[SURVEY_SAMPLE].specimens.count >
                 survey_count_lacks(&review->surveys[SURVEY_SAMPLE], SIDE_CMP))) {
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
    const char *const word = judge(review, &sentence);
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
    for (ReviewPart part = 0; part < REVIEW_HEADERS; ++part) {
        const Table *const table = &review->tables[part];
        if ((part == REVIEW_CODE       ? rows_changed(table)
             : part == REVIEW_LAUNCHES ? table_count_is(table, COLUMN_STATUS, "DIFFERENT")
                                       : table->rows) > 0) {
            report_heading(&report, PARTS[part].title);
            PARTS[part].put(&report, review, table);
        }
    }
    if (review->headers.count > 0) {
        report_heading(&report, "What this review covers");
        review_list_coverage(review, &text);
        report_list(&report, &text);
    }
    report_close(&report);
}
