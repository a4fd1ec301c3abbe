/* Between a thread's packed words and the accumulator: values on their way in, and results on their way out. */
#ifndef SS_FORMATS_H
#define SS_FORMATS_H

#include "common/accumulator.h"
#ifdef SS_CONVERTS_TO
#include "common/operand.h"
#endif

enum {
    SS_GROUP = SS_RESULT_BYTES < 4 && !SS_ACC_IS_COMPOUND ? 4 / SS_RESULT_BYTES : 1
}; /* results that are packed together */

/* From words in the results' format. */
SS_FN Result result_at(const uint32_t *words, uint32_t index) {
#if SS_ACC_IS_COMPOUND
    Result result;
    copy_bytes(&result, (const uint8_t *)words + index * SS_RESULT_BYTES, SS_RESULT_BYTES);
    return result;
#elif SS_RESULT_BYTES >= 4
    return result_from_words(words + index * SS_ITEM_WORDS);
#elif SS_RESULT_KIND == SS_KIND_FLOAT
    return f32_from_f16(narrow_item(words, index, 2));
#elif SS_RESULT_KIND == SS_KIND_BFLOAT
    return f32_from_bits(narrow_item(words, index, 2) << 16);
#elif SS_RESULT_KIND == SS_KIND_SIGNED && SS_RESULT_BYTES == 1
    return signed_byte(words[index / 4], index % 4);
#elif SS_RESULT_KIND == SS_KIND_SIGNED
    return (int32_t)(narrow_item(words, index, 2) << 16) >> 16;
#elif SS_ACC_ADDS
    return words[index / SS_GROUP] >> index % SS_GROUP * SS_RESULT_BYTES * 8;
#elif SS_RESULT_BYTES == 1
    return byte_of(words[index / 4], index % 4);
#else
    return narrow_item(words, index, 2);
#endif
}

SS_FN void results_put_group(uint32_t *words, uint32_t group, const Acc *values) {
#if SS_ACC_IS_COMPOUND
    uint32_t own[SS_ITEM_WORDS];
    result_to_words(own, acc_result(values[0]));
    copy_bytes((uint8_t *)words + group * SS_RESULT_BYTES, own, SS_RESULT_BYTES);
#elif SS_RESULT_BYTES >= 4
    result_to_words(words + group * SS_ITEM_WORDS, acc_result(values[0]));
#elif SS_RESULT_KIND == SS_KIND_FLOAT
    words[group] = f16_pair(acc_result(values[0]), acc_result(values[1]));
#elif SS_RESULT_KIND == SS_KIND_BFLOAT
    words[group] = bf16_pair(acc_result(values[0]), acc_result(values[1]));
#elif SS_RESULT_BYTES == 2
    words[group] = pick_bytes(result_bits(acc_result(values[0])), result_bits(acc_result(values[1])), 0x5410);
#else
    words[group] =
        pick_bytes(pick_bytes(result_bits(acc_result(values[0])), result_bits(acc_result(values[1])), 0x40),
                   pick_bytes(result_bits(acc_result(values[2])), result_bits(acc_result(values[3])), 0x40), 0x5410);
#endif
}

#ifdef SS_CONVERTS_TO
/* It takes the results' format first, so that it is rounded or cut as an item of that type would be. */
SS_FN Result value_at(const uint32_t *words, uint32_t index) {
    const Operand operand = operand_at(words, index);
#if SS_CONVERTS_TO == SS_KIND_BFLOAT
    const Bits bits = bf16_pair((float)operand, 0);
#elif SS_CONVERTS_TO == SS_KIND_FLOAT && SS_RESULT_BYTES == 2
    const Bits bits = f16_pair((float)operand, 0);
#elif SS_CONVERTS_TO == SS_KIND_FLOAT && SS_RESULT_BYTES == 4
    const Bits bits = f32_bits((float)operand);
#elif SS_CONVERTS_TO == SS_KIND_FLOAT
    const Bits bits = f64_bits((double)operand);
#else
    const Bits bits = (Bits)operand;
#endif
    uint32_t converted[SS_ITEM_WORDS];
    copy_bytes(converted, &bits, sizeof bits);
    return result_at(converted, 0);
}
#else
#define value_at result_at
#endif

/* What every segment of a scan starts from. */
SS_FN Acc initial_value(const SsParams *params) {
    uint32_t words[8];
    SS_UNROLL
    for (uint32_t i = 0; i < SS_ITEM_WORDS; ++i) {
        words[i] = i < 4 ? params->init[i % 4] : params->init_rest[i % 4];
    }
#if SS_ACC_IS_OPTIONAL
    if (params->has_init == 0) {
        return SS_ACC_IDENTITY;
    }
#endif
    return acc_of(result_at(words, 0));
}

#endif
