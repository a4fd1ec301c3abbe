#include "tuning/primitives/rle_reference.h"

/* `expected` is a copy, which the loop's stores cannot alias. It returns the longest run that ended. */
SPECIALISED uint64_t encode(const Problem *problem, Reference *reference, DataBlock block, Expected expected,
                            uint32_t bytes) {
    const TypeBits keys = type_bits(problem->type, bytes);
    const uint32_t length_bytes = problem_item_bytes(problem, ARRAY_TOTALS);
    Reference state = *reference;
    uint64_t longest = 0;
    uint32_t started = 0;
    uint32_t ended = 0;
    for (uint32_t i = 0; i < block.count; ++i) {
        const uint64_t position = block.first + i;
        const Scalar key = scalar_load(block.inputs[ARRAY_KEYS], i, bytes);
        if (position == 0 || !bits_equal(&keys, state.key, key)) {
            if (expected.heads != NULL && position > 0) {
                scalar_store(expected.arrays[ARRAY_TOTALS].items, ended++, length_bytes, position - state.last_head);
                longest = MAX(longest, position - state.last_head);
            }
            if (expected.heads != NULL) {
                expected.heads[started] = i;
                scalar_store(expected.arrays[ARRAY_OUTPUT].items, started++, bytes, key);
            }
            state.last_head = position;
            ++state.heads;
            ++state.listed;
        }
        state.key = key;
    }
    *reference = state;
    return longest;
}

/* A length is settled by the next run's head. */
static void run(const Problem *problem, Reference *reference, const DataBlock *block, Expected *expected) {
    const uint64_t first = reference->heads;
    const Expected room = expected != NULL ? *expected : (Expected){0};
    const uint64_t longest =
        WITH_CONSTANT_BYTES(type_info(problem->type)->bytes, encode, problem, reference, *block, room);
    if (expected != NULL) {
        const uint32_t heads = (uint32_t)(reference->heads - first);
        const uint32_t opening = first == 0 && heads > 0;
        expected->arrays[ARRAY_OUTPUT] = (ExpectedArray){room.arrays[ARRAY_OUTPUT].items, first, heads, room.heads};
        expected->arrays[ARRAY_TOTALS] = (ExpectedArray){room.arrays[ARRAY_TOTALS].items, first - (first > 0),
                                                         heads - opening, room.heads + opening};
        expected->longest = longest;
    }
}

/* The last run's length, and the run count: -1 if a run is too long. */
static void finish(const Problem *problem, const Reference *reference, uint64_t longest, uint64_t limit,
                   Expected *expected) {
    ExpectedArray *const lengths = &expected->arrays[ARRAY_TOTALS];
    ExpectedArray *const counter = &expected->arrays[ARRAY_COUNTER];
    const uint64_t runs = reference->heads;
    const uint64_t length = problem->n - reference->last_head;
    scalar_store(lengths->items, 0, problem_item_bytes(problem, ARRAY_TOTALS), length);
    scalar_store(counter->items, 0, sizeof(int64_t), MAX(longest, length) > limit ? UINT64_MAX : runs);
    lengths->first = runs - (runs > 0);
    lengths->count = runs > 0;
    counter->count = 1;
}

const ReferenceOps RLE_REFERENCE = {run, finish};
