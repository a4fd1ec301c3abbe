/* The interface of the CUB adapter. */
#ifndef SS_CUB_CALL_H
#define SS_CUB_CALL_H

#include <stddef.h>
#include <stdint.h>

/* Values that a watched operator, predicate or equality was given, and the caller never supplied. */
typedef struct {
    uint32_t count, first[4];
    uint32_t from_scratch; /* how many are what the scratch held before the call */
} SsStrays;

typedef struct {
    uint64_t arrays[8]; /* in the order of the primitive's row */
    uint64_t n;
    uint64_t segments, row_items; /* as in a Problem */
    uint32_t init[8];             /* for computed flags, how many are not set */
    void *stream;
    uint64_t scratch; /* 0 only asks for scratch_bytes */
    size_t scratch_bytes;
    SsStrays strays;
} SsCubCall;

/* Exported as ss_cub_call_0, ss_cub_call_1 and so on. It returns NULL, or the CUDA runtime's complaint. */
typedef const char *SsCubFunction(SsCubCall *call);

#endif
