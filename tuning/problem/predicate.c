#include "tuning/problem/predicate.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>

static bool is_balanced(const char *text) {
    int32_t depth = 0;
    for (; *text != '\0' && depth >= 0; ++text) {
        depth += (*text == '(') - (*text == ')');
    }
    return depth == 0;
}

/* The compilers would wrap a larger whole number, or each give it another type. */
static bool check_numbers(const char *text, Error *error) {
    for (const char *at = text; *at != '\0'; ++at) {
        if (!isdigit((unsigned char)*at) || (at > text && (isalnum((unsigned char)at[-1]) || at[-1] == '.'))) {
            continue;
        }
        char *end = NULL;
        errno = 0;
        const uint64_t number = strtoull(at, &end, 0);
        const bool is_signed = *at != '0' && strspn(end, "lL") == strspn(end, "lLuU");
        if (strspn(end, ".eEpP") == 0 && (errno == ERANGE || (is_signed && number > INT64_MAX))) {
            return FAIL(error, ERROR_INPUT,
                        "%.*s is too large for C; end one below 2^64 with u, or write a float as 1e20 and a wider "
                        "integer as (__int128_t)1 << 64",
                        (int32_t)(end - at), at);
        }
    }
    return true;
}

/* x is constant, so an assignment is left for the compiler to refuse. A kernel widens a narrow x, which only sizeof and
 * typeof could tell. */
bool predicate_parse(const char *text, ShortText *expression, Error *error) {
    text += strspn(text, " ");
    size_t length = strlen(text);
    while (length > 0 && text[length - 1] == ' ') {
        --length;
    }
    if (length == 0 || length >= sizeof expression->text) {
        return FAIL(error, ERROR_INPUT, "the expression must have 1 to %zu characters, and has %zu",
                    sizeof expression->text - 1, length);
    }
    for (const unsigned char *at = (const unsigned char *)text; *at != '\0'; ++at) {
        if (*at > '~' || (!isalnum(*at) && strchr(" _.()+-*/%<>=!&|^~?:", *at) == NULL)) {
            return FAIL(error, ERROR_INPUT,
                        "only C's operators, numbers, casts and x may be used, not what starts at '%.20s'",
                        (const char *)at);
        }
    }
    static const char *const escapes[] = {"//", "/*", "<%",     "%>",     "<:",         ":>",
                                          "%:", "??", "sizeof", "typeof", "long double"};
    for (size_t i = 0; i < COUNT_OF(escapes); ++i) {
        if (strstr(text, escapes[i]) != NULL) {
            return FAIL(error, ERROR_INPUT, "'%s' may not be used in it", escapes[i]);
        }
    }
    if (strstr(text, " and ") != NULL || strstr(text, " or ") != NULL) {
        return FAIL(error, ERROR_INPUT, "in C, 'and' is written && and 'or' is written ||");
    }
    if (strstr(text, "<>") != NULL) {
        return FAIL(error, ERROR_INPUT, "in C, <> is written !=");
    }
    *expression = short_printf("%.*s", (int32_t)length, text);
    return (is_balanced(text) || FAIL(error, ERROR_INPUT, "the parentheses of '%s' do not match", text)) &&
           check_numbers(text, error) && predicate_has_no_mistake(expression->text, error);
}

bool predicate_is_total(const char *expression) {
    bool total =
        strpbrk(expression, "+*/%") == NULL && strstr(expression, "<<") == NULL && strstr(expression, ">>") == NULL;
    char before = '(';
    for (const char *at = expression; total && *at != '\0'; ++at) {
        const bool is_cast = before == '(' && (isalpha((unsigned char)*at) || *at == '_') && *at != 'x';
        const bool is_sign = strchr("(<>=&|", before) != NULL && isdigit((unsigned char)at[1]);
        total = !is_cast && (*at != '-' || is_sign);
        before = (char)(*at != ' ' ? *at : before);
    }
    return total;
}
