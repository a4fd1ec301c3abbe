/* The job that tests a card part by part: all its memory, each SM's arithmetic, and messages between all SMs. */
#ifndef ENGINE_JOBS_PARTS_PARTS_H
#define ENGINE_JOBS_PARTS_PARTS_H

#include "engine/jobs/parts/blame.h"
#include "engine/jobs/parts/suspects.h"
#include "engine/sweep/sweep.h"
#include "engine/verify/data_spec.h"

typedef enum { TEST_MEMORY, TEST_ARITHMETIC, TEST_ORDERING } TestKind;

typedef struct {
    TestKind kind;
    Plan plan;  /* that each SM runs */
    Plan words; /* that fills and checks the places */
    DataSpec data_spec;
    SsMechanism mechanism;
    SmSet left_out;  /* they fault or hang */
    bool one_by_one; /* so that the parent learns who does, as the worker blames each SM in turn */
} PartTest;

typedef struct {
    Outcome outcome;
    Blame blame;
    SmSet checked, wrong, suspects;
    Ranges ranges;
    SsSighting seen;    /* of the suspect SMs, or of all tries if no part is named; its bits are an item's */
    SsSighting seen_at; /* of the ranges */
    bool are_paired;    /* the suspects fail only with each other */
    uint64_t tries, wrong_tries;
    uint64_t unexplained; /* wrong tries that had no suspect in them */
    uint64_t start, checked_bytes, free_bytes;
} PartResult;

extern const JobType PARTS_JOB;

/* plan.c. The last PARTS_MOST_FOLLOWED tests are only room for parts_follow_failures. */
enum { PARTS_MOST_FOLLOWED = 8 };

bool parts_plan(const Request *request, const DeviceInfo *device, List *tests, Error *error);

/* Starts such a sweep, without that room among its tasks. */
bool parts_start(Sweep *sweep, const Request *request, const DeviceInfo *device, Error *error);

/* The sweep must not have been pumped yet. Some of the kernels that failed in the table will run on each SM too. */
void parts_follow_failures(Sweep *sweep, const Table *table);

#endif
