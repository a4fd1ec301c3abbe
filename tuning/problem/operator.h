/* Operators. Each is a row of OPERATORS, a header in kernels/operators, and a type of its name in
 * kernels/cub_calls/operators.h. */
#ifndef TUNING_PROBLEM_OPERATOR_H
#define TUNING_PROBLEM_OPERATOR_H

#include "tuning/problem/scalar.h"

typedef enum { OP_SUM, OP_MIN, OP_MAX, OP_LAST, OP_PROD, OP_FILE, OP_COUNT } Op;

/* Test data on which a lost or misplaced item shows. */
typedef enum { TELLING_ANY_BITS = 1, TELLING_FALLING, TELLING_RISING, TELLING_SPARSE, TELLING_ODD } TellingData;

typedef struct {
    const char *name, *aliases;
    const char *rule_class;
    const char *kernel_header;
    TellingData data;
    bool is_arithmetic; /* floats round, and C widens small integers */
    bool compares;      /* so an integer's sign matters */
    bool moves_bits;    /* it never looks at a value as a number */
    Scalar (*identity)(Type type);
    Scalar (*start)(Type type); /* what an exclusive scan with no initial value writes first */
    /* The reference's join. It is not used where floats round, and OP_FILE has none. */
    Scalar (*combine)(const TypeBits *type, Scalar earlier, Scalar later);
} OperatorInfo;

extern const OperatorInfo OPERATORS[OP_COUNT];
extern const Names OP_NAMES;

/* A bit for each operator of a rule class; 0 if that is no class. */
uint32_t operator_class(const char *name);

#endif
