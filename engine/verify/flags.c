#include "engine/verify/flags.h"

#include "util/hash.h"

static uint64_t random_at(const DataSpec *data_spec, uint64_t index) {
    return hash_at(data_spec->seed ^ 0x666c6167, index);
}

static bool drawn_below(uint64_t random, uint64_t percent) {
    return ((random >> 32) * 100 >> 32) < percent;
}

/* Each stretch keeps its own share. Half of its flags are one bit alone, which a test of the low bit would miss. */
static void make_mixed(DataSpec data_spec, ArrayBlock block) {
    static const uint64_t shares[] = {0, 1, 10, 50, 90, 99, 100};
    const uint64_t length = data_spec.tile_items / 2 + 13;
    for (uint32_t i = 0; i < block.count;) {
        const uint64_t stretch = (block.first + i) / length;
        const uint64_t share = shares[hash_at(~data_spec.seed, stretch) % COUNT_OF(shares)];
        for (const uint64_t end = MIN((stretch + 1) * length - block.first, block.count); i < end; ++i) {
            const uint64_t random = random_at(&data_spec, block.first + i);
            const uint64_t choices[] = {1U << (random >> 1) % 8, (random >> 8) % 255 + 1};
            ((uint8_t *)block.items)[i] = (uint8_t)(choices[random % 2] * drawn_below(random, share));
        }
    }
}

/* In turn, a tile keeps only its first item, only its last, both, or nothing. */
static bool is_on_edge(uint64_t tile_items, uint64_t index) {
    const uint64_t turn = index / tile_items % 4;
    const uint64_t place = index % tile_items;
    return (place == 0 && turn % 2 == 0) || (place == tile_items - 1 && (turn == 1 || turn == 2));
}

void flags_make(const Problem *problem, const DataSpec *data_spec, const ArrayBlock *block) {
    const DataSpec own = *data_spec; /* copies, which the loops' stores cannot alias */
    const ArrayBlock part = *block;
    uint8_t *const flags = part.items;
    switch (own.keys) {
    case KEYS_UNIFORM:
        for (uint32_t i = 0; i < part.count; ++i) {
            flags[i] = drawn_below(random_at(&own, part.first + i), own.density);
        }
        break;
    case KEYS_PAIRS:
        for (uint32_t i = 0; i < part.count; ++i) {
            flags[i] = i % 2 == 0;
        }
        break;
    case KEYS_TILE_EDGES:
        for (uint32_t i = 0; i < part.count; ++i) {
            flags[i] = is_on_edge(own.tile_items, part.first + i);
        }
        break;
    case KEYS_ONE_GAP:
        for (uint32_t i = 0; i < part.count; ++i) {
            flags[i] = part.first + i >= one_gap_items(own.tile_items);
        }
        break;
    case KEYS_EQUAL:
    case KEYS_ALL_KEPT:
    case KEYS_LAST_DIFFERS:
        memset(flags, own.keys == KEYS_ALL_KEPT, part.count);
        flags[part.count - 1] |= own.keys == KEYS_LAST_DIFFERS && part.first + part.count == problem->n;
        break;
    default:
        make_mixed(own, part);
    }
}
