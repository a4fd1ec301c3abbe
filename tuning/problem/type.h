/* Item types: the rows of a table, and tuples of them. */
#ifndef TUNING_TYPE_H
#define TUNING_TYPE_H

#include "util/names.h"

/* A tuple's number spells out its members, so that it means the same in every process. */
typedef enum {
    TYPE_I8,
    TYPE_I16,
    TYPE_I32,
    TYPE_I64,
    TYPE_I128,
    TYPE_U8,
    TYPE_U16,
    TYPE_U32,
    TYPE_U64,
    TYPE_F16,
    TYPE_BF16,
    TYPE_F32,
    TYPE_F64,
    TYPE_U128,
    TYPE_C32,
    TYPE_BOOL,
    TYPE_COUNT,
    TYPE_LAST_TUPLE = (1 << 25) - 1
} Type;

typedef enum { KIND_UNSIGNED, KIND_SIGNED, KIND_FLOAT, KIND_BOOL, KIND_COMPOUND } Kind;

enum { TYPE_MOST_MEMBERS = 4, TYPE_MOST_BYTES = 32, TUPLE_CLASS_COUNT = 5 };

/* The numbers that an item is made of. A plain number is its own one member. */
typedef struct {
    uint32_t count;
    Type types[TYPE_MOST_MEMBERS];
    uint32_t offsets[TYPE_MOST_MEMBERS];
} Parts;

typedef struct {
    const char *name;
    const char *aliases; /* as C++, NumPy and PyTorch call it */
    uint32_t bytes;
    Kind kind;
    uint32_t fraction_bits;  /* floats: those stored */
    Type accumulator;        /* what its sums are kept in */
    const char *kernel_kind; /* its SS_KIND_ in kernels/config.h */
    const char *cpp;         /* its name in CUDA C++ */
    const char *npy;         /* NumPy's code for it, if any */
    Parts parts;             /* of a compound type */
} TypeInfo;

/* After the types come the size classes of tuples, which only rules name. */
extern const TypeInfo TYPES[TYPE_COUNT + TUPLE_CLASS_COUNT];
extern const Names TYPE_NAMES, TYPE_RULE_NAMES;

static inline bool type_is_tuple(Type type) {
    return type >= TYPE_COUNT;
}

const TypeInfo *tuple_info(Type tuple);

static inline const TypeInfo *type_info(Type type) {
    return type_is_tuple(type) ? tuple_info(type) : &TYPES[type];
}

static inline bool type_is_float(Type type) {
    return !type_is_tuple(type) && TYPES[type].kind == KIND_FLOAT;
}

static inline bool type_is_compound(Type type) {
    return type_info(type)->kind == KIND_COMPOUND;
}

static inline Parts type_parts(Type type) {
    return type_is_compound(type) ? type_info(type)->parts : (Parts){1, {type}, {0}};
}

bool type_has_floats(Type type);

/* What an item's address must be a multiple of. */
uint32_t type_alignment(Type type);

enum { WIDEN_STEPS = 4 };

/* The integer types to try in turn after that one: 64 bits and then 128, each first with its own signedness. */
const Type *type_wider_integers(Type type);

/* Refuses members that C has no type for, and a tuple that is too large. */
bool tuple_of(const Type *members, uint32_t count, Type *tuple, Error *error);

/* Members' names with + between them. */
bool tuple_parse(const char *text, Type *tuple, Error *error);

/* Its place in TYPE_RULE_NAMES. A tuple has that of the least size class that holds it. */
uint32_t type_rule_place(Type type);

/* A type for that place. */
Type type_of_rule_place(uint32_t place);

/* A bit for each place of a class such as 4B or signed; 0 if that is no class. */
uint32_t type_class(const char *name);

#endif
