#include "tuning/problem/expression.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>

#define WORD_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"
#define UNKNOWN ((long double)NAN)

static const CType plain_int = {32};

/* A sign comes before those that it starts with. */
static const struct {
    const char *sign;
    TermKind kind;
} binaries[] = {{"?", TERM_CHOICE},  {"||", TERM_OR},     {"&&", TERM_AND},      {"|", TERM_BIT_OR},
                {"^", TERM_BIT_XOR}, {"&", TERM_BIT_AND}, {"==", TERM_EQUALITY}, {"!=", TERM_EQUALITY},
                {"<<", TERM_SHIFT},  {">>", TERM_SHIFT},  {"<=", TERM_ORDER},    {">=", TERM_ORDER},
                {"<", TERM_ORDER},   {">", TERM_ORDER},   {"+", TERM_SUM},       {"-", TERM_SUM},
                {"*", TERM_PRODUCT}, {"/", TERM_PRODUCT}, {"%", TERM_PRODUCT}};

typedef struct {
    const char *at;
    Term *unused; /* each term takes at least a character, so there is always one */
    Type item;
} Parser;

CType ctype_common(CType a, CType b) {
    if (a.is_float != b.is_float) {
        return a.is_float ? a : b;
    }
    return a.bits > b.bits || (a.bits == b.bits && a.is_unsigned) ? a : b;
}

static CType promoted(uint32_t bits, bool is_float, bool is_unsigned) {
    return (CType){MAX(bits, 32), is_float, is_unsigned && bits >= 32};
}

static Term *add(Parser *parser, Term term) {
    term.may_be_negative = term.has_x ? term.may_be_negative && !term.type.is_unsigned : term.value < 0;
    *parser->unused = term;
    return parser->unused++;
}

static bool take(Parser *parser, const char *sign) {
    const char *const at = parser->at + strspn(parser->at, " ");
    const bool found = strncmp(at, sign, strlen(sign)) == 0;
    parser->at = found ? at + strlen(sign) : parser->at;
    return found;
}

static Term *read_number(Parser *parser) {
    Term term = {TERM_NUMBER, parser->at, .sign = parser->at};
    char *end = NULL;
    const bool is_binary = term.start[0] == '0' && tolower(term.start[1]) == 'b';
    const uint64_t whole = strtoull(term.start + (is_binary ? 2 : 0), &end, is_binary ? 2 : 0);
    if (strspn(end, ".eEpP") > 0) {
        term.value = (long double)strtod(term.start, &end);
        term.type = (CType){tolower(*end) == 'f' ? 32 : 64, true};
    } else {
        const bool is_long = strspn(end, "uU") != strspn(end, "lLuU");
        const bool says_unsigned = strspn(end, "lL") != strspn(end, "lLuU");
        const bool is_narrow = !is_long && whole <= (says_unsigned || *term.start == '0' ? UINT32_MAX : INT32_MAX);
        term.value = (long double)whole;
        term.type = (CType){is_narrow ? 32 : 64, false, says_unsigned || whole > (is_narrow ? INT32_MAX : INT64_MAX)};
    }
    term.end = parser->at = end + (term.type.is_float ? MIN(strspn(end, "fFlL"), 1) : strspn(end, "lLuU"));
    return term.end > term.start ? add(parser, term) : NULL;
}

// NOLINTBEGIN(misc-no-recursion): the text is short
static Term *read_term(Parser *parser, TermKind loosest);

/* `name` is what stands between the parentheses. */
static Term *read_cast(Parser *parser, const char *start, const char *name) {
    static const struct {
        const char *part;
        uint32_t bits;
    } sizes[] = {{"128", 128}, {"64", 64},    {"16", 16},  {"8", 8},  {"double", 64},
                 {"long", 64}, {"short", 16}, {"char", 8}, {"ool", 1}};
    uint32_t bits = 32;
    for (size_t i = COUNT_OF(sizes); i-- > 0;) {
        bits = strstr(name, sizes[i].part) != NULL ? sizes[i].bits : bits;
    }
    const bool is_float = strstr(name, "float") != NULL || strstr(name, "double") != NULL;
    const bool is_unsigned = strstr(name, "uint") != NULL || strstr(name, "unsigned") != NULL || bits == 1;
    const Term *const operand = read_term(parser, TERM_UNARY);
    return operand == NULL ? NULL
                           : add(parser, (Term){TERM_CAST, start, operand->end, start, .left = operand,
                                                .type = promoted(bits, is_float, is_unsigned), .has_x = operand->has_x,
                                                .may_be_negative = !is_unsigned, .value = UNKNOWN});
}

static Term *read_enclosed(Parser *parser, const char *start) {
    const char *const name = parser->at + strspn(parser->at, " ");
    const size_t length = strspn(name, WORD_CHARACTERS " ");
    if (name[length] == ')' && (isalpha((unsigned char)*name) || *name == '_') && *name != 'x') {
        parser->at = name + length + 1;
        return read_cast(parser, start, short_printf("%.*s", (int32_t)length, name).text);
    }
    Term *const term = read_term(parser, TERM_CHOICE);
    if (term == NULL || !take(parser, ")")) {
        return NULL;
    }
    term->start = start;
    term->end = parser->at;
    term->is_enclosed = true;
    return term;
}

static Term *read_unary(Parser *parser, const char *start) {
    const Term *const operand = read_term(parser, TERM_UNARY);
    if (operand == NULL) {
        return NULL;
    }
    const bool negates = *start == '-' && !operand->type.is_unsigned;
    return add(parser, (Term){TERM_UNARY, start, operand->end, start, .left = operand,
                              .type = *start == '!' ? plain_int : operand->type, .has_x = operand->has_x,
                              .may_be_negative = *start != '!',
                              .value = negates         ? -operand->value
                                       : *start == '+' ? operand->value
                                                       : UNKNOWN});
}

static Term *read_operand(Parser *parser) {
    const char *const start = parser->at += strspn(parser->at, " ");
    if (isdigit((unsigned char)*start) || *start == '.') {
        return read_number(parser);
    }
    if (take(parser, "(")) {
        return read_enclosed(parser, start);
    }
    if (take(parser, "-") || take(parser, "+") || take(parser, "!") || take(parser, "~")) {
        return read_unary(parser, start);
    }
    if (take(parser, "true") || take(parser, "false")) {
        return add(parser, (Term){TERM_NUMBER, start, parser->at, start, .type = plain_int, .value = *start == 't'});
    }
    const TypeInfo *const item = type_info(parser->item);
    const CType type = promoted(8 * item->bytes, item->kind == KIND_FLOAT, item->kind == KIND_UNSIGNED);
    return take(parser, "x") ? add(parser, (Term){TERM_X, start, parser->at, start, .type = type, .has_x = true,
                                                  .may_be_negative = item->kind != KIND_UNSIGNED, .value = UNKNOWN})
                             : NULL;
}

static long double value_of(const Term *term) {
    const long double left = term->left->value;
    const long double right = term->right->value;
    if (term->kind == TERM_SUM) {
        return *term->sign == '+' ? left + right : left - right;
    }
    if (term_is(term, TERM_SHIFT, '<')) {
        return left * exp2l(right);
    }
    if (term_is(term, TERM_PRODUCT, '/')) {
        return term->type.is_float ? left / right : truncl(left / right);
    }
    return term_is(term, TERM_PRODUCT, '*') ? left * right : UNKNOWN;
}

static Term *add_binary(Parser *parser, Term term) {
    const Term *const left = term.left;
    const Term *const right = term.right;
    const bool gives_truth = term.kind == TERM_OR || term.kind == TERM_AND || term_compares(&term);
    const bool follows_left = term.kind == TERM_SHIFT || term_is(&term, TERM_PRODUCT, '%');
    term.end = right->end;
    term.type = gives_truth ? plain_int : term.kind == TERM_SHIFT ? left->type : ctype_common(left->type, right->type);
    term.has_x = left->has_x || right->has_x || (term.condition != NULL && term.condition->has_x);
    term.may_be_negative = term.kind == TERM_BIT_AND
                               ? left->may_be_negative && right->may_be_negative
                               : !gives_truth && (left->may_be_negative || (right->may_be_negative && !follows_left) ||
                                                  term_is(&term, TERM_SUM, '-'));
    term.value = value_of(&term);
    return add(parser, term);
}

static Term *read_term(Parser *parser, TermKind loosest) {
    Term *left = read_operand(parser);
    while (left != NULL) {
        const char *const sign = parser->at + strspn(parser->at, " ");
        size_t i = 0;
        while (i < COUNT_OF(binaries) && strncmp(sign, binaries[i].sign, strlen(binaries[i].sign)) != 0) {
            ++i;
        }
        if (i == COUNT_OF(binaries) || binaries[i].kind < loosest) {
            break;
        }
        Term term = {binaries[i].kind, left->start, .sign = sign, .left = left};
        parser->at = sign + strlen(binaries[i].sign);
        if (term.kind == TERM_CHOICE) {
            term.condition = left;
            term.left = read_term(parser, TERM_CHOICE);
            term.right = term.left != NULL && take(parser, ":") ? read_term(parser, TERM_CHOICE) : NULL;
        } else {
            term.right = read_term(parser, term.kind + 1);
        }
        left = term.right != NULL ? add_binary(parser, term) : NULL;
    }
    return left;
}
// NOLINTEND(misc-no-recursion)

const Term *expression_read(Term terms[EXPRESSION_MOST_BYTES], const char *text, Type item) {
    Parser parser = {text, terms, item};
    const Term *const root = strlen(text) < EXPRESSION_MOST_BYTES ? read_term(&parser, TERM_CHOICE) : NULL;
    return *parser.at == '\0' ? root : NULL;
}
