#include "engine/verify/general_data.h"

#include "util/hash.h"

#include <math.h>

static bool is_smooth(const DataSpec *data_spec) {
    return data_spec->values == VALUES_NORMAL || data_spec->values == VALUES_TENTHS;
}

bool general_data_is_borrowed(const Problem *problem, const DataSpec *data_spec, Problem *plain) {
    *plain = *problem;
    field_set(plain, FIELD_OUT_TYPE, FIELDS[FIELD_OUT_TYPE].usual);
    plain->type = problem->type == TYPE_C32 ? TYPE_U64 : problem->type;
    const bool special_sum =
        data_spec->values == VALUES_SPECIAL && problem->op == OP_SUM && type_is_float(problem->type);
    return problem_is_plain(problem) || (problem_joins(problem) && problem_is_plain(plain) &&
                                         (special_sum || (!problem_rounds(problem) && !is_smooth(data_spec))));
}

/* Without a generator, floats lie between -1 and 1, and half of the integers are small enough to tie. */
Item general_data_for_user(const UserCalls *user, Type type, uint64_t random) {
    const Parts parts = type_parts(type);
    Item item = item_of(0);
    if (user->generate != NULL) {
        user->generate(&item, random);
        if (type_is_float(user->item) && !type_is_float(type)) {
            const double real = fmax(fmin(scalar_to_real(user->item, item.halves[0]), 0x1p62), -0x1p62);
            return item_from_integer(type, (int64_t)real);
        }
        return item_convert(user->item, type, item);
    }
    for (uint32_t i = 0; i < parts.count; ++i) {
        const Type member = parts.types[i];
        const uint64_t own = hash_at(random, i);
        part_set(&parts, &item, i,
                 type_is_float(member) ? scalar_from_real(member, 2 * hash_share(own) - 1)
                 : member == TYPE_BOOL ? own % 2
                 : own % 2 == 0        ? random_bits(member, hash_mix(own))
                                       : (own >> 1) % 4);
    }
    return item;
}

static int32_t largest_exponent(Type type) {
    const TypeInfo *const part = type_info(type_parts(type).types[0]);
    return (1 << (8 * part->bytes - part->fraction_bits - 2)) - 1;
}

/* Huge factors, and their reciprocals in reverse; then the same the other way. */
static int32_t far_exponent(const Problem *problem, uint64_t seed, uint64_t index) {
    enum { SWING = 16 };
    const uint64_t swing = index / SWING;
    const uint64_t step = swing % 2 == 0 ? index % SWING : SWING - 1 - index % SWING;
    const uint64_t random = hash_at(hash_at(seed, swing / 2), step);
    const int32_t largest = MIN(largest_exponent(problem->type), largest_exponent(problem_result_type(problem)));
    const int32_t exponent = largest - (random % 4 == 0 ? (int32_t)(random >> 33) % largest : 0);
    return (swing + 1) % 4 < 2 ? exponent : -exponent;
}

/* Each factor is one scale over the one before, so no stretch of them overflows. Powers of two and quarter turns make
 * the products exact. Whole numbers can only be 1 or -1. */
static Item factor(const Problem *problem, const DataSpec *data_spec, uint64_t index) {
    const Parts parts = type_parts(problem->type);
    const uint64_t before = hash_at(data_spec->seed, index);
    const uint64_t after = hash_at(data_spec->seed, index + 1);
    const double turn = 2 * M_PI * hash_share(hash_mix(after));
    const double sign = after >> 63 != 0 ? -1 : 1;
    if (!type_has_floats(problem->type)) {
        return item_from_integer(problem->type, type_info(problem->type)->kind == KIND_SIGNED ? (int64_t)sign : 1);
    }
    const int32_t exponent = data_spec->values == VALUES_FAR_FACTORS ? far_exponent(problem, data_spec->seed, index)
                                                                     : (int32_t)(after % 4) - (int32_t)(before % 4);
    const double ratio = is_smooth(data_spec) ? (1 + hash_share(after)) / (1 + hash_share(before)) : ldexp(1, exponent);
    const bool upright = parts.count > 1 && (after & 4) != 0;
    const bool turns = is_smooth(data_spec) && parts.count > 1;
    const double direction[2] = {turns ? cos(turn) : upright ? 0 : sign, turns ? sin(turn) : upright ? sign : 0};
    Item item = item_of(0);
    for (uint32_t i = 0; i < COUNT_OF(direction) && i < parts.count; ++i) {
        part_set(&parts, &item, i, scalar_from_real(parts.types[i], ratio * direction[i]));
    }
    return item;
}

/* Rounding to an f32 first would put such a product on the tie itself, and by chance that is one in thousands. So all
 * but the first two factors of a run are searched for. Runs start where those of KEYS_DENSE_START do. */
static void make_near_ties(const Problem *problem, const DataSpec *data_spec, const ArrayBlock *block) {
    const uint32_t steps = 1U << type_info(problem_result_type(problem))->fraction_bits;
    const uint32_t run = problem_has_heads(problem) ? 4 : UINT32_MAX;
    double product = 1; /* from 1 to 2, in magnitude */
    for (uint32_t i = 0; i < block->count; ++i) {
        const uint64_t random = hash_at(data_spec->seed, block->first + i);
        double best = 1 + (double)(random % steps) / steps;
        double nearest = 1;
        product = i % run == 0 ? 1 : product;
        for (uint32_t step = 1; i % run >= 2 && step < steps; ++step) {
            const double places = product * (steps + step) / (product * (steps + step) < 2 * steps ? 1 : 2);
            const double distance = fabs(places - (double)(uint32_t)places - 0.5);
            best = distance > 0 && distance < nearest ? 1 + (double)step / steps : best;
            nearest = distance > 0 ? MIN(distance, nearest) : nearest;
        }
        best /= product * best < 2 ? 1 : 2;
        product *= best;
        scalar_store(block->items, i, problem_value_bytes(problem),
                     scalar_from_real(problem->type, random >> 63 != 0 ? -best : best));
    }
}

static bool is_never_negative(Type type) {
    return type_info(type)->kind == KIND_UNSIGNED || type == TYPE_BOOL;
}

/* For a float sum. Differences of consecutive small integers keep any stretch's sum small, and so exact. A type with no
 * negative values gets zeros and ones. */
static Scalar summand(Type from, Type to, uint64_t seed, uint64_t index) {
    const uint64_t after = hash_at(seed, index + 1);
    if (is_never_negative(from)) {
        return after % 2;
    }
    const uint32_t own = type_is_float(from) ? type_info(from)->fraction_bits : 6;
    const uint32_t shift = 64 - MIN(MIN(own, type_info(to)->fraction_bits), 15);
    return scalar_from_integer(from, (int64_t)(after >> shift) - (int64_t)(hash_at(seed, index) >> shift));
}

static Scalar member_at(const DataSpec *data_spec, Type from, Type to, bool rounds, uint64_t seed, uint64_t index) {
    const uint64_t random = hash_at(seed, index);
    if (data_spec->values == VALUES_ONES || data_spec->values == VALUES_FIVES) {
        return scalar_from_integer(from, data_spec->values == VALUES_ONES ? 1 : is_never_negative(from) ? 5 : -5);
    }
    if (data_spec->values == VALUES_TWO_MARKS) {
        return scalar_from_integer(from, (index == 0) + 2 * (index == data_spec->tile_items));
    }
    if (from == TYPE_BOOL) {
        return random % 2 == 0 ? 0 : data_spec->values == VALUES_ANY_BITS ? random >> 56 : 1;
    }
    if (!type_is_float(to) || !rounds) {
        return random_bits(from, random);
    }
    return is_smooth(data_spec) && type_is_float(from) ? scalar_from_real(from, 4 * hash_share(random) - 2)
                                                       : summand(from, to, seed, index);
}

static void make_members(const Problem *problem, const DataSpec *data_spec, const ArrayBlock *block) {
    const size_t bytes = problem_value_bytes(problem);
    const Parts from = type_parts(problem->type);
    const Parts to = type_parts(problem_result_type(problem));
    const bool rounds = problem_rounds(problem);
    uint8_t *const items = block->items;
    memset(items, 0, block->count * bytes);
    for (uint32_t part = 0; part < from.count; ++part) {
        for (uint32_t i = 0; i < block->count; ++i) {
            part_set(&from, items + i * bytes, part,
                     member_at(data_spec, from.types[part], to.types[part], rounds, data_spec->seed + part,
                               block->first + i));
        }
    }
}

void general_data_make(const Problem *problem, const DataSpec *data_spec, const ArrayBlock *block) {
    const size_t bytes = problem_value_bytes(problem);
    const UserCalls *const user = block->user;
    uint8_t *const items = block->items;
    if (problem->has_op_file && user->generate != NULL && user->item == problem->type) {
        for (uint32_t i = 0; i < block->count; ++i) {
            user->generate(items + i * bytes, hash_at(data_spec->seed, block->first + i));
        }
    } else if (data_spec->values == VALUES_NEAR_TIES) {
        make_near_ties(problem, data_spec, block);
    } else if (problem->has_op_file || problem_multiplies_floats(problem)) {
        for (uint32_t i = 0; i < block->count; ++i) {
            const uint64_t index = block->first + i;
            const Item item = problem->has_op_file
                                  ? general_data_for_user(user, problem->type, hash_at(data_spec->seed, index))
                                  : factor(problem, data_spec, index);
            memcpy(items + i * bytes, &item, bytes);
        }
    } else {
        make_members(problem, data_spec, block);
    }
}

bool general_data_is_exact(const Problem *problem, const DataSpec *data_spec) {
    const Parts parts = type_parts(problem_result_type(problem));
    const Item init = problem_init(problem);
    bool exact = problem->op == OP_SUM && (data_spec->values == VALUES_RANDOM || data_spec->values == VALUES_EARLY) &&
                 (!is_never_negative(problem->type) || problem->n <= 1 << 23 || parts.types[0] == TYPE_F64);
    for (uint32_t i = 0; exact && i < parts.count; ++i) {
        const double real =
            type_is_float(parts.types[i]) ? scalar_to_real(parts.types[i], part_get(&parts, &init, i)) : 0;
        exact = real == rint(real) && fabs(real) <= 0x1p20;
    }
    return exact;
}
