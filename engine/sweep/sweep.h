/* A job in progress, as the parent sees it. Its table fills as the worker's results arrive. */
#ifndef ENGINE_SWEEP_SWEEP_H
#define ENGINE_SWEEP_SWEEP_H

#include "engine/input/input.h"
#include "engine/request/request.h"
#include "engine/table/rows.h"
#include "engine/worker/runner.h"

typedef enum { SWEEP_IDLE, SWEEP_RUNNING, SWEEP_DONE, SWEEP_FAILED } SweepState;

/* Why tasks were left undone. */
typedef enum { STOP_INTERRUPTED, STOP_FAIL_FAST, STOP_ERROR } StopCause;

typedef struct Sweep Sweep;

/* A job whose results are rows, as the parent sees it. */
typedef struct {
    const JobType *job;
    const TableKind *table;
    const char *doing, *done; /* "Verifying", "checked" */
    bool resumes;             /* the same command goes on after an interrupt */
    size_t state_bytes;       /* zeroed, for `sweep->own` */
    /* Appends the tasks, and may fill `input` with the user's arrays. */
    bool (*plan)(Sweep *sweep, const Request *request, const DeviceInfo *device, List *tasks, Input *input,
                 Error *error);
    double (*cost)(const Job *job, const void *task); /* in seconds, roughly */
    void (*on_result)(Sweep *sweep);
    void (*on_broken)(Sweep *sweep);
    void (*add_skipped)(Sweep *sweep, size_t task, const char *reason, Table *table);
    bool (*may_run)(Sweep *sweep); /* these five may be NULL */
    void (*on_progress)(Sweep *sweep);
    void (*on_stop)(Sweep *sweep);
    void (*release)(Sweep *sweep); /* what `own` holds */
    /* Goes on for about `wait_ms` with what follows the last task, and returns whether there is more. It may close the
     * runner, and says what it does in `activity`. */
    bool (*follow_up)(Sweep *sweep, int32_t wait_ms);
} SweepOps;

/* It starts as {0}. */
struct Sweep {
    const SweepOps *ops;
    void *own;
    SweepState state;
    Error error;  /* if it failed */
    Table table;  /* the results so far */
    Table undone; /* once it has stopped: a SKIP row for all that it left */
    Runner runner;
    Provenance provenance;
    Text warnings;                    /* lines about the plan */
    char notice[ERROR_MESSAGE_BYTES]; /* for the user; whoever shows it clears it */
    char activity[160];               /* more than sweep_progress says, if there is more */
    Text replay;                      /* what the replay commands of its rows have in common */
    bool was_disturbed;
    bool is_following_up;
    double started;
    double *costs; /* the estimated effort of all tasks up to and including each */
    size_t tasks, finished;
};

/* Plans the work and returns at once. The sweep is to be freed, even on failure. */
bool sweep_start(Sweep *sweep, const SweepOps *ops, const Request *request, const DeviceInfo *device, Error *error);

/* For a job that had no tasks at first, since it had to find something out: plans it again. */
bool sweep_plan(Sweep *sweep, const Request *request, const DeviceInfo *device, Error *error);

/* Takes in results for about `wait_ms`. */
void sweep_pump(Sweep *sweep, int32_t wait_ms);

/* Stops early, and keeps the rows so far. */
void sweep_stop(Sweep *sweep, StopCause cause);

/* What to save: the results, then a SKIP row for everything that has not run, so that a part never passes for the
 * whole. */
Table sweep_report(Sweep *sweep);
void sweep_free(Sweep *sweep);

/* "812/2400, about 12 s left" */
ShortText sweep_progress(const Sweep *sweep);

/* A sweep's first disturbance becomes a notice. */
void sweep_note_disturbance(Sweep *sweep, const Disturbance *disturbance);

void sweep_fail(Sweep *sweep, const Error *error);

bool provenance_take(Provenance *provenance, const Request *request, const DeviceInfo *device, Error *error);

Job job_settings(const Request *request);

/* The user's arrays and the tasks, as runner_open takes them. */
void job_parts(const Input *input, Blob tasks, Blob parts[JOB_PARTS]);

#endif
