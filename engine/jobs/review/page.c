/* A review as a page. */
#include "engine/report/page.h"

#include "engine/jobs/review/report.h"
#include "engine/report/html.h"
#include "engine/report/plots.h"
#include "engine/table/rows.h"
#include "engine/table/summary.h"

static void put_verdict(const Review *review, Text *out) {
    const Table *const tables = review->tables;
    const Tally checks = summary_tally(&tables[REVIEW_CHECKS]);
    const Tally times = summary_tally(&tables[REVIEW_SPEED]);
    if (checks.bad + times.bad > 0) {
        html_verdict(out, "FAIL", "The change gives a wrong result.");
    } else if (times.slow > 0) {
        html_verdict(out, "SLOW", short_printf("%zu of %zu timed rows are slower.", times.slow, times.done).text);
    } else if (!review->is_whole) {
        html_verdict(out, "INCOMPLETE", "The review was cut short.");
    } else if (!review_found_change(review) && review->headers.count == 0) {
        html_verdict(out, "UNCHANGED", "Nothing that was compared has changed.");
    } else if (rows_disturbed(&tables[REVIEW_SPEED]) > 0) {
        html_verdict(out, "DISTURBED", "The GPU was busy or throttled, so some times have no verdict.");
    } else {
        html_verdict(out, "CHANGED",
                     times.done > 0 ? "No check failed, and no timed row is measurably slower."
                                    : "The change was not timed.");
    }
}

void report_write_page(const Review *review, Text *out) {
    const Table *const tables = review->tables;
    const Table *const failing[] = {&tables[REVIEW_CHECKS], &tables[REVIEW_SPEED]};
    Table changed = review_changed_code(review, SIZE_MAX);
    Text lines = {0};
    report_title(review, &lines);
    html_begin(out, text_string(&lines));
    text_free(&lines);
    put_verdict(review, out);
    report_verdicts(review, &lines);
    if (tables[REVIEW_CHECKS].rows > 0) {
        report_coverage(review, &lines);
    }
    summary_write(&tables[REVIEW_SPEED], &lines);
    html_lines(out, &lines);
    ReviewPart last = REVIEW_SPEED;
    while (last > REVIEW_SELECTION && tables[last].rows == 0) {
        --last;
    }
    page_provenance(&tables[last], out);
    plots_of_speed(&tables[REVIEW_SPEED], out);
    page_failures(failing, COUNT_OF(failing), out);
    page_matrix(&tables[REVIEW_CHECKS], out);
    page_rows(&tables[REVIEW_SPEED], "Times", out);
    page_rows(&tables[REVIEW_SELECTION], "Selection", out);
    page_rows(&changed, "Machine code that changed", out);
    if (review->headers.count > 0) {
        html_element(out, "h2", "Headers that differ, and what includes them");
        report_headers(review, SIZE_MAX, &lines);
        html_lines(out, &lines);
    }
    html_end(out);
    table_free(&changed);
}
