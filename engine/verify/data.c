#include "engine/verify/data.h"

#include "engine/verify/flags.h"
#include "engine/verify/general_data.h"
#include "engine/verify/runs.h"
#include "engine/verify/sentinels.h"
#include "util/hash.h"

#include <math.h>

/* Random below a ceiling that rises to the end, so that new extremes keep coming. `reach` is how far along, of 2^32. */
SPECIALISED Scalar rising(Type type, bool downwards, uint64_t reach, uint64_t random, Scalar lowest, uint32_t bytes) {
    const uint32_t height = (uint32_t)((random >> 32) * reach >> 32) ^ (downwards ? ~0U : 0);
    if (type_is_float(type)) {
        return scalar_from_real(type, ((double)height - 0x1p31) * 0x1p-16);
    }
    const Scalar rank = ((Scalar)height << 96 | (Scalar)random << 32 | (uint32_t)random) >> (128 - 8 * bytes);
    return rank ^ lowest;
}

static double normal(uint64_t random) {
    const uint64_t sum = (random & 0xffff) + (random >> 16 & 0xffff) + (random >> 32 & 0xffff) + (random >> 48);
    return ((double)sum - 2 * 65535.0) / 37837.0;
}

/* min and max get NaNs and signed zeros throughout. A sum cannot recover from a NaN or an infinity, so it gets
 * subnormals, and those only near the end. */
static Scalar special(const Problem *problem, uint64_t index, uint64_t random) {
    const Type type = problem->type;
    const Scalar sign = random >> 63 != 0 ? scalar_top_bit(type) : 0;
    const uint64_t from_end = problem->n - index;
    if (from_end == 40 || from_end == 20) {
        return scalar_highest(type) | (from_end == 20 ? scalar_top_bit(type) : 0);
    }
    if (problem_rounds(problem)) {
        return sign | (index > 8 && random % 64 == 0);
    }
    if (random % 4 == 0 || index == 0) {
        return scalar_highest(type) | sign | (1 + (random >> 8 & 63));
    }
    const bool first_half = 2 * index < problem->n; /* there the winning zero is rare */
    const Scalar losing = OPERATORS[problem->op].data == TELLING_RISING ? scalar_top_bit(type) : 0;
    return first_half && random % 1024 != 1 ? losing : sign | (!first_half && random % 512 == 1);
}

/* Differences of consecutive small integers: any stretch of them sums to a small integer too, so nothing rounds. */
SPECIALISED void make_exact_summands(Type type, uint64_t seed, ArrayBlock block, uint32_t bytes) {
    const uint32_t shift = 64 - (MIN(type_info(type)->fraction_bits, 40) - (bytes > 2 ? 8 : 0));
    int64_t before = (int64_t)(hash_at(seed, block.first) >> shift);
    for (uint32_t i = 0; i < block.count; ++i) {
        const int64_t after = (int64_t)(hash_at(seed, block.first + i + 1) >> shift);
        scalar_store(block.items, i, bytes, scalar_from_real(type, (double)(after - before)));
        before = after;
    }
}

/* Stretches that are dense, sparse or all zeros, so that a value has to be carried over whole tiles. Half of the values
 * are one bit alone, which a test of only some words would miss. */
SPECIALISED void make_sparse(Type type, DataSpec data_spec, ArrayBlock block, uint32_t bytes) {
    static const uint64_t rarities[] = {3, 255, 4095, UINT64_MAX};
    const uint64_t length = data_spec.tile_items + 77;
    for (uint32_t i = 0; i < block.count;) {
        const uint64_t stretch = (block.first + i) / length;
        const uint64_t rarity = rarities[hash_at(~data_spec.seed, stretch) % COUNT_OF(rarities)];
        for (const uint64_t end = MIN((stretch + 1) * length - block.first, block.count); i < end; ++i) {
            const uint64_t random = hash_at(data_spec.seed, block.first + i);
            Scalar value = 0;
            if ((random & rarity) == 0) {
                const uint64_t bits = hash_mix(random);
                value = bits % 2 == 0 ? (Scalar)1 << (bits >> 1) % (8 * (uint64_t)bytes) : random_bits(type, bits);
            }
            scalar_store(block.items, i, bytes, value);
        }
    }
}

/* Whole numbers from 0 to 99, so that a predicate's share is plain from its text. */
SPECIALISED void make_percentiles(Type type, uint64_t seed, ArrayBlock block, uint32_t bytes) {
    Scalar numbers[100];
    for (size_t i = 0; i < COUNT_OF(numbers); ++i) {
        numbers[i] = scalar_from_integer(type, (int64_t)i);
    }
    for (uint32_t i = 0; i < block.count; ++i) {
        scalar_store(block.items, i, bytes, numbers[hash_at(seed, block.first + i) % COUNT_OF(numbers)]);
    }
}

/* The same, in stretches that each lack some of the thirds which the usual two predicates part them into. */
SPECIALISED void make_thirds(Type type, DataSpec data_spec, ArrayBlock block, uint32_t bytes) {
    const uint64_t length = data_spec.tile_items / 2 + 13;
    for (uint32_t i = 0; i < block.count;) {
        const uint64_t stretch = (block.first + i) / length;
        const uint64_t thirds =
            data_spec.keys == KEYS_THIRDS ? data_spec.density : MIN(1 + hash_at(~data_spec.seed, stretch) % 10, 7);
        Scalar numbers[100];
        uint32_t count = 0;
        for (uint32_t number = 0; number < COUNT_OF(numbers); ++number) {
            numbers[count] = scalar_from_integer(type, number);
            count += (uint32_t)(thirds >> MIN(number / 33, 2)) & 1;
        }
        for (const uint64_t end = MIN((stretch + 1) * length - block.first, block.count); i < end; ++i) {
            scalar_store(block.items, i, bytes,
                         numbers[(hash_at(data_spec.seed, block.first + i) >> 32) * count >> 32]);
        }
    }
}

SPECIALISED void make_random(Problem problem, DataSpec data_spec, ArrayBlock block, uint32_t bytes) {
    const double per_item = 0x1p32 / (double)problem.n;
    const Scalar lowest = scalar_lowest(problem.type);
    const TellingData telling = OPERATORS[problem.op].data;
    if (problem.has_where_second && data_spec.keys != KEYS_UNIFORM) {
        make_thirds(problem.type, data_spec, block, bytes);
    } else if (problem.has_where) {
        make_percentiles(problem.type, data_spec.seed, block, bytes);
    } else if (problem_rounds(&problem)) {
        make_exact_summands(problem.type, data_spec.seed, block, bytes);
    } else if (telling == TELLING_SPARSE) {
        make_sparse(problem.type, data_spec, block, bytes);
    } else if (telling == TELLING_ODD) { /* a product of odd numbers never wraps to 0 */
        for (uint32_t i = 0; i < block.count; ++i) {
            scalar_store(block.items, i, bytes,
                         random_bits(problem.type, hash_at(data_spec.seed, block.first + i)) | 1);
        }
    } else if (telling == TELLING_ANY_BITS) { /* any bits will do; the buffer has room for a last whole word */
        for (uint32_t i = 0; i < (block.count * bytes + 7) / 8; ++i) {
            scalar_store(block.items, i, 8, hash_at(data_spec.seed, block.first * bytes / 8 + i));
        }
    } else {
        for (uint32_t i = 0; i < block.count; ++i) {
            const uint64_t index = block.first + i;
            const uint64_t reach = (uint64_t)(int64_t)((double)(int64_t)(index + 1) * per_item);
            scalar_store(
                block.items, i, bytes,
                rising(problem.type, telling == TELLING_FALLING, reach, hash_at(data_spec.seed, index), lowest, bytes));
        }
    }
}

static Scalar value_at(const Problem *problem, const DataSpec *data_spec, uint64_t index) {
    const Type type = problem->type;
    switch (data_spec->values) {
    case VALUES_NORMAL:
        return scalar_from_real(type, normal(hash_at(data_spec->seed, index)));
    case VALUES_TENTHS:
        return scalar_from_real(type, 0.1);
    case VALUES_SPECIAL:
        return special(problem, index, hash_at(data_spec->seed, index));
    case VALUES_ANY_BITS:
        return random_bits(type, hash_at(data_spec->seed, index));
    case VALUES_ONES:
        return scalar_from_integer(type, 1);
    case VALUES_FIVES:
        return scalar_from_integer(type, type_info(type)->kind == KIND_UNSIGNED ? 5 : -5);
    default:
        return scalar_from_integer(type, (index == 0) + 2 * (index == data_spec->tile_items));
    }
}

/* Flips one bit, so that a comparison of only part of a key shows. A float's top two exponent bits stay 0 and 1: it is
 * never a NaN or a zero, which would change the lengths of the runs. */
SPECIALISED Scalar next_key(Type type, KeyPattern pattern, Scalar key, uint64_t random, uint32_t bytes) {
    const uint32_t bits = 8 * bytes;
    const Scalar top = (Scalar)1 << (bits - 1);
    if (pattern == KEYS_SPECIAL) {
        const Scalar choices[] = {
            0, top, scalar_highest(type) | 1, 1, scalar_highest(type), top | 1, scalar_mask(type)};
        return choices[random % COUNT_OF(choices)];
    }
    const Scalar flip = (Scalar)1 << (random & (bits - 1));
    if (!type_is_float(type)) {
        return key ^ flip;
    }
    return ((key ^ (flip >= top >> 2 ? top : flip)) & ~(top >> 1)) | top >> 2;
}

/* Runs are laid from the start of a period, which holds 64 or more of the longest, so that cutting one short at its end
 * hardly changes their distribution. */
SPECIALISED void make_runs(Type type, DataSpec own, const ArrayBlock *block, uint32_t bytes) {
    const DataSpec *const data_spec = &own; /* a copy, which the loop's stores cannot alias */
    const uint64_t longest = data_spec->keys == KEYS_UNIFORM ? MIN(data_spec->density, (uint64_t)1 << 56) : 1;
    const uint64_t period = (64 * longest + DATA_BLOCK_ITEMS - 1) / DATA_BLOCK_ITEMS * DATA_BLOCK_ITEMS;
    const uint64_t end = block->first + block->count;
    void *const keys = block->items;
    const uint64_t first = block->first;
    uint64_t start = block->first / period * period;
    Random random = {hash_at(data_spec->seed ^ 0x6b657973, start), 0};
    Scalar key = random_bits(type, random_next(&random));
    Scale scale = {0, 0};
    while (start < end) {
        const uint64_t drawn = random_next(&random);
        const uint64_t stop = MIN(start + run_length(data_spec, &scale, start, drawn), end);
        key = next_key(type, data_spec->keys, key, drawn >> 16, bytes);
        uint64_t i = MAX(start, first);
        if (i + 4 <= end) { /* later runs overwrite the excess, and a short run then ends no loop */
            for (const uint64_t ahead = i + 4; i < ahead; ++i) {
                scalar_store(keys, i - first, bytes, key);
            }
        }
        for (; i < stop; ++i) {
            scalar_store(keys, i - first, bytes, key);
        }
        start = stop;
    }
}

/* scan_by_key gets no heads after the first tiles, since one would end every walk that met it. A list's walks go on
 * past heads, and a window without one adds nothing that could be lost. So it gets some in each of a long walk's three
 * windows, and still has a run that is longer than one. */
static void add_sparse_heads(const Problem *problem, const DataSpec *data_spec, const ArrayBlock *block) {
    const Type type = problem_array_type(problem, primitive_keys(problem->primitive));
    const bool lists = primitive_compacts(problem->primitive);
    const uint64_t run = 5 * (uint64_t)data_spec->tile_items / 2;
    const uint64_t early = lists ? MAX(run, problem->n / 10) : run;
    const uint64_t late = lists ? problem->n / 5 * 3 : problem->n;
    for (uint64_t i = block->first; i < block->first + block->count; ++i) {
        if (i < early || i >= late) {
            const uint64_t key = i < early ? 4 * i / early + 1 : (i - late) / run % 2 + 2;
            scalar_store(block->items, i - block->first, type_info(type)->bytes,
                         scalar_from_integer(type, (int64_t)key));
        }
    }
}

static void make_keys(const Problem *problem, const DataSpec *data_spec, const ArrayBlock *block) {
    const Type type = problem_array_type(problem, primitive_keys(problem->primitive));
    const size_t bytes = type_info(type)->bytes;
    if (data_spec->keys == KEYS_EQUAL || data_spec->keys == KEYS_LAST_DIFFERS || data_spec->keys == KEYS_EARLY_HEADS) {
        memset(block->items, 0, block->count * bytes);
        if (data_spec->keys == KEYS_EARLY_HEADS) {
            add_sparse_heads(problem, data_spec, block);
        }
        if (data_spec->keys != KEYS_EQUAL && block->first + block->count == problem->n) {
            scalar_store(block->items, block->count - 1, type_info(type)->bytes, scalar_from_integer(type, 1));
        }
    } else {
        WITH_CONSTANT_BYTES(bytes, make_runs, type, *data_spec, block);
    }
}

DataSpec data_spec_for_timing(uint64_t density, uint64_t seed) {
    return (DataSpec){
        .values = VALUES_RANDOM, .keys = KEYS_UNIFORM, .density = density, .tile_items = 8192, .seed = seed};
}

FieldId data_spec_density_field(const Problem *problem, const DataSpec *data_spec) {
    return data_spec->keys == KEYS_UNIFORM ? problem_density_field(problem) : FIELD_COUNT;
}

static void make_plain_values(const Problem *problem, const DataSpec *data_spec, const ArrayBlock *block) {
    const uint32_t bytes = problem_value_bytes(problem);
    if (data_spec->values == VALUES_RANDOM || data_spec->values == VALUES_EARLY) {
        WITH_CONSTANT_BYTES(bytes, make_random, *problem, *data_spec, *block);
        if (data_spec->values == VALUES_EARLY && OPERATORS[problem->op].data == TELLING_SPARSE &&
            !problem_has_heads(problem)) {
            const uint64_t kept =
                MIN(MAX(3 * (uint64_t)data_spec->tile_items, block->first) - block->first, block->count);
            memset((uint8_t *)block->items + kept * bytes, 0, (block->count - kept) * bytes);
        }
        return;
    }
    for (uint32_t i = 0; i < block->count; ++i) {
        scalar_store(block->items, i, bytes, value_at(problem, data_spec, block->first + i));
    }
}

static void make_values(const Problem *problem, const DataSpec *data_spec, const ArrayBlock *block) {
    Problem plain;
    if (general_data_is_borrowed(problem, data_spec, &plain)) {
        make_plain_values(&plain, data_spec, block);
    } else {
        general_data_make(problem, data_spec, block);
    }
}

static void apply_patch(const DataPatch *patch, ArrayId id, size_t bytes, const DataBlock *block) {
    const uint64_t first = MAX(patch->first, block->first);
    const uint64_t end = MIN(patch->first + patch->count, block->first + block->count);
    if (first < end) {
        memcpy((uint8_t *)block->inputs[id] + (first - block->first) * bytes,
               (const uint8_t *)patch->items[id] + (first - patch->first) * bytes, (end - first) * bytes);
    }
}

void data_make(const Problem *problem, const DataSpec *data_spec, const DataBlock *block) {
    static void (*const makers[])(const Problem *problem, const DataSpec *data_spec, const ArrayBlock *block) = {
        [CONTENT_KEYS] = make_keys, [CONTENT_FLAGS] = flags_make, [CONTENT_VALUES] = make_values};
    for (ArrayId id = 0; id < MOST_ARRAYS; ++id) {
        const Content content = primitive_array(problem->primitive, id)->content;
        const size_t bytes = problem_item_bytes(problem, id);
        if (!problem_reads_items(problem, id)) {
            continue;
        }
        if (content == CONTENT_VALUES ? data_spec->values == VALUES_GIVEN : data_spec->keys == KEYS_GIVEN) {
            memcpy(block->inputs[id], (const uint8_t *)data_spec->given[id] + block->first * bytes,
                   block->count * bytes);
        } else {
            makers[content](problem, data_spec,
                            &(ArrayBlock){block->first, block->count, block->inputs[id], block->user});
        }
        if (sentinels_reach(problem, data_spec->sentinel, id)) {
            sentinels_lay(problem, data_spec->sentinel, id,
                          &(ArrayBlock){block->first, block->count, block->inputs[id]});
        }
        if (data_spec->patch != NULL) {
            apply_patch(data_spec->patch, id, bytes, block);
        }
    }
}

bool data_is_exact(const Problem *problem, const DataSpec *data_spec) {
    if (!problem_rounds(problem) || !problem_is_plain(problem)) {
        return !problem_rounds(problem) || (data_spec->patch == NULL && general_data_is_exact(problem, data_spec));
    }
    const double init = scalar_to_real(problem->type, problem_init(problem).halves[0]);
    const bool small_init = init == rint(init) && fabs(init) <= 0x1p20;
    const bool counts =
        (data_spec->values == VALUES_ONES || data_spec->values == VALUES_FIVES) && problem->n <= 1 << 20;
    return (data_spec->values == VALUES_SPECIAL && init == 0) ||
           (small_init && (data_spec->values == VALUES_RANDOM || data_spec->values == VALUES_EARLY ||
                           data_spec->values == VALUES_TWO_MARKS || counts));
}
