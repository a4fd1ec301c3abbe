/* What a generated input is like. */
#ifndef ENGINE_VERIFY_DATA_SPEC_H
#define ENGINE_VERIFY_DATA_SPEC_H

#include "tuning/primitives/reference.h"
#include "util/hash.h"

enum { DATA_BLOCK_ITEMS = 1 << 15, ODD_ROWS = 17 };

typedef enum {
    VALUES_RANDOM,  /* chosen by operator so that a misplaced or lost item shows; float sums stay exact */
    VALUES_EARLY,   /* the same; but a scan with `last` gets zeros after three tiles, or no tile would look back far */
    VALUES_NORMAL,  /* floats, whose sums round */
    VALUES_TENTHS,  /* floats: 0.1 */
    VALUES_SPECIAL, /* floats: random, with NaNs, infinities, subnormals and both zeros */
    VALUES_ONES,
    VALUES_FIVES,     /* -5, or 5 if unsigned: below what the guards hold */
    VALUES_TWO_MARKS, /* 1 starts the first tile and 2 the second; the rest are 0 */
    VALUES_ANY_BITS,
    VALUES_FAR_FACTORS, /* products of floats: they leave the range of an f64 both ways, and come back */
    VALUES_NEAR_TIES,   /* products of 2-byte floats: they lie just beside the middle between two results */
    VALUES_GIVEN
} ValuePattern;

/* engine/verify/flags.c says what each means for flags, and segments.c for segments. */
typedef enum {
    KEYS_MIXED,   /* runs from one item to a few tiles */
    KEYS_UNIFORM, /* run lengths uniform in 1..density */
    KEYS_EQUAL,
    KEYS_PAIRS,
    KEYS_TILE_EDGES,     /* runs that end on, just before and just after tile edges, and span whole tiles */
    KEYS_LAST_DIFFERS,   /* zeros and a final 1 */
    KEYS_EARLY_HEADS,    /* a few runs in the first tiles, then a long one; a list has a few more after it */
    KEYS_DENSE_START,    /* a tile of distinct keys, then runs of 3, 1, 3, 1 */
    KEYS_SPECIAL,        /* floats: NaNs, and zeros of both signs */
    KEYS_SHORT_ON_EDGES, /* every arrangement of heads among the two items on each side of a tile edge */
    KEYS_ONE_GAP,  /* a list drops most of the first tile and nothing else, so each tile moves onto the one before */
    KEYS_ALL_KEPT, /* flags only */
    KEYS_THIRDS,   /* two predicates only: the density has a bit for each part that the usual ones give any items */
    KEYS_ODD_ROWS, /* these are for segments only. The density numbers one of ODD_ROWS lengths */
    KEYS_EMPTY_AT_START, /* mixed segments, and as many empty ones as the density in that place */
    KEYS_EMPTY_AT_END,
    KEYS_EMPTY_ON_EDGES,
    KEYS_GIVEN
} KeyPattern;

/* engine/verify/sentinels.h says where they go. */
typedef enum { SENTINEL_NONE, SENTINEL_ZERO, SENTINEL_MINUS_ONE, SENTINEL_LOWEST, SENTINEL_HIGHEST } Sentinel;

/* Items first..first+count of one input. */
typedef struct {
    uint64_t first;
    uint32_t count;
    void *items;
    const UserCalls *user; /* as in a DataBlock */
} ArrayBlock;

/* Items that take the place of some that a pattern gives. */
typedef struct {
    uint64_t first;
    uint32_t count;
    const void *items[MOST_ARRAYS];
} DataPatch;

typedef struct {
    ValuePattern values;
    KeyPattern keys;
    uint64_t density; /* for KEYS_UNIFORM: the value of the problem's density field */
    uint32_t tile_items;
    uint64_t seed;
    const void *given[MOST_ARRAYS]; /* whole arrays, for the GIVEN patterns */
    const DataPatch *patch;         /* or NULL */
    Sentinel sentinel;
    uint64_t segments_seed; /* unless 0, it draws the segments in place of `seed` */
} DataSpec;

/* How many items KEYS_ONE_GAP drops. Every later tile's list then starts just before a multiple of 32. */
static inline uint32_t one_gap_items(uint32_t tile_items) {
    return (tile_items - tile_items / 8) / 32 * 32 + 2;
}

static inline Scalar random_bits(Type type, uint64_t random) {
    return (type_info(type)->bytes == 16 ? (Scalar)hash_mix(random) << 64 | random : random) & scalar_mask(type);
}

#endif
