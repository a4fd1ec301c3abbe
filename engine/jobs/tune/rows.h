/* Writes a finished study as rows. */
#ifndef ENGINE_JOBS_TUNE_ROWS_H
#define ENGINE_JOBS_TUNE_ROWS_H

#include "engine/table/rows.h"
#include "tuning/search/study.h"

/* What was tuned, and where. */
typedef struct {
    const Provenance *provenance;
    EngineId engine;
    Description description;
    const char *input; /* the data's file; "" if it is generated */
} TuneSubject;

/* Adds a row with the problem at that size and the candidate's policy. */
void tune_begin_row(Table *table, const Study *study, uint64_t n, uint32_t candidate, const TuneSubject *subject);

/* One row for each size and algorithm of a study of our kernels. */
void tune_add_slots(Table *table, const Study *study, const TuneSubject *subject);

/* One row for each policy that failed. */
void tune_add_failures(Table *table, const Study *study, const TuneSubject *subject);

/* One row for a study that has not ended. */
void tune_add_skipped(Table *table, const Study *study, const char *reason, const TuneSubject *subject);

/* "142 policies: 30 close, 108 dropped, 4 spilling" */
ShortText tune_tally_text(const Study *study);

#endif
