#include "util/tool.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

void tool_complaint(const char *log, char *line, size_t size) {
    for (const char *cursor = log; text_split(&cursor, "\n", line, size);) {
        if (strstr(line, "error") != NULL || strstr(line, "fatal") != NULL) {
            return;
        }
    }
    (void)text_split(&log, "\n", line, size);
}

static int32_t spawn(const char *const *arguments, int32_t output, pid_t *child) {
    char *const *argv = NULL;
    memcpy(&argv, &arguments, sizeof argv); /* posix_spawnp only reads them, but lacks the const */
    posix_spawn_file_actions_t actions;
    (void)posix_spawn_file_actions_init(&actions);
    (void)posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    (void)posix_spawn_file_actions_adddup2(&actions, output, STDERR_FILENO);
    const int32_t cause = posix_spawnp(child, arguments[0], &actions, NULL, argv, environ);
    (void)posix_spawn_file_actions_destroy(&actions);
    return cause;
}

bool tool_run(const char *const *arguments, Text *output, Error *error) {
    int32_t ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0) {
        return FAIL(error, ERROR_UNAVAILABLE, "cannot run %s: %s", arguments[0], strerror(errno));
    }
    pid_t child = 0;
    const int32_t cause = spawn(arguments, ends[1], &child);
    (void)close(ends[1]);
    char block[4096];
    for (ssize_t got = 1; got > 0;) {
        got = TEMP_FAILURE_RETRY(read(ends[0], block, sizeof block));
        text_add(output, block, got > 0 ? (size_t)got : 0);
    }
    (void)close(ends[0]);
    if (cause != 0) {
        return FAIL(error, ERROR_UNAVAILABLE, "cannot run %s: %s", arguments[0], strerror(cause));
    }
    int32_t status = 0;
    if (TEMP_FAILURE_RETRY(waitpid(child, &status, 0)) == child && status == 0) {
        return true;
    }
    tool_complaint(text_string(output), block, ERROR_MESSAGE_BYTES);
    return FAIL(error, ERROR_UNAVAILABLE, "%s failed: %s", arguments[0], block);
}

bool shared_object_load(SharedObject *object, const Text *bytes, Error *error) {
    /* The descriptor stays open while it is loaded: the loader knows objects by path, so none may share a number. */
    *object = (SharedObject){NULL, memfd_create("scanscope-object", MFD_CLOEXEC)};
    if (object->descriptor < 0 || !write_all(object->descriptor, bytes->bytes, bytes->length)) {
        error_set(error, ERROR_UNAVAILABLE, "cannot hold compiled code in memory: %s", strerror(errno));
    } else {
        ShortText path;
        FORMAT(path.text, "/proc/self/fd/%d", object->descriptor);
        object->handle = dlopen(path.text, RTLD_NOW | RTLD_LOCAL);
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
