/* Finds the heads among a thread's values by the user's predicate: SS_WHERE, an expression in x. */
#ifndef SS_WHERE_H
#define SS_WHERE_H

#include "common/heads.h"
#include "common/operand.h"

SS_FN bool where_holds(const Operand x) {
    (void)x;
    return (SS_WHERE) ? true : false;
}

/* There are no keys beside a predicate, so `heads` comes empty. */
SS_FN Heads heads_after_predicate(Heads heads, const uint32_t *values, Chunk chunk) {
    const Chunk mine = chunk_part(chunk, lane_index(), SS_ITEMS);
    SS_UNROLL
    for (uint32_t i = 0; i < SS_ITEMS; ++i) {
        const bool safe = !SS_DIVISION_TRAPS || i < mine.valid;
        heads.bits[i / 32] = add_if(safe && where_holds(operand_at(values, i)), heads.bits[i / 32], 1U << i % 32);
    }
    return heads_within(heads, mine);
}

#endif
