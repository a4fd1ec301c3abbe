/* The tuner's strategy; docs/tuning.md describes it. It knows a device only as a Bench. */
#ifndef TUNING_SEARCH_H
#define TUNING_SEARCH_H

#include "tuning/search/samples.h"

/* Takes the study to PHASE_DONE from wherever it stands. After a fault or a hang, call study_blame and then this again.
 * A study that ends without bands or leaders found nothing that it could trust. */
bool search_run(Study *study, const Space *space, const Bench *bench, Error *error);

/* ---- For its steps ---- */

typedef struct {
    Study *study;
    const Space *space;
    const Bench *bench;
    double last_tick;
    Error *error;
} Search;

/* Candidates, each at most once. */
typedef struct {
    uint32_t count;
    uint32_t members[STUDY_MOST_CANDIDATES];
} CandidateSet;

/* Ignores NOBODY. */
void set_add(CandidateSet *set, uint32_t candidate);

/* Counts the time since the last tick as spent, and reports. */
void search_tick(Search *search);

/* Whole batches are prepared, so that one which has been compiled is found again. */
bool search_prepare(Search *search, const CandidateSet *set);
bool search_prepare_checks(Search *search, const CandidateSet *set);

/* Adds the candidate to `batch` if it runs, and discards it if it cannot. */
bool search_admit(Search *search, uint32_t candidate, bool may_spill, CandidateSet *batch);

/* Checks it up to n items, unless it has passed there. One that is wrong is ruled out. */
bool search_check(Search *search, uint32_t candidate, uint64_t n);

/* `timings` is indexed by candidate, and gets the geometric means over the range's samples. The set is at most a batch.
 */
bool search_time(Search *search, const CandidateSet *set, SizeRange range, Effort effort, Timing *timings);

/* The same at one of the ladder's sizes, keeping the times in the candidates. */
bool search_race(Search *search, const CandidateSet *set, uint32_t size, Effort effort);

bool search_explore(Search *search);

/* Fills the slots with picks that passed their checks. Those are left prepared. */
bool search_decide(Search *search);
bool search_find_bands(Search *search);

/* Starts the bands that lie after that size, up to the next. */
bool search_find_breaks(Search *search, uint32_t size);

/* The two phases of a study that picks once. The second fills the leaders, who have all passed their checks. */
bool search_breed(Search *search);
bool search_hold_finals(Search *search);

#endif
