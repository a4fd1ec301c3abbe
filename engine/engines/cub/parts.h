/* What the files of this folder give to the engine's row, and to each other. */
#ifndef ENGINE_ENGINES_CUB_PARTS_H
#define ENGINE_ENGINES_CUB_PARTS_H

#include "engine/engines/cub/tree.h"
#include "engine/engines/inspector.h"
#include "engine/engines/tuner.h"
#include "engine/request/subject.h"

extern const Inspector CUB_INSPECTOR;
extern const SourceOps CUB_SOURCE;
extern const Space CUB_SPACE;
extern const Tuner CUB_TUNER;

static inline const CubTree *tree_of(const Opened *opened) {
    return (const CubTree *)opened;
}

static inline Nvcc nvcc_of(const Subject *subject) {
    return subject->newest_compiler ? NVCC_NEWEST : NVCC_IN_USE;
}

Geometry cub_geometry(const Policy *policy);

/* `tree` is NULL if its answers are unknown. */
Description cub_describe(const Cccl *cccl, const CubTree *tree, const Plan *plan);

/* The members of Engine, Inspector and SourceOps that have a file of their own. */
bool cub_compile(const Subject *subject, const char *kernels, const List *answers, Compiled *compiled, Error *error);
bool cub_tree_changes(const Subject *sides, const Axes *axes, Table *table, Error *error);
bool cub_profile_changes(const Subject *sides, const Axes *axes, Table *table, Error *error);
bool cub_write_profile(const Subject *subject, Text *out, Error *error);
bool cub_compare_headers(const Opened *old, const Opened *new, List *changes, Error *error);
bool cub_list_specimens(const Axes *axes, uint32_t family, Breadth breadth, List *specimens, Error *error);
bool cub_list_choices(const Opened *opened, const Axes *axes, const Axis *sms, List *specimens, Error *error);
Specimen cub_specimen_of(const Plan *plan);
bool cub_write_answers(const Inspection *inspection, Selectors *selectors, Error *error);
void cub_write_picks(const Table *table, Selectors *selectors);
bool cub_write_call(const Repro *repro, const Sources *sources, Values *values, Error *error);

/* One of the printed structs, as the tuning of one call on one SM. */
typedef struct {
    Problem problem;
    ShortText name;
    uint32_t sm;
    Called called;
} SelectorUse;

/* selectors.c: compiles the very text, with the kernels of each SelectorUse. For an SM that nvcc lacks, its policy is
 * compiled for the nearest target. */
bool cub_compile_selectors(const Cccl *cccl, const Sources *sources, const char *text, const List *uses, Error *error);

/* selector_text.c: the name of the tuner's struct for that problem. */
ShortText cub_selector_name(const Problem *problem);

#endif
