/* What a loop over items needs to know of their type, without a lookup for each. */
#ifndef TUNING_PROBLEM_TYPE_BITS_H
#define TUNING_PROBLEM_TYPE_BITS_H

#include "tuning/problem/scalar.h"

/* A check spends most of its time in loops over items, which run several times faster when the items' size is a
 * constant. This calls a SPECIALISED function with that size as its last argument. */
#define SPECIALISED static inline __attribute__((always_inline))
#define WITH_CONSTANT_BYTES(bytes, function, ...)                                                                      \
    ((bytes) == 1   ? function(__VA_ARGS__, 1)                                                                         \
     : (bytes) == 2 ? function(__VA_ARGS__, 2)                                                                         \
     : (bytes) == 4 ? function(__VA_ARGS__, 4)                                                                         \
     : (bytes) == 8 ? function(__VA_ARGS__, 8)                                                                         \
                    : function(__VA_ARGS__, 16))

typedef struct {
    Type type;
    uint32_t bytes;
    bool is_float;
    Scalar mask, top, lowest, infinity;
} TypeBits;

/* `bytes` is the type's size. */
SPECIALISED TypeBits type_bits(Type type, uint32_t bytes) {
    return (TypeBits){type,
                      bytes,
                      type_is_float(type),
                      ~(Scalar)0 >> (128 - 8 * bytes),
                      (Scalar)1 << (8 * bytes - 1),
                      scalar_lowest(type),
                      scalar_highest(type)};
}

SPECIALISED bool bits_are_nan(const TypeBits *type, Scalar value) {
    return type->is_float && (value & ~type->top) > type->infinity;
}

/* As == has it. Nothing here branches on the values: with short runs that would be mispredicted half of the time. */
SPECIALISED bool bits_equal(const TypeBits *type, Scalar a, Scalar b) {
    return type->is_float ? ((a == b) & !bits_are_nan(type, a)) | ((a | b) == type->top) : a == b;
}

#endif
