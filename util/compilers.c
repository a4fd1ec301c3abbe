#include "util/compilers.h"

#include "util/clock.h"
#include "util/text.h"

#include <pthread.h>
#include <stdlib.h>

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
