/* A study is the search for one problem's policies over a ladder of sizes. It holds no pointers, so that it can be
 * shared with a worker, survive that worker's death, and be saved to resume from. */
#ifndef TUNING_STUDY_H
#define TUNING_STUDY_H

#include "tuning/policy/own_knobs.h"
#include "tuning/problem/stated.h"
#include "tuning/profile/selector.h"
#include "util/hash.h"

enum {
    STUDY_MOST_SIZES = 16,
    STUDY_MOST_DENSITIES = 4,
    STUDY_MOST_CANDIDATES = 512,
    STUDY_MOST_FAILURES = 8,  /* after so many the kernels are at fault, not the policies, and it gives up */
    STUDY_BATCH = 16,         /* candidates that are timed together */
    STUDY_MOST_LEADERS = 6,   /* the default among them */
    STUDY_MOST_STRETCHES = 6, /* that are timed between two sizes */
    STUDY_MOST_BANDS = 4 * STUDY_MOST_SIZES,
    NOBODY = STUDY_MOST_CANDIDATES,
    DEFAULT_CANDIDATE = 0 /* of a study that picks once: what the engine chooses for itself */
};

/* A search weighs the logarithms of times. */
#define UNSELECTED_WEIGHT 0.25 /* of an algorithm that runs only when it is forced */
#define UNTIMED_LOSS 10.0

typedef enum {
    CANDIDATE_PROPOSED,
    CANDIDATE_RACING,
    CANDIDATE_DROPPED,   /* far behind wherever it was first timed */
    CANDIDATE_DISCARDED, /* it spills, does not compile, or the device refuses it; it never ran */
    CANDIDATE_FAILED,    /* it was wrong, faulted or hung */
    CANDIDATE_COUNT
} CandidateState;

typedef struct {
    Policy policy;
    OwnValues own;
    uint32_t batch;  /* those with one number above 0 are compiled together */
    bool is_default; /* the engine chooses, and `policy` only says what that is */
    CandidateState state;
    uint64_t checked_up_to;      /* the largest size that it has passed at; 0 before any check */
    double us[STUDY_MOST_SIZES]; /* infinite where it was not timed */
} Candidate;

/* A median and its confidence interval; over several run lengths, the geometric means of those. */
typedef struct {
    double us, low, high;
} Timing;

/* One algorithm at one size. The times are from a duel between the two; `pick` is the incumbent if that was kept. */
typedef struct {
    uint32_t incumbent, pick;
    Timing incumbent_time, pick_time;
} Slot;

/* The outcome for a range of sizes. The policy has a part for each algorithm that can run. */
typedef struct {
    uint64_t n_min, n_max;
    Policy policy;
} Band;

/* What a band is made of. */
typedef struct {
    uint32_t picks[ALGORITHM_COUNT];
    Algorithm winner;
} Picks;

typedef struct {
    uint32_t candidate;
    Error error;
} Failure;

/* A candidate's times from the duel with the default. */
typedef struct {
    uint32_t candidate;
    Timing times[STUDY_MOST_SIZES];
} Leader;

/* What is asked. Unused bytes are zero. */
typedef struct {
    Problem problem; /* with n = 0 */
    SmLimits limits;
    uint32_t size_count, density_count;
    uint64_t sizes[STUDY_MOST_SIZES]; /* ascending */
    uint64_t densities[STUDY_MOST_DENSITIES];
    bool searched[ALGORITHM_COUNT]; /* the other keeps its incumbents */
    double budget_seconds, threshold_percent;
    uint64_t seed;
    bool has_input;    /* the user's data is timed, at its one size */
    bool is_ragged;    /* no size was asked for, so each stands for those around it, at any address */
    uint32_t sm_count; /* of the card that it is timed on */
    bool is_derived;   /* `limits` are those of another SM than the one that it is timed on */
    uint32_t engine;   /* its number, for whoever runs the study */
    /* One policy is picked for every size, by its score against the default. Otherwise each size and algorithm gets its
     * own. The rest is for such a study. */
    bool picks_once;
    uint32_t compiled_sm;
    uint32_t cores; /* that compile */
    Stated stated;  /* these three are for a file of the user's */
    uint32_t knob_count;
    KnobRange knobs[OWN_KNOBS_MOST];
} StudySpec;

typedef enum { PHASE_EXPLORING, PHASE_DECIDING, PHASE_DONE } Phase;

typedef struct {
    StudySpec spec;
    Phase phase;
    double spent_seconds;
    Random random;
    uint32_t count, failure_count, running_count, band_count;
    uint32_t running[STUDY_BATCH]; /* the candidates on the device now */
    Slot slots[STUDY_MOST_SIZES][ALGORITHM_COUNT];
    Band bands[STUDY_MOST_BANDS];
    uint32_t batch_count, leader_count; /* these four lines are for a study that picks once */
    Leader leaders[STUDY_MOST_LEADERS]; /* the pick first, then by score */
    double generation_seconds;          /* that the last one took */
    bool saves_default;  /* if that is the pick: it has a rule's form, and would replace no earlier winner */
    ShortText disturbed; /* what was wrong with the GPU, if that stopped the search */
    Failure refusal;     /* the first candidate that was discarded, if any */
    Failure failures[STUDY_MOST_FAILURES];
    Candidate candidates[STUDY_MOST_CANDIDATES];
} Study;

/* Which of an engine's policies a search tries. */
typedef struct {
    /* Returns the candidate, new or known; NOBODY if the policy is outside the space or there is no room. */
    uint32_t (*propose)(Study *study, const FullPolicy *policy);
    /* The policy with one knob changed, or a few that only make sense together. It may be outside the space. */
    FullPolicy (*neighbour)(const StudySpec *spec, FullPolicy policy, Random *random);
    /* For a study that picks once: any policy of that algorithm. */
    FullPolicy (*draw)(const StudySpec *spec, Algorithm algorithm, Random *random);
    /* For the others: a spread of shapes, the likeliest first, so that a short budget still reaches them. */
    void (*propose_seeds)(Study *study);
    bool (*suits_size)(const Policy *policy, uint64_t n); /* NULL if all do */
    uint32_t batch_size;                                  /* where each candidate is a compile of its own; else 0 */
} Space;

static inline FullPolicy candidate_policy(const Candidate *candidate) {
    return (FullPolicy){candidate->policy, candidate->own};
}

/* With no candidates. */
void study_open(Study *study, const StudySpec *spec);

/* What the layers select now becomes the incumbents. */
void study_begin(Study *study, const StudySpec *spec, const Layers *layers);

/* Returns the candidate, new or known; NOBODY if the policy cannot launch or there is no room. */
uint32_t study_propose(Study *study, const Policy *policy);

/* The same, for one that is known to launch. Own knobs that its algorithm lacks must be as usual. */
uint32_t study_add(Study *study, const FullPolicy *policy);

void study_fail(Study *study, uint32_t candidate, const Error *error);

/* After a fault or a hang: rules out whatever was running. False if nothing was. */
bool study_blame(Study *study, const Error *error);

bool study_can_run(const Study *study, uint32_t candidate);
bool study_is_incumbent(const Study *study, uint32_t candidate);
uint32_t study_count(const Study *study, CandidateState state);

/* The fastest so far at that size, other than `except`; or NOBODY. */
uint32_t study_leader(const Study *study, uint32_t size, Algorithm algorithm, uint32_t except);

/* A candidate's time over that of its algorithm's leader. */
double study_lag(const Study *study, uint32_t candidate, uint32_t size);

/* How much that algorithm's time at that size matters: more where it would be selected, and most at the largest size,
 * which stands for all beyond it. */
double study_weight(const Study *study, uint32_t size, Algorithm algorithm);

/* The algorithm whose pick is faster at that size. */
Algorithm study_winner(const Study *study, uint32_t size);
Picks study_picks(const Study *study, uint32_t size);

/* From `n_min` on, that choice holds. It makes no new band if the last has the same policy. */
void study_start_band(Study *study, uint64_t n_min, const Picks *choice);

#endif
