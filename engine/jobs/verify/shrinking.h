/* Shrinks one row of each group of failures, once every case has its row. It has workers of its own and only fills
 * cells that are empty, so nothing that happens here can change a verdict. */
#ifndef ENGINE_JOBS_VERIFY_SHRINKING_H
#define ENGINE_JOBS_VERIFY_SHRINKING_H

#include "engine/jobs/verify/causes.h"
#include "engine/repro/repro.h"
#include "engine/sweep/sweep.h"
#include "engine/verify/shrink.h"

/* Appends the command that runs a case with these edits. */
typedef void ReplayWriter(const Sweep *sweep, const Case *item, const Edits *edits, Text *command);

/* A failed row, and the smallest case that is known to fail as it did. */
typedef struct {
    size_t row;
    Repro repro;
} Example;

enum { MOST_BUILDERS = 8 };

/* It starts as {settings, put_replay}. */
typedef struct {
    Job settings;
    ReplayWriter *put_replay;
    List examples; /* one for each group; they outlast the search */
    size_t next;   /* the one in hand */
    Runner runner;
    Runner builders[MOST_BUILDERS]; /* they fill the cache for the first examples, before any is shrunk */
    double last_look;               /* at the clock */
    double spent;                   /* seconds on the one in hand, without those that compilers took */
    double spent_on_all;
} Shrinking;

/* Chooses the rows. The sweep's runner must still be open, with a task for each row. Unless it `searches`, the examples
 * stay as they are. */
void shrinking_begin(Shrinking *shrinking, Sweep *sweep, bool searches);

/* Works for about `wait_ms`, and returns whether there is more to do. */
bool shrinking_pump(Shrinking *shrinking, Sweep *sweep, int32_t wait_ms);

/* Harmless on one that has not begun, or has ended. The examples are left for the caller to free. */
void shrinking_end(Shrinking *shrinking);

#endif
