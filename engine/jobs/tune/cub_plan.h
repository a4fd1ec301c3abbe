/* Begins a study of a CCCL tree's kernels. */
#ifndef ENGINE_JOBS_TUNE_CUB_PLAN_H
#define ENGINE_JOBS_TUNE_CUB_PLAN_H

#include "engine/cub/tree.h"
#include "tuning/search/study.h"

/* Refuses a tree that has no tuning API. */
bool cub_plan_check_tree(const Cccl *cccl, Error *error);

/* What the tree selects for the problem on that SM. False if our knobs cannot express all of it. A part that the tree
 * leaves unset is absent. */
bool cub_plan_default(const CubTree *tree, const Problem *problem, uint32_t sm, CubPolicy *policy);

/* The tree's lookback for that SM or, where it has none, for an older one. */
LookbackPolicy cub_plan_fallback(const CubTree *tree, const Problem *problem, uint32_t sm);

/* Whether the tree's policy type has a lookahead part. */
bool cub_plan_has_lookahead(const Cccl *cccl, Primitive primitive);

/* The profiles that the user named, and the one that gets the picks. */
typedef struct {
    Layers given, saved;
} EarlierProfiles;

/* The first candidates are those of the earlier profiles, and the tree's choices for other SMs. It is an
 * ERROR_UNAVAILABLE if none of the algorithms asked for can run. */
bool cub_plan_study(const CubTree *tree, const EarlierProfiles *earlier, StudySpec *spec, Study *study, Text *warnings,
                    Error *error);

#endif
