/* An operator in the user's own C. A problem names it by its label, which holds a hash of the text. */
#ifndef TUNING_PROBLEM_OPERATOR_FILE_H
#define TUNING_PROBLEM_OPERATOR_FILE_H

#include "tuning/problem/type.h"
#include "util/files.h"

enum { OPERATOR_MOST_BYTES = 64 << 10 };

/* What the user gave. It has no pointers, so a worker can be handed it. */
typedef struct {
    Path path;        /* empty if there is none */
    double tolerance; /* of float members; 0 for the usual */
    char text[OPERATOR_MOST_BYTES + 1];
} OperatorSource;

typedef struct OperatorFile {
    const struct OperatorFile *older;
    OperatorSource source;
    ShortText name;  /* the file's, without its folder */
    ShortText label; /* "recurrence.c@0123456789ab" */
    Text plain;      /* the text for a compiler, which then reports the file's own lines */
    Text on_device;  /* the same as CUDA C++, with __device__ before each function and variable */
    bool generates;  /* it has a function that makes test data */
} OperatorFile;

/* Fills in what follows from the file's source and name. It refuses a text that lacks a function, that includes
 * another file, or that C and CUDA C++ would read differently. */
bool operator_text_prepare(OperatorFile *file, Error *error);

/* Adds an operator, unless it is known with that tolerance. It compiles nothing. Operators are kept until the process
 * ends and never change; of those with one label, the newest is the one that is found. */
bool operator_file_add(const OperatorSource *source, const OperatorFile **file, Error *error);

/* `argument` is a path. If it ends in @ and a hash, as a label does, the text must have that hash. */
bool operator_file_read(const char *argument, double tolerance, const OperatorFile **file, Error *error);

/* These give NULL if there is none. */
const OperatorFile *operator_file_find(const char *label);
const OperatorFile *operator_file_latest(void); /* that was added or read */

/* The share of their scale by which the floats of such items may be off. `given` is an OperatorSource's. */
double operator_tolerance(double given, Type item);

/* The share that each item adds if all roundings go one way. A given tolerance allows for none. */
double operator_drift(double given, Type item);

/* The path and the hash, as operator_file_read takes them. */
Path operator_file_argument(const OperatorFile *file);

#endif
