/* A problem: what is computed, on which types, and how many items. */
#ifndef TUNING_PROBLEM_PROBLEM_H
#define TUNING_PROBLEM_PROBLEM_H

#include "tuning/problem/primitive.h"
#include "tuning/problem/scalar.h"

/* Operators. Each is a row of OPERATORS, a header in kernels/operators, and a type of its name in
 * kernels/cub_calls/operators.h. */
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

/* How an input is cut into segments: by offsets, or into rows. */
typedef struct {
    uint64_t count;     /* that the offsets give; 0 for rows */
    uint64_t row_items; /* the last row may have fewer; 0 for offsets */
    uint64_t spacing;   /* of offsets that stand for rows */
    uint64_t seed;      /* of generated offsets */
} Segments;

/* Each member but the last is a field (field_list.h). problem_normalise resets those that the primitive does not use,
 * so that equal problems compare equal. */
typedef struct {
    Primitive primitive;
    Type type; /* of the values, or of the keys where there are none */
    Type key_type, length_type;
    Op op;
    bool inclusive;
    bool deterministic;
    bool has_init;
    Item init;
    uint64_t n;
    bool has_where;
    ShortText where;
    uint32_t out_type; /* its Type ^ TYPE_COUNT, so that 0 is none; problem_result_type reads it */
    bool has_op_file;
    ShortText op_file; /* an OperatorFile's label */
    bool has_where_second;
    ShortText where_second;
    Segments segments; /* they come with the data */
} Problem;

/* ---- Its arrays ---- */

/* A predicate takes the place of the flags. */
static inline bool problem_has(const Problem *problem, ArrayId id) {
    const ArrayInfo *const array = primitive_array(problem->primitive, id);
    return array->name != NULL && !(array->content == CONTENT_FLAGS && problem->has_where);
}

static inline bool problem_has_flags(const Problem *problem) {
    return primitive_has_flags(problem->primitive) && !problem->has_where;
}

/* Whether it compares keys. */
static inline bool problem_has_runs(const Problem *problem) {
    return primitive_array(problem->primitive, primitive_keys(problem->primitive))->content == CONTENT_KEYS;
}

static inline bool problem_reads(const Problem *problem, ArrayId id) {
    return problem_has(problem, id) && primitive_array(problem->primitive, id)->direction == DIRECTION_IN;
}

/* The same, of an array that has an entry for each item. */
static inline bool problem_reads_items(const Problem *problem, ArrayId id) {
    return problem_reads(problem, id) && primitive_array(problem->primitive, id)->extent == EXTENT_ITEMS;
}

/* Whether keys or segments part its values. */
static inline bool problem_has_heads(const Problem *problem) {
    return problem_has_runs(problem) || primitive_has_segments(problem->primitive);
}

static inline bool problem_writes(const Problem *problem, ArrayId id) {
    return primitive_array(problem->primitive, id)->direction == DIRECTION_OUT;
}

Type problem_array_type(const Problem *problem, ArrayId id);

/* Whether the field gives the type of an input. */
bool problem_input_typed_by(const Problem *problem, FieldId field);

/* The size of one item; 0 where the primitive has no such array. */
uint32_t problem_item_bytes(const Problem *problem, ArrayId id);

/* The size of one key or flag, of one value, and of one item of that output. */
uint32_t problem_key_bytes(const Problem *problem);
uint32_t problem_value_bytes(const Problem *problem);
uint32_t problem_output_bytes(const Problem *problem, uint32_t number);

/* What is read for each item. */
static inline uint32_t problem_input_bytes(const Problem *problem) {
    return problem_key_bytes(problem) + problem_value_bytes(problem);
}

/* The size of the whole array, if that many items are selected. */
uint64_t problem_array_bytes(const Problem *problem, ArrayId id, uint64_t selected);

/* Bytes that any implementation must read and write. */
uint64_t problem_traffic(const Problem *problem, uint64_t selected);

/* ---- Its values ---- */

/* Whether an operator joins the values. */
bool problem_joins(const Problem *problem);

/* The output that holds the joined values, or NO_ARRAY. */
ArrayId problem_joined_array(const Problem *problem);

/* Whether its predicates only compare and test bits, and so are defined for every value. */
bool problem_has_total_predicates(const Problem *problem);

/* The most that a listed length or offset can be. */
uint64_t problem_longest_run(const Problem *problem);

/* What the values are converted to and written as. */
Type problem_result_type(const Problem *problem);

static inline bool problem_converts(const Problem *problem) {
    return problem_result_type(problem) != problem->type;
}

/* The wider of the values' type and the result's; the result's if they are as wide. */
Type problem_wider_type(const Problem *problem);

/* What values are joined in; but our kernels keep a product of floats as kernels/common/scaled.h sets out. */
Type problem_accumulator(const Problem *problem);

static inline bool problem_multiplies_floats(const Problem *problem) {
    return problem_joins(problem) && problem->op == OP_PROD && type_has_floats(problem_result_type(problem));
}

/* How many 32-bit words our kernels' accumulator takes in a tile state, and in shared memory. 0 without values. */
typedef struct {
    uint32_t packed, held;
} AccumulatorWords;

AccumulatorWords problem_accumulator_words(const Problem *problem);

/* Float arithmetic gives the only results that depend on how items are grouped. */
bool problem_rounds(const Problem *problem);

/* Only float arithmetic can vary from run to run, so any other problem is deterministic unasked. */
static inline bool problem_needs_same_bits(const Problem *problem) {
    return problem->deterministic && problem_rounds(problem);
}

/* Whether the values are single numbers that keep their type, under a built-in operator that is no product of floats.
 */
bool problem_is_plain(const Problem *problem);

/* Whether its first output may be written over an input. */
bool problem_may_alias(const Problem *problem);

/* The given initial value. Without one an inclusive scan or a reduction takes the identity, and so starts from its
 * first item. An exclusive scan has to write something first, which the operator names. Only the code of an
 * operator's file knows its identity, so that gets zeros here. */
Item problem_init(const Problem *problem);

/* Refuses types and operators that do not go together. */
bool problem_check(const Problem *problem, Error *error);

#endif
