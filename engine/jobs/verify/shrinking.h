/* Shrinks one row of each group of failures, once every case has its row. It has workers of its own and only fills
 * cells that are empty, so nothing that happens here can change a verdict. */
#ifndef ENGINE_JOBS_VERIFY_SHRINKING_H
#define ENGINE_JOBS_VERIFY_SHRINKING_H

#include "engine/jobs/verify/causes.h"
#include "engine/sweep/sweep.h"
#include "engine/verify/shrink.h"

/* Appends the command that runs a case with these edits. */
typedef void ReplayWriter(const Sweep *sweep, const Case *item, const Edits *edits, Text *command);

/* It starts as {settings, put_replay}. */
typedef struct {
    Job settings;
    ReplayWriter *put_replay;
    List examples; /* a row and its case, for each group */
    size_t next;   /* the one in hand */
    Runner runner;
    double last_look; /* at the clock */
    double spent;     /* seconds on the one in hand, without those that compilers took */
    double spent_on_all;
} Shrinking;

/* Chooses the rows. The sweep's runner must still be open, with a task for each row. */
void shrinking_begin(Shrinking *shrinking, const Sweep *sweep);

/* Works for about `wait_ms`, and returns whether there is more to do. */
bool shrinking_pump(Shrinking *shrinking, Sweep *sweep, int32_t wait_ms);

/* Harmless on one that has not begun, or has ended. */
void shrinking_end(Shrinking *shrinking);

#endif
