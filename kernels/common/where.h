/* Finds the heads among a thread's values by the user's predicate: SS_WHERE, an expression in x of SS_WHERE_TYPE. */
#ifndef SS_WHERE_H
#define SS_WHERE_H

#include "common/heads.h"

/* C widens a narrow integer before it computes with it. Left to the compiler, that takes an instruction more. */
#if SS_VALUE_BYTES < 4 && SS_VALUE_KIND != SS_KIND_FLOAT && SS_VALUE_KIND != SS_KIND_BFLOAT
typedef int32_t Operand;
#else
typedef SS_WHERE_TYPE Operand;
#endif

SS_FN bool where_holds(const Operand x) {
    (void)x;
    return (SS_WHERE) ? true : false;
}

SS_FN Operand where_operand(const uint32_t *words, uint32_t index) {
#if SS_VALUE_KIND == SS_KIND_BFLOAT
    return f32_from_bits(narrow_item(words, index, 2) << 16);
#elif SS_VALUE_KIND == SS_KIND_FLOAT && SS_VALUE_BYTES == 2
    return f32_from_f16(narrow_item(words, index, 2));
#elif SS_VALUE_KIND == SS_KIND_FLOAT && SS_VALUE_BYTES == 4
    return f32_from_bits(words[index]);
#elif SS_VALUE_KIND == SS_KIND_FLOAT
    return f64_from_bits(join_words(words[2 * index], words[2 * index + 1]));
#elif SS_VALUE_BYTES == 1 && SS_VALUE_KIND == SS_KIND_SIGNED
    return signed_byte(words[index / 4], index % 4);
#elif SS_VALUE_BYTES == 1
    return (Operand)byte_of(words[index / 4], index % 4);
#elif SS_VALUE_BYTES <= 4
    return (SS_WHERE_TYPE)narrow_item(words, index, SS_VALUE_BYTES);
#elif SS_VALUE_BYTES == 8
    return (SS_WHERE_TYPE)join_words(words[2 * index], words[2 * index + 1]);
#else
    const unsigned __int128 high = join_words(words[4 * index + 2], words[4 * index + 3]);
    return (SS_WHERE_TYPE)(high << 64 | join_words(words[4 * index], words[4 * index + 1]));
#endif
}

SS_FN Heads where_heads(const uint32_t *values, Chunk mine) {
    Heads heads = heads_none();
    SS_UNROLL
    for (uint32_t i = 0; i < SS_ITEMS; ++i) {
        const bool safe = !SS_DIVISION_TRAPS || i < mine.valid;
        heads.bits[i / 32] = add_if(safe && where_holds(where_operand(values, i)), heads.bits[i / 32], 1U << i % 32);
    }
    return heads_within(heads, mine);
}

#endif
