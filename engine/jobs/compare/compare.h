/* The job that times contestants against each other, and its table. Its tasks are Matches. */
#ifndef ENGINE_JOBS_COMPARE_COMPARE_H
#define ENGINE_JOBS_COMPARE_COMPARE_H

#include "engine/report/report.h"
#include "engine/sweep/sweep.h"
#include "engine/worker/worker.h"

enum { MATCH_COPIES = 3, MATCH_MOST_CONTESTANTS = SAMPLER_MOST_CALLS - MATCH_COPIES };

typedef struct {
    char name[64];
    uint32_t sm; /* whose policy it runs */
    Plan plan;
    Outcome ruled_out; /* STATUS_PASS while it may still run */
} Contestant;

/* One problem's contestants: each is checked at the timed size, and those that are right are timed together. The first
 * is the one that the others are set against. */
typedef struct {
    Problem problem;
    DataSpec data_spec;
    uint32_t sm;        /* whose policies run, where a side does not say otherwise */
    Algorithm selected; /* by the default layers, or --profile */
    uint32_t offset;    /* of every array, in items past an aligned address */
    uint32_t shape;     /* its number among the problem's drawn ones, from 1; else 0 */
    CacheState cache;
    uint32_t count;
    Contestant contestants[MATCH_MOST_CONTESTANTS];
} Match;

typedef struct {
    Outcome checks[MATCH_MOST_CONTESTANTS];
    Statistics times[MATCH_MOST_CONTESTANTS];
    bool by_host[MATCH_MOST_CONTESTANTS];  /* as in a Sampling */
    bool is_blind[MATCH_MOST_CONTESTANTS]; /* as in an Audit */
    Statistics copy;                       /* the faster of the driver's and a plain kernel's */
    uint64_t selected;                     /* the length of a compacted list */
    uint64_t traffic_bytes;                /* which the copy moves too */
    double clock_mhz;
    uint32_t throttled, late;
    Disturbance disturbance;
    Description descriptions[MATCH_MOST_CONTESTANTS];
} MatchResult;

#define MATCH_NO_SAMPLES "every sample was throttled or late"

/* What to report if its match never ran. A fault or a hang from an earlier try is kept. */
static inline Outcome contestant_skipped(const Contestant *contestant, const char *reason) {
    return status_is_bad(contestant->ruled_out.status) ? contestant->ruled_out : outcome_skip(reason);
}

static inline Placement match_placement(const Match *match) {
    Placement placement = {.copy_room = true};
    for (ArrayId id = 0; id < MOST_ARRAYS; ++id) {
        placement.offsets[id] =
            primitive_array(match->problem.primitive, id)->extent != EXTENT_COUNTS ? match->offset : 0;
    }
    return placement;
}

const Names *contestant_names(void);

typedef struct {
    const char *name; /* NULL where the policy is given outright */
    EngineId engine;
    Force force;
    bool by_rule;
    const char *policy;
    Side side;
    const char *file;       /* of the user's kernels, or NULL */
    uint32_t place_of_file; /* among the job's sources */
} ContestantSpec;

/* The contestants that a request names, before they meet a problem. */
typedef struct {
    const Request *request;
    Layers layers[SIDE_COUNT][ENGINE_COUNT];
    ContestantSpec specs[MATCH_MOST_CONTESTANTS]; /* the reference first */
    uint32_t count;
    Error *error;
} Contestants;

/* Refuses a profile or a source that no contestant would use. They are to be freed, even on failure. */
bool contestants_make(Contestants *contestants, const Request *request, Error *error);
void contestants_free(Contestants *contestants);

/* Names a contestant that has its plan. */
void contestants_name(const ContestantSpec *spec, const Subject *side, Contestant *contestant);

extern const JobType COMPARE_JOB;
extern const SweepOps COMPARE_SWEEP;

/* These two serve any job whose tasks begin with a Match. After a worker broke, the match runs again without the
 * contestant that broke it, or without all if there is no telling which. The sweep fails if none was left. */
void match_on_broken(Sweep *sweep);
bool match_expect(Worker *worker, const void *task, size_t number, Error *error);

/* Appends each Match, a problem's sizes together. `input` is the user's data, or NULL for generated data.
 * It fails if every match is beyond the device's memory. */
bool compare_plan(const Request *request, const DeviceInfo *device, const Input *input, List *matches, Text *warnings,
                  Error *error);

/* Adds a row with the match's problem, its data and where it ran. */
void match_begin_row(Table *table, const Match *match, uint32_t sm, const Provenance *provenance);

/* Adds a row for each contestant after the first. */
void compare_add_rows(Table *table, const Match *match, const MatchResult *result, const Provenance *provenance,
                      double threshold_percent);

typedef struct {
    const Fixture *fixture;
    uint64_t bytes;
} DeviceCopy;

/* Queues a DeviceCopy as a plain kernel. */
bool device_copy_queue(void *context, Error *error);

/* Lays out the arrays and fills the inputs. A wrong kernel may have spoiled them, so this is also done after one. */
bool match_set_up(const Match *match, Fixture *fixture, Error *error);

/* Prepares `call` with a plan for contestant `index`, and checks its result. `selected` gets a compacted list's length.
 */
bool match_check(Worker *worker, const Match *match, uint32_t index, const Plan *plan, Call *call, uint64_t *selected,
                 Error *error);

/* Checks and times all, and leaves their inputs in the fixture. A contestant that is wrong or cannot run is no failure.
 * A fault, a hang or trouble with CUPTI is. */
bool match_run(Worker *worker, const Match *match, size_t number, MatchResult *result, Error *error);

extern const TableKind COMPARE_TABLE;

/* The verdict of any table that has a comparison's contestants and statuses. */
const char *compare_verdict(const Table *table, Text *sentence);

/* Refuses a last row whose status is no verdict, or one that its times contradict. */
bool compare_check_verdict(const Table *table, Error *error);

/* The two algorithms have the same colours on every page. */
#define ALGORITHM_PALETTE ((Palette){{"lookahead", "lookback"}, 2})

/* Charts bandwidth by size for each problem, and then the fastest contestants. */
void compare_put_charts(Report *page, const Table *table);

/* The consecutive rows of one problem, over its sizes and contestants. */
typedef struct {
    const Table *table;
    size_t first, end;
} Series;

/* Finds the series that holds `row`. */
Series series_around(const Table *table, size_t row);

/* Whether two rows are of one card and agree in those ColumnRoles; and the rows beside one that do. */
bool series_rows_agree(const Table *table, size_t a, size_t b, uint32_t roles);
Series series_alike(const Table *table, size_t row, uint32_t roles);

/* False unless that contestant was timed at the size of `row`. */
bool series_times(const Series *series, size_t row, const char *contestant, Statistics *times);

typedef struct {
    bool known;      /* both algorithms ran, at two sizes or more, and undisturbed */
    bool overtakes;  /* lookahead is FAST at some size and all larger ones */
    bool throughout; /* at the smallest too */
    size_t row;      /* of the first such size */
    size_t before;   /* of the size below that, unless it wins throughout */
} Crossover;

Crossover series_crossover(const Series *series);

/* "between 2^20 and 2^24", "already at 2^16" or "at none of these sizes". */
ShortText crossover_text(const Table *table, Crossover crossover);

/* Whether the contestant `selected` only repeats lookback or lookahead, at every size. */
bool series_repeats_selected(const Series *series);

typedef struct {
    const char *name;   /* of the fastest contestant; NULL if nothing was timed */
    bool clear;         /* it is FAST against every other */
    bool selected_lost; /* the selected algorithm is SLOW against it */
} Winner;

/* Finds the fastest contestant at the size of `row`. */
Winner series_winner(const Series *series, size_t row);

#endif
