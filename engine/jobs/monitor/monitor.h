/* Reads one card's health again and again, in a worker of its own that has no CUDA context. */
#ifndef ENGINE_JOBS_MONITOR_MONITOR_H
#define ENGINE_JOBS_MONITOR_MONITOR_H

#include "engine/health/health.h"
#include "engine/worker/runner.h"

typedef struct {
    double begun; /* by clock_seconds, which all processes share */
    Health health;
} Reading;

/* It starts as {0}. */
typedef struct {
    Runner runner;
    Reading latest; /* `begun` is 0 before the first */
    Error missing;  /* why there are no more; its kind is ERROR_NONE while there are */
} Monitor;

void monitor_start(Monitor *monitor, const DeviceInfo *device);

/* Takes in one reading, without waiting. False if there is none. */
bool monitor_next(Monitor *monitor);

static inline bool monitor_is_running(const Monitor *monitor) {
    return monitor->runner.job != NULL;
}

void monitor_stop(Monitor *monitor);

extern const JobType MONITOR_JOB;

#endif
