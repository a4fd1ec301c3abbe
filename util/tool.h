/* Runs a compiler, and loads what it built. */
#ifndef UTIL_TOOL_H
#define UTIL_TOOL_H

#include "util/compilers.h"
#include "util/files.h"

/* Runs `arguments` (ending in NULL; the program is looked up in PATH) and appends all that it prints to `output`.
 * It fails unless the program exits with 0, quoting its first complaint. One that is overdue is killed, and adds
 * nothing to `output`. */
bool tool_run_within(uint32_t limit_seconds, const char *const *arguments, Text *output, Error *error);

/* The same, within COMPILE_SECONDS. */
bool tool_run(const char *const *arguments, Text *output, Error *error);

/* The first line of a compiler's log that reports an error, or else its first line. */
void tool_complaint(const char *log, char *line, size_t size);

/* A shared object, loaded from memory so that no file can change beneath it. */
typedef struct {
    void *handle;
    int32_t descriptor;
} SharedObject;

bool shared_object_load(SharedObject *object, const Text *bytes, Error *error);

/* `function` points to a function pointer. */
bool shared_object_find(const SharedObject *object, const char *name, void *function, Error *error);
void shared_object_unload(SharedObject *object);

#endif
