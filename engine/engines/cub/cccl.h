/* Finds nvcc and the CCCL headers that the CUB contestants are built from. */
#ifndef ENGINE_ENGINES_CUB_CCCL_H
#define ENGINE_ENGINES_CUB_CCCL_H

#include "engine/compile/nvcc_path.h"

enum {
    CCCL_OLDEST = 2005000,
    CCCL_FIRST_ASKED = 3000000,
    CCCL_FIRST_SELECTORS = 3004000,
    CCCL_FIRST_TUNABLE = 3005000
};
enum { CCCL_MOST_INCLUDES = 3 };

typedef struct {
    Path nvcc; /* empty if there is none */
    char nvcc_release[128];
    uint32_t nvcc_version;             /* 1304 for 13.4 */
    Path includes[CCCL_MOST_INCLUDES]; /* a source checkout keeps three libraries apart */
    uint32_t include_count;
    uint32_t version; /* CCCL_VERSION, which different trees may share */
    bool has_rle_lookahead, lacks_segmented_scan;
    Path pinned;        /* of a revision: DIR@ and its commit's hash, since a branch may move */
    uint64_t hash;      /* of the headers' names and contents; this and the rest are set by cccl_open */
    ShortText revision; /* the commit, marked if the headers are edited; else the hash */
    NvccTargets targets;
} Cccl;

/* Checks that `source` holds CCCL: as an install, a wheel or a source checkout, or as DIR@REV of any of those. */
bool cccl_locate(Cccl *cccl, const char *source, Error *error);

/* Where a header of CUB's lies that is included by that name. */
Path cccl_cub_path(const Cccl *cccl, const char *name);

/* As SourceOps' list_commits. */
bool cccl_list_commits(const char *old, const char *new, Text *lines, Error *error);

/* Finds nvcc, and then does the same. An empty `folder` stands for the headers beside nvcc. */
bool cccl_find(Cccl *cccl, const char *folder, Error *error);

/* As cccl_find, and also hashes the headers and asks for their revision and nvcc's targets. */
bool cccl_open(Cccl *cccl, const char *folder, Error *error);

/* Visits the files of cub, cuda, nv and thrust, and any other in the tree that a visited file's directive names. `name`
 * is as it is included: "cub/version.cuh". It fails if memory runs out. */
typedef void CcclVisitor(void *context, const char *name, const Text *contents);
bool cccl_visit_headers(const Cccl *cccl, CcclVisitor *visit, void *context);

/* What nvcc should compile for, to run on that SM. */
bool cccl_nearest_target(const Cccl *cccl, uint32_t sm, uint32_t *target, Error *error);

/* "13.0" */
ShortText cccl_nvcc_text(const Cccl *cccl);

/* "3.0.1" */
ShortText cccl_version_text(uint32_t version);

#endif
