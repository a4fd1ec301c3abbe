/* Problems as the tables of samples spell them. */
#ifndef TESTS_TOOLKITS_SAMPLES_H
#define TESTS_TOOLKITS_SAMPLES_H

#include "tests/support/harness.h"
#include "tuning/problem/field.h"
#include "tuning/problem/operator_file.h"

#define PROBLEM(primitive, item, ...)                                                                                  \
    { PRIMITIVE_##primitive, TYPE_##item, TYPE_I16, TYPE_I32, .n = 1000, __VA_ARGS__ }

static inline bool set_type(Problem *problem, FieldId id, const char *name, Error *error) {
    uint64_t type = field_get(problem, id);
    const bool ok = name == NULL || field_choice_parse(id, name, &type, error);
    field_set(problem, id, type);
    return ok;
}

static inline bool set_operator(Problem *problem, Error *error) {
    const OperatorFile *file = NULL;
    problem->has_op_file = operator_file_read(PLAIN_OPERATOR, 0, &file, error);
    problem->op_file = problem->has_op_file ? file->label : problem->op_file;
    return problem->has_op_file;
}

/* A name that is NULL leaves the problem's type. */
static inline bool complete_problem(Problem *problem, const char *type, const char *out_type, Error *error) {
    const bool ok = set_type(problem, FIELD_TYPE, type, error) && set_type(problem, FIELD_OUT_TYPE, out_type, error) &&
                    (problem->op != OP_FILE || set_operator(problem, error));
    *problem = problem_normalise(*problem);
    return ok;
}

#endif
