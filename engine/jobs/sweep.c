#include "engine/jobs/sweep.h"

#include "util/clock.h"

#include <poll.h>
#include <stdlib.h>
#include <unistd.h>

#define USUAL_SAMPLING_SECONDS 0.2

Job job_settings(JobKind kind, const Request *request, size_t tasks) {
    const double usual_timeout = request->device.emulated ? 120 : 10;
    Job job = {.kind = kind,
               .device = request->device,
               .timeout_seconds = request->timeout_seconds > 0 ? request->timeout_seconds : usual_timeout,
               .goal = {request->threshold_percent,
                        request->budget_seconds > 0 ? request->budget_seconds : USUAL_SAMPLING_SECONDS, request->seed,
                        SAMPLER_USUAL_ROUNDS},
               .task_count = tasks};
    FORMAT(job.kernels.text, "%s", request->kernels != NULL ? request->kernels : "");
    FORMAT(job.cccl.text, "%s", request->cccl != NULL ? request->cccl : "");
    return job;
}

static bool note_provenance(Provenance *provenance, const Request *request, const DeviceInfo *device, Error *error) {
    Sources sources;
    const bool ok = sources_load(&sources, request->kernels, error);
    *provenance = (Provenance){.device = *device, .kernel_hash = sources.hash, .seed = request->seed};
    sources_free(&sources);
    const time_t now = time(NULL);
    struct tm utc;
    (void)strftime(provenance->date.text, sizeof provenance->date.text, "%Y-%m-%dT%H:%M:%SZ", gmtime_r(&now, &utc));
    return ok;
}

bool sweep_begin(Sweep *sweep, const Request *request, const DeviceInfo *device, const Job *settings,
                 const Blob arrays[ARRAY_COUNT], double (*cost)(Job *job, size_t task), Error *error) {
    sweep->tasks = settings->task_count;
    sweep->costs = calloc(sweep->tasks + 1, sizeof *sweep->costs);
    if (!(sweep->costs != NULL || FAIL_NO_MEMORY(error)) ||
        !note_provenance(&sweep->provenance, request, device, error) ||
        !runner_open(&sweep->runner, settings, arrays, request->quiet, error)) {
        return false;
    }
    for (size_t task = 0; task < sweep->tasks; ++task) {
        sweep->costs[task] = (task > 0 ? sweep->costs[task - 1] : 0) + cost(sweep->runner.job, task);
    }
    sweep->state = SWEEP_RUNNING;
    sweep->started = clock_seconds();
    return true;
}

void sweep_pump(Sweep *sweep, int32_t wait_ms) {
    if (sweep->state == SWEEP_RUNNING && sweep->may_run != NULL && !sweep->may_run(sweep)) {
        (void)poll(NULL, 0, wait_ms);
        return;
    }
    const double until = clock_seconds() + MAX(wait_ms, 10) * 1e-3;
    for (double left = wait_ms * 1e-3; sweep->state == SWEEP_RUNNING && left >= 0;) {
        const RunnerEvent event = runner_next(&sweep->runner, MIN((int32_t)(left * 1e3), wait_ms));
        if (event == EVENT_NOTHING) {
            return;
        }
        if (event == EVENT_PROGRESS) {
            sweep->on_progress(sweep);
        } else if (event == EVENT_RESULT) {
            sweep->on_result(sweep);
        } else if (event == EVENT_BROKEN) {
            sweep->on_broken(sweep);
        } else if (event == EVENT_DONE) {
            sweep_stop(sweep, STOP_INTERRUPTED); /* with nothing left undone */
        } else {
            sweep_fail(sweep, &sweep->runner.payload.error);
        }
        sweep->finished = sweep->runner.next_task;
        left = until - clock_seconds();
    }
}

static Table list_undone(Sweep *sweep, StopCause cause) {
    static const struct {
        const char *name, *reason;
    } causes[] = {[STOP_INTERRUPTED] = {"interrupted", "interrupted"},
                  [STOP_FAIL_FAST] = {"fail_fast", "--fail-fast stopped the run"},
                  [STOP_ERROR] = {"error", NULL}};
    Table undone = table_new(sweep->table.kind);
    char reason[ERROR_MESSAGE_BYTES];
    FORMAT(reason, "%s%s", cause == STOP_ERROR ? "an error stopped the run: " : "",
           cause == STOP_ERROR ? sweep->error.message : causes[cause].reason);
    for (size_t task = sweep->runner.next_task; task < sweep->tasks; ++task) {
        sweep->add_skipped(sweep, task, reason, &undone);
    }
    table_fill(&undone, COLUMN_STOPPED, causes[cause].name);
    return undone;
}

Table sweep_report(Sweep *sweep) {
    Table report = sweep->table;
    report.cells = report.strings = (Text){0};
    report.rows = 0;
    table_append(&report, &sweep->table);
    table_append(&report, &sweep->undone);
    if (sweep->state == SWEEP_RUNNING) {
        Table undone = list_undone(sweep, STOP_INTERRUPTED);
        table_append(&report, &undone);
        table_free(&undone);
    }
    return report;
}

static void close_job(Sweep *sweep) {
    runner_close(&sweep->runner);
    if (sweep->search != NULL && sweep->search->lock >= 0) {
        (void)close(sweep->search->lock);
        sweep->search->lock = -1;
    }
}

void sweep_stop(Sweep *sweep, StopCause cause) {
    if (sweep->state == SWEEP_RUNNING) {
        sweep->undone = list_undone(sweep, cause);
        sweep->state = SWEEP_DONE;
    }
    close_job(sweep);
}

void sweep_fail(Sweep *sweep, const Error *error) {
    sweep->error = *error;
    sweep_stop(sweep, STOP_ERROR);
    sweep->state = SWEEP_FAILED;
}

void sweep_free(Sweep *sweep) {
    close_job(sweep);
    free(sweep->search);
    table_free(&sweep->undone);
    table_free(&sweep->table);
    text_free(&sweep->note);
    text_free(&sweep->warnings);
    free(sweep->costs);
    *sweep = (Sweep){0};
}

ShortText sweep_progress(const Sweep *sweep) {
    ShortText word;
    FORMAT(word.text, "%zu/%zu", sweep->finished, sweep->tasks);
    const double share = sweep->finished > 0 ? sweep->costs[sweep->finished - 1] / sweep->costs[sweep->tasks - 1] : 0;
    const double elapsed = clock_seconds() - sweep->started;
    if (share > 0.02 && elapsed > 1) {
        const double left = elapsed * (1 - share) / share;
        APPEND(word.text, left < 90 ? ", about %.0f s left" : ", about %.0f min left", left < 90 ? left : left / 60);
    }
    return word;
}
