/* Item types. */
#ifndef TUNING_TYPE_H
#define TUNING_TYPE_H

#include "util/names.h"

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
    TYPE_COUNT
} Type;

typedef enum { KIND_UNSIGNED, KIND_SIGNED, KIND_FLOAT } Kind;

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
} TypeInfo;

extern const TypeInfo TYPES[TYPE_COUNT];
extern const Names TYPE_NAMES;

/* A bit for each type of a class such as 4B or signed; 0 if that is no class. */
uint32_t type_class(const char *name);

static inline bool type_is_float(Type type) {
    return TYPES[type].kind == KIND_FLOAT;
}

#endif
