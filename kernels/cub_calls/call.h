/* The interface of the CUB adapter. */
#ifndef SS_CUB_CALL_H
#define SS_CUB_CALL_H

#include <stddef.h>
#include <stdint.h>

typedef struct {
    uint64_t arrays[8]; /* in the order of the primitive's row */
    uint64_t n;
    uint32_t init[8];
    void *stream;
    uint64_t scratch; /* 0 only asks for scratch_bytes */
    size_t scratch_bytes;
} SsCubCall;

/* Exported as ss_cub_call_0, ss_cub_call_1 and so on. It returns NULL, or the CUDA runtime's complaint. */
typedef const char *SsCubFunction(SsCubCall *call);

#endif
