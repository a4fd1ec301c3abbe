#include "tuning/problem/problem.h"

#include <math.h>

static const char *const primitives[PRIMITIVE_COUNT] = {"scan", "scan_by_key", "rle"};
static const char *const ops[OP_COUNT] = {"sum", "min", "max", "last"};

static const Alias primitive_aliases[] = {
    {"scan_by_key", "scan-by-key scanbykey by_key"}, {"rle", "run_length_encode run-length-encode"}, {NULL, NULL}};
static const Alias op_aliases[] = {{"sum", "plus add +"}, {"min", "minimum"}, {"max", "maximum"}, {NULL, NULL}};

const Names PRIMITIVE_NAMES = NAMES_WITH("primitive", primitives, primitive_aliases);
const Names OP_NAMES = NAMES_WITH("operator", ops, op_aliases);

Problem problem_normalise(Problem problem) {
    if (problem.primitive == PRIMITIVE_RLE) {
        return (Problem){.primitive = PRIMITIVE_RLE,
                         .type = problem.type,
                         .key_type = TYPE_I32,
                         .length_type = problem.length_type,
                         .n = problem.n};
    }
    problem.key_type = problem.primitive == PRIMITIVE_SCAN ? TYPE_I32 : problem.key_type;
    problem.length_type = TYPE_I32;
    problem.init = problem.has_init ? problem.init : 0;
    return problem;
}

bool problem_same(const Problem *a, const Problem *b) {
    return a->primitive == b->primitive && a->type == b->type && a->key_type == b->key_type &&
           a->length_type == b->length_type && a->op == b->op && a->inclusive == b->inclusive &&
           a->deterministic == b->deterministic && a->has_init == b->has_init && a->init == b->init && a->n == b->n;
}

uint32_t problem_key_bytes(const Problem *problem) {
    return problem_has_keys(problem) ? TYPES[problem_key_type(problem)].bytes : 0;
}

uint32_t problem_value_bytes(const Problem *problem) {
    return problem_has_values(problem) ? TYPES[problem->type].bytes : 0;
}

uint32_t problem_length_bytes(const Problem *problem) {
    return problem_has_values(problem) ? 0 : TYPES[problem->length_type].bytes;
}

bool problem_rounds(const Problem *problem) {
    return problem_has_values(problem) && problem->op == OP_SUM && type_is_float(problem->type);
}

static Scalar usual_start(const Problem *problem) {
    if (problem->op == OP_MIN) {
        return scalar_highest(problem->type);
    }
    return problem->op == OP_MAX ? scalar_lowest(problem->type) : 0;
}

Scalar problem_identity(const Problem *problem) {
    if (type_is_float(problem->type) && problem->op != OP_LAST) {
        return scalar_from_real(problem->type, problem->op == OP_SUM ? -0.0 : (double)NAN);
    }
    return usual_start(problem);
}

Scalar problem_init(const Problem *problem) {
    if (problem->has_init) {
        return problem->init;
    }
    return problem->inclusive ? problem_identity(problem) : usual_start(problem);
}

uint64_t problem_traffic(const Problem *problem, uint64_t runs) {
    const uint64_t key_bytes = problem_key_bytes(problem);
    const uint64_t run_bytes = problem_has_values(problem) ? 0 : key_bytes + problem_length_bytes(problem);
    return problem->n * (key_bytes + 2 * (uint64_t)problem_value_bytes(problem)) + runs * run_bytes;
}

ShortText problem_text(const Problem *problem) {
    ShortText word;
    FORMAT(word.text, "%s %s", primitives[problem->primitive], TYPES[problem->type].name);
    if (problem->primitive == PRIMITIVE_SCAN_BY_KEY) {
        APPEND(word.text, " by %s", TYPES[problem->key_type].name);
    }
    if (problem_has_values(problem)) {
        APPEND(word.text, " %s%s", ops[problem->op], problem->deterministic ? " deterministic" : "");
    } else {
        APPEND(word.text, ", %s lengths", TYPES[problem->length_type].name);
    }
    return word;
}
