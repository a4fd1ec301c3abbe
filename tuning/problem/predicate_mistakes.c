/* Predicates that are valid C, and mean something else than they seem to. The compilers warn of some, but each of
 * others, and of sound ones such as x < 2.5 too; and the library runs no cc. */
#include "tuning/problem/predicate.h"

#include "tuning/problem/expression.h"
#include "tuning/problem/scalar.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>

enum { MOST_MENDS = 8 };

typedef struct {
    char text[EXPRESSION_MOST_BYTES], mended[EXPRESSION_MOST_BYTES];
    Type item;
    bool knows_item;
    const char *cause; /* of the first fault that was found */
} Search;

/* These two mend a stretch of the text. They give true, for a rule to return. */
static bool replace(Search *search, const char *start, const char *end, const char *with, const char *cause) {
    FORMAT(search->mended, "%.*s%s%s", (int32_t)(start - search->text), search->text, with, end);
    search->cause = search->cause != NULL ? search->cause : cause;
    return true;
}

static bool surround(Search *search, const char *start, const char *end, const char *before, const char *after,
                     const char *cause) {
    char with[EXPRESSION_MOST_BYTES];
    FORMAT(with, "%s%.*s%s", before, (int32_t)(end - start), start, after);
    return replace(search, start, end, with, cause);
}

static ShortText stretch(const char *start, const char *end) {
    return short_printf("%.*s", (int32_t)(end - start), start);
}

static bool is_bare(const Term *term, TermKind kind) {
    return term->kind == kind && !term->is_enclosed;
}

static bool is_binary(const Term *term) {
    return term->kind > TERM_CHOICE && term->kind < TERM_UNARY;
}

static bool is_bitwise(const Term *term) {
    return term->kind >= TERM_BIT_OR && term->kind <= TERM_BIT_AND;
}

/* Whether it can only be 0 or 1. */
// NOLINTNEXTLINE(misc-no-recursion): the text is short
static bool is_truth(const Term *term) {
    if (is_bitwise(term)) {
        return (is_truth(term->left) && is_truth(term->right)) ||
               (term->kind == TERM_BIT_AND && (term->left->value == 1 || term->right->value == 1));
    }
    return term->kind == TERM_OR || term->kind == TERM_AND || term_compares(term) || term_is(term, TERM_UNARY, '!');
}

static ShortText number_text(const Term *number) {
    return stretch(number->sign, number->sign + MIN(strcspn(number->sign, " )"), (size_t)(number->end - number->sign)));
}

/* ---- Rules for every type. Each looks at one term. ---- */

/* 0 < x < 10 */
static bool chains(Search *search, const Term *term) {
    if (term->kind != TERM_ORDER || !is_bare(term->left, TERM_ORDER)) {
        return false;
    }
    const Term *const middle = term->left->right;
    return replace(search, middle->end, middle->end,
                   short_printf(" && %s", stretch(middle->start, middle->end).text).text,
                   "compares the 0 or 1 that another comparison gives; write a range as two comparisons");
}

/* x < 2^10. Such a sign may join terms that do not end in the two numbers. */
static bool raises(Search *search, const Term *term) {
    static const char cause[] = "has ^, which in C is exclusive or, not a power";
    if (term->kind != TERM_BIT_XOR) {
        return false;
    }
    const Term *base = term->left;
    const Term *power = term->right;
    while (!base->is_enclosed && base->kind > TERM_BIT_AND && base->kind < TERM_NUMBER) {
        base = base->right != NULL ? base->right : base->left;
    }
    while (!power->is_enclosed && is_binary(power)) {
        power = power->left;
    }
    if (is_bare(base, TERM_X) && is_bare(term->right, TERM_ORDER) && power->value == 2) {
        return replace(search, base->end, power->end, " * x", cause);
    }
    if (!is_bare(base, TERM_NUMBER) || !is_bare(power, TERM_NUMBER) || *base->sign == '0' || *power->sign == '0' ||
        (base->value != 2 && base->value != 10) || power->value < 2) {
        return false;
    }
    const long double raised = powl(base->value, power->value);
    return replace(search, base->start, power->end,
                   (raised < 0x1p63L ? short_printf("%.0Lf", raised)
                                     : short_printf(base->value == 2 ? "0x1p%.0Lf" : "1e%.0Lf", power->value))
                       .text,
                   cause);
}

/* x & 1 == 0 */
static bool masks_comparison(Search *search, const Term *term) {
    static const char cause[] = "compares first, since in C a comparison binds more tightly than &, | and ^";
    if (!is_bitwise(term) || (is_truth(term->left) && is_truth(term->right))) {
        return false;
    }
    const bool on_right = term_compares(term->right) && !term->right->is_enclosed;
    const Term *const comparison = on_right ? term->right : term->left;
    const Term *const other = on_right ? term->left : term->right;
    if (!term_compares(comparison) || comparison->is_enclosed) {
        return false;
    }
    const bool lists_values = term->kind == TERM_BIT_OR && !on_right && comparison->kind == TERM_EQUALITY &&
                              comparison->left->has_x && !other->has_x;
    if (term->kind != TERM_BIT_XOR && ((comparison->has_x && other->has_x && other->kind != TERM_X) || lists_values)) {
        return replace(search, term->sign, term->sign + 1, *term->sign == '&' ? "&&" : "||", cause);
    }
    return surround(search, on_right ? other->start : comparison->right->start,
                    on_right ? comparison->left->end : other->end, "(", ")", cause);
}

/* !x & 1. Beside == 0 or != 0, both readings agree. */
static bool negates_too_little(Search *search, const Term *term) {
    const Term *const left = term->left;
    return is_binary(term) && term->kind > TERM_AND && is_bare(left, TERM_UNARY) && *left->sign == '!' &&
           left->left->kind == TERM_X && !is_truth(term->right) &&
           !(term->kind == TERM_EQUALITY && term->right->value == 0) &&
           surround(search, left->left->start, term->right->end, "(", ")", "applies ! to x alone");
}

/* x < 1 << 4 - 1 */
static bool shifts_late(Search *search, const Term *term) {
    static const char cause[] = "adds or subtracts before it shifts; if that is meant, put the sum in parentheses";
    if (term->kind != TERM_SHIFT) {
        return false;
    }
    return is_bare(term->right, TERM_SUM)
               ? surround(search, term->left->start, term->right->left->end, "(", ")", cause)
               : is_bare(term->left, TERM_SUM) &&
                     surround(search, term->left->right->start, term->right->end, "(", ")", cause);
}

/* x == 1 || 2, and x && 4 */
static bool joins_number(Search *search, const Term *term) {
    static const char cause[] = "takes a number by itself as true or false";
    if ((term->kind != TERM_OR && term->kind != TERM_AND) || isnan(term->right->value) ||
        isalpha((unsigned char)*term->right->sign)) {
        return false;
    }
    const Term *const before = is_bare(term->left, term->kind) ? term->left->right : term->left;
    if (before->kind == TERM_X) {
        return replace(search, term->sign, term->sign + 1, "", cause);
    }
    const bool is_switch = before->kind != TERM_EQUALITY && (term->right->value == 0 || term->right->value == 1);
    return term_compares(before) && before->left->has_x && !is_switch &&
           replace(search, term->right->start, term->right->start,
                   stretch(before->left->start, before->right->start).text, cause);
}

/* x == (1 || 2) */
static bool compares_list(Search *search, const Term *term) {
    const Term *const list = term->right;
    return term_is(term, TERM_EQUALITY, '=') && term->left->has_x && list->kind == TERM_OR && !list->has_x &&
           replace(search, term->left->start, list->start + 1,
                   short_printf("(%s", stretch(term->left->start, list->start).text).text,
                   "compares with the 0 or 1 that || gives");
}

/* x != 1 || x != 2, and x == 1 && x == 2 */
static bool is_foregone(Search *search, const Term *term) {
    const char sign = term->kind == TERM_OR ? '!' : '=';
    return (term->kind == TERM_OR || term->kind == TERM_AND) && term_is(term->left, TERM_EQUALITY, sign) &&
           term_is(term->right, TERM_EQUALITY, sign) && term->left->left->kind == TERM_X &&
           term->right->left->kind == TERM_X && fabsl(term->left->right->value - term->right->right->value) > 0 &&
           replace(search, term->sign, term->sign + 2, sign == '!' ? "&&" : "||", "has the same answer for every x");
}

/* x < 010 */
static bool compares_octal(Search *search, const Term *term) {
    if (!term_compares(term) || (term->left->kind != TERM_X && term->right->kind != TERM_X)) {
        return false;
    }
    const Term *const number = term->left->kind == TERM_X ? term->right : term->left;
    return number->kind == TERM_NUMBER && !number->type.is_float && number->value >= 8 && number->sign[0] == '0' &&
           isdigit((unsigned char)number->sign[1]) &&
           replace(search, number->sign, number->sign + strspn(number->sign, "0"), "",
                   "has a number with a leading 0, which in C is octal");
}

/* x < 0.1L */
static bool is_long_double(Search *search, const Term *term) {
    if (term->kind != TERM_NUMBER || !term->type.is_float) {
        return false;
    }
    const char *const suffix = term->sign + strlen(number_text(term).text) - 1;
    return tolower((unsigned char)*suffix) == 'l' &&
           replace(search, suffix, suffix + 1, "", "has a long double, which a GPU takes as a double");
}

/* ---- Rules for one type. Each looks at a binary term from the side of one operand. ---- */

static const char *wider_cast(CType type) {
    return type.bits < 64 ? "(int64_t)" : "(__int128_t)";
}

/* Makes an unsigned operand signed and wider, from the first number that goes into it. */
static bool widen(Search *search, const Term *operand, const char *cause) {
    const Term *target = operand;
    while (target->kind == TERM_UNARY || is_binary(target)) {
        target = target->left->type.is_unsigned || target->right == NULL ? target->left : target->right;
    }
    return replace(search, target->start, target->start, wider_cast(operand->type), cause);
}

/* x > -1 for a u32, and x < 5u for an i32 */
static bool loses_sign(Search *search, const Term *term, const Term *operand, const Term *other) {
    const CType common = ctype_common(operand->type, other->type);
    if (!common.is_unsigned || !operand->may_be_negative || operand->type.is_unsigned) {
        return false;
    }
    if (term->kind == TERM_EQUALITY && !operand->has_x) {
        const bool is_whole = operand->is_enclosed || !is_binary(operand);
        return surround(
            search, operand->start, operand->end,
            short_printf("(%suint%u_t)%s", common.bits > 64 ? "__" : "", common.bits, is_whole ? "" : "(").text,
            is_whole ? "" : ")", "takes a negative number as a large unsigned one");
    }
    return (term->kind == TERM_ORDER || (term_is(term, TERM_PRODUCT, '/') && other->has_x)) &&
           widen(search, other, "takes a negative number as a large unsigned one");
}

/* x - 5 < 0 for a u32, and x == -0x80000000 */
static bool wraps_below_zero(Search *search, const Term *term, const Term *operand, const Term *other) {
    const bool negates = term_is(operand, TERM_UNARY, '-');
    const bool negates_hexadecimal =
        negates && operand->left->kind == TERM_NUMBER && strpbrk(number_text(operand->left).text, "uU") == NULL;
    return term_compares(term) && operand->type.is_unsigned &&
           (negates_hexadecimal ||
            (term->kind == TERM_ORDER && other->value == 0 && (negates || term_is(operand, TERM_SUM, '-')))) &&
           widen(search, operand, "subtracts in an unsigned type, where nothing is below 0");
}

/* x < 1 << 31. As a pattern of bits it is right beside a number of its own width. */
static bool overflows(Search *search, const Term *term, const Term *operand, const Term *other) {
    const CType common = ctype_common(operand->type, other->type);
    const long double limit = ldexpl(1, (int32_t)operand->type.bits - 1);
    const bool is_pattern = operand->value > 0 && operand->value < 2 * limit && !common.is_float &&
                            common.bits == operand->type.bits && (common.is_unsigned || term->kind != TERM_ORDER);
    const Term *first = operand;
    while (first->left != NULL) {
        first = first->left;
    }
    return !operand->type.is_float && !operand->type.is_unsigned && isfinite(operand->value) &&
           (operand->value >= limit || operand->value < -limit) && !is_pattern &&
           replace(search, first->start, first->start,
                   wider_cast(fabsl(operand->value) < 0x1p63L ? operand->type : (CType){64}),
                   "has a constant that overflows its type");
}

/* x < 1 / 2 for a float */
static bool truncates(Search *search, const Term *term, const Term *operand, const Term *other) {
    (void)term;
    const Term *const quotient = operand->kind == TERM_UNARY ? operand->left : operand;
    return other->type.is_float && term_is(quotient, TERM_PRODUCT, '/') && !quotient->type.is_float &&
           fabsl(fmodl(quotient->left->value, quotient->right->value)) > 0 &&
           replace(search, quotient->left->start, quotient->left->start,
                   other->type.bits == 32 ? "(float)" : "(double)",
                   "divides whole numbers, which in C drops the fraction");
}

/* x <= 0.1 for an f32, whose 0.1 is larger than the double's. It passes x < 0.1, where that makes no difference. */
static bool misses_item(Search *search, const Term *term, const Term *operand, const Term *other) {
    const Type type = other->kind == TERM_X ? search->item : TYPE_F32;
    if (!term_compares(term) || !operand->type.is_float || !other->type.is_float || other->type.bits != 32 ||
        operand->type.bits <= 8 * type_info(type)->bytes) {
        return false;
    }
    const double exact = operand->type.bits == 32 ? (double)(float)operand->value : (double)operand->value;
    const double item = scalar_to_real(type, scalar_from_real(type, exact));
    const bool keeps_less = (*term->sign == '<') == (other == term->left);
    const bool keeps_item = item < exact ? keeps_less : !keeps_less;
    if (!isfinite(item) || item == 0 || item == exact ||
        (term->kind == TERM_ORDER && keeps_item == (term->sign[1] == '='))) {
        return false;
    }
    const Term *const number = operand->kind == TERM_UNARY ? operand->left : operand;
    const ShortText own = type == TYPE_F32 && is_bare(number, TERM_NUMBER)
                              ? stretch(operand->start, operand->end)
                              : scalar_text(TYPE_F32, scalar_from_real(TYPE_F32, item));
    return replace(search, operand->start, operand->end, short_printf("%sf", own.text).text,
                   "compares with a more exact number than the item that is written the same");
}

/* x == 0.1f for an f64 */
static bool rounds_number(Search *search, const Term *term, const Term *operand, const Term *other) {
    const Term *const number = operand->kind == TERM_UNARY ? operand->left : operand;
    if (!term_compares(term) || other->kind != TERM_X || search->item != TYPE_F64 || number->kind != TERM_NUMBER ||
        !number->type.is_float || number->type.bits != 32) {
        return false;
    }
    char *suffix = NULL;
    const double written = strtod(number->sign, &suffix);
    return written != (double)(float)written &&
           replace(search, suffix, suffix + 1, "",
                   "compares with a float, which is not the item that is written the same");
}

// NOLINTNEXTLINE(misc-no-recursion): the text is short
static bool find(Search *search, const Term *term, bool as_truth) {
    static bool (*const rules[])(Search *, const Term *) = {
        chains,       raises,        masks_comparison, negates_too_little, shifts_late,
        joins_number, compares_list, is_foregone,      compares_octal,     is_long_double};
    static bool (*const typed_rules[])(Search *, const Term *, const Term *, const Term *) = {
        wraps_below_zero, loses_sign, overflows, truncates, misses_item, rounds_number};
    if (term == NULL) {
        return false;
    }
    if (term_is(term, TERM_UNARY, '~') && (as_truth || (is_truth(term->left) && !is_bitwise(term->left)))) {
        return replace(search, term->sign, term->sign + 1, "!",
                       "has ~, which flips every bit, so that what was true stays true");
    }
    bool found = false;
    for (size_t i = 0; !found && i < COUNT_OF(rules); ++i) {
        found = rules[i](search, term);
    }
    const bool is_logical = term->kind == TERM_OR || term->kind == TERM_AND || term_is(term, TERM_UNARY, '!');
    const bool passes_on = is_logical || (as_truth && term->kind == TERM_BIT_OR);
    found = found || find(search, term->condition, true) || find(search, term->left, passes_on) ||
            find(search, term->right, passes_on);
    const bool converts =
        search->knows_item && is_binary(term) && term->has_x && !is_logical && term->kind != TERM_SHIFT;
    for (size_t i = 0; !found && converts && i < COUNT_OF(typed_rules); ++i) {
        found = typed_rules[i](search, term, term->left, term->right) ||
                typed_rules[i](search, term, term->right, term->left);
    }
    return found;
}

/* It gives the first fault's cause, or NULL, and leaves the text with all its faults mended. */
static const char *mend(Search *search, const char *text) {
    Term terms[EXPRESSION_MOST_BYTES];
    FORMAT(search->text, "%s", text);
    for (uint32_t i = 0; i < MOST_MENDS && find(search, expression_read(terms, search->text, search->item), true);
         ++i) {
        FORMAT(search->text, "%s", search->mended);
    }
    return search->cause;
}

bool predicate_has_no_mistake(const char *text, Error *error) {
    Search search = {.item = TYPE_I32};
    const char *const cause = mend(&search, text);
    return cause == NULL || FAIL(error, ERROR_INPUT, "'%s' %s; did you mean '%s'?", text, cause, search.text);
}

bool predicate_has_no_mistake_for(const char *text, Type item, Error *error) {
    Search search = {.item = item, .knows_item = true};
    const char *const cause = mend(&search, text);
    return cause == NULL || FAIL(error, ERROR_SOURCE, "where x is %s, '%s' %s; did you mean '%s'?",
                                 type_info(item)->name, text, cause, search.text);
}
