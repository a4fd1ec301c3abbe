/* Numbers 64-bit keys from 0 in the order in which they are first met, so that a list can hold what belongs to each. */
#ifndef ENGINE_NUMBERING_H
#define ENGINE_NUMBERING_H

#include <stdint.h>

typedef struct {
    uint64_t key;
    uint32_t after; /* its number plus one; 0 in a free slot */
} NumberedKey;

/* It starts as {0}. */
typedef struct {
    NumberedKey *slots;
    uint32_t count, capacity;
} Numbering;

uint32_t numbering_of(Numbering *numbering, uint64_t key);
void numbering_free(Numbering *numbering);

#endif
