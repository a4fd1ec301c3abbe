/* Every kind of job and of table. A job has a folder here, with its plan, its side in the worker, and its table. */
#ifndef ENGINE_JOBS_JOBS_H
#define ENGINE_JOBS_JOBS_H

#include "engine/table/formats.h"
#include "engine/worker/job.h"

/* Each ends with NULL. Where two kinds fit a CSV equally well, the earlier one wins. */
extern const JobType *const JOB_TYPES[];
extern const TableKind *const TABLE_KINDS[];

#endif
