#include "engine/verify/flags.h"

#include "util/hash.h"

static bool drawn_below(uint64_t random, uint64_t percent) {
    return ((random >> 32) * 100 >> 32) < percent;
}

/* Each stretch keeps its own share. Half of its flags are one bit alone, which a test of the low bit would miss. */
static uint8_t mixed_flag(const Recipe *recipe, uint64_t index, uint64_t random) {
    static const uint64_t shares[] = {0, 1, 10, 50, 90, 99, 100};
    const uint64_t share = shares[hash_at(~recipe->seed, index / (recipe->tile_items / 2 + 13)) % COUNT_OF(shares)];
    const uint64_t bits = random % 2 == 0 ? 1U << (random >> 1) % 8 : (random >> 8) % 255 + 1;
    return drawn_below(random, share) ? (uint8_t)bits : 0;
}

/* In turn, a tile keeps only its first item, only its last, both, or nothing. */
static bool is_on_edge(uint64_t tile_items, uint64_t index) {
    const uint64_t turn = index / tile_items % 4;
    const uint64_t place = index % tile_items;
    return (place == 0 && turn % 2 == 0) || (place == tile_items - 1 && (turn == 1 || turn == 2));
}

SPECIALISED uint8_t flag_at(KeyPattern pattern, const Recipe *recipe, uint64_t n, uint64_t index) {
    const uint64_t random = hash_at(recipe->seed ^ 0x666c6167, index);
    switch (pattern) {
    case KEYS_UNIFORM:
        return drawn_below(random, recipe->density);
    case KEYS_EQUAL:
        return 0;
    case KEYS_ALL_KEPT:
        return 1;
    case KEYS_PAIRS:
        return index % 2 == 0;
    case KEYS_TILE_EDGES:
        return is_on_edge(recipe->tile_items, index);
    case KEYS_LAST_DIFFERS:
        return index + 1 == n;
    default:
        return mixed_flag(recipe, index, random);
    }
}

void flags_make(const Problem *problem, const Recipe *recipe, const DataBlock *block) {
    const Recipe own = *recipe; /* copies, which the loop's stores cannot alias */
    const DataBlock part = *block;
    const uint64_t n = problem->n;
    for (uint32_t i = 0; i < part.count; ++i) {
        ((uint8_t *)part.inputs[ARRAY_KEYS])[i] = flag_at(own.keys, &own, n, part.first + i);
    }
}
