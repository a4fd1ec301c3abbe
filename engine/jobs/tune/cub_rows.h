/* Writes a finished study of CUB's kernels as rows, with the C++ that a maintainer commits. */
#ifndef ENGINE_JOBS_TUNE_CUB_ROWS_H
#define ENGINE_JOBS_TUNE_CUB_ROWS_H

#include "engine/cub/selectors.h"
#include "engine/jobs/tune/rows.h"
#include "tuning/profile/save.h"

/* One row for each leader and size. The pick's come first, and the first policy that was refused comes last. */
void cub_rows_add(Table *table, const Study *study, const TuneSubject *subject);

/* "wrps_4.lbi_8.ipt_160.lbs_2.bis_-1", or "default". */
PolicyText cub_rows_name(const Study *study, uint32_t candidate);

/* For every size. `extra` and `source` are borrowed. */
NewRule cub_rows_rule(const Problem *problem, uint32_t sm, const CubPolicy *policy, PolicyText *extra,
                      const char *source);

/* The picks of such rows, as one piece of C++. */
bool cub_rows_selectors(const Table *table, Selectors *selectors, Error *error);

#endif
