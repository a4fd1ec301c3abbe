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
    (void)longest, (void)limit;
    expect_count(expected, primitive_counter(problem->primitive), reference->listed);
}

void expect_runs(Expected *expected, ArrayId starts, ArrayId ends, uint64_t before, uint32_t heads) {
    const uint32_t opening = before == 0 && heads > 0;
    expect_stretch(expected, starts, before, heads, expected->heads);
    expect_stretch(expected, ends, before - (before > 0), heads - opening, expected->heads + opening);
}
