#include "tuning/primitives/reference.h"

Reference reference_start(const Problem *problem) {
    const Scalar identity = problem_has(problem, ARRAY_VALUES) ? OPERATORS[problem->op].identity(problem->type) : 0;
    return (Reference){.running = {.bits = identity, .sum = -0.0}};
}

void reference_run(const Problem *problem, Reference *reference, const DataBlock *block, Expected *expected) {
    PRIMITIVES[problem->primitive]->reference->run(problem, reference, block, expected);
    reference->position = block->first + block->count;
}

/* A summary leaves out the block's first item, since whether that is a head depends on the block before. */
Reference reference_summarise(const Problem *problem, const DataBlock *block) {
    const uint32_t key_bytes = problem_item_bytes(problem, ARRAY_KEYS);
    DataBlock rest = {block->first + 1, block->count - 1};
    for (ArrayId id = 0; id < ARRAY_COUNT; ++id) {
        rest.inputs[id] =
            block->inputs[id] != NULL ? (uint8_t *)block->inputs[id] + problem_item_bytes(problem, id) : NULL;
    }
    Reference summary = reference_start(problem);
    summary.key = key_bytes != 0 ? scalar_load(block->inputs[ARRAY_KEYS], 0, key_bytes) : 0;
    reference_run(problem, &summary, &rest, NULL);
    return summary;
}

void reference_advance(const Problem *problem, Reference *reference, const DataBlock *block, const Reference *summary) {
    const TypeBits type = type_bits(problem->type, TYPES[problem->type].bytes);
    DataBlock first = *block;
    first.count = 1;
    reference_run(problem, reference, &first, NULL);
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
    *reference = (Reference){summary->position, summary->key, reference->heads + summary->heads,
                             restarts ? summary->last_head : reference->last_head, restarts ? *b : joined};
}
