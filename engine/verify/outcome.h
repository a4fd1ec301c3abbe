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

static inline bool status_is_bad(Status status) {
    return status != STATUS_PASS && status != STATUS_SKIP;
}

#endif
