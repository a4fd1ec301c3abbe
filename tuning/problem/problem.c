#include "tuning/problem/problem.h"

#include "tuning/problem/predicate.h"

Type problem_array_type(const Problem *problem, ArrayId id) {
    const ArrayInfo *const array = primitive_array(problem->primitive, id);
    if (array->name == NULL || array->typed_by == FIELD_COUNT) {
        return array->content == CONTENT_FLAGS ? TYPE_U8 : TYPE_I64;
    }
    return array->typed_by == FIELD_TYPE       ? problem->type
           : array->typed_by == FIELD_OUT_TYPE ? problem_result_type(problem)
           : array->typed_by == FIELD_KEY_TYPE ? problem->key_type
                                               : problem->length_type;
}

bool problem_input_typed_by(const Problem *problem, FieldId field) {
    bool found = false;
    for (ArrayId id = 0; id < MOST_ARRAYS; ++id) {
        const ArrayInfo *const array = primitive_array(problem->primitive, id);
        found |= array->direction == DIRECTION_IN && array->typed_by == field;
    }
    return found;
}

uint32_t problem_item_bytes(const Problem *problem, ArrayId id) {
    return problem_has(problem, id) ? type_info(problem_array_type(problem, id))->bytes : 0;
}

uint32_t problem_key_bytes(const Problem *problem) {
    return problem_item_bytes(problem, primitive_keys(problem->primitive));
}

uint32_t problem_value_bytes(const Problem *problem) {
    return problem_item_bytes(problem, primitive_values(problem->primitive));
}

uint32_t problem_output_bytes(const Problem *problem, uint32_t number) {
    return problem_item_bytes(problem, primitive_output(problem->primitive, number));
}

uint64_t problem_array_bytes(const Problem *problem, ArrayId id, uint64_t selected) {
    const uint64_t items[] = {[EXTENT_ITEMS] = problem->n,
                              [EXTENT_SELECTED] = selected,
                              [EXTENT_COUNTS] = primitive_deals(problem->primitive) ? 2 : 1,
                              [EXTENT_OFFSETS] = problem->segments.count + (problem->segments.count > 0)};
    return items[primitive_array(problem->primitive, id)->extent] * problem_item_bytes(problem, id);
}

uint64_t problem_traffic(const Problem *problem, uint64_t selected) {
    uint64_t bytes = 0;
    if (primitive_deals(problem->primitive)) {
        return 2 * problem->n * problem_value_bytes(problem);
    }
    for (ArrayId id = 0; id < MOST_ARRAYS; ++id) {
        const bool is_count = primitive_array(problem->primitive, id)->extent == EXTENT_COUNTS;
        bytes += is_count ? 0 : problem_array_bytes(problem, id, selected);
    }
    return bytes;
}

bool problem_joins(const Problem *problem) {
    return field_applies(FIELD_OP, problem->primitive);
}

ArrayId problem_joined_array(const Problem *problem) {
    ArrayId id = 0;
    while (id < NO_ARRAY && primitive_array(problem->primitive, id)->typed_by != FIELD_OUT_TYPE) {
        ++id;
    }
    return id;
}

bool problem_has_total_predicates(const Problem *problem) {
    return problem->has_where && predicate_is_total(problem->where.text) &&
           (!problem->has_where_second || predicate_is_total(problem->where_second.text));
}

uint64_t problem_longest_run(const Problem *problem) {
    return (uint64_t)scalar_highest(primitive_lists_lengths(problem->primitive) ? problem->length_type : TYPE_I64);
}

Type problem_result_type(const Problem *problem) {
    if (problem->out_type != 0 && problem_joins(problem)) {
        return (Type)(problem->out_type ^ TYPE_COUNT);
    }
    return problem->type == TYPE_BOOL ? TYPE_I32 : problem->type;
}

Type problem_wider_type(const Problem *problem) {
    const Type result = problem_result_type(problem);
    return type_info(problem->type)->bytes > type_info(result)->bytes ? problem->type : result;
}

static bool computes(const Problem *problem) {
    return OPERATORS[problem->op].is_arithmetic || problem->op == OP_FILE;
}

Type problem_accumulator(const Problem *problem) {
    const Type result = problem_result_type(problem);
    return computes(problem) ? type_info(result)->accumulator : result;
}

AccumulatorWords problem_accumulator_words(const Problem *problem) {
    const Type result = problem_result_type(problem);
    const bool scaled = problem_multiplies_floats(problem);
    const uint32_t bytes = scaled ? 8 * (type_parts(result).count + 1) : type_info(result)->bytes;
    const uint32_t packed = problem_value_bytes(problem) != 0 ? (bytes + 3) / 4 : 0;
    /* The flag of kernels/common/optional.h is padded to the alignment. */
    const uint32_t flag_bytes = scaled ? 8 : problem->has_op_file ? type_alignment(result) : 0;
    return (AccumulatorWords){packed, packed + (flag_bytes + 3) / 4};
}

bool problem_rounds(const Problem *problem) {
    return problem_joins(problem) && computes(problem) && type_has_floats(problem_result_type(problem));
}

bool problem_is_plain(const Problem *problem) {
    return !problem_converts(problem) && !type_is_compound(problem->type) &&
           (!problem_joins(problem) || (problem->op != OP_FILE && !problem_multiplies_floats(problem)));
}

bool problem_may_alias(const Problem *problem) {
    return problem_item_bytes(problem, primitive_alias(problem->primitive)) == problem_output_bytes(problem, 0);
}

Item problem_init(const Problem *problem) {
    const OperatorInfo *const op = &OPERATORS[problem->op];
    const bool inclusive = problem->inclusive || !field_applies(FIELD_INCLUSIVE, problem->primitive);
    const Type type = problem_result_type(problem);
    const Parts parts = type_parts(type);
    Item init = item_of(0);
    for (uint32_t i = 0; i < (type == TYPE_C32 && problem->op == OP_PROD ? 1 : parts.count); ++i) {
        part_set(&parts, &init, i, (inclusive ? op->identity : op->start)(parts.types[i]));
    }
    return problem->has_init ? problem->init : init;
}

static bool check_joining(const Problem *problem, Error *error) {
    const Type result = problem_result_type(problem);
    const char *const name = type_info(problem->type)->name;
    if (problem->op == OP_FILE && !problem->has_op_file) {
        return FAIL(error, ERROR_INPUT, "the operator's file is missing; give --op-file");
    }
    if (problem_converts(problem) && (type_is_compound(problem->type) || type_is_compound(result) ||
                                      (type_is_float(problem->type) && !type_is_float(result)))) {
        return FAIL(error, ERROR_INPUT,
                    "%s cannot become %s: --out-type takes an integer or a bool to a number, or a float to a float",
                    name, type_info(result)->name);
    }
    if (result == TYPE_C32 && (problem->op == OP_FILE || OPERATORS[problem->op].compares)) {
        return FAIL(error, ERROR_INPUT, "c32 takes sum, prod and last; for an operator of your own, use f32+f32");
    }
    return !type_is_tuple(result) || problem->op == OP_SUM || problem->op == OP_FILE ||
           FAIL(error, ERROR_INPUT, "the tuple %s takes sum, or an operator from --op-file", name);
}

bool problem_check(const Problem *problem, Error *error) {
    const char *const primitive = names_at(&PRIMITIVE_NAMES, problem->primitive);
    const char *const type = type_info(problem->type)->name;
    if (problem_joins(problem)) {
        return check_joining(problem, error);
    }
    if (problem->type == TYPE_BOOL) {
        return FAIL(error, ERROR_INPUT, "%s takes no bool; use u8", primitive);
    }
    if (type_is_compound(problem->type) && problem_value_bytes(problem) == 0) {
        return FAIL(error, ERROR_INPUT, "the keys of %s are single numbers, not %s", primitive, type);
    }
    if (type_is_compound(problem->type) && primitive_deals(problem->primitive)) {
        return FAIL(error, ERROR_INPUT, "the predicates of %s test single numbers, not %s", primitive, type);
    }
    return !type_is_compound(problem->type) || !problem->has_where ||
           FAIL(error, ERROR_INPUT, "--where tests single numbers, not %s; select those by flags", type);
}
