#include "tuning/problem/predicate.h"

#include <ctype.h>

static bool is_balanced(const char *text) {
    int32_t depth = 0;
    for (; *text != '\0' && depth >= 0; ++text) {
        depth += (*text == '(') - (*text == ')');
    }
    return depth == 0;
}

/* x is constant, so an assignment is left for the compiler to refuse. */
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
    static const char *const escapes[] = {"//", "/*", "<%", "%>", "<:", ":>", "%:", "??"};
    for (size_t i = 0; i < COUNT_OF(escapes); ++i) {
        if (strstr(text, escapes[i]) != NULL) {
            return FAIL(error, ERROR_INPUT, "'%s' is not an operator", escapes[i]);
        }
    }
    *expression = short_printf("%.*s", (int32_t)length, text);
    return is_balanced(text) || FAIL(error, ERROR_INPUT, "the parentheses of '%s' do not match", text);
}

bool predicate_is_total(const char *expression) {
    return strpbrk(expression, "(+-*/%") == NULL && strstr(expression, "<<") == NULL &&
           strstr(expression, ">>") == NULL;
}
