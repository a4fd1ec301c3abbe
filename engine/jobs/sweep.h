/* A verification, comparison or search in progress. Its table fills as the worker's results arrive. */
#ifndef ENGINE_SWEEP_H
#define ENGINE_SWEEP_H

#include "engine/request/request.h"
#include "engine/table/rows.h"
#include "engine/worker/runner.h"

typedef enum { SWEEP_IDLE, SWEEP_RUNNING, SWEEP_DONE, SWEEP_FAILED } SweepState;

typedef struct {
    Study latest; /* of the problem in hand; it has no sizes before the first report */
    Path profile; /* where the rules go */
    bool by_class;
    size_t rules_saved;
    int32_t lock; /* on the GPU; negative if there is none */
    bool has_turn, has_waited;
} SearchRun;

/* Why tasks were left undone. */
typedef enum { STOP_INTERRUPTED, STOP_FAIL_FAST, STOP_ERROR } StopCause;

typedef struct Sweep Sweep;

/* It starts as {0}. */
struct Sweep {
    SweepState state;
    Error error;  /* if it failed */
    Table table;  /* the results so far */
    Table undone; /* once it has stopped: a SKIP row for all that it left */
    Runner runner;
    Provenance provenance;
    Text warnings;                    /* lines about the plan */
    char notice[ERROR_MESSAGE_BYTES]; /* for the user; whoever shows it clears it */
    char activity[160];               /* more than sweep_progress says, if there is more */
    Text note; /* verify: the flags that every replay needs. compare: the input's name. tune: the checkpoints' setup. */
    SearchRun *search;         /* tune */
    bool sized;                /* verify: sizes were given */
    bool formed;               /* verify: the form was given */
    Level level;               /* verify */
    bool fail_fast;            /* verify */
    uint32_t broken_in_kernel; /* verify: faults and hangs of the kernel in hand */
    double started;
    double *costs; /* the estimated effort of all tasks up to and including each */
    size_t tasks, finished;
    bool (*may_run)(Sweep *sweep); /* these two may be NULL */
    void (*on_progress)(Sweep *sweep);
    void (*on_result)(Sweep *sweep);
    void (*on_broken)(Sweep *sweep);
    void (*add_skipped)(Sweep *sweep, size_t task, const char *reason, Table *table);
};

/* These plan the work and return at once. */
bool sweep_verify(Sweep *sweep, const Request *request, const DeviceInfo *device, Error *error);
bool sweep_compare(Sweep *sweep, const Request *request, const DeviceInfo *device, Error *error);
bool sweep_tune(Sweep *sweep, const Request *request, const DeviceInfo *device, Error *error);

/* Takes in results for about `wait_ms`. */
void sweep_pump(Sweep *sweep, int32_t wait_ms);

/* Stops early, and keeps the rows so far. */
void sweep_stop(Sweep *sweep, StopCause cause);

/* What to save: the results, then a SKIP row for everything that has not run, so that a part never passes for the
 * whole.
 */
Table sweep_report(Sweep *sweep);
void sweep_free(Sweep *sweep);

/* "812/2400, 12 s left" */
ShortText sweep_progress(const Sweep *sweep);

/* For the planners. `cost` estimates a task in seconds. */
void sweep_fail(Sweep *sweep, const Error *error);
Job job_settings(JobKind kind, const Request *request, size_t tasks);
bool sweep_begin(Sweep *sweep, const Request *request, const DeviceInfo *device, const Job *settings,
                 const Blob arrays[ARRAY_COUNT], double (*cost)(Job *job, size_t task), Error *error);

#endif
