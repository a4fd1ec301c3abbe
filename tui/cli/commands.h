/* The headless commands, and what several of them share. */
#ifndef TUI_CLI_COMMANDS_H
#define TUI_CLI_COMMANDS_H

#include "engine/jobs/source/source_job.h"
#include "engine/jobs/survey/survey.h"
#include "engine/sweep/sweep.h"
#include "tui/cli/console.h"

/* Finds the device that --device names. Fails if it cannot do the work. */
bool choose_device(const Options *options, bool timing, DeviceInfo *device, Error *error);

ExitStatus command_devices(const Options *options);
ExitStatus command_policy(const Options *options);
ExitStatus command_sweep(const Options *options); /* verify, compare, why and tune */
ExitStatus command_signoff(const Options *options);
ExitStatus command_show(const Options *options);
ExitStatus command_run(const Options *options);
ExitStatus command_diff(const Options *options);
ExitStatus command_review(const Options *options);

/* Fails with the first error if a job failed or the user interrupted. */
bool wait_for_sources(SourceJob *jobs, size_t count, const char *doing, Error *error);

/* Opens the sources that the command needs, and points the request at them. The jobs are to be freed in any case. */
bool wait_for_opening(const Options *options, Request *request, SourceJob jobs[SIDE_COUNT], Error *error);

/* Gets its facts, if it has any calls. The cubins go into the folder, unless that is empty. */
bool wait_for_survey(Survey *survey, const char *folder, Error *error);

/* policy_calls.c: for the families beyond our primitives, the policies of a tree and what two select differently; and
 * --check of a tree. */
bool policy_of_others(const Request *request, uint32_t default_sm, Table *table, Error *error);
bool policy_changes_of_others(const Request *request, Table *diff, Error *error);
ExitStatus policy_check_source(const Options *options);

/* Returns false if the user interrupted. The sweep has stopped in either case. */
bool wait_for_sweep(Sweep *sweep);

/* Writes C++ for CUB, once it has compiled against the tree of --cccl, or else the toolkit's. If there is no nvcc, or
 * the toolkit's tree is too old, it is written with a warning. */
bool cpp_write(const Options *options, const Selectors *selectors, Error *error);

/* Returns the subject that C++ is written for, whichever engine the rules are of. */
Subject cpp_subject(const Options *options);

/* A gate, such as --fail-on-slow, passes only if it judged every row. These are the rows that it could not. */
typedef struct {
    size_t count;
    char first[384]; /* which row that is, and why */
} Unjudged;

void unjudged_add(Unjudged *unjudged, const Table *table, size_t row, const char *reason);

/* The status is fine if there are none. Otherwise it says that `flag` cannot pass. */
ExitStatus unjudged_status(const Unjudged *unjudged, const char *flag);

/* Returns what --fail-on-slow makes of a comparison in which nothing failed or is SLOW. */
ExitStatus gate_comparison(const Table *table);

/* Counts the UNSURE rows that seem much slower as not judged, and warns of the others. */
void gate_weigh_unsure(const Table *table, Unjudged *unjudged);

#endif
