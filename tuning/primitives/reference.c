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

/* Whether the first two items are heads, or start a listed run, depends on the block before. */
static DataBlock opening_of(const DataBlock *block) {
    DataBlock opening = *block;
    opening.count = MIN(block->count, 2);
    return opening;
}

/* A summary only looks at the opening, and counts what follows it. */
Reference reference_summarise(const Problem *problem, const DataBlock *block) {
    const DataBlock opening = opening_of(block);
    DataBlock rest = {block->first + opening.count, block->count - opening.count, .user = block->user};
    for (ArrayId id = 0; id < MOST_ARRAYS; ++id) {
        const size_t skipped =
            (size_t)opening.count * (id == MARKS ? 1 : type_info(problem_array_type(problem, id))->bytes);
        rest.inputs[id] = block->inputs[id] != NULL ? (uint8_t *)block->inputs[id] + skipped : NULL;
    }
    Reference seen = reference_start(problem);
    Reference summary = seen;
    reference_run(problem, &seen, &opening, NULL);
    summary.key = seen.key;
    summary.last_head = seen.last_head;
    reference_run(problem, &summary, &rest, NULL);
    return summary;
}

void reference_advance(const Problem *problem, Reference *reference, const DataBlock *block, const Reference *summary) {
    const DataBlock opening = opening_of(block);
    reference_run(problem, reference, &opening, NULL);
    Reference after = *summary;
    if (summary->heads == 0) {
        after = *reference;
        after.position = summary->position;
        after.key = summary->key;
        if (problem_joins(problem)) {
            general_extend(problem, block->user, &after, summary);
        }
    }
    after.heads = reference->heads + summary->heads;
    after.listed = reference->listed + summary->listed;
    after.listed_second = reference->listed_second + summary->listed_second;
    *reference = after;
}
