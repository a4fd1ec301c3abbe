/* Lets the reference work on several blocks at once. */
#include "tuning/primitives/general_reference.h"

/* What the block's first items are depends on the block before. */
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
        const size_t skipped = (size_t)opening.count * type_info(problem_array_type(problem, id))->bytes;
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
    *reference = after;
}
