/* Runs a compiler within a time limit, and loads what it built. */
#ifndef UTIL_TOOL_H
#define UTIL_TOOL_H

#include "util/files.h"

/* Every compile has a time limit, whether a child process does it or a library in this one. Each is many times what the
 * compile takes on a busy machine. SCANSCOPE_COMPILE_TIMEOUT replaces all three. */
enum { VERSION_SECONDS = 20, COMPILE_SECONDS = 90, NVCC_SECONDS = 600 };

/* What a worker's parent sees of its compilers, in memory that they share. */
typedef struct {
    _Atomic uint32_t running;
    Error overdue; /* ERROR_NONE, or why the worker has ended */
} Compilers;

/* A worker calls this. `end_process` is called once a compile is overdue, unless it is NULL. */
void compilers_report_to(Compilers *shared, void (*end_process)(void));

/* Leaves `seconds` alone if the variable is not set. */
bool compilers_read_limit(double *seconds, Error *error);

typedef struct {
    double limit, spent, last; /* in seconds */
} CompileTimer;

CompileTimer compile_begin(uint32_t limit_seconds);

/* It must be asked several times a second. A longer gap is a pause, as by Ctrl-Z, and does not count. */
bool compile_is_overdue(CompileTimer *timer);

/* False if it was overdue, with an error that names `compiler`. */
bool compile_end(const CompileTimer *timer, const char *compiler, Error *error);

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
