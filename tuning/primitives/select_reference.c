#include "tuning/primitives/select_reference.h"

static uint32_t count_kept(const DataBlock *block) {
    const uint8_t *const flags = block->inputs[ARRAY_KEYS];
    uint32_t kept = 0;
    for (uint32_t i = 0; i < block->count; ++i) {
        kept += flags[i] != 0;
    }
    return kept;
}

/* `expected` is a copy, which the loop's stores cannot alias. The sources of the rest follow those of the kept. Every
 * value is stored, and the next overwrites one that does not belong. */
SPECIALISED void deal(DataBlock block, Expected expected, uint32_t kept, uint32_t bytes) {
    const uint8_t *const flags = block.inputs[ARRAY_KEYS];
    const uint8_t *const values = block.inputs[ARRAY_VALUES];
    uint8_t *const fronts = expected.arrays[ARRAY_OUTPUT].items;
    uint8_t *const backs = expected.rest.items;
    for (uint32_t i = 0, front = 0; front < kept; front += flags[i++] != 0) {
        expected.heads[front] = i;
        memcpy(fronts + (size_t)front * bytes, values + (size_t)i * bytes, bytes);
    }
    for (uint32_t i = 0, back = block.count - kept; backs != NULL && back > 0; back -= flags[i++] == 0) {
        expected.heads[kept + back - 1] = i;
        memcpy(backs + (size_t)(back - 1) * bytes, values + (size_t)i * bytes, bytes);
    }
}

static void run(const Problem *problem, Reference *reference, const DataBlock *block, Expected *expected) {
    const uint32_t kept = count_kept(block);
    if (expected != NULL) {
        const bool partitions = primitive_array(problem->primitive, ARRAY_OUTPUT)->extent == EXTENT_ITEMS;
        const uint64_t passed_over = block->first + block->count - (reference->listed + kept);
        expected->rest.items = partitions ? expected->rest.items : NULL;
        if (type_is_tuple(problem->type)) {
            deal(*block, *expected, kept, type_info(problem->type)->bytes);
        } else {
            WITH_CONSTANT_BYTES(type_info(problem->type)->bytes, deal, *block, *expected, kept);
        }
        expect_stretch(&expected->arrays[ARRAY_OUTPUT], reference->listed, kept, expected->heads);
        expect_stretch(&expected->rest, problem->n - passed_over, partitions ? block->count - kept : 0,
                       expected->heads + kept);
    }
    reference->listed += kept;
}

const ReferenceOps SELECT_REFERENCE = {run, reference_finish_count};
