/* Finds nvcc and the CCCL headers that the CUB contestants are built from. */
#ifndef ENGINE_CCCL_H
#define ENGINE_CCCL_H

#include "tuning/base/files.h"

enum { CCCL_FIRST_TUNABLE = 3005000, CCCL_MOST_INCLUDES = 3 };

typedef struct {
    Path nvcc;
    char nvcc_release[128];
    Path includes[CCCL_MOST_INCLUDES]; /* a source checkout keeps three libraries apart */
    uint32_t include_count;
    uint32_t version; /* CCCL_VERSION */
} Cccl;

/* Checks that `folder` holds CCCL: as an install, a wheel or a source checkout. */
bool cccl_locate(Cccl *cccl, const char *folder, Error *error);

/* That, and nvcc. An empty `folder` stands for the headers beside nvcc. */
bool cccl_find(Cccl *cccl, const char *folder, Error *error);

/* Of names, sizes and times, so that editing a header in a checkout rebuilds the adapter. */
uint64_t cccl_hash_headers(const Cccl *cccl);

/* "3.0.1" */
Word cccl_version_text(uint32_t version);

#endif
