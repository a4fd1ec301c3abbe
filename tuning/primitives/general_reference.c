#include "tuning/primitives/general_reference.h"

#include "tuning/primitives/joining.h"

typedef enum { BY_MEMBER, BY_PRODUCT, BY_USER } Way;

/* Everything fixed about the problem. The user's code has items of the accumulator's type. */
typedef struct {
    const Problem *problem;
    Way way;
    Type result, accumulator;
    Parts parts; /* of a result */
    uint32_t bytes;
    Scan scans[TYPE_MOST_MEMBERS];
    const UserCalls *user;
    Item identity, init; /* the user's */
} Folding;

static Folding folding_of(const Problem *problem, const UserCalls *user) {
    const Type result = problem_result_type(problem);
    const bool as_bits = result == TYPE_C32 && OPERATORS[problem->op].moves_bits;
    const bool multiplies = problem->op == OP_PROD && problem_rounds(problem);
    const Item init = problem_init(problem);
    Folding folding = {problem,
                       problem->has_op_file ? BY_USER
                       : multiplies         ? BY_PRODUCT
                                            : BY_MEMBER,
                       result,
                       problem_accumulator(problem),
                       type_parts(as_bits ? TYPE_U64 : result),
                       type_info(result)->bytes,
                       .user = user};
    for (uint32_t i = 0; i < COUNT_OF(folding.scans); ++i) {
        folding.scans[i] = scan_of_numbers(problem->op, folding.parts.types[i], part_get(&folding.parts, &init, i));
    }
    if (folding.way == BY_USER) {
        user->identity(&folding.identity);
        folding.init = problem->has_init ? item_convert(result, folding.accumulator, init) : folding.identity;
    }
    return folding;
}

/* ---- Products. The real and the imaginary part are the first two sums. ---- */

static void multiply(double *real, double *imaginary, double by_real, double by_imaginary, bool complex) {
    const double product = complex ? *real * by_real - *imaginary * by_imaginary : *real * by_real;
    *imaginary = complex ? *real * by_imaginary + *imaginary * by_real : 0;
    *real = product;
}

static void product_absorb(const Folding *folding, Running *running, double real, double imaginary, uint64_t count) {
    if (running[0].count == 0) {
        running[0].sum = real;
        running[1].sum = imaginary;
    } else if (count > 0) {
        multiply(&running[0].sum, &running[1].sum, real, imaginary, folding->parts.count > 1);
    }
    running[0].count += count;
}

/* k factors may be off by 8 sqrt(k) u of the product's magnitude, half of which is for this reference's own rounding.
 */
static void product_expect(const Folding *folding, const Running *running, Item *lower, Item *upper) {
    const Scan *const scans = folding->scans;
    double parts[2] = {scans[0].real_init, folding->parts.count > 1 ? scans[1].real_init : 0};
    if (running[0].count > 0) {
        multiply(&parts[0], &parts[1], running[0].sum, running[1].sum, folding->parts.count > 1);
    }
    const double bound = 8 * sqrt((double)running[0].count) * scans[0].unit * hypot(parts[0], parts[1]);
    for (uint32_t i = 0; i < MIN(folding->parts.count, 2); ++i) {
        const Type type = folding->parts.types[i];
        part_set(&folding->parts, lower, i, scalar_from_real(type, parts[i] - (isfinite(bound) ? bound : 0)));
        part_set(&folding->parts, upper, i, scalar_from_real(type, parts[i] + (isfinite(bound) ? bound : 0)));
    }
}

/* ---- The user's operator. A member's `high` is its scale: the largest magnitude in the run so far. ---- */

/* An identity is often the largest float, which says nothing of the data. */
static void user_scale(const Folding *folding, Running *running, const Item *item) {
    const Parts parts = type_parts(folding->accumulator);
    for (uint32_t i = 0; i < parts.count; ++i) {
        const Scalar member = part_get(&parts, item, i);
        if (type_is_float(parts.types[i]) && member != part_get(&parts, &folding->identity, i)) {
            const double magnitude = fabs(scalar_to_real(parts.types[i], member));
            running[i].high = isfinite(magnitude) ? MAX(running[i].high, magnitude) : running[i].high;
        }
    }
}

static void user_absorb(const Folding *folding, Reference *state, const Item *item, uint64_t count) {
    if (count > 0) {
        state->item = state->running[0].count == 0 ? *item : user_combine(folding->user, state->item, *item);
        state->running[0].count += count;
        user_scale(folding, state->running, item);
        user_scale(folding, state->running, &state->item);
    }
}

/* `base` joins the initial value and the part of the run that lies before the block. */
static void user_expect(const Folding *folding, Reference *state, const Item *base, Item *lower, Item *upper) {
    const Parts parts = type_parts(folding->accumulator);
    const Item whole = state->running[0].count == 0 ? *base : user_combine(folding->user, *base, state->item);
    user_scale(folding, state->running, &whole);
    *lower = *upper = item_convert(folding->accumulator, folding->result, whole);
    for (uint32_t i = 0; i < parts.count; ++i) {
        if (type_is_float(parts.types[i])) {
            const double real = scalar_to_real(parts.types[i], part_get(&parts, &whole, i));
            const double bound = folding->user->tolerance * state->running[i].high;
            part_set(&folding->parts, lower, i, scalar_from_real(folding->parts.types[i], real - bound));
            part_set(&folding->parts, upper, i, scalar_from_real(folding->parts.types[i], real + bound));
        }
    }
}

/* ---- Any of the three ---- */

static void extend(const Folding *folding, Reference *state, const Reference *later) {
    if (folding->way == BY_PRODUCT) {
        product_absorb(folding, state->running, later->running[0].sum, later->running[1].sum, later->running[0].count);
    } else if (folding->way == BY_USER) {
        user_absorb(folding, state, &later->item, later->running[0].count);
    }
    for (uint32_t i = 0; folding->way != BY_PRODUCT && i < folding->parts.count; ++i) {
        if (folding->way == BY_USER) {
            state->running[i].high = MAX(state->running[i].high, later->running[i].high);
        } else {
            state->running[i] = running_join(&folding->scans[i], &state->running[i], &later->running[i]);
        }
    }
}

void general_extend(const Problem *problem, const UserCalls *user, Reference *reference, const Reference *later) {
    const Folding folding = folding_of(problem, user);
    extend(&folding, reference, later);
}

static void absorb_item(const Folding *folding, Reference *state, Item item) {
    const Parts *const parts = &folding->parts;
    if (folding->way == BY_USER) {
        item = item_convert(folding->result, folding->accumulator, item);
        user_absorb(folding, state, &item, 1);
    } else if (folding->way == BY_PRODUCT) {
        product_absorb(folding, state->running, scalar_to_real(parts->types[0], part_get(parts, &item, 0)),
                       parts->count > 1 ? scalar_to_real(parts->types[1], part_get(parts, &item, 1)) : 0, 1);
    }
    for (uint32_t i = 0; folding->way == BY_MEMBER && i < parts->count; ++i) {
        absorb(&folding->scans[i], &state->running[i], part_get(parts, &item, i));
    }
}

/* One block's work. The user's floats are folded from the block's start and then joined to what came before, since a
 * fold of millions of them in one type loses more than any kernel does. */
typedef struct {
    Folding folding;
    Reference state, carried;
    Item base;
    uint8_t *lower, *upper;
} Walk;

static void expect_item(Walk *walk, uint32_t index) {
    const Folding *const folding = &walk->folding;
    Item lower = item_of(0);
    Item upper = item_of(0);
    if (folding->way == BY_USER) {
        user_expect(folding, &walk->state, &walk->base, &lower, &upper);
    } else if (folding->way == BY_PRODUCT) {
        product_expect(folding, walk->state.running, &lower, &upper);
    }
    for (uint32_t i = 0; folding->way == BY_MEMBER && i < folding->parts.count; ++i) {
        Scan scan = folding->scans[i];
        scan.items = lower.bytes + folding->parts.offsets[i];
        scan.upper = walk->upper != NULL ? upper.bytes + folding->parts.offsets[i] : NULL;
        expect(&scan, &walk->state.running[i], 0);
        part_set(&folding->parts, &upper, i, part_get(&folding->parts, scan.rounds ? &upper : &lower, i));
    }
    memcpy(walk->lower + (size_t)index * folding->bytes, &lower, folding->bytes);
    if (walk->upper != NULL) {
        memcpy(walk->upper + (size_t)index * folding->bytes, &upper, folding->bytes);
    }
}

static Walk walk_from(const Problem *problem, const UserCalls *user, const Reference *reference, Expected *expected) {
    const ArrayId results = primitive_compacts(problem->primitive) ? ARRAY_TOTALS : ARRAY_OUTPUT;
    Walk walk = {folding_of(problem, user),
                 *reference,
                 reference_start(problem),
                 item_of(0),
                 expected != NULL ? expected->arrays[results].items : NULL,
                 expected != NULL ? expected->upper : NULL};
    walk.base = walk.folding.init;
    if (walk.folding.way == BY_USER && reference->running[0].count > 0) {
        walk.carried = *reference;
        walk.base = user_combine(user, walk.base, reference->item);
        walk.state.running[0].count = 0;
    }
    return walk;
}

static void start_run(Walk *walk, const Reference *fresh) {
    memcpy(walk->state.running, fresh->running, sizeof fresh->running);
    walk->carried.running[0].count = 0;
    walk->base = walk->folding.init;
    ++walk->state.heads;
}

static Reference walk_end(Walk *walk) {
    if (walk->carried.running[0].count > 0) {
        extend(&walk->folding, &walk->carried, &walk->state);
        memcpy(walk->state.running, walk->carried.running, sizeof walk->state.running);
        walk->state.item = walk->carried.item;
    }
    return walk->state;
}

void general_run(const Problem *problem, Reference *reference, const DataBlock *block, Expected *expected) {
    const bool reduces = primitive_compacts(problem->primitive);
    const bool scans = expected != NULL && !reduces;
    const uint32_t value_bytes = problem_item_bytes(problem, ARRAY_VALUES);
    const uint32_t key_bytes = problem_item_bytes(problem, ARRAY_KEYS);
    const TypeBits keys = type_bits(problem->key_type, type_info(problem->key_type)->bytes);
    const Reference fresh = reference_start(problem);
    Walk walk = walk_from(problem, block->user, reference, expected);
    uint32_t started = 0;
    uint32_t ended = 0;
    for (uint32_t i = 0; i < block->count; ++i) {
        const Scalar key = key_bytes != 0 ? scalar_load(block->inputs[ARRAY_KEYS], i, key_bytes) : 0;
        if (key_bytes != 0 && (block->first + i == 0 || !bits_equal(&keys, walk.state.key, key))) {
            if (reduces && expected != NULL) {
                if (block->first + i > 0) {
                    expect_item(&walk, ended++);
                }
                expected->heads[started] = i;
                scalar_store(expected->arrays[ARRAY_OUTPUT].items, started++, key_bytes, key);
            }
            walk.state.listed += reduces;
            start_run(&walk, &fresh);
        }
        walk.state.key = key;
        if (scans && !problem->inclusive) {
            expect_item(&walk, i);
        }
        const Item value = item_load(block->inputs[ARRAY_VALUES], i, value_bytes);
        absorb_item(&walk.folding, &walk.state, item_convert(problem->type, walk.folding.result, value));
        if (scans && problem->inclusive) {
            expect_item(&walk, i);
        }
    }
    *reference = walk_end(&walk);
}

void general_finish(const Problem *problem, const Reference *reference, Expected *expected) {
    Walk walk = walk_from(problem, expected->user, reference, expected);
    expect_item(&walk, 0);
}
