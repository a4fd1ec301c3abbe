/* Writes a program for each cause, and hands over those that it saw fail. Like the shrinker, it has a worker of its own
 * and changes no verdict. */
#ifndef ENGINE_JOBS_VERIFY_PROGRAMS_H
#define ENGINE_JOBS_VERIFY_PROGRAMS_H

#include "engine/jobs/verify/shrinking.h"

/* Opens the runner, unless nothing failed. With an empty `folder`, the programs only find the lines at which a file's
 * kernels fault or hang. */
bool programs_begin(Runner *runner, Sweep *sweep, const Shrinking *shrinking, const char *folder, Error *error);

/* Works for about `wait_ms`, and returns whether there is more to do. */
bool programs_pump(Runner *runner, Sweep *sweep, int32_t wait_ms);

#endif
