/* A review's report. */
#ifndef ENGINE_JOBS_REVIEW_REPORT_H
#define ENGINE_JOBS_REVIEW_REPORT_H

#include "engine/jobs/review/review.h"
#include "engine/report/report.h"

/* Appends a line for each part, in plain words. */
void review_list_verdicts(const Review *review, Text *out);

void review_write(const Review *review, const Printer *printer, Text *out);

#endif
