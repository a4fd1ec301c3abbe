/* Writes all of a CCCL tree's answers as a profile. */
#ifndef ENGINE_JOBS_POLICY_TREE_PROFILE_H
#define ENGINE_JOBS_POLICY_TREE_PROFILE_H

#include "engine/cub/tree.h"

/* Its rules never overlap. It fails on a policy that our knobs cannot express. */
bool tree_write_profile(const CubTree *tree, Nvcc nvcc, Text *out, Error *error);

#endif
