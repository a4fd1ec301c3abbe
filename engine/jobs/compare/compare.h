/* The job that times contestants against each other. Its tasks are Matches. */
#ifndef ENGINE_JOBS_COMPARE_COMPARE_H
#define ENGINE_JOBS_COMPARE_COMPARE_H

#include "engine/input/input.h"
#include "engine/jobs/compare/contestants.h"
#include "engine/jobs/compare/match.h"
#include "engine/sweep/sweep.h"
#include "engine/table/rows.h"
#include "engine/worker/worker.h"

extern const JobType COMPARE_JOB;
extern const SweepOps COMPARE_SWEEP;

/* For any sweep whose tasks begin with a Match: rules out the contestant that broke the worker, or else fails. */
void match_on_broken(Sweep *sweep);

/* Appends each Match, a problem's sizes together. `input` is the user's data, or NULL for generated data.
 * It fails if every match is beyond the device's memory. */
bool compare_plan(const Request *request, const DeviceInfo *device, const Input *input, List *matches, Text *warnings,
                  Error *error);

/* Adds a row with the match's problem, its data and where it ran. */
void match_begin_row(Table *table, const Match *match, uint32_t sm, const Provenance *provenance);

/* One row for each contestant after the first. */
void compare_add_rows(Table *table, const Match *match, const MatchResult *result, const Provenance *provenance,
                      double threshold_percent);

bool match_expect(Worker *worker, const Match *match, size_t number, Error *error);

/* Lays out the arrays and fills the inputs. A wrong kernel may have spoiled them, so this is also done after one. */
bool match_set_up(const Match *match, Fixture *fixture, Error *error);

/* Prepares `call` with a plan for contestant `index`, and checks its result. `selected` gets a compacted list's length.
 */
bool match_check(Worker *worker, const Match *match, uint32_t index, const Plan *plan, Call *call, uint64_t *selected,
                 Error *error);

/* Checks and times all, and leaves their inputs in the fixture. A contestant that is wrong or cannot run is no failure.
 * A fault, a hang or trouble with CUPTI is. */
bool match_run(Worker *worker, const Match *match, size_t number, MatchResult *result, Error *error);

#endif
