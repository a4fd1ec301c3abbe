#include "tests/mutation/mutants.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>

typedef struct {
    const char *start;
    size_t length;
    bool in_macro;
} Token;

static size_t token_length(const char *at) {
    static const char *const long_ones[] = {"<<=", ">>=", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||",
                                            "++",  "--",  "->", "+=", "-=", "*=", "/=", "|=", "&=", "^="};
    size_t length = 0;
    if (*at == '"') {
        return strcspn(at + 1, "\"") + 2;
    }
    while (isalnum((unsigned char)at[length]) || at[length] == '_' ||
           (at[length] == '.' && isdigit((unsigned char)*at))) {
        ++length;
    }
    for (size_t i = 0; length == 0 && i < COUNT_OF(long_ones); ++i) {
        length = strncmp(at, long_ones[i], strlen(long_ones[i])) == 0 ? strlen(long_ones[i]) : 0;
    }
    return MAX(length, 1);
}

/* Without comments, and without directives other than #define. An empty token stands at each end. */
static bool tokenise(const char *source, List *tokens, Error *error) {
    const Token edge = {source, 0, false};
    bool ok = LIST_ADD(tokens, edge, error);
    bool in_macro = false;
    for (const char *at = source; ok && *at != '\0';) {
        if (strncmp(at, "/*", 2) == 0) {
            at = strstr(at, "*/") + 2;
        } else if (*at == '#') {
            in_macro = strncmp(at, "#define", strlen("#define")) == 0;
            at += in_macro ? strlen("#define") : strcspn(at, "\n");
        } else if (isspace((unsigned char)*at) || *at == '\\') {
            in_macro = in_macro && (*at != '\n' || at[-1] == '\\');
            ++at;
        } else {
            const Token token = {at, token_length(at), in_macro};
            ok = LIST_ADD(tokens, token, error);
            at += token.length;
        }
    }
    return ok && LIST_ADD(tokens, edge, error);
}

static bool is(const Token *token, const char *text) {
    return token->length == strlen(text) && strncmp(token->start, text, token->length) == 0;
}

static bool is_among(const Token *token, const char *words) {
    ShortText word;
    bool found = false;
    while (!found && text_split(&words, " ", word.text, sizeof word.text)) {
        found = is(token, word.text);
    }
    return found;
}

static bool is_name(const Token *token) {
    return token->length > 0 && (isalpha((unsigned char)*token->start) || *token->start == '_');
}

static const char *end_of(const Token *token) {
    return token->start + token->length;
}

typedef struct {
    Mutant base;
    List *mutants;
    Error *error;
} Lister;

static bool add(const Lister *lister, const char *from, const char *to, const char *replacement) {
    Mutant mutant = lister->base;
    const char *line = from;
    while (line > mutant.source && line[-1] != '\n') {
        --line;
    }
    mutant.offset = (size_t)(from - mutant.source);
    mutant.length = (size_t)(to - from);
    FORMAT(mutant.replacement, "%s", replacement);
    char marked[1024];
    FORMAT(marked, "%.*s[%.*s => %s]%.*s", (int32_t)(from - line), line, (int32_t)mutant.length, from, replacement,
           (int32_t)strcspn(to, "\n\\"), to);
    ShortText word;
    for (const char *cursor = marked;
         text_split(&cursor, " \n", word.text, sizeof word.text) && strcmp(word.text, "/*") != 0;) {
        APPEND(mutant.change, "%s%s", *mutant.change != '\0' && *word.text != '\0' ? " " : "", word.text);
    }
    return LIST_ADD(lister->mutants, mutant, lister->error);
}

/* Only a binary operator has a space on both sides. */
static bool exchange_operator(const Lister *lister, const Token *token) {
    static const char *const exchanges[][2] = {{"+", "-"},   {"-", "+"},   {"*", "+"},   {"/", "*"},   {"%", "/"},
                                               {"<<", ">>"}, {">>", "<<"}, {"&", "|"},   {"|", "&"},   {"^", "|"},
                                               {"&&", "||"}, {"||", "&&"}, {"==", "!="}, {"!=", "=="}, {"<", "<="},
                                               {"<=", "<"},  {">", ">="},  {">=", ">"},  {"+=", "-="}, {"-=", "+="},
                                               {"*=", "+="}, {"/=", "*="}, {"|=", "="},  {"&=", "="},  {"^=", "|="}};
    const bool binary = token->start[-1] == ' ' && isspace((unsigned char)*end_of(token));
    for (size_t i = 0; binary && i < COUNT_OF(exchanges); ++i) {
        if (is(token, exchanges[i][0])) {
            return add(lister, token->start, end_of(token), exchanges[i][1]);
        }
    }
    return binary || !is_among(token, "! ~ -") || add(lister, token->start, end_of(token), "");
}

static bool change_constant(const Lister *lister, const Token *token) {
    if (is_among(token, "true false")) {
        return add(lister, token->start, end_of(token), is(token, "true") ? "false" : "true");
    }
    char *suffix = NULL;
    const uint64_t value = strtoull(token->start, &suffix, 0);
    if (!isdigit((unsigned char)*token->start) || suffix + strspn(suffix, "UL") != end_of(token)) {
        return true;
    }
    ShortText changed;
    FORMAT(changed.text, token->start[1] == 'x' ? "%#" PRIx64 "%.*s" : "%" PRIu64 "%.*s", value == 0 ? 1 : value - 1,
           (int32_t)(end_of(token) - suffix), suffix);
    return add(lister, token->start, end_of(token), changed.text);
}

/* The next comma, semicolon or closing bracket that is not nested. */
static const Token *next_separator(const Token *token) {
    for (int32_t depth = 0; token->length > 0 && (depth > 0 || !is_among(token, ", ; ) }")); ++token) {
        depth += is_among(token, "( {") - is_among(token, ") }");
    }
    return token;
}

static bool swap_arguments(const Lister *lister, const Token *name) {
    bool ok = true;
    if (!is_name(name) || !is(name + 1, "(") || is_among(name, "for if return ss_min ss_max")) {
        return true;
    }
    for (const Token *first = name + 2, *comma = next_separator(first); ok && is(comma, ",");) {
        const Token *const after = next_separator(comma + 1);
        const int32_t lengths[] = {(int32_t)(comma->start - first->start), (int32_t)(after->start - comma[1].start)};
        char swapped[sizeof lister->base.replacement];
        FORMAT(swapped, "%.*s, %.*s", lengths[1], comma[1].start, lengths[0], first->start);
        ok = (lengths[0] == lengths[1] && strncmp(first->start, comma[1].start, (size_t)lengths[0]) == 0) ||
             add(lister, first->start, after->start, swapped);
        first = comma + 1;
        comma = after;
    }
    return ok;
}

/* Calls, assignments and jumps; without a declaration or a returned value the source would not compile. */
static bool drop_statement(const Lister *lister, const Token *first) {
    const Token *const last = next_separator(first);
    const bool starts = is_among(first - 1, "; { } : SS_UNROLL") && first->start[-1] == ' ' && first->start[-2] == ' ';
    const bool acts = is_among(first, "* ++ --") || (is_name(first) && !is_among(first, "for if switch return") &&
                                                     is_among(first + 1, "( [ . -> = += -= |= &= ^= /="));
    const bool jumps = is_among(first, "break return") && last == first + 1;
    return !starts || !(acts || jumps) || !is(last, ";") || add(lister, first->start, last->start, "");
}

/* From such a name to the end of its statement, a kernel that is neither traced nor watched has no code. */
static bool only_records(const Token *token) {
    return strncmp(token->start, "trace_", strlen("trace_")) == 0 ||
           strncmp(token->start, "watch_", strlen("watch_")) == 0 || is(token, "FoldTally");
}

bool mutants_of(const char *file, const char *source, List *mutants, Error *error) {
    Lister lister = {{file, source}, mutants, error};
    List tokens = {0};
    bool ok = tokenise(source, &tokens, error);
    bool records = false;
    int32_t depth = 0;
    for (size_t i = 1; ok && i + 1 < tokens.count; ++i) {
        const Token *const token = LIST_AT(&tokens, const Token, i);
        const bool names_macro = token->in_macro && strncmp(token->start - strlen("#define "), "#define ", 8) == 0;
        if (depth == 0 && !is(token, "{") &&
            (names_macro || (!token->in_macro && (is(token + 1, "(") || is_among(token, "enum typedef"))))) {
            FORMAT(lister.base.function.text, "%.*s", (int32_t)token->length, token->start);
        }
        lister.base.in_function = depth == 0 ? is(token, "{") && is(token - 1, ")") : lister.base.in_function;
        depth += is(token, "{") - is(token, "}");
        records = (records && !is(token - 1, ";")) || only_records(token);
        ok = records ||
             (exchange_operator(&lister, token) && change_constant(&lister, token) &&
              (!lister.base.in_function || (swap_arguments(&lister, token) && drop_statement(&lister, token))));
    }
    list_free(&tokens);
    return ok;
}

void mutant_apply(const Mutant *mutant, Text *out) {
    text_add(out, mutant->source, mutant->offset);
    text_put(out, mutant->replacement);
    text_put(out, mutant->source + mutant->offset + mutant->length);
}
