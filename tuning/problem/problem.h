/* A problem: what is computed, on which types, and how many items. */
#ifndef TUNING_PROBLEM_H
#define TUNING_PROBLEM_H

#include "tuning/problem/scalar.h"

typedef enum { PRIMITIVE_SCAN, PRIMITIVE_SCAN_BY_KEY, PRIMITIVE_RLE, PRIMITIVE_COUNT } Primitive;
typedef enum { OP_SUM, OP_MIN, OP_MAX, OP_LAST, OP_COUNT } Op;

extern const Names PRIMITIVE_NAMES;
extern const Names OP_NAMES;

/* problem_normalise resets the fields that the primitive does not use, so that equal problems compare equal. */
typedef struct {
    Primitive primitive;
    Type type;        /* of the values; for rle, of the keys */
    Type key_type;    /* scan_by_key */
    Type length_type; /* rle */
    Op op;
    bool inclusive;
    bool deterministic;
    bool has_init;
    Scalar init;
    uint64_t n;
} Problem;

Problem problem_normalise(Problem problem);
bool problem_same(const Problem *a, const Problem *b);

static inline bool problem_has_keys(const Problem *problem) {
    return problem->primitive != PRIMITIVE_SCAN;
}

static inline bool problem_has_values(const Problem *problem) {
    return problem->primitive != PRIMITIVE_RLE;
}

static inline Type problem_key_type(const Problem *problem) {
    return problem_has_values(problem) ? problem->key_type : problem->type;
}

/* Each is 0 where the primitive has none. */
uint32_t problem_key_bytes(const Problem *problem);
uint32_t problem_value_bytes(const Problem *problem);
uint32_t problem_length_bytes(const Problem *problem);

/* Float sums are the only results that depend on how items are grouped. */
bool problem_rounds(const Problem *problem);

/* The value that changes nothing it is joined with. For floats that is -0.0 in a sum, and a NaN in min and max. */
Scalar problem_identity(const Problem *problem);

/* The given initial value. Without one an inclusive scan takes the identity, and so starts from its first item. An
 * exclusive scan has to write something first: 0, or the type's highest value for min and its lowest for max. */
Scalar problem_init(const Problem *problem);

/* Bytes that any implementation must read and write. `runs` matters only for rle. */
uint64_t problem_traffic(const Problem *problem, uint64_t runs);

/* "scan_by_key i32 by i64 max", without the size or form. */
ShortText problem_text(const Problem *problem);

#endif
