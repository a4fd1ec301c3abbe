/* What a parent and its worker share: a job in memory that both map, and messages back through a pipe.
 * A fault poisons a CUDA context for good and a hung kernel cannot be cancelled, so only workers touch a device. */
#ifndef ENGINE_JOB_H
#define ENGINE_JOB_H

#include "engine/jobs/compare/match.h"
#include "engine/jobs/probe/inventory.h"
#include "engine/verify/case.h"
#include "tuning/search/study.h"

#define WORKER_ARGUMENT "--internal-worker"

enum { WORKER_JOB_DESCRIPTOR = 3, WORKER_PIPE_DESCRIPTOR = 4 };

/* With the type of their tasks and results. */
typedef enum {
    JOB_PROBE,   /* one empty task; an Inventory */
    JOB_VERIFY,  /* Case; Outcome */
    JOB_COMPARE, /* Match; MatchResult */
    JOB_TUNE,    /* Study, which the worker advances in place; the same */
    JOB_RUN      /* one Plan; an int64_t run count, with the output left in the job's arrays */
} JobKind;

typedef enum { ARRAY_TASKS, ARRAY_KEYS, ARRAY_VALUES, ARRAY_OUTPUT, ARRAY_LENGTHS, ARRAY_COUNT } JobArray;

/* The arrays follow it in memory. The parent may change a task while no worker runs. */
typedef struct {
    JobKind kind;
    DeviceChoice device;
    Path kernels, cccl; /* folders, or empty */
    double timeout_seconds;
    SamplingGoal goal;
    size_t task_count;
    size_t first_task; /* where a new worker starts */
    int32_t parent;
    Path scratch; /* for the worker's temporary files; the parent removes it however the worker ends */
    size_t offsets[ARRAY_COUNT + 1];
} Job;

static inline void *job_array(Job *job, JobArray array) {
    return (uint8_t *)job + job->offsets[array];
}

typedef enum {
    MESSAGE_READY, /* the device is open */
    MESSAGE_BLAME, /* what runs next is contestant `number` */
    MESSAGE_WATCH, /* kill me if the next message does not come in time */
    MESSAGE_UNWATCH,
    MESSAGE_PROGRESS, /* of the next task, in the form of its result */
    MESSAGE_RESULT,   /* of the next task */
    MESSAGE_BROKEN,   /* the task ended in a fault or a hang; the worker exits */
    MESSAGE_FATAL     /* the job cannot go on */
} MessageKind;

typedef struct {
    MessageKind kind;
    uint32_t number;
    size_t bytes; /* of the payload that follows */
} MessageHeader;

typedef union {
    Error error;
    Inventory inventory;
    Outcome outcome;
    MatchResult match;
    Study study;
    int64_t runs;
} Payload;

/* The worker's main function, for a process started with WORKER_ARGUMENT. */
int32_t worker_main(void);

#endif
