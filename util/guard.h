/* Runs code that may crash or never return, and survives that. It is for the user's code, which holds no locks. */
#ifndef UTIL_GUARD_H
#define UTIL_GUARD_H

#include <stdbool.h>
#include <stdint.h>

enum { GUARD_MOST_FRAMES = 16 };

typedef struct {
    int32_t signal; /* SIGVTALRM if the time ran out */
    int32_t frame_count;
    void *frames[GUARD_MOST_FRAMES]; /* the innermost first; some belong to the guard itself */
} Mishap;

/* For any thread. `seconds` is of that thread's CPU time, or 0 for no limit. It takes over the signals of crashes for
 * the process, and one from elsewhere ends the process as it would have. */
bool guard_run(void (*work)(void *context), void *context, uint32_t seconds, Mishap *mishap);

#endif
