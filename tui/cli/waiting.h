/* Waits for long work in a headless command, with progress, until it ends or is interrupted. */
#ifndef TUI_CLI_WAITING_H
#define TUI_CLI_WAITING_H

#include "engine/jobs/source/source_job.h"
#include "engine/sweep/sweep.h"
#include "tui/cli/console.h"

/* False, with the first error, if one failed or the user interrupted. */
bool wait_for_sources(SourceJob *jobs, size_t count, const char *doing, Error *error);

/* Opens the sources that the command needs, and points the request at them. The jobs are to be freed in any case. */
bool wait_for_opening(const Options *options, Request *request, SourceJob jobs[SIDE_COUNT], Error *error);

/* False if it was interrupted. The sweep has stopped in either case. */
bool wait_for_sweep(Sweep *sweep);

#endif
