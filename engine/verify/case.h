/* One check of one kernel, whole enough to hand to a worker. */
#ifndef ENGINE_CASE_H
#define ENGINE_CASE_H

#include "engine/verify/surroundings.h"

/* How a case's rounds differ. They share a workspace, and each has new data unless said otherwise. */
typedef enum {
    TRIAL_PLAIN,
    TRIAL_OVER_KEYS,     /* the output is put over the keys, which must be refused */
    TRIAL_TINY_RANGES,   /* every offset in a vector, with 0 to 33 items */
    TRIAL_ALIGNMENTS,    /* pairs of input and output offsets */
    TRIAL_INITS,         /* negative, full-width and special initial values, exclusive and inclusive */
    TRIAL_SHARED,        /* another primitive's kernel uses the workspace in between */
    TRIAL_TAG_WRAP,      /* the workspace's tag wraps between two large launches */
    TRIAL_GRAPH,         /* one captured launch, replayed */
    TRIAL_CONTENDED,     /* beside a competing kernel */
    TRIAL_SMALL_BETWEEN, /* large, one item, large */
    TRIAL_RAGGED,        /* fewer items each round, down to one and none */
    TRIAL_ROWS,          /* each of the odd lengths of a row */
    TRIAL_SAME_BITS      /* the same data, which must give the same bits; the first round forces no path */
} Trial;

enum { INIT_ROUNDS = 12 };

struct Case {
    Plan plan;
    Plan other;  /* for TRIAL_SHARED */
    uint32_t sm; /* whose policy it is */
    char name[32];
    Trial trial;
    Surroundings surroundings;
    RarePath rare_path;
    uint32_t rounds;
    uint32_t rounds_dropped; /* from its start, so that a round kept alone has the seeds that it had */
    uint32_t failed_round;   /* counted from 0; noted once it has failed */
    DataSpec data_spec;
    Placement placement;
    uint64_t longest_run;      /* stands in for the length type's limit; 0 for the real one */
    bool zeroes_scratch;       /* in place of rubbish, to see whether that is why it fails */
    bool only_exclusive_inits; /* the engine takes no initial value with an inclusive result */
    char skip[256];            /* why it cannot run, if it cannot */
};

/* What a round launches: its problem, data, offsets and seeds. It has no fixture and no call yet. */
Round case_round(const Case *item, uint32_t number);

/* Leaves the case with only that round. Returns false if the round runs another kernel. */
bool case_keep_round(Case *item, uint32_t number);

/* The most items that any launch of the case's own kernel takes. */
uint64_t case_largest_size(const Case *item);

/* Whether a length or an offset may be too large for its type, which only our kernels report. */
static inline bool case_may_overflow(const Case *item) {
    const Problem *const problem = &item->plan.problem;
    return (item->placement.most_selected != 0 || primitive_lists_offsets(problem->primitive)) &&
           problem->n > (uint64_t)INT32_MAX + 1 && problem_longest_run(problem) <= INT32_MAX;
}

/* Brings the case within the limits that its file states. It is skipped if that would change what it is about. */
void case_keep_to_limits(Case *item, bool is_about_size, bool is_about_offsets);

bool case_expect_kernels(const Case *item, Engines *engines, size_t task, Error *error);

typedef struct {
    const char *missed; /* set if the results are right but it did not reach its rare path */
    Error lacking;      /* as surroundings_run gives it; `missed` may point to it */
    Neighbours around;  /* a wrong item */
    uint32_t round;     /* the last that began */
} CaseNotes;

/* The Error's kind tells a wrong result from a fault, a hang, or a case too large. */
bool case_run(const Case *item, Fixture *fixture, Engines *engines, CaseNotes *notes, Error *error);

bool case_same_kernel(const Case *a, const Case *b);

#endif
