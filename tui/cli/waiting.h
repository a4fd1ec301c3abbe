/* Waits for long work in a headless command, with progress, until it ends or is interrupted. */
#ifndef TUI_CLI_WAITING_H
#define TUI_CLI_WAITING_H

#include "engine/jobs/nvcc/nvcc_job.h"
#include "engine/sweep/sweep.h"
#include "tui/cli/console.h"

/* False, with the first error, if one failed or the user interrupted. */
bool wait_for_nvcc_jobs(NvccJob *nvcc_jobs, size_t count, const char *doing, Error *error);

/* Asks the trees that the request names, and points it at their answers. The jobs are to be freed, even on failure.
 */
bool wait_for_trees(Request *request, NvccJob nvcc_jobs[SIDE_COUNT], Error *error);

/* False if it was interrupted. The sweep has stopped in either case. */
bool wait_for_sweep(Sweep *sweep);

#endif
