/* The parts of a comparison's work that other jobs build on. A match here has the data spec that worker_data_spec
 * gives. */
#ifndef ENGINE_JOBS_COMPARE_WORK_H
#define ENGINE_JOBS_COMPARE_WORK_H

#include "engine/jobs/compare/match.h"
#include "engine/worker/worker.h"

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
