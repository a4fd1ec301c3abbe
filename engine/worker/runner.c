#include "engine/worker/runner.h"

#include "engine/worker/suspend.h"
#include "util/clock.h"
#include "util/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/shm.h>
#include <sys/wait.h>
#include <unistd.h>

enum { FIRST_FREE_DESCRIPTOR = 10, EXIT_WAIT_MS = 5000, REAP_SECONDS = 15, PIPE_BYTES = 1 << 20 };

static bool system_error(const char *doing, int32_t cause, Error *error) {
    return FAIL(error, ERROR_UNAVAILABLE, "cannot %s: %s", doing, strerror(cause));
}

/* System V's shared memory, since every other kind is a file to `ulimit -f`. It is removed at once, so that it goes
 * with its last user; Linux still lets a worker attach it. Returns NULL if there is none. */
static Job *share_memory(size_t bytes, int32_t *id) {
    *id = shmget(IPC_PRIVATE, bytes, SHM_NORESERVE | 0600);
    if (*id < 0) {
        return NULL;
    }
    void *const memory = shmat(*id, NULL, 0);
    (void)shmctl(*id, IPC_RMID, NULL);
    return (intptr_t)memory != -1 ? memory : NULL;
}

bool runner_open(Runner *runner, const JobType *type, const Job *settings, const Blob parts[JOB_PARTS], bool quiet,
                 Error *error) {
    Job job = *settings;
    job.type = short_printf("%s", type->name);
    job.task_bytes = type->task_bytes;
    job.task_count = parts[JOB_TASKS].length / type->task_bytes;
    job.parent = getpid();
    job.has_operator = operator_file_latest() != NULL;
    if (job.has_operator) {
        job.operator_source = operator_file_latest()->source;
    }
    job.offsets[0] = (sizeof job + 63) / 64 * 64;
    for (uint32_t i = 0; i < JOB_PARTS; ++i) {
        job.offsets[i + 1] = job.offsets[i] + (parts[i].length + 63) / 64 * 64;
    }
    *runner = (Runner){.pipe = -1, .quiet = quiet, .type = type};
    Job *const memory = share_memory(job.offsets[JOB_PARTS], &runner->memory);
    if (memory == NULL) {
        return system_error("share memory with a worker", errno, error);
    }
    runner->result = memory_for(1, type->result_bytes);
    Error ignored; /* without one, whatever needs a folder says so */
    if (!folder_create_temporary(&job.scratch, &ignored)) {
        job.scratch.text[0] = '\0';
    }
    runner->job = memory;
    *runner->job = job;
    for (uint32_t i = 0; i < JOB_PARTS; ++i) {
        if (parts[i].bytes != NULL) {
            memcpy(job_part(runner->job, i), parts[i].bytes, parts[i].length);
        }
    }
    return true;
}

/* In a process group of its own, so that Ctrl-C reaches only the parent. */
static int32_t spawn(Runner *runner, int32_t pipe_end) {
    char name[] = "scanscope";
    char argument[] = WORKER_ARGUMENT;
    ShortText memory = short_printf("%d", runner->memory);
    char *const argv[] = {name, argument, memory.text, NULL};
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    (void)posix_spawn_file_actions_init(&actions);
    (void)posix_spawn_file_actions_adddup2(&actions, pipe_end, WORKER_PIPE_DESCRIPTOR);
    for (int32_t standard = STDIN_FILENO; standard <= (runner->quiet ? STDERR_FILENO : STDOUT_FILENO); ++standard) {
        (void)posix_spawn_file_actions_addopen(&actions, standard, "/dev/null", O_RDWR, 0);
    }
    (void)posix_spawnattr_init(&attributes);
    (void)posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
    const int32_t cause = posix_spawn(&runner->worker, "/proc/self/exe", &actions, &attributes, argv, environ);
    (void)posix_spawnattr_destroy(&attributes);
    (void)posix_spawn_file_actions_destroy(&actions);
    return cause;
}

static bool start_worker(Runner *runner, Error *error) {
    int32_t ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0) {
        return system_error("start a worker", errno, error);
    }
    (void)fcntl(ends[0], F_SETPIPE_SZ, PIPE_BYTES); /* so that a worker need not wait for a screen to read a study */
    /* Above the descriptors that the worker is given, so that placing one cannot close it. */
    const int32_t pipe_end = fcntl(ends[1], F_DUPFD_CLOEXEC, FIRST_FREE_DESCRIPTOR);
    (void)close(ends[1]);
    runner->job->first_task = runner->next_task;
    runner->job->compilers.running = 0;
    runner->job->compilers.overdue.kind = ERROR_NONE;
    runner->pipe = ends[0];
    runner->ready = false;
    runner->deadline = 0;
    runner->received = 0;
    runner->blamed = UINT32_MAX;
    const int32_t cause = spawn(runner, pipe_end);
    (void)close(pipe_end);
    if (cause != 0) {
        runner->worker = 0;
        (void)close(runner->pipe);
        return system_error("start a worker", cause, error);
    }
    suspend_follow(runner->worker);
    return true;
}

/* A process that is stuck in the driver outlives SIGKILL, and must not hold up its parent for good. */
static int32_t reap(int32_t worker) {
    const double deadline = clock_seconds() + REAP_SECONDS;
    int32_t status = 0;
    while (waitpid(worker, &status, WNOHANG) == 0 && clock_seconds() < deadline) {
        (void)poll(NULL, 0, 1);
    }
    return status;
}

/* Returns its wait status. One that is already exiting keeps its own. */
static int32_t stop_worker(Runner *runner, bool at_once) {
    int32_t status = 0;
    if (runner->worker != 0) {
        if (!at_once) {
            (void)poll(&(struct pollfd){runner->pipe, POLLIN, 0}, 1, EXIT_WAIT_MS);
        }
        (void)kill(-runner->worker, SIGKILL);
        suspend_forget(runner->worker);
        status = reap(runner->worker);
        (void)close(runner->pipe);
        runner->worker = 0;
    }
    return status;
}

static RunnerEvent worker_died(Runner *runner) {
    const int32_t status = stop_worker(runner, true);
    Error *const error = &runner->error;
    if (runner->job->compilers.overdue.kind != ERROR_NONE) {
        *error = runner->job->compilers.overdue;
        return EVENT_FATAL;
    }
    const bool killed = WIFSIGNALED(status) && (WTERMSIG(status) == SIGKILL || WTERMSIG(status) == SIGTERM);
    const bool is_fault = runner->ready && !(killed && runner->ends_if_killed);
    const ErrorKind kind = is_fault ? ERROR_FAULT : ERROR_UNAVAILABLE;
    if (WIFSIGNALED(status)) {
        error_set(error, kind, "the worker died: %s", strsignal(WTERMSIG(status)));
    } else {
        error_set(error, kind, "the worker exited with status %d", WEXITSTATUS(status));
    }
    return is_fault ? EVENT_BROKEN : EVENT_FATAL;
}

static RunnerEvent handle_message(Runner *runner) {
    runner->received = 0;
    runner->deadline = runner->header.kind == MESSAGE_WATCH ? clock_seconds() + runner->job->timeout_seconds : 0;
    switch (runner->header.kind) {
    case MESSAGE_READY:
        runner->ready = true;
        return EVENT_NOTHING;
    case MESSAGE_BLAME:
        runner->blamed = runner->header.number;
        return EVENT_NOTHING;
    case MESSAGE_PROGRESS:
        return EVENT_PROGRESS;
    case MESSAGE_RESULT:
        runner->blamed = UINT32_MAX;
        ++runner->next_task;
        if (runner->job->one_task_a_worker) {
            (void)stop_worker(runner, false);
        }
        return EVENT_RESULT;
    case MESSAGE_BROKEN:
    case MESSAGE_FATAL:
        (void)stop_worker(runner, true);
        return runner->header.kind == MESSAGE_BROKEN && runner->ready ? EVENT_BROKEN : EVENT_FATAL;
    case MESSAGE_WATCH:
    case MESSAGE_UNWATCH:
        break;
    }
    return EVENT_NOTHING;
}

static bool carries_error(const MessageHeader *header) {
    return header->kind == MESSAGE_BROKEN || header->kind == MESSAGE_FATAL;
}

static RunnerEvent receive(Runner *runner) {
    const size_t header_bytes = sizeof runner->header;
    const bool in_header = runner->received < header_bytes;
    const size_t wanted = header_bytes + (in_header ? 0 : runner->header.bytes) - runner->received;
    uint8_t *const payload = carries_error(&runner->header) ? (uint8_t *)&runner->error : runner->result;
    uint8_t *const to =
        in_header ? (uint8_t *)&runner->header + runner->received : payload + (runner->received - header_bytes);
    const ssize_t got = TEMP_FAILURE_RETRY(read(runner->pipe, to, wanted));
    runner->received += got > 0 ? (size_t)got : 0;
    const size_t room = carries_error(&runner->header) ? sizeof runner->error : runner->type->result_bytes;
    if (got <= 0 || (runner->received >= header_bytes && runner->header.bytes > room)) {
        return worker_died(runner);
    }
    const bool whole = runner->received >= header_bytes && runner->received == header_bytes + runner->header.bytes;
    return whole ? handle_message(runner) : EVENT_NOTHING;
}

RunnerEvent runner_next(Runner *runner, int32_t wait_ms) {
    runner->task = runner->next_task;
    if (runner->next_task == runner->job->task_count) {
        return EVENT_DONE;
    }
    if (runner->worker == 0 && !start_worker(runner, &runner->error)) {
        return EVENT_FATAL;
    }
    const double until = clock_seconds() + wait_ms * 1e-3;
    RunnerEvent event = EVENT_NOTHING;
    int32_t ready = 1;
    while (event == EVENT_NOTHING && ready > 0) {
        const double left = MAX(until - clock_seconds(), 0);
        ready = poll(&(struct pollfd){runner->pipe, POLLIN, 0}, 1, (int32_t)(left * 1e3));
        event = ready > 0 ? receive(runner) : EVENT_NOTHING;
    }
    if (runner->suspensions != suspend_count()) { /* a worker that was stopped has not hung */
        runner->suspensions = suspend_count();
        runner->deadline = runner->deadline != 0 ? clock_seconds() + runner->job->timeout_seconds : 0;
    }
    if (ready == 0 && runner->deadline != 0 && clock_seconds() > runner->deadline) {
        (void)stop_worker(runner, true);
        error_set(&runner->error, ERROR_HANG, "the kernel was still running after %g s, and was killed",
                  runner->job->timeout_seconds);
        return EVENT_BROKEN;
    }
    return event;
}

bool runner_is_compiling(const Runner *runner) {
    return runner->worker != 0 && runner->job->compilers.running > 0;
}

void runner_skip(Runner *runner) {
    ++runner->next_task;
}

void runner_close(Runner *runner) {
    if (runner->job != NULL) {
        /* After its last task a worker may leave by itself, so that a profiler attached to it can report. */
        (void)stop_worker(runner, runner->next_task < runner->job->task_count || runner->type->needs_no_device ||
                                      runner->quiet);
        if (runner->job->scratch.text[0] != '\0') {
            folder_remove(runner->job->scratch.text);
        }
        (void)shmdt(runner->job);
        free(runner->result);
        runner->job = NULL;
    }
}
