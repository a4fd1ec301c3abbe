/* An input value as C has it, for a predicate or a conversion. SS_OPERAND_TYPE is its type, or float for a 2-byte one.
 */
#ifndef SS_OPERAND_H
#define SS_OPERAND_H

#include "common/words.h"

/* C widens a narrow integer before it computes with it. Left to the compiler, that takes an instruction more. */
#if SS_VALUE_BYTES < 4 && SS_VALUE_KIND != SS_KIND_FLOAT && SS_VALUE_KIND != SS_KIND_BFLOAT
typedef int32_t Operand;
#else
typedef SS_OPERAND_TYPE Operand;
#endif

SS_FN Operand operand_at(const uint32_t *words, uint32_t index) {
#if SS_VALUE_KIND == SS_KIND_BFLOAT
    return f32_from_bits(narrow_item(words, index, 2) << 16);
#elif SS_VALUE_KIND == SS_KIND_FLOAT && SS_VALUE_BYTES == 2
    return f32_from_f16(narrow_item(words, index, 2));
#elif SS_VALUE_KIND == SS_KIND_FLOAT && SS_VALUE_BYTES == 4
    return f32_from_bits(words[index]);
#elif SS_VALUE_KIND == SS_KIND_FLOAT
    return f64_from_bits(join_words(words[2 * index], words[2 * index + 1]));
#elif SS_VALUE_KIND == SS_KIND_FLAG
    return byte_of(words[index / 4], index % 4) != 0;
#elif SS_VALUE_BYTES == 1 && SS_VALUE_KIND == SS_KIND_SIGNED
    return signed_byte(words[index / 4], index % 4);
#elif SS_VALUE_BYTES == 1
    return (Operand)byte_of(words[index / 4], index % 4);
#elif SS_VALUE_BYTES <= 4
    return (SS_OPERAND_TYPE)narrow_item(words, index, SS_VALUE_BYTES);
#elif SS_VALUE_BYTES == 8
    return (SS_OPERAND_TYPE)join_words(words[2 * index], words[2 * index + 1]);
#else
    const unsigned __int128 high = join_words(words[4 * index + 2], words[4 * index + 3]);
    return (SS_OPERAND_TYPE)(high << 64 | join_words(words[4 * index], words[4 * index + 1]));
#endif
}

#endif
