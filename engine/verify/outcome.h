/* How a check ended. */
#ifndef ENGINE_OUTCOME_H
#define ENGINE_OUTCOME_H

#include "util/names.h"

typedef enum { STATUS_PASS, STATUS_FAIL, STATUS_FAULT, STATUS_HANG, STATUS_SKIP, STATUS_COUNT } Status;

extern const Names STATUS_NAMES;

typedef struct {
    Status status;
    char detail[ERROR_MESSAGE_BYTES];
} Outcome;

/* An error that says nothing against the kernel is a SKIP. */
Outcome outcome_of(const Error *error);
Outcome outcome_skip(const char *reason);

/* How a failure showed, from the words that the checks use for each. */
typedef enum {
    SHOWS_WRONG_ITEM,
    SHOWS_FAULT,
    SHOWS_HANG,
    SHOWS_STRAY,   /* a watched function was given a value of no caller's */
    SHOWS_OUTSIDE, /* a guard was written */
    SHOWS_REFUSAL
} Showing;

Showing showing_of(const Outcome *outcome);

static inline bool status_is_bad(Status status) {
    return status != STATUS_PASS && status != STATUS_SKIP;
}

#endif
