/* The worker process: it opens the device, runs a job's tasks in order, and sends back each result. */
#ifndef ENGINE_WORKER_WORKER_H
#define ENGINE_WORKER_WORKER_H

#include "engine/engines/engine.h"
#include "engine/verify/fixture.h"
#include "engine/worker/job.h"

struct Worker {
    DeviceOps watched_ops; /* first, so that a device's ops lead back here */
    const DeviceOps *own_ops;
    const JobType *type;
    Job *job;
    Sources sources;
    Device *device;
    Engines engines;
    Fixture fixture;
    Sampler sampler;
    void *state;
};

/* For a process started with WORKER_ARGUMENT and then `memory`. The list of types ends with NULL. */
int32_t worker_main(const JobType *const *types, const char *memory);

/* If the worker now dies, that contestant is at fault. */
void worker_blame(uint32_t contestant);
void worker_report(const Worker *worker, const void *partial_result);

/* The data spec, with the job's arrays for its GIVEN patterns. */
DataSpec worker_data_spec(const Worker *worker, DataSpec data_spec);

#endif
