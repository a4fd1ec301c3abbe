/* Makes the user's C fit to be part of a CUDA program, line for line. */
#include "tuning/problem/operator_file.h"

#include <ctype.h>
#include <stdlib.h>
#include <strings.h>

#define WORD_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"

/* The headers whose useful parts kernels/operators/prelude.h gives. */
static const char *const given_headers[] = {"<stdint.h>", "<stdbool.h>", "<math.h>", "<float.h>"};

typedef struct {
    OperatorFile *file;
    const char *at;
    uint32_t depth;      /* in braces and parentheses */
    bool in_declaration; /* one at the top level has begun */
    bool is_function;    /* it has come to a brace that follows a parenthesis */
    const char *last;    /* the token before */
    const char *before_last;
    bool owns_abs; /* the file defines that name */
    bool has_identity, has_combine;
    Text undefines;
} Reader;

static bool is_word(const char *at, const char *word) {
    return strspn(at, WORD_CHARACTERS) == strlen(word) && strncmp(at, word, strlen(word)) == 0;
}

static void take(Reader *reader, size_t length) {
    text_add(&reader->file->plain, reader->at, length);
    text_add(&reader->file->on_device, reader->at, length);
    reader->at += length;
}

/* Measures up to the end of the line, which a backslash puts off. */
static size_t line_length(const char *at) {
    size_t length = strcspn(at, "\n");
    while (at[length] != '\0' && length > 1 && at[length - 1 - (at[length - 1] == '\r')] == '\\') {
        length += 1 + strcspn(at + length + 1, "\n");
    }
    return length;
}

/* Gives 0 where no comment starts. */
static size_t comment_length(const char *at) {
    if (at[0] != '/' || (at[1] != '*' && at[1] != '/')) {
        return 0;
    }
    const char *const end = at[1] == '*' ? strstr(at + 2, "*/") : NULL;
    return at[1] == '/' ? line_length(at) : end != NULL ? (size_t)(end + 2 - at) : strlen(at);
}

static size_t token_length(const char *at) {
    size_t length = strspn(at, WORD_CHARACTERS);
    if (*at == '"' || *at == '\'') {
        for (length = 1; at[length] != *at && at[length] != '\n' && at[length] != '\0';) {
            length += at[length] == '\\' && at[length + 1] != '\0' ? 2 : 1;
        }
        length += at[length] == *at;
    }
    return MAX(length, 1);
}

static uint32_t line_number(const Reader *reader) {
    uint32_t line = 1;
    for (const char *at = reader->file->source.text; at < reader->at; ++at) {
        line += *at == '\n';
    }
    return line;
}

/* Takes a space or a comment, if one comes next. */
static bool take_blank(Reader *reader) {
    const size_t length = MAX(comment_length(reader->at), isspace((unsigned char)*reader->at) != 0);
    take(reader, length);
    return length > 0;
}

/* NVRTC knows no compound literals. Where one starts, this gives the length of its "(item)" or "(struct pair)", and the
 * name in that; else 0. */
static size_t literal_type_length(const Reader *reader, const char **name) {
    const bool follows_name = strspn(reader->last, WORD_CHARACTERS) > 0 && !is_word(reader->last, "return");
    if (*reader->at != '(' || follows_name) {
        return 0;
    }
    *name = reader->at + 1 + strspn(reader->at + 1, " \t");
    if (is_word(*name, "struct") || is_word(*name, "union") || is_word(*name, "const")) {
        *name += strspn(*name, WORD_CHARACTERS);
        *name += strspn(*name, " \t");
    }
    const char *const end = *name + strspn(*name, WORD_CHARACTERS);
    const char *const close = end + strspn(end, " \t");
    const bool is_literal = end > *name && *close == ')' && close[1 + strspn(close + 1, " \t\r\n\\")] == '{';
    return is_literal ? (size_t)(close + 1 - reader->at) : 0;
}

static void put_both(Reader *reader, const char *text) {
    text_put(&reader->file->plain, text);
    text_put(&reader->file->on_device, text);
}

/* Whether what follows sizeof or typeof may be an int in C and a bool or a narrow integer in C++. */
static bool is_typed_otherwise(const char *at) {
    uint32_t depth = 0;
    do {
        at += strspn(at, " \t\r\n\\");
        const bool is_pair = strncmp(at, "->", 2) == 0 || ((*at == '<' || *at == '>') && at[1] == *at);
        const bool is_logical = (*at == '&' || *at == '|') && at[1] == *at;
        if (*at == '\0') {
            return false;
        }
        if ((strchr("<>=!?", *at) != NULL && !is_pair) || is_logical || is_word(at, "true") || is_word(at, "false")) {
            return true;
        }
        depth += (uint32_t)(*at == '(') - (*at == ')' && depth > 0);
        at += is_pair ? 2 : token_length(at);
    } while (depth > 0);
    return false;
}

static bool is_long_double(const Reader *reader) {
    const char *const at = reader->at;
    char *real_end = NULL;
    char *whole_end = NULL;
    if (!isdigit((unsigned char)*at) && *at != '.') {
        return (is_word(at, "double") && is_word(reader->last, "long")) ||
               (is_word(at, "long") && is_word(reader->last, "double"));
    }
    (void)strtod(at, &real_end);
    (void)strtoull(at, &whole_end, strncasecmp(at, "0x", 2) == 0 ? 16 : 10);
    return real_end > whole_end && tolower((unsigned char)*real_end) == 'l';
}

/* Refuses a token to which the compilers give different meanings, where no rewriting would help. */
static bool check_token(const Reader *reader, Error *error) {
    static const char *const compilers[] = {"__cplusplus", "__CUDA",  "__NVCC",     "__STDC__",   "__STDC_VERSION__",
                                            "__GNUC",      "__clang", "__x86_64__", "__aarch64__"};
    const char *const at = reader->at;
    const char *cause = is_long_double(reader) ? "a GPU has no long double; use double" : NULL;
    if ((is_word(at, "sizeof") || is_word(at, "typeof") || is_word(at, "__typeof__")) &&
        is_typed_otherwise(at + token_length(at))) {
        cause = "a comparison, a truth or a choice has another type in C++, which a GPU runs; name the type instead";
    }
    for (size_t i = 0; i < COUNT_OF(compilers); ++i) {
        if (strncmp(at, compilers[i], strlen(compilers[i])) == 0) {
            cause = "an operator may not ask which compiler has it, since the host must check the code that a GPU runs";
        }
    }
    return cause == NULL || FAIL(error, ERROR_SOURCE, "%s:%u: %s", reader->file->name.text, line_number(reader), cause);
}

/* These are rewritten, each on its own line:
 *   (item){1, 0}   the type keeps its columns, and on the device loses all but its name
 *   'a'            is an int, as in C
 *   abs(x)         keeps the type of x, as in C++; C's would cut it to an int */
static bool take_word(Reader *reader, Error *error) {
    if (!check_token(reader, error)) {
        return false;
    }
    const char *name = NULL;
    const size_t literal = literal_type_length(reader, &name);
    const size_t length = token_length(reader->at);
    const bool is_character =
        *reader->at == '\'' && strspn(reader->at - (reader->at > reader->file->source.text), WORD_CHARACTERS) == 0;
    if (is_word(reader->at, "abs") && !reader->owns_abs &&
        reader->at[length + strspn(reader->at + length, " \t\r\n")] == '(') {
        put_both(reader, "ss_");
    }
    reader->before_last = reader->last;
    reader->last = literal == 0 ? reader->at : name;
    if (literal == 0) {
        put_both(reader, is_character ? "(+" : "");
        take(reader, length);
        put_both(reader, is_character ? ")" : "");
        return true;
    }
    text_add(&reader->file->plain, reader->at, literal);
    text_printf(&reader->file->on_device, "%*.*s", (int32_t)literal, (int32_t)strspn(name, WORD_CHARACTERS), name);
    reader->at += literal;
    return true;
}

/* The user's macros end with the user's text. */
static bool take_directive(Reader *reader, Error *error) {
    const char *const word = reader->at + 1 + strspn(reader->at + 1, " \t");
    const char *const operand =
        word + strspn(word, WORD_CHARACTERS) + strspn(word + strspn(word, WORD_CHARACTERS), " \t");
    if (is_word(word, "define")) {
        text_printf(&reader->undefines, "#undef %.*s\n", (int32_t)strspn(operand, WORD_CHARACTERS), operand);
        reader->owns_abs |= is_word(operand, "abs");
    }
    if (!is_word(word, "include")) {
        bool ok = true;
        for (const char *end = reader->at + line_length(reader->at); ok && reader->at < end;) {
            ok = take_blank(reader) || take_word(reader, error);
        }
        return ok;
    }
    for (size_t i = 0; i < COUNT_OF(given_headers); ++i) {
        if (strncmp(operand, given_headers[i], strlen(given_headers[i])) == 0) {
            reader->at = operand + strlen(given_headers[i]);
            return true;
        }
    }
    return FAIL(error, ERROR_SOURCE,
                "%s:%u: an operator is one file, and may include only <stdint.h>, <stdbool.h>, <math.h> and <float.h>",
                reader->file->name.text, line_number(reader));
}

/* A declaration of a type alone, such as "struct pair {", takes no qualifier. */
static bool declares_type(const char *at) {
    const bool tagged = is_word(at, "struct") || is_word(at, "union") || is_word(at, "enum");
    return is_word(at, "typedef") || is_word(at, "_Static_assert") || *at == ';' ||
           (tagged && strchr("{;", at[strspn(at, WORD_CHARACTERS " \t\r\n")]) != NULL);
}

static bool take_token(Reader *reader, Error *error) {
    const char first = *reader->at;
    const bool opens_enum_type =
        first == '{' && (is_word(reader->before_last, "enum") ||
                         (is_word(reader->last, "enum") && is_word(reader->before_last, "typedef")));
    if (!reader->in_declaration && !declares_type(reader->at)) {
        text_put(&reader->file->on_device, "__device__ ");
    }
    reader->has_identity |= reader->depth == 0 && is_word(reader->at, "identity");
    reader->has_combine |= reader->depth == 0 && is_word(reader->at, "combine");
    reader->file->generates |= reader->depth == 0 && is_word(reader->at, "generate");
    reader->is_function = reader->depth == 0 && first == '{' ? *reader->last == ')' : reader->is_function;
    reader->owns_abs |= reader->depth == 0 && is_word(reader->at, "abs");
    if (!take_word(reader, error)) {
        return false;
    }
    if (opens_enum_type) { /* with no negative value, C computes with it as unsigned and C++ as an int */
        put_both(reader, short_printf("ss_negative_%td = -1, ", reader->at - reader->file->source.text).text);
    }
    reader->depth += first == '{' || *reader->last == '(';
    reader->depth -= (first == '}' || first == ')') && reader->depth > 0;
    reader->in_declaration = reader->depth > 0 || (first != ';' && !(first == '}' && reader->is_function));
    return true;
}

bool operator_text_prepare(OperatorFile *file, Error *error) {
    Reader reader = {file, file->source.text, .last = "", .before_last = ""};
    bool ok = true;
    put_both(&reader, short_printf("#line 1 \"%s\"\n", file->name.text).text);
    while (ok && *reader.at != '\0') {
        if (*reader.at == '#') {
            ok = take_directive(&reader, error);
        } else if (!take_blank(&reader)) {
            ok = take_token(&reader, error);
        }
    }
    put_both(&reader, "\n\n");
    put_both(&reader, text_string(&reader.undefines));
    ok = ok && (!(file->plain.failed || file->on_device.failed || reader.undefines.failed) || FAIL_NO_MEMORY(error));
    text_free(&reader.undefines);
    const bool is_unclosed = reader.depth > 0; /* the compiler says better what is wrong then */
    return ok && ((reader.has_identity && reader.has_combine) || is_unclosed ||
                  FAIL(error, ERROR_SOURCE, "%s must define %s", file->name.text,
                       !reader.has_identity ? "item identity(void)" : "item combine(item earlier, item later)"));
}
