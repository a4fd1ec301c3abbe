/* One number of any type, held as its bits, and the items that numbers make up. */
#ifndef TUNING_SCALAR_H
#define TUNING_SCALAR_H

#include "tuning/problem/type.h"

__extension__ typedef unsigned __int128 Scalar; /* zero-extended */
__extension__ typedef __int128 SignedScalar;

/* A check spends most of its time in loops over items, which run several times faster when the items' size is a
 * constant. This calls a SPECIALISED function, or memcpy, with that size as its last argument. */
#define SPECIALISED static inline __attribute__((always_inline))
#define WITH_CONSTANT_BYTES(bytes, function, ...)                                                                      \
    ((bytes) == 1   ? function(__VA_ARGS__, 1)                                                                         \
     : (bytes) == 2 ? function(__VA_ARGS__, 2)                                                                         \
     : (bytes) == 4 ? function(__VA_ARGS__, 4)                                                                         \
     : (bytes) == 8 ? function(__VA_ARGS__, 8)                                                                         \
                    : function(__VA_ARGS__, 16))

/* The branches give memcpy a constant size, which matters in loops over 2^32 items. */
static inline Scalar scalar_load(const void *array, uint64_t index, uint32_t bytes) {
    const uint8_t *const at = (const uint8_t *)array + index * bytes;
    uint16_t half = 0;
    uint32_t word = 0;
    uint64_t pair = 0;
    Scalar whole = 0;
    switch (bytes) {
    case 1:
        return *at; // NOLINT(clang-analyzer-core.uninitialized.UndefReturn): it loses track of an Item's bytes
    case 2:
        return memcpy(&half, at, 2), half;
    case 4:
        return memcpy(&word, at, 4), word;
    case 8:
        return memcpy(&pair, at, 8), pair;
    default:
        return memcpy(&whole, at, 16), whole;
    }
}

static inline void scalar_store(void *array, uint64_t index, uint32_t bytes, Scalar value) {
    _Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "a number's low bytes come first");
    WITH_CONSTANT_BYTES(bytes, memcpy, (uint8_t *)array + index * bytes, &value);
}

static inline Scalar scalar_mask(Type type) {
    return ~(Scalar)0 >> (128 - 8 * TYPES[type].bytes);
}

static inline Scalar scalar_top_bit(Type type) {
    return (Scalar)1 << (8 * TYPES[type].bytes - 1);
}

/* For the two 16-bit floats. */
double half_to_real(Type type, uint16_t bits);
uint16_t half_from_real(Type type, double real);

/* For a float of any type, in memory. A store rounds to nearest even. */
static inline double real_load(Type type, const void *at) {
    float single = 0;
    double real = 0;
    if (type == TYPE_F32) {
        return memcpy(&single, at, sizeof single), (double)single;
    }
    return type == TYPE_F64 ? (memcpy(&real, at, sizeof real), real)
                            : half_to_real(type, (uint16_t)scalar_load(at, 0, 2));
}

static inline void real_store(Type type, void *at, double real) {
    if (type == TYPE_F32) {
        memcpy(at, &(float){(float)real}, sizeof(float));
    } else if (type == TYPE_F64) {
        memcpy(at, &real, sizeof real);
    } else {
        scalar_store(at, 0, 2, half_from_real(type, real));
    }
}

static inline double scalar_to_real(Type type, Scalar value) {
    const uint64_t bits = (uint64_t)value;
    return real_load(type, &bits);
}

static inline Scalar scalar_from_real(Type type, double real) {
    uint64_t bits = 0;
    real_store(type, &bits, real);
    return bits;
}

/* For any type; integers wrap. */
Scalar scalar_from_integer(Type type, int64_t integer);

/* A float's are its infinities. */
Scalar scalar_lowest(Type type);
Scalar scalar_highest(Type type);

/* Refuses what the type cannot hold. Integers may be written as 1e6 or 3.0; floats round to nearest. */
bool scalar_parse(Type type, const char *text, Scalar *value, Error *error);

/* The shortest text that parses back to the same value. */
ShortText scalar_text(Type type, Scalar value);

/* What a loop over items needs to know of their type, without a lookup for each. */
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

/* The same for a type of one number, at a lasting address. */
const TypeBits *type_bits_of(Type type);

SPECIALISED bool bits_are_nan(const TypeBits *type, Scalar value) {
    return type->is_float && (value & ~type->top) > type->infinity;
}

/* Compares as == does. It never branches on the values: with short runs that would be mispredicted half of the time. */
SPECIALISED bool bits_equal(const TypeBits *type, Scalar a, Scalar b) {
    return type->is_float ? ((a == b) & !bits_are_nan(type, a)) | ((a | b) == type->top) : a == b;
}

/* ---- One value of any type, a tuple or a complex number included ---- */

/* An item as it lies in an array, with zeros for padding and after it. */
typedef union {
    Scalar halves[2]; /* a plain number is the first */
    uint8_t bytes[TYPE_MOST_BYTES];
} Item;

static inline Item item_of(Scalar number) {
    return (Item){{number, 0}};
}

static inline Item item_load(const void *array, uint64_t index, uint32_t bytes) {
    Item item = {{0, 0}};
    memcpy(item.bytes, (const uint8_t *)array + index * bytes, bytes);
    return item;
}

/* `item` points to one of the type that has these parts. */
static inline Scalar part_get(const Parts *parts, const void *item, uint32_t part) {
    return scalar_load((const uint8_t *)item + parts->offsets[part], 0, TYPES[parts->types[part]].bytes);
}

static inline void part_set(const Parts *parts, void *item, uint32_t part, Scalar value) {
    scalar_store((uint8_t *)item + parts->offsets[part], 0, TYPES[parts->types[part]].bytes, value);
}

/* An item with that number in every member. */
Item item_from_integer(Type type, int64_t integer);

/* Whether no member is a NaN or an infinity. */
bool item_is_finite(Type type, const Item *item);

/* These convert as C does, but a float never becomes an integer. A 2-byte float is reached by way of f32. */
Scalar scalar_convert(Type from, Type to, Scalar value);
Item item_convert(Type from, Type to, Item item);

typedef struct {
    char text[176];
} ItemText;

/* A tuple is "(1, 2.5)", and a complex number "(1.0+2.5j)". */
ItemText item_text(Type type, const void *item);

/* The parentheses may be left out, and either part of a complex number. A bool is true, false or a whole number. */
bool item_parse(Type type, const char *text, Item *item, Error *error);

#endif
