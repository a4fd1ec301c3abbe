/* The CPU references: one item after another. They share no code with the kernels. */
#ifndef TUNING_PRIMITIVES_REFERENCE_H
#define TUNING_PRIMITIVES_REFERENCE_H

#include "tuning/problem/field.h"

/* The user's operator, as the host runs it on items of type `item`. A result may be written over an operand. */
typedef struct {
    void (*identity)(void *result);
    void (*combine)(void *result, const void *earlier, const void *later);
    void (*generate)(void *result, uint64_t random); /* NULL if the file has none */
    Type item;
    double tolerance; /* of its floats, as a share of their scale */
    double drift;     /* what each item can add to that, where roundings pile up; 0 if the user gave the tolerance */
} UserCalls;

static inline Item user_combine(const UserCalls *user, Item earlier, Item later) {
    Item result = item_of(0);
    user->combine(&result, &earlier, &later);
    return result;
}

/* A block of a primitive with neither keys nor flags may have a byte for each item in that place: whether it starts a
 * segment, or which predicate keeps it. */
enum { MARKS = NO_ARRAY, MARK_FIRST = 1, MARK_SECOND = 2 };

/* Items first..first+count of each input, in the places of the primitive's list. */
typedef struct {
    uint64_t first;
    uint32_t count;
    void *inputs[MOST_ARRAYS];
    const UserCalls *user; /* for a problem with an operator from a file */
} DataBlock;

/* The values since the last head, without the initial value. */
typedef struct {
    Scalar bits;
    double sum, residue; /* float sums: the total, and what rounding has left out of it; about 106 bits together */
    double low, high;    /* the extremes of the totals so far */
    double magnitudes;   /* the sum of the values' magnitudes */
    uint64_t count;
} Running;

/* What is known after the items before `position`. A head is an item whose key differs from the one before, or that
 * starts a segment. */
typedef struct {
    uint64_t position;
    Scalar key; /* the last one */
    uint64_t heads, last_head;
    uint64_t listed; /* the length of a compacted list so far */
    uint64_t listed_second;
    Running running[TYPE_MOST_MEMBERS];
    Item item; /* what the user's operator has made of those values */
} Reference;

/* What a stretch of one array must hold. */
typedef struct {
    ArrayId array;
    const void *items;
    uint64_t first;
    uint32_t count;
    const uint32_t *sources; /* for each, the item of the block that settles it; NULL for the one in the same place */
} ExpectedStretch;

/* What decides how far a right kernel's floats may be off. */
typedef struct {
    bool may_pile_up;                  /* the data is the user's, and all its roundings may go one way */
    bool multiplies_in_results;        /* the engine multiplies in the results' accumulator, where ours takes f64 */
    uint32_t tile_items, thread_items; /* for may_pile_up */
} Rounding;

/* The caller gives the room, and a reference adds the stretches. */
typedef struct {
    void *outputs[MOST_ARRAYS]; /* room for a block's items of each */
    void *upper;                /* if not NULL, a joined value may be anywhere from the expected one to this */
    uint32_t *heads;            /* room for the places of two blocks' items, for a primitive that compacts */
    uint64_t longest;           /* of the runs that the block's heads end */
    const UserCalls *user;      /* as in a DataBlock, for what the end settles */
    Rounding rounding;
    ExpectedStretch stretches[MOST_ARRAYS];
    uint32_t stretch_count;
} Expected;

struct ReferenceOps {
    /* Consumes the block. `expected` may be NULL. */
    void (*run)(const Problem *problem, Reference *reference, const DataBlock *block, Expected *expected);
    /* What only the end of the input settles; NULL for nothing. `longest` is of all runs that a head ended, and `limit`
     * the most that a length can hold. */
    void (*finish)(const Problem *problem, const Reference *reference, uint64_t longest, uint64_t limit,
                   Expected *expected);
};

Reference reference_start(const Problem *problem);

/* The block starts at the reference's position. */
void reference_run(const Problem *problem, Reference *reference, const DataBlock *block, Expected *expected);

/* The items at the start of the array's room belong at `first`. */
static inline void expect_stretch(Expected *expected, ArrayId array, uint64_t first, uint32_t count,
                                  const uint32_t *sources) {
    expected->stretches[expected->stretch_count++] =
        (ExpectedStretch){array, expected->outputs[array], first, count, sources};
}

static inline void expect_count(Expected *expected, ArrayId array, uint64_t count) {
    scalar_store(expected->outputs[array], 0, sizeof(int64_t), count);
    expect_stretch(expected, array, 0, 1, NULL);
}

/* Each head of the block, at `heads`, starts a run in `starts` and settles the run before it in `ends`. `before` counts
 * the runs of earlier blocks. */
void expect_runs(Expected *expected, ArrayId starts, ArrayId ends, uint64_t before, uint32_t heads);

/* These let blocks be checked at once: a summary needs nothing earlier, and advancing by one is quick. */
Reference reference_summarise(const Problem *problem, const DataBlock *block);
void reference_advance(const Problem *problem, Reference *reference, const DataBlock *block, const Reference *summary);

/* A `finish` for a primitive whose count is all that the end settles. */
void reference_finish_count(const Problem *problem, const Reference *reference, uint64_t longest, uint64_t limit,
                            Expected *expected);

/* Knuth's error-free addition. */
SPECIALISED void running_add(Running *running, double term) {
    const double sum = running->sum + term;
    const double taken = sum - running->sum;
    running->residue += (running->sum - (sum - taken)) + (term - taken);
    running->sum = sum;
}

/* ---- For a problem that joins values and is not plain ---- */

/* Serves as the `run` of the two scans and of reduce_by_key. */
void general_run(const Problem *problem, Reference *reference, const DataBlock *block, Expected *expected);

/* Expects the total of the last run. */
void general_finish(const Problem *problem, const Reference *reference, Expected *expected);

/* Joins a later stretch of the same run onto the values of `reference`. `user` is as in a DataBlock. */
void general_extend(const Problem *problem, const UserCalls *user, Reference *reference, const Reference *later);

#endif
