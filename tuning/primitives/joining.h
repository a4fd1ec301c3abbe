/* How the references join single numbers with a built-in operator, and what they then expect. */
#ifndef TUNING_PRIMITIVES_JOINING_H
#define TUNING_PRIMITIVES_JOINING_H

#include "tuning/primitives/reference.h"

#include <math.h>

/* Everything fixed about a scan. */
typedef struct {
    TypeBits type;
    const TypeBits *for_combine; /* the same: a pointer into this struct would keep all of it out of registers */
    Scalar (*combine)(const TypeBits *type, Scalar earlier, Scalar later);
    bool rounds, adds;
    Scalar init;
    double real_init;
    double unit; /* the accumulator's unit roundoff */
    Rounding rounding;
    void *items, *upper;
} Scan;

/* Integer sums are the ones checked past 2^32 items, where a call for each item would take seconds. */
SPECIALISED Scalar combine(const Scan *scan, Scalar earlier, Scalar later) {
    return scan->adds ? (earlier + later) & scan->type.mask : scan->combine(scan->for_combine, earlier, later);
}

SPECIALISED void absorb(const Scan *scan, Running *running, Scalar value) {
    if (scan->rounds) {
        const double real = scalar_to_real(scan->type.type, value);
        running_add(running, real);
        running->magnitudes += fabs(real);
        running->low = MIN(running->low, running->sum);
        running->high = MAX(running->high, running->sum);
        ++running->count;
    } else {
        running->bits = combine(scan, running->bits, value);
    }
}

enum { MOST_JOINS_ACROSS_THREADS = 64 }; /* that one value goes through, within its tile */

/* How far a sum may be off before its one rounding to the item type. docs/verification.md gives the reasoning. */
SPECIALISED double sum_bound(const Scan *scan, const Running *running) {
    const double count = (double)running->count;
    const double range = running->high - running->low + fabs(scan->real_init); /* it bounds any stretch's sum */
    const double likely = 4 * sqrt(count) * scan->unit * range;
    if (!scan->rounding.may_pile_up) {
        return likely;
    }
    const double depth = scan->rounding.thread_items + MOST_JOINS_ACROSS_THREADS;
    const double by_tiles =
        (count / scan->rounding.tile_items + depth) * scan->unit * range + depth * scan->unit * running->magnitudes;
    return MAX(likely, MIN(count * scan->unit * range, by_tiles));
}

SPECIALISED void expect_at(const Scan *scan, const Running *running, void *lower, void *upper, uint32_t index) {
    const TypeBits *const type = &scan->type;
    if (!scan->rounds) {
        scalar_store(lower, index, type->bytes, combine(scan, scan->init, running->bits));
        return;
    }
    double sum = scan->real_init + running->sum;
    double bound = 0;
    if (upper != NULL) {
        if (isfinite(sum) && running->count > 0) {
            sum += running->residue;
            bound = sum_bound(scan, running);
        }
        scalar_store(upper, index, type->bytes, scalar_from_real(type->type, sum + bound));
    }
    scalar_store(lower, index, type->bytes, scalar_from_real(type->type, sum - bound));
}

SPECIALISED void expect(const Scan *scan, const Running *running, uint32_t index) {
    expect_at(scan, running, scan->items, scan->upper, index);
}

static inline Scan scan_of_numbers(Op op, Type type, Scalar init) {
    Scan scan = {.for_combine = type_bits_of(type),
                 .combine = OPERATORS[op].combine,
                 .rounds = OPERATORS[op].is_arithmetic && type_is_float(type),
                 .adds = op == OP_SUM,
                 .init = init,
                 .type = *type_bits_of(type)};
    if (scan.rounds) {
        scan.real_init = scalar_to_real(type, init);
        scan.unit = ldexp(1, -1 - (int32_t)type_info(type_info(type)->accumulator)->fraction_bits);
    }
    return scan;
}

/* The scan of a plain problem. It writes what it expects into the room, if that has any. */
static inline Scan scan_of(const Problem *problem, const Expected *room) {
    Scan scan = scan_of_numbers(problem->op, problem->type, problem_init(problem).halves[0]);
    scan.items = room->outputs[problem_joined_array(problem)];
    scan.upper = room->upper;
    scan.rounding = room->rounding;
    return scan;
}

/* Joins two stretches of one run. */
static inline Running running_join(const Scan *scan, const Running *a, const Running *b) {
    Running joined = {combine(scan, a->bits, b->bits),
                      a->sum,
                      a->residue + b->residue,
                      MIN(a->low, a->sum + b->low),
                      MAX(a->high, a->sum + b->high),
                      a->magnitudes + b->magnitudes,
                      a->count + b->count};
    running_add(&joined, b->sum);
    return joined;
}

#endif
