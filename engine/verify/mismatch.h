/* Finds where an output differs from what is expected, and says so. */
#ifndef ENGINE_MISMATCH_H
#define ENGINE_MISMATCH_H

#include "tuning/policy/geometry.h"

enum { MISMATCH_AROUND = 5 };

/* A stretch of one array. */
typedef struct {
    const char *array; /* its name */
    Type type;
    uint64_t first; /* the stretch's index in the array */
    uint32_t count;
    const void *expected;
    const void *upper; /* if not NULL, anything from `expected` to this is right */
    const void *actual;
    const uint32_t *sources; /* as in an ExpectedStretch */
    uint64_t first_item;     /* of the block */
    bool any_nan;            /* where a NaN is expected, its bits do not matter */
    bool any_zero;           /* likewise for a float's zero */
} Stretch;

typedef struct {
    uint64_t count; /* of bad items; the rest describes the first */
    const char *array;
    Type type;
    uint64_t index;
    uint64_t item; /* of the input: the one whose thread is responsible */
    Item expected, upper, actual;
    uint64_t around_first;
    uint32_t around_count;
    Item around_expected[MISMATCH_AROUND], around_actual[MISMATCH_AROUND];
} Mismatch;

Mismatch mismatch_find(const Stretch *stretch);

/* Adds up the counts, and keeps the earlier item. */
void mismatch_merge(Mismatch *into, const Mismatch *other);

/* `geometry` places the item in a tile, warp and lane, as far as it has `tile_items` and `items`. */
void mismatch_describe(const Mismatch *mismatch, const Geometry *geometry, Error *error);

/* The first bad item and those around it, as a row's cells. */
typedef struct {
    uint64_t count, index; /* of bad items, and of the first; the rest is empty if there are none */
    ItemText bad_actual, bad_expected;
    uint64_t first;
    char actual[256], expected[256]; /* from `first` on; empty for tuples */
} Neighbours;

Neighbours mismatch_neighbours(const Mismatch *mismatch);

#endif
