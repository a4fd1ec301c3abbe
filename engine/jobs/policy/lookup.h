/* Finds a kernel's resources on a background thread, for a caller that must not wait. */
#ifndef ENGINE_JOBS_POLICY_LOOKUP_H
#define ENGINE_JOBS_POLICY_LOOKUP_H

#include "engine/engines/inspector.h"

#include <pthread.h>
#include <stdatomic.h>

/* It starts as {0}, and stays where it is. */
typedef struct {
    const char *kernels; /* as for sources_load */
    bool running;
    atomic_bool done;
    pthread_t thread;
    Answer answer;
    bool answered, found;
    Compiled compiled;
    Error error;
} Lookup;

/* True once `found`, and `compiled` or `error`, are those of this answer of the default engine. Until then, ask again
 * while `running`. */
bool lookup_ask(Lookup *lookup, const Answer *answer);

/* Collects a finished thread. True if there was one. */
bool lookup_poll(Lookup *lookup);
void lookup_finish(Lookup *lookup);

#endif
