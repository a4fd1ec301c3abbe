/* The reference for the three scans. */
#include "tuning/primitives/common_parts.h"
#include "tuning/primitives/joining.h"

SPECIALISED void scan_items(const Problem *problem, Scan scan, Reference *reference, DataBlock block) {
    const void *const key_items = block.inputs[primitive_keys(problem->primitive)];
    const void *const values = block.inputs[primitive_values(problem->primitive)];
    const TypeBits keys = type_bits(problem->key_type, type_info(problem->key_type)->bytes);
    const Running fresh = reference_start(problem).running[0];
    const bool keyed = problem_has_runs(problem);
    const uint8_t *const starts = primitive_has_segments(problem->primitive) ? block.inputs[MARKS] : NULL;
    const bool inclusive = problem->inclusive;
    Reference state = *reference;
    for (uint32_t i = 0; i < block.count; ++i) {
        if (keyed) {
            const Scalar key = scalar_load(key_items, i, keys.bytes);
            if (!bits_equal(&keys, state.key, key)) {
                state.running[0] = fresh;
                ++state.heads;
            }
            state.key = key;
        } else if (starts != NULL && starts[i] != 0) {
            state.running[0] = fresh;
            ++state.heads;
        }
        if (scan.items != NULL && !inclusive) {
            expect(&scan, &state.running[0], i);
        }
        absorb(&scan, &state.running[0], scalar_load(values, i, scan.type.bytes));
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

static void run(const Problem *problem, Reference *reference, const DataBlock *block, Expected *expected) {
    if (expected != NULL) {
        expect_stretch(expected, problem_joined_array(problem), block->first, block->count, NULL);
    }
    if (!problem_is_plain(problem)) {
        general_run(problem, reference, block, expected);
        return;
    }
    const Scan scan = scan_of(problem, expected != NULL ? expected : &(Expected){0});
    WITH_CONSTANT_BYTES(type_info(problem->type)->bytes, run_sized, problem, scan, reference, block);
}

const ReferenceOps SCAN_REFERENCE = {run, NULL};
