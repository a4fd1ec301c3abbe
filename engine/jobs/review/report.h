/* A review as one Markdown text for a pull request, and as a page. */
#ifndef ENGINE_JOBS_REVIEW_REPORT_H
#define ENGINE_JOBS_REVIEW_REPORT_H

#include "engine/jobs/review/review.h"

/* Appends a line for each part, in plain words. */
void report_verdicts(const Review *review, Text *out);

/* "Review of NEW against OLD", in plain words. */
void report_title(const Review *review, Text *out);

/* Appends a line: how many of the changes were run. */
void report_coverage(const Review *review, Text *out);

void report_write(const Review *review, Text *out);
void report_write_page(const Review *review, Text *out);

#endif
