#include "tuning/primitives/scan_reference.h"

#include "tuning/primitives/general_reference.h"
#include "tuning/primitives/joining.h"

SPECIALISED void scan_items(const Problem *problem, Scan scan, Reference *reference, DataBlock block) {
    const Type key_type = problem_array_type(problem, ARRAY_KEYS);
    const TypeBits keys = type_bits(key_type, type_info(key_type)->bytes);
    const Running fresh = reference_start(problem).running[0];
    const bool keyed = problem_has(problem, ARRAY_KEYS);
    const bool inclusive = problem->inclusive;
    Reference state = *reference;
    for (uint32_t i = 0; i < block.count; ++i) {
        if (keyed) {
            const Scalar key = scalar_load(block.inputs[ARRAY_KEYS], i, keys.bytes);
            if (!bits_equal(&keys, state.key, key)) {
                state.running[0] = fresh;
                ++state.heads;
            }
            state.key = key;
        }
        if (scan.items != NULL && !inclusive) {
            expect(&scan, &state.running[0], i);
        }
        absorb(&scan, &state.running[0], scalar_load(block.inputs[ARRAY_VALUES], i, scan.type.bytes));
        if (scan.items != NULL && inclusive) {
            expect(&scan, &state.running[0], i);
        }
    }
    *reference = state;
}

/* The branches all do the same. Each tells the compiler something that is then constant in its copy of the loop. */
SPECIALISED void run_sized(const Problem *problem, Scan scan, Reference *reference, const DataBlock *block,
                           uint32_t bytes) {
    scan.type = type_bits(problem->type, bytes);
    if (scan.rounds) { // NOLINT(bugprone-branch-clone)
        scan_items(problem, scan, reference, *block);
    } else if (scan.adds && scan.items == NULL) {
        scan_items(problem, scan, reference, *block);
    } else if (scan.adds) {
        scan_items(problem, scan, reference, *block);
    } else {
        scan_items(problem, scan, reference, *block);
    }
}

static Scan scan_of(const Problem *problem) {
    return scan_of_numbers(problem->op, problem->type, problem_init(problem).halves[0]);
}

static void run(const Problem *problem, Reference *reference, const DataBlock *block, Expected *expected) {
    if (expected != NULL) {
        expect_stretch(&expected->arrays[ARRAY_OUTPUT], block->first, block->count, NULL);
    }
    if (!problem_is_plain(problem)) {
        general_run(problem, reference, block, expected);
        return;
    }
    Scan scan = scan_of(problem);
    if (expected != NULL) {
        scan.items = expected->arrays[ARRAY_OUTPUT].items;
        scan.upper = expected->upper;
        scan.rounding = expected->rounding;
    }
    WITH_CONSTANT_BYTES(type_info(problem->type)->bytes, run_sized, problem, scan, reference, block);
}

const ReferenceOps SCAN_REFERENCE = {run, NULL};

/* A head lists its key, and settles the total of the run before it. `expected` is a copy. */
SPECIALISED void reduce_runs(const Problem *problem, Scan scan, Reference *reference, DataBlock block,
                             Expected expected, uint32_t bytes) {
    const TypeBits keys = type_bits(problem->key_type, type_info(problem->key_type)->bytes);
    const Running fresh = reference_start(problem).running[0];
    Reference state = *reference;
    uint32_t started = 0;
    uint32_t ended = 0;
    scan.type = type_bits(problem->type, bytes);
    for (uint32_t i = 0; i < block.count; ++i) {
        const Scalar key = scalar_load(block.inputs[ARRAY_KEYS], i, keys.bytes);
        if (block.first + i == 0 || !bits_equal(&keys, state.key, key)) {
            if (expected.heads != NULL && block.first + i > 0) {
                expect(&scan, &state.running[0], ended++);
            }
            if (expected.heads != NULL) {
                expected.heads[started] = i;
                scalar_store(expected.arrays[ARRAY_OUTPUT].items, started++, keys.bytes, key);
            }
            state.running[0] = fresh;
            ++state.heads;
            ++state.listed;
        }
        state.key = key;
        absorb(&scan, &state.running[0], scalar_load(block.inputs[ARRAY_VALUES], i, bytes));
    }
    *reference = state;
}

static Scan reduction_of(const Problem *problem, const Expected *expected) {
    Scan scan = scan_of(problem);
    scan.items = expected->arrays[ARRAY_TOTALS].items;
    scan.upper = expected->upper;
    scan.rounding = expected->rounding;
    return scan;
}

static void reduce(const Problem *problem, Reference *reference, const DataBlock *block, Expected *expected) {
    const uint64_t first = reference->listed;
    const Expected room = expected != NULL ? *expected : (Expected){0};
    const Scan scan = problem_is_plain(problem) ? reduction_of(problem, &room) : (Scan){0};
    if (!problem_is_plain(problem)) {
        general_run(problem, reference, block, expected);
    } else if (scan.adds && !scan.rounds) { // NOLINT(bugprone-branch-clone): as in run_sized
        WITH_CONSTANT_BYTES(type_info(problem->type)->bytes, reduce_runs, problem, scan, reference, *block, room);
    } else {
        WITH_CONSTANT_BYTES(type_info(problem->type)->bytes, reduce_runs, problem, scan, reference, *block, room);
    }
    if (expected != NULL) {
        const uint32_t heads = (uint32_t)(reference->listed - first);
        const uint32_t opening = first == 0 && heads > 0;
        expect_stretch(&expected->arrays[ARRAY_OUTPUT], first, heads, room.heads);
        expect_stretch(&expected->arrays[ARRAY_TOTALS], first - (first > 0), heads - opening, room.heads + opening);
    }
}

static void finish_reducing(const Problem *problem, const Reference *reference, uint64_t longest, uint64_t limit,
                            Expected *expected) {
    const bool any = reference->listed > 0;
    if (problem_is_plain(problem)) {
        const Scan scan = reduction_of(problem, expected);
        expect(&scan, &reference->running[0], 0);
    } else {
        general_finish(problem, reference, expected);
    }
    expect_stretch(&expected->arrays[ARRAY_TOTALS], reference->listed - any, any, NULL);
    reference_finish_count(problem, reference, longest, limit, expected);
}

const ReferenceOps REDUCE_BY_KEY_REFERENCE = {reduce, finish_reducing};
