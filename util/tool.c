#include "util/tool.h"

#include "util/clock.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { POLL_MS = 100, MOST_OUTPUT_BYTES = 1 << 28 };

#define VARIABLE "SCANSCOPE_COMPILE_TIMEOUT"

/* These are the process's, since compiles start deep in many threads. */
static Compilers *reported;
static void (*on_overdue)(void);

void compilers_report_to(Compilers *shared, void (*end_process)(void)) {
    reported = shared;
    on_overdue = end_process;
}

bool compilers_read_limit(double *seconds, Error *error) {
    const char *const given = getenv(VARIABLE);
    return given == NULL || *given == '\0' || (text_to_double(given, seconds) && *seconds > 0) ||
           FAIL(error, ERROR_INPUT, VARIABLE ": '%.60s' is not a number of seconds above 0", given);
}

CompileTimer compile_begin(uint32_t limit_seconds) {
    double limit = limit_seconds;
    if (!compilers_read_limit(&limit, &(Error){0})) {
        limit = limit_seconds;
    }
    if (reported != NULL) {
        ++reported->running;
    }
    return (CompileTimer){limit, 0, clock_seconds()};
}

bool compile_is_overdue(CompileTimer *timer) {
    const double now = clock_seconds();
    timer->spent += MIN(now - timer->last, 1.0);
    timer->last = now;
    return timer->spent > timer->limit;
}

bool compile_end(const CompileTimer *timer, const char *compiler, Error *error) {
    static pthread_mutex_t first = PTHREAD_MUTEX_INITIALIZER;
    const bool in_time = timer->spent <= timer->limit;
    if (!in_time) {
        error_set(error, ERROR_UNAVAILABLE,
                  "%s did not finish in %g s; if this machine is only slow, set " VARIABLE " to more seconds", compiler,
                  timer->limit);
    }
    if (on_overdue != NULL && !in_time) {
        (void)pthread_mutex_lock(&first);
        reported->overdue = *error;
        on_overdue();
    }
    if (reported != NULL) {
        --reported->running;
    }
    return in_time;
}

void tool_complaint(const char *log, char *line, size_t size) {
    for (const char *cursor = log; text_split(&cursor, "\n", line, size);) {
        if (strstr(line, "error") != NULL || strstr(line, "fatal") != NULL) {
            return;
        }
    }
    (void)text_split(&log, "\n", line, size);
}

/* Starts the program in process group `group`, or as the leader of a new one if that is 0. */
static int32_t spawn(const char *const *arguments, int32_t input, int32_t output, pid_t group, pid_t *child) {
    char *const *argv = NULL;
    memcpy(&argv, &arguments, sizeof argv); /* posix_spawnp only reads them, but lacks the const */
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    (void)posix_spawn_file_actions_init(&actions);
    (void)posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
    (void)posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    (void)posix_spawn_file_actions_adddup2(&actions, output, STDERR_FILENO);
    (void)posix_spawnattr_init(&attributes);
    (void)posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
    (void)posix_spawnattr_setpgroup(&attributes, group);
    const int32_t cause = posix_spawnp(child, arguments[0], &actions, &attributes, argv, environ);
    (void)posix_spawnattr_destroy(&attributes);
    (void)posix_spawn_file_actions_destroy(&actions);
    return cause;
}

/* A tool starts programs of its own, and none may outlive us even if we are killed. So it joins the process group of a
 * shell, which kills that group once a pipe that only we hold is closed. */
typedef struct {
    int32_t lifeline[2], output[2], nothing;
    pid_t keeper, child;
} Running;

static int32_t start(const char *const *arguments, Running *running) {
    static const char *const keeper[] = {"/bin/sh", "-c", "read line; kill -KILL 0", NULL};
    *running = (Running){{-1, -1}, {-1, -1}, open("/dev/null", O_RDWR | O_CLOEXEC)};
    if (running->nothing < 0 || pipe2(running->lifeline, O_CLOEXEC) != 0 || pipe2(running->output, O_CLOEXEC) != 0) {
        return errno;
    }
    int32_t cause = spawn(keeper, running->lifeline[0], running->nothing, 0, &running->keeper);
    if (cause == 0) {
        (void)setpgid(running->keeper, 0); /* where a spawn returns early, as under qemu, it may not have done so yet */
        cause = spawn(arguments, running->nothing, running->output[1], running->keeper, &running->child);
    }
    (void)close(running->output[1]);
    running->output[1] = -1;
    return cause;
}

/* The tool's exit is what ends the wait: a server that it leaves behind may hold its output open. Returns the wait
 * status. */
static int32_t gather(Running *running, CompileTimer *timer, Text *output) {
    struct pollfd readable = {running->output[0], POLLIN, 0};
    int32_t status = -1;
    for (bool more = true; (more || running->child != 0) && !compile_is_overdue(timer);) {
        if (running->child != 0 && waitpid(running->child, &status, WNOHANG) != 0) {
            running->child = 0;
        }
        char block[4096];
        more = poll(&readable, 1, running->child == 0 ? 0 : readable.fd < 0 ? 1 : POLL_MS) > 0;
        const ssize_t got = more ? read(readable.fd, block, sizeof block) : -1;
        readable.fd = got == 0 ? -1 : readable.fd;
        text_add(output, block, got > 0 && output->length < MOST_OUTPUT_BYTES ? (size_t)got : 0);
    }
    return status;
}

static void finish(const Running *running) {
    const int32_t descriptors[] = {running->lifeline[0], running->lifeline[1], running->output[0], running->output[1],
                                   running->nothing};
    if (running->keeper != 0) {
        (void)kill(-running->keeper, SIGKILL);
        (void)TEMP_FAILURE_RETRY(waitpid(running->keeper, NULL, 0));
    }
    if (running->child != 0) {
        (void)kill(running->child, SIGKILL); /* it may have left the group */
        (void)TEMP_FAILURE_RETRY(waitpid(running->child, NULL, 0));
    }
    for (size_t i = 0; i < COUNT_OF(descriptors); ++i) {
        (void)close(descriptors[i]);
    }
}

bool tool_run_within(uint32_t limit_seconds, const char *const *arguments, Text *output, Error *error) {
    Running running;
    const size_t length_before = output->length;
    CompileTimer timer = compile_begin(limit_seconds);
    const int32_t cause = start(arguments, &running);
    const int32_t status = cause == 0 ? gather(&running, &timer, output) : -1;
    finish(&running);
    bool ok = compile_end(&timer, arguments[0], error) &&
              (cause == 0 || FAIL(error, ERROR_UNAVAILABLE, "cannot run %s: %s", arguments[0], strerror(cause)));
    output->length = ok ? output->length : length_before;
    text_put(output, ""); /* which ends the text there */
    if (ok && status != 0) {
        char complaint[ERROR_MESSAGE_BYTES];
        tool_complaint(text_string(output), complaint, sizeof complaint);
        ok = FAIL(error, ERROR_UNAVAILABLE, "%s failed: %s", arguments[0], complaint);
    }
    return ok;
}

bool tool_run(const char *const *arguments, Text *output, Error *error) {
    return tool_run_within(COMPILE_SECONDS, arguments, output, error);
}

bool shared_object_load(SharedObject *object, const Text *bytes, Error *error) {
    /* The descriptor stays open while it is loaded: the loader knows objects by path, so none may share a number. */
    *object = (SharedObject){NULL, memfd_create("scanscope-object", MFD_CLOEXEC)};
    if (object->descriptor < 0 || !write_all(object->descriptor, bytes->bytes, bytes->length)) {
        error_set(error, ERROR_UNAVAILABLE, "cannot hold compiled code in memory: %s", strerror(errno));
    } else {
        object->handle = dlopen(short_printf("/proc/self/fd/%d", object->descriptor).text, RTLD_NOW | RTLD_LOCAL);
        if (object->handle != NULL) {
            return true;
        }
        error_set(error, ERROR_UNAVAILABLE, "cannot load compiled code: %s", dlerror());
    }
    (void)close(object->descriptor);
    return false;
}

bool shared_object_find(const SharedObject *object, const char *name, void *function, Error *error) {
    void *const address = dlsym(object->handle, name);
    memcpy(function, &address, sizeof address);
    return address != NULL || FAIL(error, ERROR_UNAVAILABLE, "compiled code lacks %s", name);
}

void shared_object_unload(SharedObject *object) {
    if (object->handle != NULL) {
        (void)dlclose(object->handle);
        (void)close(object->descriptor);
        object->handle = NULL;
    }
}
