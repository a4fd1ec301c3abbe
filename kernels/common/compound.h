/* A tuple or a complex number: a struct with the members that SS_MEMBER_A to SS_MEMBER_D give. */
#ifndef SS_COMPOUND_H
#define SS_COMPOUND_H

#if defined(SS_MEMBER_D)
#define SS_EACH_MEMBER(X) X(SS_MEMBER_A, a) X(SS_MEMBER_B, b) X(SS_MEMBER_C, c) X(SS_MEMBER_D, d)
#elif defined(SS_MEMBER_C)
#define SS_EACH_MEMBER(X) X(SS_MEMBER_A, a) X(SS_MEMBER_B, b) X(SS_MEMBER_C, c)
#else
#define SS_EACH_MEMBER(X) X(SS_MEMBER_A, a) X(SS_MEMBER_B, b)
#endif

typedef struct {
#define SS_DECLARE(type, name) type name;
    SS_EACH_MEMBER(SS_DECLARE)
} Result;

SS_STATIC_ASSERT(sizeof(Result) == SS_RESULT_BYTES, "the host lays this tuple out otherwise");

SS_FN Result result_from_words(const uint32_t *words) {
    Result result;
    copy_bytes(&result, words, sizeof result);
    return result;
}

/* Padding becomes zeros, so that equal results have equal bits. */
SS_FN void result_to_words(uint32_t *words, Result result) {
    SS_UNROLL
    for (uint32_t i = 0; i < SS_ITEM_WORDS; ++i) {
        words[i] = 0;
    }
#define SS_PUT(type, name)                                                                                             \
    copy_bytes((uint8_t *)words + ((uint8_t *)&result.name - (uint8_t *)&result), &result.name, sizeof(type));
    SS_EACH_MEMBER(SS_PUT)
}

#endif
