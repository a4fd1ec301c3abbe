/* What a parent and its worker share: a job in memory that both map, and messages back through a pipe.
 * A fault poisons a CUDA context for good and a hung kernel cannot be cancelled, so only workers touch a device. */
#ifndef ENGINE_WORKER_JOB_H
#define ENGINE_WORKER_JOB_H

#include "engine/compile/plan.h"
#include "engine/launch/device.h"
#include "engine/timing/sampler.h"
#include "util/tool.h"

#define WORKER_ARGUMENT "--internal-worker"

enum { WORKER_PIPE_DESCRIPTOR = 3 };

typedef struct Worker Worker;

/* A kind of job, as the worker sees it. Tasks and results are plain bytes, with no pointers. */
typedef struct {
    const char *name;
    size_t task_bytes, result_bytes;
    size_t state_bytes; /* zeroed, for `worker->state` */
    bool needs_no_device;
    bool times; /* it needs the sampler */
    /* Announces the task's kernels. NULL if it finds its own. */
    bool (*expect)(Worker *worker, const void *task, size_t number, Error *error);
    /* False ends this worker. */
    bool (*run)(Worker *worker, void *task, size_t number, void *result, Error *error);
    void (*close)(Worker *worker); /* may be NULL */
    bool only_lists_compilers;     /* so it goes on without one that does not answer */
} JobType;

/* After the settings come the user's arrays, by ArrayId, and then the tasks. */
enum { JOB_TASKS = MOST_ARRAYS, JOB_PARTS };

/* The parent may change a task while no worker runs. */
typedef struct {
    ShortText type;
    DeviceChoice device;
    Path kernels, sources[PLAN_MOST_SOURCES]; /* or empty */
    double timeout_seconds;
    SamplingGoal goal;
    size_t task_count, task_bytes;
    bool one_task_a_worker; /* a task leaves behind what only an exit frees */
    size_t first_task;      /* where a new worker starts */
    int32_t parent;
    Compilers compilers;
    Path scratch; /* for the worker's temporary files; the parent removes it however the worker ends */
    bool has_operator;
    OperatorSource operator_source; /* the parent's, which the tasks name by its label */
    size_t offsets[JOB_PARTS + 1];
} Job;

static inline void *job_part(Job *job, uint32_t part) {
    return (uint8_t *)job + job->offsets[part];
}

static inline void *job_task(Job *job, size_t number) {
    return (uint8_t *)job_part(job, JOB_TASKS) + number * job->task_bytes;
}

typedef enum {
    MESSAGE_READY, /* the device is open */
    MESSAGE_BLAME, /* what runs next is contestant `number` */
    MESSAGE_WATCH, /* kill me if the next message does not come in time */
    MESSAGE_UNWATCH,
    MESSAGE_PROGRESS, /* of the next task, in the form of its result */
    MESSAGE_RESULT,   /* of the next task */
    MESSAGE_BROKEN,   /* an Error: the task ended in a fault or a hang; the worker exits */
    MESSAGE_FATAL     /* an Error: the job cannot go on */
} MessageKind;

typedef struct {
    MessageKind kind;
    uint32_t number;
    size_t bytes; /* of the payload that follows */
} MessageHeader;

#endif
