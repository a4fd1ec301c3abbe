#include "engine/verify/sentinels.h"

#include "tuning/problem/predicate.h"

bool sentinels_reach(const Problem *problem, Sentinel sentinel, ArrayId id) {
    if (sentinel == SENTINEL_NONE || !problem_reads(problem, id)) {
        return false;
    }
    const Content content = primitive_array(problem->primitive, id)->content;
    const Type type = problem_array_type(problem, id);
    const bool joins_plainly = problem->op != OP_FILE && !type_is_float(type) && !problem_converts(problem);
    return content != CONTENT_FLAGS && content != CONTENT_OFFSETS && !type_is_compound(type) && type != TYPE_BOOL &&
           (!problem->has_where || problem_has_total_predicates(problem)) &&
           (content == CONTENT_KEYS || !problem_joins(problem) || joins_plainly);
}

Scalar sentinel_value(Type type, Sentinel sentinel) {
    return sentinel == SENTINEL_LOWEST    ? scalar_lowest(type)
           : sentinel == SENTINEL_HIGHEST ? scalar_highest(type)
                                          : scalar_from_integer(type, sentinel == SENTINEL_ZERO ? 0 : -1);
}

Scalar sentinel_follower(const Problem *problem, Sentinel sentinel) {
    return problem->op == OP_SUM || problem->op == OP_PROD ? problem->op == OP_PROD
                                                           : sentinel_value(problem->type, sentinel);
}

void sentinels_lay(const Problem *problem, Sentinel sentinel, ArrayId id, const ArrayBlock *block) {
    const Type type = problem_array_type(problem, id);
    const Scalar value = sentinel_value(type, sentinel);
    const bool is_joined = problem_joins(problem) && id == primitive_values(problem->primitive);
    for (uint64_t i = block->first; i < block->first + block->count; ++i) {
        if (is_joined || i % 16 < 2 || i + 2 >= problem->n) {
            scalar_store(block->items, i - block->first, type_info(type)->bytes,
                         is_joined && i > 0 ? sentinel_follower(problem, sentinel) : value);
        }
    }
}
