/* The search for a failing case's smallest and plainest form. It runs nothing itself: it names an attempt, and is told
 * how that went. Its state has no pointers, so it outlives a worker that an attempt kills. */
#ifndef ENGINE_VERIFY_SHRINK_H
#define ENGINE_VERIFY_SHRINK_H

#include "engine/verify/edits.h"

enum { SHRINK_MOST_ATTEMPTS = 300 };

typedef enum {
    SHRINK_ZEROING, /* for a file's kernels: the case runs on scratch of zeros, until it fails */
    SHRINK_SEARCHING,
    SHRINK_REPEATING, /* the example runs again as it is; if it seldom fails, an earlier one takes its place */
    SHRINK_RESEEDING, /* it runs with other seeds, which give other data and, on the emulator, other schedules */
    SHRINK_DONE
} ShrinkStage;

typedef struct {
    Edits edits;
    bool failed;
    uint32_t round; /* in which it failed, counted from 0 */
    char detail[ERROR_MESSAGE_BYTES];
} Attempt;

typedef struct {
    uint32_t runs, failures;
    bool vary; /* for those with one seed: not all failed in the same words */
} Repeats;

typedef struct {
    Case original;
    uint32_t repeats_wanted;
    ShrinkStage stage;
    bool is_making_plainer;
    bool was_cut_short; /* the search had more to try */
    bool stepped_back;  /* a smaller example failed too seldom */
    Repeats zeroed, same, reseeded;
    uint64_t size_before; /* what the example had before it last got smaller */
    uint32_t best;        /* the attempt that is the example */
    uint32_t count;       /* the first stands for the original failure */
    Attempt attempts[SHRINK_MOST_ATTEMPTS];
} Shrink;

/* `detail` is what the original failure said. */
void shrink_begin(Shrink *shrink, const Case *original, const char *detail, uint32_t repeats);

/* Gives the case to run next, or returns false once the stage has none. shrink_advance then starts the next stage. */
bool shrink_next(Shrink *shrink, Case *item);
void shrink_advance(Shrink *shrink);

/* Takes the result of the case that shrink_next gave. `detail` is NULL unless it failed as the original did. */
void shrink_note(Shrink *shrink, const char *detail, uint32_t round);

/* The smallest case that was seen to fail. case_round gives each of its launches as plain data. */
Case shrink_example(const Shrink *shrink);

#endif
