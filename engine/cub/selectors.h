/* C++ that is printed for a user, and the proof that it compiles. */
#ifndef ENGINE_CUB_SELECTORS_H
#define ENGINE_CUB_SELECTORS_H

#include "engine/compile/sources.h"
#include "engine/cub/entries.h"
#include "util/list.h"

/* One of the text's structs, as the tuning of one call on one SM. */
typedef struct {
    Problem problem;
    ShortText name;
    uint32_t sm;
    Called called;
} SelectorUse;

/* It starts as {0}. */
typedef struct {
    Text text;
    List uses; /* of SelectorUse */
} Selectors;

void selectors_free(Selectors *selectors);

/* Compiles the very text, with the kernels of each use. For an SM that nvcc lacks, its policy is compiled for the
 * nearest target. */
bool selectors_compile(const Cccl *cccl, const Sources *sources, const char *text, const List *uses, Error *error);

#endif
