/* A review as one Markdown text, for a pull request. */
#ifndef ENGINE_JOBS_REVIEW_REPORT_H
#define ENGINE_JOBS_REVIEW_REPORT_H

#include "engine/jobs/review/review.h"

/* Appends a line for each part, in plain words. */
void report_verdicts(const Review *review, Text *out);

void report_write(const Review *review, Text *out);

#endif
