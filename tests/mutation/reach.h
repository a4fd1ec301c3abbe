/* Tells which mutants belong to a primitive, by whether they change the code of any of its kernels. */
#ifndef TESTS_REACH_H
#define TESTS_REACH_H

#include "tests/mutation/mutants.h"
#include "tuning/problem/problem.h"

typedef enum {
    REACH_NOTHING, /* no kernel of the primitive has that code */
    REACH_INVALID, /* the mutant does not compile */
    REACH_QUICK,   /* it changes a kernel that the quick level runs */
    REACH_OTHER    /* it changes only kernels that the quick level leaves out */
} Reach;

typedef struct {
    List kernels; /* the quick level's come first */
    size_t quick;
    const char *originals; /* a folder that holds the kernels' source */
} Kernels;

/* Lists the quick level's kernels, and others for every type, every operator and every way to move a tile. */
bool kernels_list(Kernels *kernels, Primitive primitive, const char *originals, Error *error);
void kernels_free(Kernels *kernels);

/* `mutated` is a copy of the source with the mutant in it. `roughly` is much quicker for a mutant that changes the text
 * of many kernels and the code of none, and takes it for one that reaches them. Several threads may call this at once.
 */
Reach kernels_reached(const Kernels *kernels, const Mutant *mutant, const char *mutated, bool roughly);

#endif
