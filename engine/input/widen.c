#include "engine/input/input.h"
#include "engine/verify/segments.h"

#include "util/printable.h"

#include <inttypes.h>
#include <math.h>

/* An integer of any type, or a result beyond them all. */
typedef struct {
    uint64_t carries; /* the magnitude's bits above 128; for a product, only whether there are any */
    Scalar magnitude;
    bool negative;
} Exact;

static Exact exact_of(Type type, Scalar bits) {
    const bool negative = TYPES[type].kind == KIND_SIGNED && (bits & scalar_top_bit(type)) != 0;
    return (Exact){0, negative ? -bits & scalar_mask(type) : bits, negative};
}

static bool is_smaller(Exact a, Exact b) {
    return a.carries != b.carries ? a.carries < b.carries : a.magnitude < b.magnitude;
}

static Exact exact_sum(Exact a, Exact b) {
    Exact sum = is_smaller(a, b) ? b : a;
    const Exact lesser = is_smaller(a, b) ? a : b;
    if (a.negative == b.negative) {
        sum.carries += lesser.carries + __builtin_add_overflow(sum.magnitude, lesser.magnitude, &sum.magnitude);
    } else {
        sum.carries -= lesser.carries + __builtin_sub_overflow(sum.magnitude, lesser.magnitude, &sum.magnitude);
    }
    return sum;
}

static Exact exact_product(Exact total, Exact item) {
    Exact product = {.negative = total.negative != item.negative};
    const bool overflows = __builtin_mul_overflow(total.magnitude, item.magnitude, &product.magnitude);
    product.carries = overflows || (total.carries != 0 && item.magnitude != 0);
    return product;
}

/* The values that lie furthest above zero, and below it. */
typedef struct {
    Exact furthest[2];
} Reach;

static void reach_to(Reach *reach, Exact value) {
    if (is_smaller(reach->furthest[value.negative], value)) {
        reach->furthest[value.negative] = value;
    }
}

static bool holds_reach(Type type, const Reach *reach) {
    return !is_smaller((Exact){0, scalar_highest(type)}, reach->furthest[0]) &&
           !is_smaller((Exact){0, scalar_lowest(type)}, reach->furthest[1]);
}

/* Only the results that are written count, since a sum or a product that wraps on the way there still ends right. Any
 * other operator gives one of its operands. */
static Reach reach_of_member(const Input *input, uint32_t part) {
    const Problem *const problem = &input->problem;
    const Parts items = type_parts(problem->type);
    const Parts results = type_parts(problem_result_type(problem));
    const Item init = problem_init(problem);
    const bool is_arithmetic = OPERATORS[problem->op].is_arithmetic;
    const bool reduces = primitive_compacts(problem->primitive);
    const char *const keys = input->arrays[primitive_keys(problem->primitive)].bytes;
    const char *const values = input->arrays[primitive_values(problem->primitive)].bytes;
    const size_t bytes = type_info(problem->type)->bytes;
    const TypeBits key = type_bits(problem->key_type, TYPES[problem->key_type].bytes);
    const Exact start = is_arithmetic || problem->has_init
                            ? exact_of(results.types[part], part_get(&results, &init, part))
                            : (Exact){0};
    const char *const offsets = input->arrays[primitive_offsets(problem->primitive)].bytes;
    Exact total = start;
    Reach reach = {0};
    reach_to(&reach, start);
    for (uint64_t i = 0; i < problem->n; ++i) {
        const Exact value = exact_of(items.types[part], part_get(&items, values + i * bytes, part));
        const bool ends_run =
            i + 1 == problem->n || segments_start_at(problem, offsets, i + 1) ||
            (keys != NULL && !bits_equal(&key, scalar_load(keys, i, key.bytes), scalar_load(keys, i + 1, key.bytes)));
        total = !is_arithmetic ? value : problem->op == OP_PROD ? exact_product(total, value) : exact_sum(total, value);
        if (!is_arithmetic || (reduces ? ends_run : problem->inclusive || !ends_run)) {
            reach_to(&reach, total);
        }
        total = ends_run ? start : total;
    }
    return reach;
}

/* Gives TYPE_COUNT if no integer type holds it. */
static Type type_that_holds(Type own, const Reach *reach) {
    Type found = TYPE_COUNT;
    for (uint32_t i = WIDEN_STEPS; i-- > 0;) {
        found = holds_reach(type_wider_integers(own)[i], reach) ? type_wider_integers(own)[i] : found;
    }
    return holds_reach(own, reach) ? own : found;
}

static Item convert_members(Type from, Type to, const void *item) {
    const Parts narrow = type_parts(from);
    const Parts wide = type_parts(to);
    Item converted = item_of(0);
    for (uint32_t i = 0; i < narrow.count; ++i) {
        part_set(&wide, &converted, i, scalar_convert(narrow.types[i], wide.types[i], part_get(&narrow, item, i)));
    }
    return converted;
}

bool widen_input(Input *input, Type wide, Text *converted, Error *error) {
    Problem *const problem = &input->problem;
    problem->init = convert_members(problem_result_type(problem), wide, &problem->init);
    if (!type_is_tuple(wide)) {
        field_set(problem, FIELD_OUT_TYPE, wide);
        *problem = problem_normalise(*problem);
        return true;
    }
    Text *const values = &input->arrays[primitive_values(problem->primitive)];
    for (size_t at = 0; at < values->length; at += type_info(problem->type)->bytes) {
        const Item item = convert_members(problem->type, wide, values->bytes + at);
        text_add(converted, &item, type_info(wide)->bytes);
    }
    *values = *converted;
    problem->type = wide;
    return !converted->failed || FAIL_NO_MEMORY(error);
}

static void warn_of_rounded_items(Input *input, Type result) {
    const Type type = input->problem.type;
    const char *const values = input->arrays[primitive_values(input->problem.primitive)].bytes;
    for (uint64_t i = 0; i < input->problem.n; ++i) {
        const Scalar item = scalar_load(values, i, TYPES[type].bytes);
        const Scalar rounded = scalar_convert(type, result, item);
        const double magnitude = fabs(scalar_to_real(result, rounded));
        if (magnitude >= 0x1p128 || (Scalar)magnitude != exact_of(type, item).magnitude) {
            text_put_line(&input->warnings, "--out-type %s rounds the whole number %s, item %" PRIu64 ", to %s",
                          TYPES[result].name, scalar_text(type, item).text, i, scalar_text(result, rounded).text);
            return;
        }
    }
}

bool widen_results(Input *input, bool announces, Error *error) {
    Problem *const problem = &input->problem;
    const Type before = problem_result_type(problem);
    const Type own = input->is_typed ? before : problem_result_type(&(Problem){.type = problem->type});
    Parts parts = type_parts(own);
    if (problem_joins(problem) && type_is_float(own) && !type_is_float(problem->type)) {
        warn_of_rounded_items(input, own);
    }
    if (!problem_joins(problem) || (problem->has_op_file && !input->is_typed) ||
        !(OPERATORS[problem->op].is_arithmetic || problem_converts(problem))) {
        return true;
    }
    for (uint32_t i = 0; i < parts.count; ++i) {
        if (type_is_float(parts.types[i])) {
            continue;
        }
        const Reach reach = reach_of_member(input, i);
        const Type needed = type_that_holds(parts.types[i], &reach);
        if (input->is_typed && needed != parts.types[i]) {
            text_put_line(&input->warnings, "some values do not fit %s, so they wrap; %s%s", TYPES[parts.types[i]].name,
                          needed == TYPE_COUNT ? "no integer type holds them" : "they need ",
                          needed == TYPE_COUNT ? "" : TYPES[needed].name);
        } else if (needed == TYPE_COUNT) {
            return FAIL(error, ERROR_INPUT,
                        "the results need more than 128 bits; %s, and an integer --type lets them wrap",
                        parts.count > 1 ? "floats would round them" : "--out-type f64 rounds them");
        } else {
            parts.types[i] = needed;
        }
    }
    Type wide = type_is_compound(own) ? own : parts.types[0];
    if (type_is_tuple(own) && !tuple_of(parts.types, parts.count, &wide, error)) {
        return FAIL_IN(error, "the results do not fit %s, and cannot be widened", type_info(own)->name);
    }
    if (announces && wide != own) {
        text_put_line(&input->warnings, "the results do not fit %s, so they are saved as %s", type_info(own)->name,
                      type_info(wide)->name);
    }
    Text narrow = input->arrays[primitive_values(problem->primitive)];
    const bool ok = wide == before || widen_input(input, wide, &(Text){0}, error);
    if (wide != before && type_is_tuple(wide)) {
        text_free(&narrow);
    }
    return ok;
}
