#include "tuning/primitives/unique_reference.h"

/* `expected` is a copy, which the loop's stores cannot alias. It returns how many keys it kept. Every key is stored,
 * and the next overwrites one that is not kept. */
SPECIALISED uint32_t keep_firsts(Type type, Scalar *last_key, DataBlock block, Expected expected, uint32_t bytes) {
    const TypeBits keys = type_bits(type, bytes);
    Scalar last = *last_key;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < block.count; ++i) {
        const Scalar key = scalar_load(block.inputs[ARRAY_KEYS], i, bytes);
        if (expected.heads != NULL) {
            expected.heads[kept] = i;
            scalar_store(expected.arrays[ARRAY_OUTPUT].items, kept, bytes, key);
        }
        kept += (block.first + i == 0) | !bits_equal(&keys, last, key);
        last = key;
    }
    *last_key = last;
    return kept;
}

static void run(const Problem *problem, Reference *reference, const DataBlock *block, Expected *expected) {
    const Expected room = expected != NULL ? *expected : (Expected){0};
    const uint32_t kept =
        WITH_CONSTANT_BYTES(type_info(problem->type)->bytes, keep_firsts, problem->type, &reference->key, *block, room);
    if (expected != NULL) {
        expect_stretch(&expected->arrays[ARRAY_OUTPUT], reference->listed, kept, room.heads);
    }
    reference->listed += kept;
}

const ReferenceOps UNIQUE_REFERENCE = {run, reference_finish_count};
