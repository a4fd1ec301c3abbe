/* The built-in operators, as the references compute them. */
#include "tuning/problem/problem.h"

#include <math.h>

static Scalar zero(Type type) {
    (void)type;
    return 0;
}

static Scalar sum_identity(Type type) {
    return type_is_float(type) ? scalar_from_real(type, -0.0) : 0;
}

static Scalar one(Type type) {
    return scalar_from_integer(type, 1);
}

static Scalar min_identity(Type type) {
    return type_is_float(type) ? scalar_from_real(type, (double)NAN) : scalar_highest(type);
}

static Scalar max_identity(Type type) {
    return type_is_float(type) ? scalar_from_real(type, (double)NAN) : scalar_lowest(type);
}

static Scalar add(const TypeBits *type, Scalar earlier, Scalar later) {
    return (earlier + later) & type->mask;
}

static Scalar multiply(const TypeBits *type, Scalar earlier, Scalar later) {
    return earlier * later & type->mask;
}

/* Unsigned numbers in the order of the values, with -0.0 just below +0.0. */
static Scalar rank(const TypeBits *type, Scalar value) {
    if (!type->is_float) {
        return value ^ type->lowest;
    }
    return (value & type->top) != 0 ? ~value & type->mask : value | type->top;
}

static Scalar pick(const TypeBits *type, Scalar earlier, Scalar later, bool later_wins) {
    return !bits_are_nan(type, later) && (later_wins || bits_are_nan(type, earlier)) ? later : earlier;
}

static Scalar lesser(const TypeBits *type, Scalar earlier, Scalar later) {
    return pick(type, earlier, later, rank(type, later) < rank(type, earlier));
}

static Scalar greater(const TypeBits *type, Scalar earlier, Scalar later) {
    return pick(type, earlier, later, rank(type, later) > rank(type, earlier));
}

static Scalar last_set(const TypeBits *type, Scalar earlier, Scalar later) {
    (void)type;
    return later != 0 ? later : earlier;
}

const OperatorInfo OPERATORS[OP_COUNT] = {
    [OP_SUM] = {"sum", "plus add +", "builtin", "operators/sum.h", TELLING_ANY_BITS, .is_arithmetic = true,
                .identity = sum_identity, .start = zero, .combine = add},
    [OP_MIN] = {"min", "minimum", "builtin", "operators/min.h", TELLING_FALLING, .compares = true,
                .identity = min_identity, .start = scalar_highest, .combine = lesser},
    [OP_MAX] = {"max", "maximum", "builtin", "operators/max.h", TELLING_RISING, .compares = true,
                .identity = max_identity, .start = scalar_lowest, .combine = greater},
    [OP_LAST] = {"last", "", "custom", "operators/last.h", TELLING_SPARSE, .moves_bits = true, .identity = zero,
                 .start = zero, .combine = last_set},
    [OP_PROD] = {"prod", "product multiplies mul *", "custom", "operators/prod.h", TELLING_ODD, .is_arithmetic = true,
                 .identity = one, .start = one, .combine = multiply},
    [OP_FILE] = {"file", "", "custom", "operators/file.h", TELLING_ANY_BITS, .identity = zero, .start = zero},
};

const Names OP_NAMES = NAMES_WITH_ALIASES("operator", OPERATORS);

uint32_t operator_class(const char *name) {
    uint32_t members = 0;
    for (Op op = 0; op < OP_COUNT; ++op) {
        members |= (uint32_t)text_same(OPERATORS[op].rule_class, name) << op;
    }
    return members;
}
