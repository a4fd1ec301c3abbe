#include "tuning/primitives/non_trivial_runs_reference.h"

/* A run's offset is settled by its second item, and its length by the head after it. */
typedef struct {
    uint32_t offsets, lengths;
    uint64_t largest; /* of both */
} Settled;

/* `expected` is a copy, which the loop's stores cannot alias. The lengths' sources lie a block after the offsets'. */
SPECIALISED Settled find_runs(const Problem *problem, Reference *reference, DataBlock block, Expected expected,
                              uint32_t bytes) {
    const TypeBits keys = type_bits(problem->type, bytes);
    const uint32_t width = type_info(problem->length_type)->bytes;
    Reference state = *reference;
    Settled settled = {0};
    for (uint32_t i = 0; i < block.count; ++i) {
        const uint64_t position = block.first + i;
        const uint64_t length = position - state.last_head;
        const Scalar key = scalar_load(block.inputs[ARRAY_KEYS], i, bytes);
        const bool is_head = position == 0 || !bits_equal(&keys, state.key, key);
        if (expected.heads != NULL && is_head && length > 1) {
            expected.heads[block.count + settled.lengths] = i;
            scalar_store(expected.arrays[ARRAY_TOTALS].items, settled.lengths++, width, length);
            settled.largest = MAX(settled.largest, length);
        } else if (expected.heads != NULL && !is_head && length == 1) {
            expected.heads[settled.offsets] = i;
            scalar_store(expected.arrays[ARRAY_OUTPUT].items, settled.offsets++, width, state.last_head);
            settled.largest = MAX(settled.largest, state.last_head);
        }
        state.listed += !is_head && length == 1;
        state.heads += is_head;
        state.last_head = is_head ? position : state.last_head;
        state.key = key;
    }
    *reference = state;
    return settled;
}

/* Whether the last run so far is listed, and still lacks its length. */
static bool is_open(const Reference *reference) {
    return reference->position - reference->last_head > 1;
}

static void run(const Problem *problem, Reference *reference, const DataBlock *block, Expected *expected) {
    const Reference before = *reference;
    const Expected room = expected != NULL ? *expected : (Expected){0};
    const Settled settled =
        WITH_CONSTANT_BYTES(type_info(problem->type)->bytes, find_runs, problem, reference, *block, room);
    if (expected != NULL) {
        expect_stretch(&expected->arrays[ARRAY_OUTPUT], before.listed, settled.offsets, room.heads);
        expect_stretch(&expected->arrays[ARRAY_TOTALS], before.listed - is_open(&before), settled.lengths,
                       room.heads + block->count);
        expected->longest = settled.largest;
    }
}

/* The count is -1 if an offset or a length is too large. */
static void finish(const Problem *problem, const Reference *reference, uint64_t longest, uint64_t limit,
                   Expected *expected) {
    ExpectedArray *const lengths = &expected->arrays[ARRAY_TOTALS];
    ExpectedArray *const counter = &expected->arrays[ARRAY_COUNTER];
    const uint64_t length = problem->n - reference->last_head;
    scalar_store(lengths->items, 0, type_info(problem->length_type)->bytes, length);
    scalar_store(counter->items, 0, sizeof(int64_t), MAX(longest, length) > limit ? UINT64_MAX : reference->listed);
    expect_stretch(lengths, reference->listed - is_open(reference), is_open(reference), NULL);
    counter->count = 1;
}

const ReferenceOps NON_TRIVIAL_RUNS_REFERENCE = {run, finish};
