/* The worker process: it opens the device, runs the job's tasks in order, and sends back each result. */
#include "engine/emu/emulator.h"
#include "engine/jobs/tune/gpu_bench.h"
#include "engine/worker/job.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
    DeviceOps watched_ops; /* first, so that a device's ops lead back here */
    const DeviceOps *own_ops;
    Job *job;
    Sources sources;
    Device *device;
    Rig rig;
    Store store;
    Rivals rivals;
    Sampler sampler;
    GpuBench bench;
} Worker;

static void send_message(MessageKind kind, uint32_t number, const void *payload, size_t bytes) {
    const MessageHeader header = {kind, number, bytes};
    if (!write_all(WORKER_PIPE_DESCRIPTOR, &header, sizeof header) ||
        !write_all(WORKER_PIPE_DESCRIPTOR, payload, bytes)) {
        _exit(1);
    }
}

static void report_study(void *context, const Study *study) {
    (void)context;
    send_message(MESSAGE_PROGRESS, 0, study, sizeof *study);
}

/* The emulator spends its time in launch, a GPU in finish. */
static bool watched_launch(Device *device, void *kernel, const Launch *launch, Error *error) {
    send_message(MESSAGE_WATCH, 0, NULL, 0);
    const bool ok = ((const Worker *)device->ops)->own_ops->launch(device, kernel, launch, error);
    send_message(MESSAGE_UNWATCH, 0, NULL, 0);
    return ok;
}

static bool watched_finish(Device *device, Error *error) {
    send_message(MESSAGE_WATCH, 0, NULL, 0);
    const bool ok = ((const Worker *)device->ops)->own_ops->finish(device, error);
    send_message(MESSAGE_UNWATCH, 0, NULL, 0);
    return ok;
}

static bool open_device(Worker *worker, Error *error) {
    const Job *const job = worker->job;
    if (!sources_load(&worker->sources, job->kernels.text, error) ||
        !(job->device.emulated ? emulator_open(&worker->sources, &worker->device, error)
                               : gpu_open(job->device.index, &worker->sources, &worker->device, error))) {
        return false;
    }
    Device *const device = worker->device;
    worker->own_ops = device->ops;
    worker->watched_ops = *device->ops;
    if (job->device.emulated) {
        worker->watched_ops.launch = watched_launch;
    } else {
        worker->watched_ops.finish = watched_finish;
    }
    device->ops = &worker->watched_ops;
    device->patience_ms =
        (uint32_t)(job->timeout_seconds * 500); /* half, so that a kernel says why before it is killed */
    worker->rig.device = worker->store.device = device;
    worker->bench = (GpuBench){&worker->sampler, &worker->rig, report_study};
    worker->rivals = (Rivals){.sources = &worker->sources, .folder = job->cccl.text, .sm = device->info.limits.sm};
    return true;
}

static Recipe with_given_arrays(Job *job, Recipe recipe) {
    recipe.given_keys = job_array(job, ARRAY_KEYS);
    recipe.given_values = job_array(job, ARRAY_VALUES);
    return recipe;
}

static bool expect_case(Worker *worker, size_t task, Error *error) {
    const Case *const item = (const Case *)job_array(worker->job, ARRAY_TASKS) + task;
    return item->skip[0] != '\0' || case_expect_kernels(item, &worker->store, task, error);
}

static bool run_case(Worker *worker, size_t task, Payload *result, Error *error) {
    const Case *const item = (const Case *)job_array(worker->job, ARRAY_TASKS) + task;
    const char *skip = item->skip[0] != '\0' ? item->skip : NULL;
    if (skip == NULL && !case_run(item, &worker->rig, &worker->store, &skip, error)) {
        result->outcome = outcome_of(error);
        return error->kind == ERROR_WRONG || error->kind == ERROR_TOO_LARGE;
    }
    result->outcome = skip != NULL ? outcome_skip(skip) : (Outcome){STATUS_PASS, ""};
    return true;
}

static bool expect_match(Worker *worker, size_t task, Error *error) {
    return match_expect((const Match *)job_array(worker->job, ARRAY_TASKS) + task, &worker->store, &worker->rivals,
                        task, error);
}

static void blame(void *context, uint32_t contestant) {
    (void)context;
    send_message(MESSAGE_BLAME, contestant, NULL, 0);
}

static bool run_match(Worker *worker, size_t task, Payload *result, Error *error) {
    Match match = ((const Match *)job_array(worker->job, ARRAY_TASKS))[task];
    Arena arena = {&worker->rig, &worker->store, &worker->rivals, &worker->sampler, worker->job->goal, blame, NULL};
    arena.goal.seed += task;
    match.recipe = with_given_arrays(worker->job, match.recipe);
    if (match_run(&match, &arena, &result->match, error)) {
        return true;
    }
    for (uint32_t i = 0; i < match.count; ++i) {
        result->match.checks[i] =
            match.contestants[i].ruled_out.status == STATUS_PASS ? outcome_of(error) : match.contestants[i].ruled_out;
    }
    return error->kind == ERROR_TOO_LARGE;
}

static bool run_study(Worker *worker, size_t task, Payload *result, Error *error) {
    Study *const study = (Study *)job_array(worker->job, ARRAY_TASKS) + task;
    const bool ok = gpu_bench_search(&worker->bench, study, error);
    result->study = *study;
    return ok;
}

static bool expect_plan(Worker *worker, size_t task, Error *error) {
    return store_expect(&worker->store, job_array(worker->job, ARRAY_TASKS), task, error);
}

static bool fetch(const Worker *worker, void *to, RegionId region, uint64_t bytes, Error *error) {
    return worker->device->ops->download(worker->device, to, worker->rig.regions[region].address, bytes, error);
}

static bool run_plan(Worker *worker, size_t task, Payload *result, Error *error) {
    (void)task;
    const Plan *const plan = job_array(worker->job, ARRAY_TASKS);
    const Problem *const problem = &plan->problem;
    const Recipe recipe = with_given_arrays(worker->job, (Recipe){.values = VALUES_GIVEN, .keys = KEYS_GIVEN});
    Rig *const rig = &worker->rig;
    void *kernel = NULL;
    Launch launch;
    if (!store_get(&worker->store, plan, &kernel, error) || !rig_place(rig, problem, &(Placement){0}, error)) {
        return false;
    }
    const Buffers buffers = rig_buffers(rig);
    result->runs = (int64_t)problem->n;
    if (!rig_new_workspace(rig, geometry_workspace_bytes(&plan->geometry, problem->n), error) ||
        !launch_prepare(&launch, plan, &buffers, &rig->workspace, worker->device->info.sm_count, error) ||
        !rig_fill_inputs(rig, problem, &recipe, error) || !launch_start(worker->device, kernel, &launch, error) ||
        !worker->device->ops->finish(worker->device, error) ||
        !fetch(worker, &result->runs, REGION_RUN_COUNT, rig->regions[REGION_RUN_COUNT].bytes, error)) {
        return false;
    }
    if (result->runs < -1 || result->runs > (int64_t)problem->n) {
        return FAIL(error, ERROR_WRONG, "the kernel gave an impossible run count");
    }
    const uint64_t count = (uint64_t)MAX(result->runs, 0);
    return fetch(worker, job_array(worker->job, ARRAY_OUTPUT), REGION_OUTPUT, count * TYPES[problem->type].bytes,
                 error) &&
           fetch(worker, job_array(worker->job, ARRAY_LENGTHS), REGION_LENGTHS, count * problem_length_bytes(problem),
                 error);
}

static const struct {
    bool (*expect)(Worker *worker, size_t task, Error *error); /* NULL if the task finds its own kernels */
    bool (*run)(Worker *worker, size_t task, Payload *result, Error *error); /* false ends this worker */
    size_t result_bytes;
    bool times;
} kinds[] = {
    [JOB_VERIFY] = {expect_case, run_case, sizeof(Outcome)},
    [JOB_COMPARE] = {expect_match, run_match, sizeof(MatchResult), true},
    [JOB_TUNE] = {NULL, run_study, sizeof(Study), true},
    [JOB_RUN] = {expect_plan, run_plan, sizeof(int64_t)},
};

static bool run_tasks(Worker *worker, Payload *result, Error *error) {
    const Job *const job = worker->job;
    bool ok = open_device(worker, error);
    for (size_t task = job->first_task; ok && task < job->task_count; ++task) {
        ok = kinds[job->kind].expect == NULL || kinds[job->kind].expect(worker, task, error);
    }
    if (!ok || !store_start(&worker->store, error) || !rivals_start(&worker->rivals, error) ||
        (kinds[job->kind].times && !sampler_open(&worker->sampler, gpu_of(worker->device), error))) {
        return false;
    }
    send_message(MESSAGE_READY, 0, NULL, 0);
    for (size_t task = job->first_task; task < job->task_count; ++task) {
        if (!kinds[job->kind].run(worker, task, result, error)) {
            return false;
        }
        send_message(MESSAGE_RESULT, 0, result, kinds[job->kind].result_bytes);
        store_retire(&worker->store, task);
    }
    return true;
}

static Job *map_job(void) {
    struct stat status;
    if (fstat(WORKER_JOB_DESCRIPTOR, &status) != 0 || (size_t)status.st_size < sizeof(Job)) {
        return NULL;
    }
    void *const memory =
        mmap(NULL, (size_t)status.st_size, PROT_READ | PROT_WRITE, MAP_SHARED, WORKER_JOB_DESCRIPTOR, 0);
    (void)fcntl(WORKER_JOB_DESCRIPTOR, F_SETFD, FD_CLOEXEC);
    (void)fcntl(WORKER_PIPE_DESCRIPTOR, F_SETFD, FD_CLOEXEC); /* or a compiler would hold it open after a crash */
    return memory != MAP_FAILED ? memory : NULL;
}

int32_t worker_main(void) {
    Worker worker = {.job = map_job()};
    if (worker.job == NULL) {
        (void)fputs("scanscope: " WORKER_ARGUMENT " is only for scanscope's own use\n", stderr);
        return 2;
    }
    /* The parent may have died before the request to die with it. Crashes are expected, and need no core file. */
    if (prctl(PR_SET_PDEATHSIG, SIGKILL) != 0 || getppid() != worker.job->parent) {
        return 1;
    }
    (void)setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    if (worker.job->scratch.text[0] != '\0') {
        (void)setenv("TMPDIR", worker.job->scratch.text, 1);
    }
    Payload result = {0};
    Error error = {0};
    if (worker.job->kind == JOB_PROBE) {
        inventory_take(&result.inventory);
        send_message(MESSAGE_RESULT, 0, &result, sizeof result.inventory);
        return 0;
    }
    if (!run_tasks(&worker, &result, &error)) {
        const bool broken = error.kind == ERROR_FAULT || error.kind == ERROR_HANG;
        send_message(broken ? MESSAGE_BROKEN : MESSAGE_FATAL, 0, &error, sizeof error);
        _exit(0); /* compilers may still be running, and the device may be beyond cleaning up */
    }
    gpu_bench_free(&worker.bench);
    sampler_close(&worker.sampler);
    rivals_free(&worker.rivals);
    store_free(&worker.store);
    rig_free(&worker.rig);
    worker.own_ops->close(worker.device);
    sources_free(&worker.sources);
    return 0;
}
