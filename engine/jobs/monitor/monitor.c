#include "engine/jobs/monitor/monitor.h"

#include "engine/health/health.h"
#include "engine/worker/worker.h"
#include "util/clock.h"

#include <poll.h>

enum { PERIOD_MS = 250 };

/* The task is the card's UUID. It ends only when the worker is killed. */
static bool run(Worker *worker, void *task, size_t number, void *result, Error *error) {
    (void)number;
    Reading *const reading = result;
    Nvml nvml;
    if (!nvml_open(&nvml, error) || !nvml_choose(&nvml, ((const ShortText *)task)->text, error)) {
        return false;
    }
    nvml_watch_xids(&nvml);
    for (;;) {
        reading->begun = clock_seconds();
        reading->health = nvml_health(&nvml);
        reading->health.xids = nvml_xids(&nvml);
        worker_report(worker, reading);
        (void)poll(NULL, 0, PERIOD_MS);
    }
}

const JobType MONITOR_JOB = {"monitor", sizeof(ShortText), sizeof(Reading), .needs_no_device = true, .run = run};

void monitor_start(Monitor *monitor, const DeviceInfo *device) {
    const Blob parts[JOB_PARTS] = {[JOB_TASKS] = {&device->uuid, sizeof device->uuid}};
    *monitor = (Monitor){.latest = {0, health_unknown()}};
    if (device->choice.emulated) {
        error_set(&monitor->missing, ERROR_UNAVAILABLE, "the emulator has no sensors");
    } else {
        (void)runner_open(&monitor->runner, &MONITOR_JOB, &(Job){0}, parts, true, &monitor->missing);
    }
}

bool monitor_next(Monitor *monitor) {
    const RunnerEvent event = monitor_is_running(monitor) ? runner_next(&monitor->runner, 0) : EVENT_NOTHING;
    if (event == EVENT_PROGRESS) {
        monitor->latest = *(const Reading *)monitor->runner.result;
    } else if (event != EVENT_NOTHING) {
        monitor->missing = monitor->runner.error;
        monitor_stop(monitor);
    }
    return event == EVENT_PROGRESS;
}

void monitor_stop(Monitor *monitor) {
    runner_close(&monitor->runner);
}
