/* A predicate as C reads it: its tree, and each part's type. */
#ifndef TUNING_PROBLEM_EXPRESSION_H
#define TUNING_PROBLEM_EXPRESSION_H

#include "tuning/problem/type.h"

enum { EXPRESSION_MOST_BYTES = 200 };

/* The binary ones are in the order in which C binds them, loosest first. */
typedef enum {
    TERM_CHOICE,
    TERM_OR,
    TERM_AND,
    TERM_BIT_OR,
    TERM_BIT_XOR,
    TERM_BIT_AND,
    TERM_EQUALITY,
    TERM_ORDER,
    TERM_SHIFT,
    TERM_SUM,
    TERM_PRODUCT,
    TERM_UNARY,
    TERM_CAST,
    TERM_NUMBER,
    TERM_X
} TermKind;

/* A type, after C has widened narrow integers. */
typedef struct {
    uint32_t bits;
    bool is_float, is_unsigned;
} CType;

typedef struct Term Term;

struct Term {
    TermKind kind;
    const char *start, *end; /* with its parentheses */
    const char *sign;        /* its operator, or where its number starts */
    bool is_enclosed;
    const Term *left, *right; /* one operand is `left` */
    const Term *condition;    /* of a choice */
    CType type;
    bool has_x, may_be_negative;
    long double value; /* of a constant, if nothing overflowed; a NaN if it is not known */
};

/* It gives the root, which points into `terms` and `text`; or NULL for a text that the compiler will refuse. */
const Term *expression_read(Term terms[EXPRESSION_MOST_BYTES], const char *text, Type item);

/* What C converts both operands to. */
CType ctype_common(CType a, CType b);

static inline bool term_compares(const Term *term) {
    return term->kind == TERM_EQUALITY || term->kind == TERM_ORDER;
}

static inline bool term_is(const Term *term, TermKind kind, char sign) {
    return term->kind == kind && *term->sign == sign;
}

#endif
