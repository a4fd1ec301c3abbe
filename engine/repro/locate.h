/* Finds the line of the user's file at which a kernel faults or hangs. The failure's standalone program is built with
 * a time limit in every loop, and runs under compute-sanitizer. */
#ifndef ENGINE_REPRO_LOCATE_H
#define ENGINE_REPRO_LOCATE_H

#include "engine/engines/kernel_file.h"
#include "engine/repro/repro.h"

/* The program's timeout, which must outlast the limit on its loops. */
#define LOCATE_PATIENCE_SECONDS 10.0

/* Whether the failure is one that has a line to find. */
bool locate_is_wanted(const Repro *repro);

/* These two take the place of program_build and program_run. The second gives "mine.cu:12: what happens there". */
bool locate_build(const Repro *repro, const Program *program, const Sources *sources, const char *folder, Error *error);
bool locate_run(const Repro *repro, const Program *program, const char *folder, char *found, size_t size, Error *error);

/* ---- Their steps ---- */

/* Appends the PTX, in which a thread now traps at the end of a loop once it has run for so long. */
void locate_limit_loops(char *ptx, uint64_t limit_ns, Text *out);

/* Reads what compute-sanitizer printed. False if that names no line of the file. */
bool locate_read_report(char *report, const KernelFile *file, Showing showing, char *found, size_t size);

#endif
