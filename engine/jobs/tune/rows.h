/* Writes a study as rows, and its pick as a rule. */
#ifndef ENGINE_JOBS_TUNE_ROWS_H
#define ENGINE_JOBS_TUNE_ROWS_H

#include "engine/engines/tuner.h"
#include "engine/request/subject.h"
#include "engine/table/rows.h"
#include "tuning/profile/save.h"

/* What was tuned, and where. */
typedef struct {
    const Provenance *provenance;
    Subject subject;
} Tuned;

/* For a study that has ended: a row for each size and algorithm or, if it picks once, for each leader and size, the
 * pick's first. Then one for each policy that failed. */
void tune_add_rows(Table *table, const Study *study, const Tuned *tuned);

/* One row for a study that has not ended. */
void tune_add_skipped(Table *table, const Study *study, const char *reason, const Tuned *tuned);

/* "142 policies: 30 close, 108 dropped, 4 spilling" */
ShortText tune_tally_text(const Study *study);

/* Of a study that picks once: "wrps_4.lbi_8.ipt_160.lbs_2.bis_-1", or "default". */
PolicyText tune_name(const Study *study, uint32_t candidate);

/* A rule for every size. `extra` and `source` are borrowed. */
NewRule tune_rule(EngineId engine, const Problem *problem, uint32_t sm, const FullPolicy *policy, PolicyText *extra,
                  const char *source);

#endif
