/* Every compile has a time limit, whether a child process does it or a library in this one. */
#ifndef UTIL_COMPILERS_H
#define UTIL_COMPILERS_H

#include "util/error.h"

#include <stdint.h>

/* Each is many times what it takes on a busy machine. SCANSCOPE_COMPILE_TIMEOUT replaces all three. */
enum { VERSION_SECONDS = 20, COMPILE_SECONDS = 90, NVCC_SECONDS = 600 };

/* What a worker's parent sees of its compilers, in memory that they share. */
typedef struct {
    _Atomic uint32_t running;
    Error overdue; /* ERROR_NONE, or why the worker has ended */
} Compilers;

/* For a worker. `end_process` is called once a compile is overdue, unless it is NULL. */
void compilers_report_to(Compilers *shared, void (*end_process)(void));

/* Leaves `seconds` alone if the variable is not set. */
bool compilers_read_limit(double *seconds, Error *error);

typedef struct {
    double limit, spent, last; /* in seconds */
} CompileTimer;

CompileTimer compile_begin(uint32_t limit_seconds);

/* To be asked several times a second. A longer gap is a pause, as by Ctrl-Z, and does not count. */
bool compile_is_overdue(CompileTimer *timer);

/* False if it was overdue, with an error that names `compiler`. */
bool compile_end(const CompileTimer *timer, const char *compiler, Error *error);

#endif
