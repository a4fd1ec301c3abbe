#include "tuning/problem/problem.h"

#include "tuning/problem/field.h"

Type problem_array_type(const Problem *problem, ArrayId id) {
    const ArrayInfo *const array = primitive_array(problem->primitive, id);
    if (id == ARRAY_KEYS && primitive_has_flags(problem->primitive)) {
        return TYPE_U8;
    }
    return array->name == NULL || array->extent == EXTENT_ONE ? TYPE_I64 : (Type)field_get(problem, array->typed_by);
}

bool problem_input_typed_by(const Problem *problem, FieldId field) {
    bool found = false;
    for (ArrayId id = 0; id < ARRAY_COUNT; ++id) {
        const ArrayInfo *const array = primitive_array(problem->primitive, id);
        found |= array->direction == DIRECTION_IN && array->typed_by == field;
    }
    return found;
}

uint32_t problem_item_bytes(const Problem *problem, ArrayId id) {
    return problem_has(problem, id) ? TYPES[problem_array_type(problem, id)].bytes : 0;
}

uint64_t problem_array_bytes(const Problem *problem, ArrayId id, uint64_t selected) {
    const uint64_t items[] = {[EXTENT_ITEMS] = problem->n, [EXTENT_SELECTED] = selected, [EXTENT_ONE] = 1};
    return items[primitive_array(problem->primitive, id)->extent] * problem_item_bytes(problem, id);
}

uint64_t problem_traffic(const Problem *problem, uint64_t selected) {
    uint64_t bytes = 0;
    for (ArrayId id = 0; id < ARRAY_COUNT; ++id) {
        bytes += primitive_array(problem->primitive, id)->extent != EXTENT_ONE
                     ? problem_array_bytes(problem, id, selected)
                     : 0;
    }
    return bytes;
}

bool problem_joins(const Problem *problem) {
    return field_applies(FIELD_OP, problem->primitive);
}

bool problem_is_joined(const Problem *problem, ArrayId id) {
    return problem_joins(problem) && id == (primitive_compacts(problem->primitive) ? ARRAY_TOTALS : ARRAY_OUTPUT);
}

uint64_t problem_longest_run(const Problem *problem) {
    return (uint64_t)scalar_highest(field_applies(FIELD_LENGTH_TYPE, problem->primitive) ? problem->length_type
                                                                                         : TYPE_I64);
}

Type problem_accumulator(const Problem *problem) {
    return OPERATORS[problem->op].is_arithmetic ? TYPES[problem->type].accumulator : problem->type;
}

bool problem_rounds(const Problem *problem) {
    return problem_joins(problem) && OPERATORS[problem->op].is_arithmetic && type_is_float(problem->type);
}

Scalar problem_init(const Problem *problem) {
    const OperatorInfo *const op = &OPERATORS[problem->op];
    const bool inclusive = problem->inclusive || !field_applies(FIELD_INCLUSIVE, problem->primitive);
    return problem->has_init ? problem->init : (inclusive ? op->identity : op->start)(problem->type);
}
