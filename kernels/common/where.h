/* Finds the heads among a thread's values by the user's predicate: SS_WHERE, an expression in x.
 * SS_WHERE_SECOND sees only the values that the first leaves. */
#ifndef SS_WHERE_H
#define SS_WHERE_H

#include "common/heads.h"
#include "common/operand.h"
#include "common/watch.h"

SS_FN bool where_holds(const Operand x) {
    (void)x;
    watch_items(SS_OPERAND_TYPE, (SS_OPERAND_TYPE)x);
    return (SS_WHERE) ? true : false;
}

#if SS_DEALS
SS_FN bool second_holds(const Operand x) {
    (void)x;
    watch_items(SS_OPERAND_TYPE, (SS_OPERAND_TYPE)x);
    return (SS_WHERE_SECOND) ? true : false;
}
#endif

/* Tests the first `valid` of a thread's values. */
SS_FN Heads heads_where(Heads heads, const uint32_t *values, uint32_t valid) {
    SS_UNROLL
    for (uint32_t i = 0; i < SS_ITEMS; ++i) {
        const bool holds = i < valid && where_holds(operand_at(values, i));
        heads.bits[i / 32] = add_if(holds, heads.bits[i / 32], 1U << i % 32);
#if SS_DEALS
        uint32_t *const second = &heads.bits[SS_HEAD_WORDS + i / 32];
        *second = add_if(i < valid && !holds && second_holds(operand_at(values, i)), *second, 1U << i % 32);
#endif
    }
    return heads;
}

/* There are no keys beside a predicate, so `heads` comes empty. One that computes might divide by x or follow it as a
 * pointer, so it never sees what lies past the end; a whole chunk has its own copy of the loop, which tests no index.
 * One that only compares x and tests its bits can come to no harm, and is spared that code: up to 40% more for bytes.
 */
SS_FN Heads heads_after_predicate(Heads heads, const uint32_t *values, Chunk chunk) {
    const Chunk mine = chunk_part(chunk, lane_index(), SS_ITEMS);
    if (SS_WHERE_IS_HARMLESS) {
        return heads_within(heads_where(heads, values, SS_ITEMS), mine);
    }
    return chunk.valid == SS_WARP_ITEMS ? heads_where(heads, values, SS_ITEMS) : heads_where(heads, values, mine.valid);
}

#endif
