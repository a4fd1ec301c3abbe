#include "tuning/primitives/scan_reference.h"

#include <math.h>

/* Everything fixed about a scan. */
typedef struct {
    TypeBits type;
    Scalar (*combine)(const TypeBits *type, Scalar earlier, Scalar later);
    bool rounds, adds;
    Scalar init;
    double real_init;
    double unit; /* the accumulator's unit roundoff */
    void *items, *upper;
} Scan;

/* Integer sums are the ones checked past 2^32 items, where a call for each item would take seconds. */
SPECIALISED Scalar combine(const Scan *scan, Scalar earlier, Scalar later) {
    const TypeBits type = scan->type;
    return scan->adds ? (earlier + later) & scan->type.mask : scan->combine(&type, earlier, later);
}

SPECIALISED void absorb(const Scan *scan, Running *running, Scalar value) {
    if (scan->rounds) {
        running_add(running, scalar_to_real(scan->type.type, value));
        running->low = MIN(running->low, running->sum);
        running->high = MAX(running->high, running->sum);
        ++running->count;
    } else {
        running->bits = combine(scan, running->bits, value);
    }
}

/* A rounding sum of k values may be off by 4 sqrt(k) u R before its one rounding to the item type, where R bounds the
 * sum of any stretch. docs/verification.md gives the reasoning. */
SPECIALISED void expect(const Scan *scan, const Running *running, uint32_t index) {
    const TypeBits *const type = &scan->type;
    if (!scan->rounds) {
        scalar_store(scan->items, index, type->bytes, combine(scan, scan->init, running->bits));
        return;
    }
    double sum = scan->real_init + running->sum;
    double bound = 0;
    if (scan->upper != NULL) {
        if (isfinite(sum) && running->count > 0) {
            sum += running->residue;
            bound =
                4 * sqrt((double)running->count) * scan->unit * (running->high - running->low + fabs(scan->real_init));
        }
        scalar_store(scan->upper, index, type->bytes, scalar_from_real(type->type, sum + bound));
    }
    scalar_store(scan->items, index, type->bytes, scalar_from_real(type->type, sum - bound));
}

SPECIALISED void scan_items(const Problem *problem, Scan scan, Reference *reference, DataBlock block) {
    const Type key_type = problem_array_type(problem, ARRAY_KEYS);
    const TypeBits keys = type_bits(key_type, TYPES[key_type].bytes);
    const Running fresh = reference_start(problem).running;
    const bool keyed = problem_has(problem, ARRAY_KEYS);
    const bool inclusive = problem->inclusive;
    Reference state = *reference;
    for (uint32_t i = 0; i < block.count; ++i) {
        if (keyed) {
            const Scalar key = scalar_load(block.inputs[ARRAY_KEYS], i, keys.bytes);
            if (!bits_equal(&keys, state.key, key)) {
                state.running = fresh;
                ++state.heads;
            }
            state.key = key;
        }
        if (scan.items != NULL && !inclusive) {
            expect(&scan, &state.running, i);
        }
        absorb(&scan, &state.running, scalar_load(block.inputs[ARRAY_VALUES], i, scan.type.bytes));
        if (scan.items != NULL && inclusive) {
            expect(&scan, &state.running, i);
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
    Scan scan = {.combine = OPERATORS[problem->op].combine,
                 .rounds = problem_rounds(problem),
                 .adds = problem->op == OP_SUM,
                 .init = problem_init(problem)};
    if (scan.rounds) {
        scan.real_init = scalar_to_real(problem->type, scan.init);
        scan.unit = ldexp(1, -1 - (int32_t)TYPES[problem_accumulator(problem)].fraction_bits);
    }
    if (expected != NULL) {
        ExpectedArray *const output = &expected->arrays[ARRAY_OUTPUT];
        *output = (ExpectedArray){output->items, block->first, block->count, NULL};
        scan.items = output->items;
        scan.upper = expected->upper;
    }
    WITH_CONSTANT_BYTES(TYPES[problem->type].bytes, run_sized, problem, scan, reference, block);
}

const ReferenceOps SCAN_REFERENCE = {run, NULL};
