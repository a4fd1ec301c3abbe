#include "engine/worker/worker.h"

#include "engine/emu/emulator.h"
#include "util/memory.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/shm.h>
#include <unistd.h>

static void send_message(MessageKind kind, uint32_t number, const void *payload, size_t bytes) {
    const MessageHeader header = {kind, number, bytes};
    if (!write_all(WORKER_PIPE_DESCRIPTOR, &header, sizeof header) ||
        !write_all(WORKER_PIPE_DESCRIPTOR, payload, bytes)) {
        _exit(1);
    }
}

void worker_blame(uint32_t contestant) {
    send_message(MESSAGE_BLAME, contestant, NULL, 0);
}

void worker_report(const Worker *worker, const void *partial_result) {
    send_message(MESSAGE_PROGRESS, 0, partial_result, worker->type->result_bytes);
}

/* With several threads, the time runs from the last that began. */
static void watch(bool begins) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static uint32_t waiting;
    (void)pthread_mutex_lock(&lock);
    waiting = begins ? waiting + 1 : waiting - 1;
    if (begins || waiting == 0) {
        send_message(begins ? MESSAGE_WATCH : MESSAGE_UNWATCH, 0, NULL, 0);
    }
    (void)pthread_mutex_unlock(&lock);
}

/* The emulator spends its time in launch, a GPU in finish. */
static bool watched_launch(Device *device, void *kernel, const Launch *launch, Error *error) {
    watch(true);
    const bool ok = ((const Worker *)device->ops)->own_ops->launch(device, kernel, launch, error);
    watch(false);
    return ok;
}

static bool watched_finish(Device *device, Error *error) {
    watch(true);
    const bool ok = ((const Worker *)device->ops)->own_ops->finish(device, error);
    watch(false);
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
    device->watch = watch;
    device->patience_ms =
        (uint32_t)(job->timeout_seconds * 500); /* half, so that a kernel says why before it is killed */
    worker->fixture.device = device;
    worker->engines = (Engines){device, job->sources, worker->type->times};
    return true;
}

DataSpec worker_data_spec(const Worker *worker, DataSpec data_spec) {
    for (ArrayId id = 0; id < MOST_ARRAYS; ++id) {
        data_spec.given[id] = job_part(worker->job, id);
    }
    return data_spec;
}

static bool get_ready(Worker *worker, Error *error) {
    Job *const job = worker->job;
    const JobType *const type = worker->type;
    bool ok = open_device(worker, error);
    for (size_t task = job->first_task; ok && type->expect != NULL && task < job->task_count; ++task) {
        ok = type->expect(worker, job_task(job, task), task, error);
    }
    if (!ok || !engines_start(&worker->engines, error) ||
        (type->times && !sampler_open(&worker->sampler, gpu_of(worker->device), error))) {
        return false;
    }
    send_message(MESSAGE_READY, 0, NULL, 0);
    return true;
}

static bool run_tasks(Worker *worker, Error *error) {
    Job *const job = worker->job;
    const JobType *const type = worker->type;
    void *const result = memory_for(1, type->result_bytes);
    worker->state = memory_for(1, type->state_bytes + 1);
    bool ok = type->needs_no_device || get_ready(worker, error);
    const size_t end = job->one_task_a_worker ? job->first_task + 1 : job->task_count;
    for (size_t task = job->first_task; ok && task < end; ++task) {
        ok = type->run(worker, job_task(job, task), task, result, error);
        if (ok) {
            send_message(MESSAGE_RESULT, 0, result, type->result_bytes);
            engines_retire(&worker->engines, task);
        }
    }
    free(result);
    return ok;
}

static void close_all(Worker *worker) {
    if (worker->type->close != NULL) {
        worker->type->close(worker);
    }
    free(worker->state);
    if (worker->device != NULL) {
        sampler_close(&worker->sampler);
        engines_close(&worker->engines);
        fixture_free(&worker->fixture);
        worker->own_ops->close(worker->device);
        sources_free(&worker->sources);
    }
}

static Job *attach_job(const char *memory) {
    uint64_t id = 0;
    struct shmid_ds status;
    if (!text_to_u64(memory, &id) || shmctl((int32_t)id, IPC_STAT, &status) != 0 || status.shm_segsz < sizeof(Job)) {
        return NULL;
    }
    void *const job = shmat((int32_t)id, NULL, 0);
    (void)fcntl(WORKER_PIPE_DESCRIPTOR, F_SETFD, FD_CLOEXEC); /* or a compiler would hold it open after a crash */
    return (intptr_t)job != -1 ? job : NULL;
}

/* The job ends here, so that no caller takes an overdue compile for the fault of a kernel, a policy or a card. */
static void give_up_on_compiler(void) {
    _exit(1);
}

/* It does not clean up: compilers may still be running, and the device or the process may be beyond that. */
static void end_with(const Error *error) {
    send_message(error_spoils_device(error) ? MESSAGE_BROKEN : MESSAGE_FATAL, 0, error, sizeof *error);
    _exit(0);
}

int32_t worker_main(const JobType *const *types, const char *memory) {
    Worker worker = {.job = attach_job(memory)};
    for (; worker.job != NULL && *types != NULL; ++types) {
        worker.type = strcmp((*types)->name, worker.job->type.text) == 0 ? *types : worker.type;
    }
    if (worker.type == NULL) {
        (void)fputs("scanscope: " WORKER_ARGUMENT " is only for scanscope's own use\n", stderr);
        return 2;
    }
    /* The parent may have died before the request to die with it. Crashes are expected, and need no core file. */
    if (prctl(PR_SET_PDEATHSIG, SIGKILL) != 0 || getppid() != worker.job->parent) {
        return 1;
    }
    compilers_report_to(&worker.job->compilers, worker.type->only_lists_compilers ? NULL : give_up_on_compiler);
    crashes_report_to(end_with);
    (void)setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    if (worker.job->scratch.text[0] != '\0') {
        (void)setenv("TMPDIR", worker.job->scratch.text, 1);
    }
    Error error = {0};
    const OperatorFile *file = NULL;
    if ((worker.job->has_operator && !operator_file_add(&worker.job->operator_source, &file, &error)) ||
        !run_tasks(&worker, &error)) {
        end_with(&error);
    }
    close_all(&worker);
    return 0;
}
