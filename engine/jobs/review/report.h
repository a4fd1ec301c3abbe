/* A review's findings in words (report.c), as Markdown for a pull request (markdown.c), and as a page (page.c). */
#ifndef ENGINE_JOBS_REVIEW_REPORT_H
#define ENGINE_JOBS_REVIEW_REPORT_H

#include "engine/jobs/review/review.h"

extern const char *const REVIEW_PART_TITLES[REVIEW_PARTS];

/* "sm_90, sm_100" */
void report_put_sms(const Axis *sms, Text *out);

/* Appends a line for each part, in plain words. */
void report_verdicts(const Review *review, Text *out);

/* Appends a line for each of the first `most` headers that differ, with the primitives that include it. */
void report_headers(const Review *review, size_t most, Text *out);

/* "Review of NEW against OLD", in plain words. */
void report_title(const Review *review, Text *out);

/* Appends a line: how many of the changes were run. */
void report_coverage(const Review *review, Text *out);

void report_write(const Review *review, Text *out);
void report_write_page(const Review *review, Text *out);

#endif
