/* A CCCL tree and all that its selectors answer. */
#ifndef ENGINE_CUB_TREE_H
#define ENGINE_CUB_TREE_H

#include "engine/compile/sources.h"
#include "engine/cub/entries.h"
#include "tuning/problem/axes.h"

/* Some selections wait for a newer compiler. */
typedef enum { NVCC_IN_USE, NVCC_NEWEST, NVCC_COUNT } Nvcc;

/* It holds from its SM up to that of the question's next answer. */
typedef struct {
    const char *question;
    uint32_t sm;
    const char *accumulator, *printed;
} TreeAnswer;

typedef struct {
    Cccl cccl;
    Text text;    /* which the answers point into */
    List answers; /* of TreeAnswer, by question and SM */
} CubTree;

/* Appends the Problem of every kind that a tree is always asked about, with and without determinism where that can
 * matter. */
bool tree_problems(List *problems, Error *error);

/* Conversions, tuples and operators from files are too many to ask about always. The first of these appends all such
 * problems that the axes cover. The second appends one problem, if it is such and is not yet listed. */
bool tree_further_problems(const Axes *axes, List *problems, Error *error);
bool tree_add_further(const Problem *problem, List *problems, Error *error);

/* Compiles and runs the programs that ask, or finds their output in the cache. */
bool tree_ask(const Cccl *cccl, const Sources *sources, const List *further, Text *output, Error *error);

/* Takes over that output. The tree is to be freed, even on failure. */
bool tree_read(CubTree *tree, const Cccl *cccl, Text *output, Error *error);
void tree_free(CubTree *tree);

/* The size only decides the offsets' width. CALLED_SCATTERED is for primitives whose lookahead has no lookback part. */
const TreeAnswer *tree_answer(const CubTree *tree, Nvcc nvcc, const Problem *problem, Called called, uint32_t sm);

bool tree_was_asked(const CubTree *tree, const Problem *problem);

/* The last SM for which that answer holds. */
uint32_t tree_last_sm(const CubTree *tree, const TreeAnswer *answer);

/* "CCCL 3.6.0 (h0123456789abcdef)" */
typedef struct {
    char text[96];
} TreeName;

TreeName tree_name(const Cccl *cccl);

#endif
