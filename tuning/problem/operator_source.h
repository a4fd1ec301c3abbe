/* An operator's text, as the user gave it and as each compiler gets it. */
#ifndef TUNING_PROBLEM_OPERATOR_SOURCE_H
#define TUNING_PROBLEM_OPERATOR_SOURCE_H

#include "util/files.h"

enum { OPERATOR_MOST_BYTES = 64 << 10 };

/* What the user gave. It has no pointers, so a worker can be handed it. */
typedef struct {
    Path path;        /* empty if there is none */
    double tolerance; /* of float members; 0 for the usual */
    char text[OPERATOR_MOST_BYTES + 1];
} OperatorSource;

typedef struct {
    OperatorSource source;
    ShortText name;  /* the file's, without its folder */
    ShortText label; /* "recurrence.c@0123456789ab" */
    Text plain;      /* the text for a compiler, which then reports the file's own lines */
    Text on_device;  /* the same as CUDA C++, with __device__ before each function and variable */
    bool generates;  /* it has a function that makes test data */
} OperatorFile;

#endif
