#include "engine/api/problem.h"

#include "engine/engines/notation.h"
#include "tuning/policy/policy.h"
#include "tuning/problem/operator_file.h"
#include "tuning/problem/predicate.h"
#include "tuning/problem/size.h"

#include <stdlib.h>

_Static_assert((int32_t)SCANSCOPE_THREE_WAY_PARTITION + 1 == (int32_t)PRIMITIVE_COUNT &&
                   (int32_t)SCANSCOPE_PROD + 1 == (int32_t)OP_FILE && (int32_t)SCANSCOPE_BOOL == (int32_t)TYPE_COUNT &&
                   (int32_t)SCANSCOPE_U8 == (int32_t)TYPE_U8 + 1,
               "the public enums follow the engine's: add a new value at the end of both, and name it here");

static bool check_enum(const char *field, uint32_t value, bool is_taken, Error *error) {
    return is_taken || FAIL(error, ERROR_INPUT, "the problem's %s is %u, which is none of its values", field, value);
}

static Type type_of(scanscope_type type) {
    return type == SCANSCOPE_DEFAULT_TYPE ? TYPE_I32 : (Type)(type - 1);
}

static bool read_type(scanscope_type type, const scanscope_extras *extras, Type *read, Error *error) {
    Type members[TYPE_MOST_MEMBERS];
    uint32_t count = 0;
    for (uint32_t i = 0; i < TYPE_MOST_MEMBERS; ++i) {
        const uint32_t member = extras->members[i];
        if (member != SCANSCOPE_DEFAULT_TYPE) {
            if (!check_enum("member", member, member <= TYPE_COUNT && count == i, error)) {
                return false;
            }
            members[count++] = type_of(extras->members[i]);
        }
    }
    if (type == SCANSCOPE_TUPLE) {
        return tuple_of(members, count, read, error);
    }
    *read = type_of(type);
    return check_enum("type", type, (uint32_t)type <= TYPE_COUNT, error) &&
           (count == 0 || FAIL(error, ERROR_INPUT, "members are given, so the type must be SCANSCOPE_TUPLE"));
}

static bool check_applies(const Problem *problem, FieldId id, const char *what, Error *error) {
    return field_applies(id, problem->primitive) ||
           FAIL(error, ERROR_INPUT, "%s takes no %s", names_at(&PRIMITIVE_NAMES, problem->primitive), what);
}

static bool read_operator(const scanscope_extras *extras, Problem *problem, Error *error) {
    if (strlen(extras->operator_source) > OPERATOR_MOST_BYTES) {
        return FAIL(error, ERROR_INPUT, "the operator's source is larger than %s",
                    bytes_text(OPERATOR_MOST_BYTES).text);
    }
    OperatorSource *const source = calloc(1, sizeof *source); /* too large for some callers' stacks */
    const OperatorFile *file = NULL;
    if (source == NULL) {
        return FAIL_NO_MEMORY(error);
    }
    FORMAT(source->path.text, "%s", extras->operator_name != NULL ? extras->operator_name : "");
    FORMAT(source->text, "%s", extras->operator_source);
    problem->op = OP_FILE;
    problem->has_op_file = operator_file_add(source, &file, error);
    problem->op_file = problem->has_op_file ? file->label : problem->op_file;
    free(source);
    return problem->has_op_file;
}

static bool read_predicate(const char *text, const Problem *problem, FieldId id, ShortText *kept, Error *error) {
    const char *const what = id == FIELD_WHERE ? "predicate" : "second predicate";
    return text == NULL ||
           (check_applies(problem, id, what, error) &&
            ((predicate_parse(text, kept, error) && predicate_has_no_mistake_for(kept->text, problem->type, error)) ||
             FAIL_IN(error, "the %s", what)));
}

static bool read_extras(const scanscope_extras *extras, Problem *problem, Error *error) {
    const uint32_t out_type = extras->out_type;
    if (out_type != SCANSCOPE_DEFAULT_TYPE) {
        if (!check_applies(problem, FIELD_OUT_TYPE, "out_type", error) ||
            !check_enum("out_type", out_type, field_takes(FIELD_OUT_TYPE, out_type - 1), error)) {
            return false;
        }
        field_set(problem, FIELD_OUT_TYPE, out_type - 1);
    }
    problem->has_where = extras->where != NULL;
    problem->has_where_second = extras->where_second != NULL;
    return read_predicate(extras->where, problem, FIELD_WHERE, &problem->where, error) &&
           read_predicate(extras->where_second, problem, FIELD_WHERE_SECOND, &problem->where_second, error) &&
           (extras->operator_source == NULL ||
            (check_applies(problem, FIELD_OP_FILE, "operator", error) && read_operator(extras, problem, error)));
}

static bool check_reserved(const uint64_t *reserved, size_t bytes, Error *error) {
    static const uint64_t zeros[4];
    return memcmp(reserved, zeros, bytes) == 0 ||
           FAIL(error, ERROR_INPUT, "the problem's reserved fields must be zero; start from {0}");
}

bool problem_read(const scanscope_problem *given, const scanscope_extras *extras, uint64_t max_n, Problem *problem,
                  Error *error) {
    *problem = (Problem){.primitive = (Primitive)given->primitive,
                         .key_type = type_of(given->key_type),
                         .length_type = type_of(given->length_type),
                         .op = (Op)given->op,
                         .inclusive = given->inclusive,
                         .deterministic = given->deterministic,
                         .has_init = given->init != NULL,
                         .n = max_n};
    if (!check_enum("primitive", given->primitive, (uint32_t)given->primitive < PRIMITIVE_COUNT, error) ||
        !read_type(given->type, extras, &problem->type, error)) {
        return false;
    }
    *problem = problem_normalise(*problem);
    if (!field_takes(FIELD_LENGTH_TYPE, problem->length_type)) {
        return FAIL(error, ERROR_INPUT, "the problem's length_type must be SCANSCOPE_I32 or SCANSCOPE_I64");
    }
    if (!check_reserved(given->reserved, sizeof given->reserved, error) ||
        !check_reserved(extras->reserved, sizeof extras->reserved, error) ||
        !check_enum("key_type", given->key_type, field_takes(FIELD_KEY_TYPE, problem->key_type), error) ||
        !check_enum("op", problem->op, field_takes(FIELD_OP, problem->op), error) ||
        !read_extras(extras, problem, error) || !problem_check(problem, error)) {
        return false;
    }
    *problem = problem_normalise(*problem);
    if (problem->has_init && given->init != NULL) {
        problem->init = item_load(given->init, 0, type_info(problem_result_type(problem))->bytes);
    }
    Policy policy;
    return (max_n <= SIZE_MOST || FAIL(error, ERROR_INPUT, "max_n is above %s", size_text(SIZE_MOST).text)) &&
           (given->policy == NULL || policy_parse(given->policy, problem, &policy, error));
}
