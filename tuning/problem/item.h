/* One value of any type, a tuple or a complex number included. */
#ifndef TUNING_PROBLEM_ITEM_H
#define TUNING_PROBLEM_ITEM_H

#include "tuning/problem/scalar.h"

/* As it lies in an array, with zeros for padding and after it. */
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

/* With that number in every member. */
Item item_from_integer(Type type, int64_t integer);

/* Whether no member is a NaN or an infinity. */
bool item_is_finite(Type type, const Item *item);

/* As C converts, but a float never becomes an integer. A 2-byte float is reached by way of f32. */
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
