/* Non-cryptographic hashing and random numbers, both from one 64-bit mixer. */
#ifndef UTIL_HASH_H
#define UTIL_HASH_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* A bijection in which every input bit affects every output bit (the SplitMix64 constants). */
static inline uint64_t hash_mix(uint64_t x) {
    x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9U;
    x = (x ^ x >> 27) * 0x94d049bb133111ebU;
    return x ^ x >> 31;
}

/* The random number at any place in a seed's sequence. */
static inline uint64_t hash_at(uint64_t seed, uint64_t index) {
    return hash_mix(seed + (index + 1) * 0x9e3779b97f4a7c15U);
}

/* Continues `hash`. The length counts, so the pieces of a key cannot run together. */
static inline uint64_t hash_bytes(uint64_t hash, const void *bytes, size_t length) {
    hash = hash_at(hash, length);
    for (size_t at = 0; at < length; at += 8) {
        uint64_t word = 0;
        memcpy(&word, (const uint8_t *)bytes + at, length - at < 8 ? length - at : 8);
        hash = hash_mix(hash ^ word);
    }
    return hash;
}

static inline uint64_t hash_string(uint64_t hash, const char *string) {
    return hash_bytes(hash, string, strlen(string));
}

/* A random number as a share, from 0 to just below 1. */
static inline double hash_share(uint64_t random) {
    return (double)(random >> 11) * 0x1p-53;
}

typedef struct {
    uint64_t seed, drawn;
} Random;

static inline uint64_t random_next(Random *random) {
    return hash_at(random->seed, random->drawn++);
}

static inline uint32_t random_below(Random *random, uint32_t limit) {
    return (uint32_t)((random_next(random) >> 32) * limit >> 32);
}

#endif
