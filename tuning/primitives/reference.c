#include "tuning/primitives/reference.h"

Reference reference_start(const Problem *problem) {
    const Type result = problem_result_type(problem);
    const Parts parts = type_parts(result);
    Reference start = {0};
    for (uint32_t i = 0; problem_joins(problem) && i < parts.count; ++i) {
        start.running[i] = (Running){.bits = OPERATORS[problem->op].identity(parts.types[i]), .sum = -0.0};
    }
    return start;
}

void reference_run(const Problem *problem, Reference *reference, const DataBlock *block, Expected *expected) {
    PRIMITIVES[problem->primitive]->reference->run(problem, reference, block, expected);
    reference->position = block->first + block->count;
}

void reference_finish_count(const Problem *problem, const Reference *reference, uint64_t longest, uint64_t limit,
                            Expected *expected) {
    (void)problem, (void)longest, (void)limit;
    scalar_store(expected->arrays[ARRAY_COUNTER].items, 0, sizeof(int64_t), reference->listed);
    expected->arrays[ARRAY_COUNTER].count = 1;
}
