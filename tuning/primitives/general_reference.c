/* The reference for every problem that joins values and is not plain: conversions, tuples, complex numbers, products of
 * floats, and the user's own operators. */
#include "tuning/primitives/joining.h"

typedef enum { BY_MEMBER, BY_PRODUCT, BY_USER } Way;

/* Everything fixed about the problem. The user's code has items of the accumulator's type. Items go by pointer, since
 * copying one in and out of an Item costs more than all the rest. */
typedef struct {
    const Problem *problem;
    Way way;
    Type result, accumulator;
    Parts parts, held; /* of a result, and of the accumulator */
    uint32_t bytes;
    Scan scans[TYPE_MOST_MEMBERS];
    const UserCalls *user;
    Item identity, init; /* the user's */
} Folding;

static Folding folding_of(const Problem *problem, const UserCalls *user, Rounding rounding) {
    const Type result = problem_result_type(problem);
    const bool as_bits = result == TYPE_C32 && OPERATORS[problem->op].moves_bits;
    const bool multiplies = problem_multiplies_floats(problem);
    const Item init = problem_init(problem);
    Folding folding = {problem,
                       problem->has_op_file ? BY_USER
                       : multiplies         ? BY_PRODUCT
                                            : BY_MEMBER,
                       result,
                       problem_accumulator(problem),
                       type_parts(as_bits ? TYPE_U64 : result),
                       type_parts(problem_accumulator(problem)),
                       type_info(result)->bytes,
                       .user = user};
    for (uint32_t i = 0; i < COUNT_OF(folding.scans); ++i) {
        folding.scans[i] = scan_of_numbers(problem->op, folding.parts.types[i], part_get(&folding.parts, &init, i));
        folding.scans[i].rounding = rounding;
    }
    if (folding.way == BY_USER) {
        user->identity(&folding.identity);
        folding.init = item_convert(result, folding.accumulator, init);
    }
    return folding;
}

/* ---- Products. The real and the imaginary part are the first two sums, and the first `high` is the exponent. ---- */

/* The parts times 2 to the exponent, so that no stretch of factors overflows. */
typedef struct {
    double real, imaginary, exponent;
} Product;

static Product product_of(const Running *running) {
    return (Product){running[0].sum, running[1].sum, running[0].high};
}

static Product tamed(Product product) {
    const double larger = MAX(fabs(product.real), fabs(product.imaginary));
    if ((larger > 0x1p-200 && larger < 0x1p200) || larger == 0 || !isfinite(larger)) {
        return product;
    }
    const int32_t shift = ilogb(larger);
    return (Product){ldexp(product.real, -shift), ldexp(product.imaginary, -shift), product.exponent + shift};
}

static Product multiply(const Folding *folding, Product earlier, Product later) {
    const Product a = tamed(earlier);
    const Product b = tamed(later);
    return folding->parts.count == 1 ? (Product){a.real * b.real, 0, a.exponent + b.exponent}
                                     : (Product){a.real * b.real - a.imaginary * b.imaginary,
                                                 a.real * b.imaginary + a.imaginary * b.real, a.exponent + b.exponent};
}

static void product_absorb(const Folding *folding, Running *running, Product factor, uint64_t count) {
    if (count == 0) {
        return;
    }
    const Product product = running[0].count == 0 ? factor : multiply(folding, product_of(running), factor);
    running[0].sum = product.real;
    running[1].sum = product.imaginary;
    running[0].high = product.exponent;
    running[0].count += count;
}

/* The bound is a share of the magnitude. One complex multiplication is off by under 2.5 u, and this reference's by as
 * much. */
static double product_bound(const Folding *folding, double count) {
    const Rounding rounding = folding->scans[0].rounding;
    const double unit = rounding.multiplies_in_results ? folding->scans[0].unit : 0x1p-53;
    const double most = (folding->parts.count > 1 ? 5 : 2) * count * unit;
    return MAX(8 * sqrt(count) * unit, rounding.may_pile_up ? expm1(MIN(most, 100)) : 0);
}

static void product_expect(const Folding *folding, const Running *running, void *lower, void *upper) {
    const Scan *const scans = folding->scans;
    Product product = {scans[0].real_init, folding->parts.count > 1 ? scans[1].real_init : 0, 0};
    if (running[0].count > 0) {
        product = folding->problem->has_init ? multiply(folding, product, product_of(running)) : product_of(running);
    }
    const double parts[2] = {product.real, product.imaginary};
    const double spread = product_bound(folding, (double)running[0].count) * hypot(parts[0], parts[1]);
    const double bound = isfinite(spread) ? spread : 0;
    const int32_t exponent = (int32_t)MAX(MIN(product.exponent, 4096), -4096);
    for (uint32_t i = 0; i < MIN(folding->parts.count, 2); ++i) {
        const Type type = folding->parts.types[i];
        part_set(&folding->parts, lower, i, scalar_from_real(type, ldexp(parts[i] - bound, exponent)));
        part_set(&folding->parts, upper, i, scalar_from_real(type, ldexp(parts[i] + bound, exponent)));
    }
}

/* ---- The user's operator. A member's `high` is its scale: the largest magnitude in the run so far. ---- */

SPECIALISED bool is_held_float(Type type) {
    return type == TYPE_F32 || type == TYPE_F64;
}

/* An identity is often the largest float, which says nothing of the data. */
SPECIALISED void user_scale(const Folding *folding, Running *running, const void *item) {
    const Parts *const held = &folding->held;
    for (uint32_t i = 0; i < held->count; ++i) {
        const Type type = held->types[i];
        const double magnitude =
            is_held_float(type) ? fabs(real_load(type, (const uint8_t *)item + held->offsets[i])) : 0;
        if (magnitude > running[i].high && isfinite(magnitude) &&
            part_get(held, item, i) != part_get(held, &folding->identity, i)) {
            running[i].high = magnitude;
        }
    }
}

SPECIALISED void user_absorb(const Folding *folding, Reference *state, const void *item, uint64_t count) {
    if (count == 0) {
        return;
    }
    if (state->running[0].count == 0) {
        state->item = item_load(item, 0, type_info(folding->accumulator)->bytes);
    } else {
        folding->user->combine(&state->item, &state->item, item);
    }
    state->running[0].count += count;
    user_scale(folding, state->running, item);
    user_scale(folding, state->running, &state->item);
}

/* The share by which a float may be off after that many items. Beyond a thousandth, drift could hide an operator that
 * is not associative, and the user must decide. */
SPECIALISED double user_tolerance(const Folding *folding, uint64_t count) {
    const double piled = folding->scans[0].rounding.may_pile_up ? (double)count * folding->user->drift : 0;
    return MAX(folding->user->tolerance, MIN(piled, 1e-3));
}

/* `base` joins the initial value and the part of the run that lies before the stretch. It is NULL if there is neither.
 */
SPECIALISED void user_expect(const Folding *folding, Reference *state, const Item *base, double tolerance, void *lower,
                             void *upper) {
    const Parts *const parts = &folding->parts;
    Item whole = base != NULL ? *base : state->running[0].count > 0 ? state->item : folding->identity;
    if (base != NULL && state->running[0].count > 0) {
        folding->user->combine(&whole, base, &state->item);
    }
    user_scale(folding, state->running, &whole);
    for (uint32_t i = 0; i < parts->count; ++i) {
        const uint32_t offset = parts->offsets[i];
        if (is_held_float(folding->held.types[i])) {
            const double real = real_load(folding->held.types[i], whole.bytes + offset);
            const double bound = tolerance * state->running[i].high;
            real_store(parts->types[i], (uint8_t *)lower + offset, real - bound);
            real_store(parts->types[i], (uint8_t *)upper + offset, real + bound);
        } else {
            part_set(parts, lower, i, part_get(parts, &whole, i));
            part_set(parts, upper, i, part_get(parts, &whole, i));
        }
    }
}

/* ---- Any of the three ---- */

static void extend(const Folding *folding, Reference *state, const Reference *later) {
    if (folding->way == BY_PRODUCT) {
        product_absorb(folding, state->running, product_of(later->running), later->running[0].count);
    } else if (folding->way == BY_USER) {
        user_absorb(folding, state, &later->item, later->running[0].count);
        for (uint32_t i = 0; i < folding->parts.count; ++i) {
            state->running[i].high = MAX(state->running[i].high, later->running[i].high);
        }
    }
    for (uint32_t i = 0; folding->way == BY_MEMBER && i < folding->parts.count; ++i) {
        state->running[i] = running_join(&folding->scans[i], &state->running[i], &later->running[i]);
    }
}

void general_extend(const Problem *problem, const UserCalls *user, Reference *reference, const Reference *later) {
    const Folding folding = folding_of(problem, user, (Rounding){0});
    extend(&folding, reference, later);
}

SPECIALISED void absorb_item(const Folding *folding, Reference *state, const void *item) {
    const Parts *const parts = &folding->parts;
    const Type input = folding->problem->type;
    const Type wanted = folding->way == BY_USER ? folding->accumulator : folding->result;
    Scalar converted = 0;
    if (input != wanted || input != folding->result) { /* only single numbers convert */
        converted = scalar_convert(input, folding->result, scalar_load(item, 0, TYPES[input].bytes));
        converted = scalar_convert(folding->result, wanted, converted);
        item = &converted;
    }
    if (folding->way == BY_USER) {
        user_absorb(folding, state, item, 1);
    } else if (folding->way == BY_PRODUCT) {
        const double imaginary = parts->count > 1 ? scalar_to_real(parts->types[1], part_get(parts, item, 1)) : 0;
        product_absorb(folding, state->running,
                       (Product){scalar_to_real(parts->types[0], part_get(parts, item, 0)), imaginary, 0}, 1);
    }
    for (uint32_t i = 0; folding->way == BY_MEMBER && i < parts->count; ++i) {
        absorb(&folding->scans[i], &state->running[i], part_get(parts, item, i));
    }
}

enum { STRETCH_ITEMS = 256 };

/* One block's work. The user's items are folded in short stretches, each then joined to what came before. One fold of
 * 80,000 floats already loses more than the tolerance, which no kernel does. */
typedef struct {
    Folding folding;
    Reference state, carried;
    Item base;
    uint8_t *lower, *upper;
} Walk;

SPECIALISED void expect_item(Walk *walk, uint32_t index) {
    const Folding *const folding = &walk->folding;
    Item unused;
    uint8_t *const lower = walk->lower + (size_t)index * folding->bytes;
    uint8_t *const upper = walk->upper != NULL ? walk->upper + (size_t)index * folding->bytes : unused.bytes;
    if (folding->way == BY_USER) {
        const bool has_base = folding->problem->has_init || walk->carried.running[0].count > 0;
        user_expect(folding, &walk->state, has_base ? &walk->base : NULL,
                    user_tolerance(folding, walk->carried.running[0].count + walk->state.running[0].count), lower,
                    upper);
    } else if (folding->way == BY_PRODUCT) {
        product_expect(folding, walk->state.running, lower, upper);
    }
    for (uint32_t i = 0; folding->way == BY_MEMBER && i < folding->parts.count; ++i) {
        const uint32_t offset = folding->parts.offsets[i];
        expect_at(&folding->scans[i], &walk->state.running[i], lower + offset,
                  walk->upper != NULL ? upper + offset : NULL, 0);
        if (walk->upper != NULL && !folding->scans[i].rounds) {
            part_set(&folding->parts, upper, i, part_get(&folding->parts, lower, i));
        }
    }
}

static void rebase(Walk *walk) {
    const Folding *const folding = &walk->folding;
    walk->base = folding->problem->has_init ? user_combine(folding->user, folding->init, walk->carried.item)
                                            : walk->carried.item;
    walk->state.running[0].count = 0;
}

static Walk walk_from(const Problem *problem, const UserCalls *user, const Reference *reference, Expected *expected) {
    Walk walk = {folding_of(problem, user, expected != NULL ? expected->rounding : (Rounding){0}),
                 *reference,
                 reference_start(problem),
                 item_of(0),
                 expected != NULL ? expected->outputs[problem_joined_array(problem)] : NULL,
                 expected != NULL ? expected->upper : NULL};
    walk.base = walk.folding.init;
    if (walk.folding.way == BY_USER && reference->running[0].count > 0) {
        walk.carried = *reference;
        rebase(&walk);
    }
    return walk;
}

static void start_run(Walk *walk, const Reference *fresh) {
    memcpy(walk->state.running, fresh->running, sizeof fresh->running);
    walk->carried.running[0].count = 0;
    walk->base = walk->folding.init;
    ++walk->state.heads;
}

static void end_stretch(Walk *walk) {
    if (walk->carried.running[0].count > 0) {
        extend(&walk->folding, &walk->carried, &walk->state);
    } else {
        walk->carried = walk->state;
    }
    rebase(walk);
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
    const uint32_t value_bytes = problem_value_bytes(problem);
    const uint32_t key_bytes = problem_key_bytes(problem);
    const void *const key_items = block->inputs[primitive_keys(problem->primitive)];
    const uint8_t *const values = block->inputs[primitive_values(problem->primitive)];
    const uint8_t *const starts = primitive_has_segments(problem->primitive) ? block->inputs[MARKS] : NULL;
    const ArrayId run_keys = primitive_output(problem->primitive, 0);
    const TypeBits keys = type_bits(problem->key_type, type_info(problem->key_type)->bytes);
    const Reference fresh = reference_start(problem);
    Walk walk = walk_from(problem, block->user, reference, expected);
    uint32_t started = 0;
    uint32_t ended = 0;
    if (expected != NULL) { /* a tuple's padding is expected to be zero */
        memset(walk.lower, 0, (size_t)block->count * walk.folding.bytes);
    }
    for (uint32_t i = 0; i < block->count; ++i) {
        const Scalar key = key_bytes != 0 ? scalar_load(key_items, i, key_bytes) : 0;
        if (key_bytes != 0 && (block->first + i == 0 || !bits_equal(&keys, walk.state.key, key))) {
            if (reduces && expected != NULL) {
                if (block->first + i > 0) {
                    expect_item(&walk, ended++);
                }
                expected->heads[started] = i;
                scalar_store(expected->outputs[run_keys], started++, key_bytes, key);
            }
            walk.state.listed += reduces;
            start_run(&walk, &fresh);
        } else if (starts != NULL && starts[i] != 0) {
            start_run(&walk, &fresh);
        }
        walk.state.key = key;
        if (scans && !problem->inclusive) {
            expect_item(&walk, i);
        }
        absorb_item(&walk.folding, &walk.state, values + (size_t)i * value_bytes);
        if (scans && problem->inclusive) {
            expect_item(&walk, i);
        }
        if (walk.folding.way == BY_USER && walk.state.running[0].count == STRETCH_ITEMS) {
            end_stretch(&walk);
        }
    }
    *reference = walk_end(&walk);
}

void general_finish(const Problem *problem, const Reference *reference, Expected *expected) {
    Walk walk = walk_from(problem, expected->user, reference, expected);
    memset(walk.lower, 0, walk.folding.bytes);
    expect_item(&walk, 0);
}
