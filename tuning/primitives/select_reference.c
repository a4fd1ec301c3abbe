/* The reference for select and partition. Under a predicate, the block has flags too: its answers. */
#include "tuning/primitives/common_parts.h"

enum { VALUES, FLAGS, OUTPUT };

static uint32_t count_kept(const DataBlock *block) {
    const uint8_t *const flags = block->inputs[FLAGS];
    uint32_t kept = 0;
    for (uint32_t i = 0; i < block->count; ++i) {
        kept += flags[i] != 0;
    }
    return kept;
}

/* Lays out the kept values, and behind them `rest` of the others, reversed. Every value is stored, and the next
 * overwrites one that does not belong. `block` is a copy, which the loops' stores cannot alias. */
SPECIALISED void deal(DataBlock block, const Expected *expected, uint32_t kept, uint32_t rest, uint32_t bytes) {
    const uint8_t *const flags = block.inputs[FLAGS];
    const uint8_t *const values = block.inputs[VALUES];
    uint8_t *const output = expected->outputs[OUTPUT];
    uint32_t *const sources = expected->heads;
    for (uint32_t i = 0, front = 0; front < kept; front += flags[i++] != 0) {
        sources[front] = i;
        memcpy(output + (size_t)front * bytes, values + (size_t)i * bytes, bytes);
    }
    for (uint32_t i = 0, back = kept + rest; back > kept; back -= flags[i++] == 0) {
        sources[back - 1] = i;
        memcpy(output + (size_t)(back - 1) * bytes, values + (size_t)i * bytes, bytes);
    }
}

static void run(const Problem *problem, Reference *reference, const DataBlock *block, Expected *expected) {
    const bool lists_rest = primitive_array(problem->primitive, OUTPUT)->extent == EXTENT_ITEMS;
    const uint32_t bytes = type_info(problem->type)->bytes;
    const uint32_t kept = count_kept(block);
    const uint32_t rest = lists_rest ? block->count - kept : 0;
    reference->listed += kept;
    if (expected == NULL) {
        return;
    }
    if (type_is_tuple(problem->type)) {
        deal(*block, expected, kept, rest, bytes);
    } else {
        WITH_CONSTANT_BYTES(bytes, deal, *block, expected, kept, rest);
    }
    const uint64_t passed_over = block->first + block->count - reference->listed;
    expect_stretch(expected, OUTPUT, reference->listed - kept, kept, expected->heads);
    expected->stretches[expected->stretch_count++] =
        (ExpectedStretch){OUTPUT, (uint8_t *)expected->outputs[OUTPUT] + (size_t)kept * bytes, problem->n - passed_over,
                          rest, expected->heads + kept};
}

const ReferenceOps SELECT_REFERENCE = {run, reference_finish_count};
