/* The CPU reference: one item after another. It shares no code with the kernels. */
#ifndef ENGINE_REFERENCE_H
#define ENGINE_REFERENCE_H

#include "engine/verify/data.h"

/* The values since the last head, without the initial value. */
typedef struct {
    Scalar bits;
    double sum, residue; /* float sums: the total, and what rounding has left out of it; about 106 bits together */
    double low, high;    /* the extremes of the totals so far */
    uint64_t count;
} Running;

/* What is known after the items before `position`. */
typedef struct {
    uint64_t position;
    Scalar key; /* the last one */
    uint64_t heads, last_head;
    Running running;
} Reference;

/* What the output must be for one block. */
typedef struct {
    void *items;      /* scanned values, or the keys of the runs that start in the block */
    void *upper;      /* if not NULL, a value may be anywhere from `items` to this */
    void *lengths;    /* of the runs that the block's heads end */
    uint64_t longest; /* of those runs */
} Expected;

Reference reference_start(const Problem *problem);

/* Consumes the block, which starts at the reference's position. `expected` may be NULL. */
void reference_run(const Problem *problem, Reference *reference, const DataBlock *block, Expected *expected);

/* Lets blocks be worked on at once: a summary needs nothing earlier, and advancing by one is quick. */
Reference reference_summarise(const Problem *problem, const DataBlock *block);
void reference_advance(const Problem *problem, Reference *reference, const DataBlock *block, const Reference *summary);

#endif
