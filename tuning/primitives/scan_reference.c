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

static Scan scan_of(const Problem *problem) {
    Scan scan = {.combine = OPERATORS[problem->op].combine,
                 .rounds = problem_rounds(problem),
                 .adds = problem->op == OP_SUM,
                 .init = problem_init(problem),
                 .type = type_bits(problem->type, TYPES[problem->type].bytes)};
    if (scan.rounds) {
        scan.real_init = scalar_to_real(problem->type, scan.init);
        scan.unit = ldexp(1, -1 - (int32_t)TYPES[problem_accumulator(problem)].fraction_bits);
    }
    return scan;
}

static void run(const Problem *problem, Reference *reference, const DataBlock *block, Expected *expected) {
    Scan scan = scan_of(problem);
    if (expected != NULL) {
        ExpectedArray *const output = &expected->arrays[ARRAY_OUTPUT];
        *output = (ExpectedArray){output->items, block->first, block->count, NULL};
        scan.items = output->items;
        scan.upper = expected->upper;
    }
    WITH_CONSTANT_BYTES(TYPES[problem->type].bytes, run_sized, problem, scan, reference, block);
}

const ReferenceOps SCAN_REFERENCE = {run, NULL};

/* A head lists its key, and settles the total of the run before it. `expected` is a copy. */
SPECIALISED void reduce_runs(const Problem *problem, Scan scan, Reference *reference, DataBlock block,
                             Expected expected, uint32_t bytes) {
    const TypeBits keys = type_bits(problem->key_type, TYPES[problem->key_type].bytes);
    const Running fresh = reference_start(problem).running;
    Reference state = *reference;
    uint32_t started = 0;
    uint32_t ended = 0;
    scan.type = type_bits(problem->type, bytes);
    for (uint32_t i = 0; i < block.count; ++i) {
        const Scalar key = scalar_load(block.inputs[ARRAY_KEYS], i, keys.bytes);
        if (block.first + i == 0 || !bits_equal(&keys, state.key, key)) {
            if (expected.heads != NULL && block.first + i > 0) {
                expect(&scan, &state.running, ended++);
            }
            if (expected.heads != NULL) {
                expected.heads[started] = i;
                scalar_store(expected.arrays[ARRAY_OUTPUT].items, started++, keys.bytes, key);
            }
            state.running = fresh;
            ++state.heads;
            ++state.listed;
        }
        state.key = key;
        absorb(&scan, &state.running, scalar_load(block.inputs[ARRAY_VALUES], i, bytes));
    }
    *reference = state;
}

static Scan reduction_of(const Problem *problem, const Expected *expected) {
    Scan scan = scan_of(problem);
    scan.items = expected->arrays[ARRAY_TOTALS].items;
    scan.upper = expected->upper;
    return scan;
}

static void reduce(const Problem *problem, Reference *reference, const DataBlock *block, Expected *expected) {
    const uint64_t first = reference->listed;
    const Expected room = expected != NULL ? *expected : (Expected){0};
    const Scan scan = reduction_of(problem, &room);
    if (scan.adds && !scan.rounds) { // NOLINT(bugprone-branch-clone): as in run_sized
        WITH_CONSTANT_BYTES(TYPES[problem->type].bytes, reduce_runs, problem, scan, reference, *block, room);
    } else {
        WITH_CONSTANT_BYTES(TYPES[problem->type].bytes, reduce_runs, problem, scan, reference, *block, room);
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
    const Scan scan = reduction_of(problem, expected);
    const bool any = reference->listed > 0;
    expect(&scan, &reference->running, 0);
    expect_stretch(&expected->arrays[ARRAY_TOTALS], reference->listed - any, any, NULL);
    reference_finish_count(problem, reference, longest, limit, expected);
}

const ReferenceOps REDUCE_BY_KEY_REFERENCE = {reduce, finish_reducing};
