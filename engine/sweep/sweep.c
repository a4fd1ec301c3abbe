#include "engine/sweep/sweep.h"

#include "util/clock.h"
#include "util/memory.h"

#include <poll.h>
#include <unistd.h>

#define USUAL_SAMPLING_SECONDS 0.2

enum { WAITING_MS = 50 };

void job_parts(const Input *input, Blob tasks, Blob parts[JOB_PARTS]) {
    for (ArrayId id = 0; id < MOST_ARRAYS; ++id) {
        parts[id] = (Blob){input->arrays[id].bytes, input->arrays[id].length};
    }
    parts[JOB_TASKS] = tasks;
}

Job job_settings(const Request *request) {
    const double usual_timeout = request->device.emulated ? 120 : 10;
    Job job = {.device = request->device,
               .timeout_seconds = request->timeout_seconds > 0 ? request->timeout_seconds : usual_timeout,
               .goal = {request->threshold_percent,
                        request->budget_seconds > 0 ? request->budget_seconds : USUAL_SAMPLING_SECONDS, request->seed,
                        SAMPLER_USUAL_ROUNDS}};
    FORMAT(job.kernels.text, "%s", request->kernels != NULL ? request->kernels : "");
    for (Side side = 0; side < SIDE_COUNT; ++side) {
        const Subject subject = request_side(request, side);
        FORMAT(job.sources[side].text, "%s", subject_source(&subject));
        for (uint32_t i = 0; i < request->sides[side].file_count; ++i) {
            FORMAT(job.sources[request_place_of_file(side, i)].text, "%s", request->sides[side].files[i]);
        }
    }
    return job;
}

bool provenance_take(Provenance *provenance, const Request *request, const DeviceInfo *device, Error *error) {
    Sources sources;
    const bool ok = sources_load(&sources, request->kernels, error);
    *provenance = (Provenance){.device = *device, .kernel_hash = sources.hash, .seed = request->seed};
    sources_free(&sources);
    FORMAT(provenance->input, "%s", request->input != NULL ? request->input : "");
    if (request->offset_input != NULL) { /* other offsets are other data */
        APPEND(provenance->input, " --offsets %s", request->offset_input);
    }
    (void)gethostname(provenance->host, sizeof provenance->host - 1);
    const time_t now = time(NULL);
    struct tm utc;
    (void)strftime(provenance->date.text, sizeof provenance->date.text, "%Y-%m-%dT%H:%M:%SZ", gmtime_r(&now, &utc));
    return ok;
}

static bool open_job(Sweep *sweep, const Request *request, const DeviceInfo *device, Error *error) {
    const JobType *const type = sweep->ops->job;
    const Job settings = job_settings(request);
    List tasks = {0};
    Input input = {0};
    Blob parts[JOB_PARTS];
    bool ok = provenance_take(&sweep->provenance, request, device, error) &&
              sweep->ops->plan(sweep, request, device, &tasks, &input, error);
    text_put(&sweep->warnings, text_string(&input.warnings));
    job_parts(&input, (Blob){tasks.items, tasks.count * type->task_bytes}, parts);
    ok = ok && runner_open(&sweep->runner, type, &settings, parts, request->quiet, error);
    sweep->tasks = ok ? tasks.count : 0;
    list_free(&tasks);
    input_free(&input);
    return ok;
}

bool sweep_start(Sweep *sweep, const SweepOps *ops, const Request *request, const DeviceInfo *device, Error *error) {
    *sweep = (Sweep){.ops = ops, .own = memory_for(1, ops->state_bytes + 1), .table = table_new(ops->table)};
    return sweep_plan(sweep, request, device, error);
}

bool sweep_plan(Sweep *sweep, const Request *request, const DeviceInfo *device, Error *error) {
    runner_close(&sweep->runner);
    free(sweep->costs);
    sweep->costs = NULL;
    if (!open_job(sweep, request, device, error)) {
        return false;
    }
    sweep->costs = NEW_ARRAY(double, sweep->tasks);
    for (size_t task = 0; task < sweep->tasks; ++task) {
        sweep->costs[task] = (task > 0 ? sweep->costs[task - 1] : 0) +
                             sweep->ops->cost(sweep->runner.job, job_task(sweep->runner.job, task));
    }
    sweep->state = SWEEP_RUNNING;
    sweep->started = clock_seconds();
    return true;
}

void sweep_pump(Sweep *sweep, int32_t wait_ms) {
    if (sweep->state == SWEEP_RUNNING && sweep->ops->may_run != NULL && !sweep->ops->may_run(sweep)) {
        (void)poll(NULL, 0, MIN(wait_ms, WAITING_MS));
        return;
    }
    const double until = clock_seconds() + MAX(wait_ms, 10) * 1e-3;
    for (double left = wait_ms * 1e-3; sweep->state == SWEEP_RUNNING && left >= 0;) {
        const int32_t most_ms = MIN((int32_t)(left * 1e3), wait_ms);
        switch (sweep->is_following_up ? EVENT_DONE : runner_next(&sweep->runner, most_ms)) {
        case EVENT_NOTHING:
            return;
        case EVENT_PROGRESS:
            sweep->ops->on_progress(sweep);
            break;
        case EVENT_RESULT:
            sweep->ops->on_result(sweep);
            break;
        case EVENT_BROKEN:
            sweep->ops->on_broken(sweep);
            break;
        case EVENT_DONE:
            sweep->is_following_up = sweep->ops->follow_up != NULL && sweep->ops->follow_up(sweep, most_ms);
            if (!sweep->is_following_up) {
                sweep_stop(sweep, STOP_INTERRUPTED); /* no task is left, so the cause is never shown */
            } else if (wait_ms == 0) {               /* a screen would otherwise spin here */
                return;
            }
            break;
        case EVENT_FATAL:
            sweep_fail(sweep, &sweep->runner.error);
            break;
        }
        sweep->finished = sweep->runner.next_task;
        left = until - clock_seconds();
    }
}

static Table list_undone(Sweep *sweep, StopCause cause) {
    static const char *const names[] = {"interrupted", "fail_fast", "error"};
    static const char *const reasons[] = {"interrupted", "--fail-fast stopped the run", "an error stopped the run: "};
    Table undone = table_new(sweep->table.kind);
    char reason[ERROR_MESSAGE_BYTES];
    FORMAT(reason, "%s%s", reasons[cause], cause == STOP_ERROR ? sweep->error.message : "");
    for (size_t task = sweep->runner.next_task; task < sweep->tasks; ++task) {
        sweep->ops->add_skipped(sweep, task, reason, &undone);
    }
    table_fill(&undone, COLUMN_STOPPED, names[cause]);
    return undone;
}

Table sweep_report(Sweep *sweep) {
    Table report = table_copy(&sweep->table);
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
    if (sweep->own != NULL && sweep->ops->on_stop != NULL) {
        sweep->ops->on_stop(sweep);
    }
}

void sweep_stop(Sweep *sweep, StopCause cause) {
    if (sweep->state == SWEEP_RUNNING) {
        table_free(&sweep->undone);
        sweep->undone = list_undone(sweep, cause);
        sweep->state = SWEEP_DONE;
    }
    close_job(sweep);
}

void sweep_note_disturbance(Sweep *sweep, const Disturbance *disturbance) {
    if (disturbance->kind != DISTURBED_NOT && !sweep->was_disturbed) {
        FORMAT(sweep->notice, "warning: %s; such rows get no verdict", disturbance->detail);
        sweep->was_disturbed = true;
    }
}

void sweep_fail(Sweep *sweep, const Error *error) {
    sweep->error = *error;
    sweep_stop(sweep, STOP_ERROR);
    sweep->state = SWEEP_FAILED;
}

void sweep_free(Sweep *sweep) {
    close_job(sweep);
    if (sweep->own != NULL && sweep->ops->release != NULL) {
        sweep->ops->release(sweep);
    }
    free(sweep->own);
    table_free(&sweep->undone);
    table_free(&sweep->table);
    text_free(&sweep->replay);
    text_free(&sweep->warnings);
    free(sweep->costs);
    *sweep = (Sweep){0};
}

ShortText sweep_progress(const Sweep *sweep) {
    ShortText word = short_printf("%zu/%zu", sweep->finished, sweep->tasks);
    const double share = sweep->finished > 0 ? sweep->costs[sweep->finished - 1] / sweep->costs[sweep->tasks - 1] : 0;
    const double elapsed = clock_seconds() - sweep->started;
    if (share > 0.02 && elapsed > 1 && !sweep->is_following_up) {
        const double left = elapsed * (1 - share) / share;
        APPEND(word.text, left < 90 ? ", about %.0f s left" : ", about %.0f min left", left < 90 ? left : left / 60);
    }
    return word;
}
