/* The parent's side of a job: it starts workers, watches them, and hands over their results without blocking. */
#ifndef ENGINE_RUNNER_H
#define ENGINE_RUNNER_H

#include "engine/worker/job.h"

typedef struct {
    const void *bytes; /* NULL for zeros */
    size_t length;
} Blob;

typedef enum {
    EVENT_NOTHING,  /* yet */
    EVENT_PROGRESS, /* `result` is how far `task` has got */
    EVENT_RESULT,   /* `result` is that of `task` */
    EVENT_BROKEN,   /* `error` says how `task` ended. A new worker repeats it, unless runner_skip is called. */
    EVENT_FATAL,    /* `error` says why the job is over */
    EVENT_DONE
} RunnerEvent;

typedef struct {
    Job *job; /* NULL when closed */
    const JobType *type;
    int32_t memory; /* the id of the job's shared memory */
    int32_t pipe;
    int32_t worker;      /* its process id, or 0 */
    bool quiet;          /* for a screen: the worker's standard error is discarded, and its exit is not awaited */
    bool ends_if_killed; /* a worker that someone else kills ends the job, and is no fault of its task */
    bool ready;
    double deadline; /* 0 while nothing is watched */
    uint32_t suspensions;
    uint32_t blamed; /* the worker's last MESSAGE_BLAME in this task; UINT32_MAX for none */
    size_t task;     /* of the last event */
    size_t next_task;
    size_t received; /* bytes of the next message */
    MessageHeader header;
    void *result; /* until the runner is closed */
    Error error;
} Runner;

/* Copies the job's settings, arrays and tasks. The first worker starts in runner_next. */
bool runner_open(Runner *runner, const JobType *type, const Job *settings, const Blob parts[JOB_PARTS], bool quiet,
                 Error *error);

/* Waits at most `wait_ms` for an event; a signal cuts that short. */
RunnerEvent runner_next(Runner *runner, int32_t wait_ms);
void runner_skip(Runner *runner);

/* Its silence then says nothing about the device, and the compiler has a time limit of its own. */
bool runner_is_compiling(const Runner *runner);

/* Ends any worker, and its compilers. Harmless on a zeroed runner. */
void runner_close(Runner *runner);

#endif
