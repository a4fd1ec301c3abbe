#include "tuning/primitives/reference.h"

Reference reference_start(const Problem *problem) {
    const Scalar identity = problem_joins(problem) ? OPERATORS[problem->op].identity(problem->type) : 0;
    return (Reference){.running = {.bits = identity, .sum = -0.0}};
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

/* What the block's first items are depends on the block before. */
static DataBlock opening_of(const DataBlock *block) {
    DataBlock opening = *block;
    opening.count = MIN(block->count, 2);
    return opening;
}

/* A summary only looks at the opening, and counts what follows it. */
Reference reference_summarise(const Problem *problem, const DataBlock *block) {
    const DataBlock opening = opening_of(block);
    DataBlock rest = {block->first + opening.count, block->count - opening.count};
    for (ArrayId id = 0; id < ARRAY_COUNT; ++id) {
        const size_t skipped = (size_t)opening.count * TYPES[problem_array_type(problem, id)].bytes;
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
    const TypeBits type = type_bits(problem->type, TYPES[problem->type].bytes);
    const DataBlock opening = opening_of(block);
    reference_run(problem, reference, &opening, NULL);
    const Running *const a = &reference->running;
    const Running *const b = &summary->running;
    Running joined = {OPERATORS[problem->op].combine(&type, a->bits, b->bits),
                      a->sum,
                      a->residue + b->residue,
                      MIN(a->low, a->sum + b->low),
                      MAX(a->high, a->sum + b->high),
                      a->count + b->count};
    running_add(&joined, b->sum);
    const bool restarts = summary->heads > 0;
    *reference = (Reference){summary->position,
                             summary->key,
                             reference->heads + summary->heads,
                             restarts ? summary->last_head : reference->last_head,
                             reference->listed + summary->listed,
                             restarts ? *b : joined};
}
