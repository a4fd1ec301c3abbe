/* Growing a block of memory. */
#ifndef TUNING_MEMORY_H
#define TUNING_MEMORY_H

#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>

/* realloc, asking for huge pages once the block is large: page faults are otherwise a quarter of reading a big file. */
static inline void *memory_grow(void *block, size_t bytes) {
    enum { PAGE = 4096, LARGE = 4 << 20 };
    uint8_t *const grown = realloc(block, bytes);
    if (grown != NULL && bytes >= LARGE) {
        const size_t before = (uintptr_t)grown % PAGE; /* the whole mapping, or realloc could no longer move it */
        (void)madvise(grown - before, bytes + before, MADV_HUGEPAGE);
    }
    return grown;
}

#endif
