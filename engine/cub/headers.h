/* The headers in which two CCCL trees differ, and which of CUB's calls include them. No compiler is needed. */
#ifndef ENGINE_CUB_HEADERS_H
#define ENGINE_CUB_HEADERS_H

#include "engine/cub/cccl.h"
#include "util/list.h"

typedef enum { HEADER_EDITED, HEADER_ADDED, HEADER_REMOVED } HeaderFate;

typedef struct {
    char name[256]; /* as it is included */
    HeaderFate fate;
    uint32_t primitives; /* a bit for each whose call includes it, in either tree and under any #if */
} HeaderChange;

/* Appends a HeaderChange, by name, for each header that differs in more than comments and spacing. */
bool headers_compare(const Cccl *old, const Cccl *new, List *changes, Error *error);

#endif
