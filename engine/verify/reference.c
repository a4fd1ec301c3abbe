#include "engine/verify/reference.h"

#include <math.h>

/* What the loop needs to know of a type. */
typedef struct {
    Type type;
    uint32_t bytes;
    bool is_float;
    Scalar mask, top, lowest, infinity;
} Format;

static Format format_of(Type type) {
    return (Format){type,
                    TYPES[type].bytes,
                    type_is_float(type),
                    scalar_mask(type),
                    scalar_top_bit(type),
                    scalar_lowest(type),
                    scalar_highest(type)};
}

SPECIALISED bool is_nan(const Format *format, Scalar value) {
    return format->is_float && (value & ~format->top) > format->infinity;
}

SPECIALISED bool keys_equal(const Format *format, Scalar a, Scalar b) {
    return a == b ? !is_nan(format, a) : format->is_float && (a | b) == format->top;
}

/* Unsigned numbers in the order of the values, with -0.0 just below +0.0. */
SPECIALISED Scalar rank(const Format *format, Scalar value) {
    if (!format->is_float) {
        return value ^ format->lowest;
    }
    return (value & format->top) != 0 ? ~value & format->mask : value | format->top;
}

/* Every operator but the float sum. */
SPECIALISED Scalar combine(const Format *format, Op op, Scalar earlier, Scalar later) {
    if (op == OP_SUM) {
        return (earlier + later) & format->mask;
    }
    if (op == OP_LAST) {
        return later != 0 ? later : earlier;
    }
    const bool wins =
        op == OP_MIN ? rank(format, later) < rank(format, earlier) : rank(format, later) > rank(format, earlier);
    return !is_nan(format, later) && (wins || is_nan(format, earlier)) ? later : earlier;
}

static Running nothing(const Problem *problem) {
    return (Running){.bits = problem_has_values(problem) ? problem_identity(problem) : 0, .sum = -0.0};
}

Reference reference_start(const Problem *problem) {
    return (Reference){.running = nothing(problem)};
}

/* Everything fixed about a scan. */
typedef struct {
    Format format;
    Op op;
    bool rounds;
    Scalar init;
    double real_init;
    double unit; /* the accumulator's unit roundoff */
} Scan;

static Scan scan_of(const Problem *problem) {
    Scan scan = {format_of(problem->type), problem->op, problem_rounds(problem),
                 problem_init(problem),    0,           problem->type == TYPE_F64 ? 0x1p-53 : 0x1p-24};
    if (scan.rounds) {
        scan.real_init = scalar_to_real(problem->type, scan.init);
    }
    return scan;
}

/* Knuth's error-free addition. */
SPECIALISED void add_exactly(Running *running, double term) {
    const double sum = running->sum + term;
    const double taken = sum - running->sum;
    running->residue += (running->sum - (sum - taken)) + (term - taken);
    running->sum = sum;
}

SPECIALISED void absorb(const Scan *scan, Running *running, Scalar value) {
    if (scan->rounds) {
        add_exactly(running, scalar_to_real(scan->format.type, value));
        running->low = MIN(running->low, running->sum);
        running->high = MAX(running->high, running->sum);
        ++running->count;
    } else {
        running->bits = combine(&scan->format, scan->op, running->bits, value);
    }
}

/* A rounding sum of k values may be off by 4 sqrt(k) u R before its one rounding to the item type, where R bounds the
 * sum of any stretch. docs/verification.md gives the reasoning. */
SPECIALISED void expect(const Scan *scan, const Running *running, Expected *expected, uint32_t index) {
    const Format *const format = &scan->format;
    if (!scan->rounds) {
        scalar_store(expected->items, index, format->bytes, combine(format, scan->op, scan->init, running->bits));
        return;
    }
    double sum = scan->real_init + running->sum;
    double bound = 0;
    if (expected->upper != NULL) {
        if (isfinite(sum) && running->count > 0) {
            sum += running->residue;
            bound =
                4 * sqrt((double)running->count) * scan->unit * (running->high - running->low + fabs(scan->real_init));
        }
        scalar_store(expected->upper, index, format->bytes, scalar_from_real(format->type, sum + bound));
    }
    scalar_store(expected->items, index, format->bytes, scalar_from_real(format->type, sum - bound));
}

SPECIALISED void scan_items(const Problem *problem, Scan scan, Reference *reference, const DataBlock *block,
                            Expected *expected) {
    const Format keys = format_of(problem->key_type);
    const Running fresh = nothing(problem);
    const bool keyed = problem_has_keys(problem);
    const bool inclusive = problem->inclusive;
    Reference state = *reference;
    for (uint32_t i = 0; i < block->count; ++i) {
        if (keyed) {
            const Scalar key = scalar_load(block->keys, i, keys.bytes);
            if (!keys_equal(&keys, state.key, key)) {
                state.running = fresh;
                ++state.heads;
            }
            state.key = key;
        }
        if (expected != NULL && !inclusive) {
            expect(&scan, &state.running, expected, i);
        }
        absorb(&scan, &state.running, scalar_load(block->values, i, scan.format.bytes));
        if (expected != NULL && inclusive) {
            expect(&scan, &state.running, expected, i);
        }
    }
    *reference = state;
}

SPECIALISED void encode_items(const Problem *problem, Format keys, Reference *reference, const DataBlock *block,
                              Expected *expected) {
    const uint32_t length_bytes = problem_length_bytes(problem);
    Reference state = *reference;
    uint32_t started = 0;
    uint32_t ended = 0;
    for (uint32_t i = 0; i < block->count; ++i) {
        const uint64_t position = block->first + i;
        const Scalar key = scalar_load(block->keys, i, keys.bytes);
        if (position == 0 || !keys_equal(&keys, state.key, key)) {
            if (expected != NULL && position > 0) {
                scalar_store(expected->lengths, ended++, length_bytes, position - state.last_head);
                expected->longest = MAX(expected->longest, position - state.last_head);
            }
            if (expected != NULL) {
                scalar_store(expected->items, started++, keys.bytes, key);
            }
            state.last_head = position;
            ++state.heads;
        }
        state.key = key;
    }
    *reference = state;
}

/* The branches all do the same. Each tells the compiler something that is then constant in its copy of the loop. */
SPECIALISED void run_sized(const Problem *problem, Reference *reference, const DataBlock *block, Expected *expected,
                           uint32_t bytes) {
    Scan scan = scan_of(problem);
    scan.format.bytes = bytes;
    scan.format.mask = ~(Scalar)0 >> (128 - 8 * bytes);
    scan.format.top = (Scalar)1 << (8 * bytes - 1);
    if (!problem_has_values(problem)) {
        encode_items(problem, scan.format, reference, block, expected);
    } else if (scan.rounds) { // NOLINT(bugprone-branch-clone)
        scan_items(problem, scan, reference, block, expected);
    } else if (scan.op == OP_SUM) {
        scan_items(problem, scan, reference, block, expected);
    } else {
        scan_items(problem, scan, reference, block, expected);
    }
}

void reference_run(const Problem *problem, Reference *reference, const DataBlock *block, Expected *expected) {
    Expected local = expected != NULL ? *expected : (Expected){0}; /* which the loop's stores cannot alias */
    const DataBlock own = *block;
    if (expected != NULL) {
        WITH_CONSTANT_BYTES(TYPES[problem->type].bytes, run_sized, problem, reference, &own, &local);
        *expected = local;
    } else {
        WITH_CONSTANT_BYTES(TYPES[problem->type].bytes, run_sized, problem, reference, &own, NULL);
    }
    reference->position = block->first + block->count;
}

/* A summary leaves out the block's first item, since whether that is a head depends on the block before. */
Reference reference_summarise(const Problem *problem, const DataBlock *block) {
    const uint32_t key_bytes = problem_key_bytes(problem);
    const DataBlock rest = {block->first + 1, block->count - 1, (uint8_t *)block->keys + key_bytes,
                            (uint8_t *)block->values + problem_value_bytes(problem)};
    Reference summary = reference_start(problem);
    summary.key = key_bytes != 0 ? scalar_load(block->keys, 0, key_bytes) : 0;
    reference_run(problem, &summary, &rest, NULL);
    return summary;
}

void reference_advance(const Problem *problem, Reference *reference, const DataBlock *block, const Reference *summary) {
    const DataBlock first = {block->first, 1, block->keys, block->values};
    const Format format = format_of(problem->type);
    reference_run(problem, reference, &first, NULL);
    const Running *const a = &reference->running;
    const Running *const b = &summary->running;
    Running joined = {combine(&format, problem->op, a->bits, b->bits),
                      a->sum,
                      a->residue + b->residue,
                      MIN(a->low, a->sum + b->low),
                      MAX(a->high, a->sum + b->high),
                      a->count + b->count};
    add_exactly(&joined, b->sum);
    const bool restarts = summary->heads > 0;
    *reference = (Reference){summary->position, summary->key, reference->heads + summary->heads,
                             restarts ? summary->last_head : reference->last_head, restarts ? *b : joined};
}
