#include "tuning/problem/operator_text.h"

#include <ctype.h>

#define WORD_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"

/* The headers whose useful parts kernels/operators/prelude.h gives. */
static const char *const given_headers[] = {"<stdint.h>", "<stdbool.h>", "<math.h>", "<float.h>"};
typedef enum { FUNCTION_IDENTITY, FUNCTION_COMBINE, FUNCTION_GENERATE, FUNCTION_COUNT } FunctionId;
static const char *const functions[FUNCTION_COUNT] = {"identity", "combine", "generate"};

typedef struct {
    OperatorFile *file;
    const char *at;
    uint32_t depth;      /* in braces and parentheses */
    bool in_declaration; /* one at the top level has begun */
    bool is_function;    /* it has come to a brace that follows a parenthesis */
    const char *last;    /* the token before */
    bool found[FUNCTION_COUNT];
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

/* Up to the end of the line, which a backslash puts off. */
static size_t line_length(const char *at) {
    size_t length = strcspn(at, "\n");
    while (at[length] != '\0' && length > 1 && at[length - 1 - (at[length - 1] == '\r')] == '\\') {
        length += 1 + strcspn(at + length + 1, "\n");
    }
    return length;
}

/* 0 where none starts. */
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

/* A space or a comment, if one comes next. */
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

/* A compound literal's type keeps its columns, and on the device loses all but its name. */
static void take_word(Reader *reader) {
    const char *name = NULL;
    const size_t length = literal_type_length(reader, &name);
    reader->last = reader->at;
    if (length == 0) {
        take(reader, token_length(reader->at));
        return;
    }
    text_add(&reader->file->plain, reader->at, length);
    text_printf(&reader->file->on_device, "%*.*s", (int32_t)length, (int32_t)strspn(name, WORD_CHARACTERS), name);
    reader->at += length;
    reader->last = name;
}

/* The user's macros end with the user's text. */
static bool take_directive(Reader *reader, Error *error) {
    const char *const word = reader->at + 1 + strspn(reader->at + 1, " \t");
    const char *const operand =
        word + strspn(word, WORD_CHARACTERS) + strspn(word + strspn(word, WORD_CHARACTERS), " \t");
    if (is_word(word, "define")) {
        text_printf(&reader->undefines, "#undef %.*s\n", (int32_t)strspn(operand, WORD_CHARACTERS), operand);
    }
    if (!is_word(word, "include")) {
        for (const char *end = reader->at + line_length(reader->at); reader->at < end;) {
            if (!take_blank(reader)) {
                take_word(reader);
            }
        }
        return true;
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

static void take_token(Reader *reader) {
    const char first = *reader->at;
    if (!reader->in_declaration && !declares_type(reader->at)) {
        text_put(&reader->file->on_device, "__device__ ");
    }
    for (size_t i = 0; reader->depth == 0 && i < FUNCTION_COUNT; ++i) {
        reader->found[i] |= is_word(reader->at, functions[i]);
    }
    reader->is_function = reader->depth == 0 && first == '{' ? *reader->last == ')' : reader->is_function;
    take_word(reader);
    reader->depth += first == '{' || *reader->last == '(';
    reader->depth -= (first == '}' || first == ')') && reader->depth > 0;
    reader->in_declaration = reader->depth > 0 || (first != ';' && !(first == '}' && reader->is_function));
}

bool operator_text_prepare(OperatorFile *file, Error *error) {
    Reader reader = {file, file->source.text, .last = ""};
    Text *const texts[] = {&file->plain, &file->on_device};
    bool ok = true;
    for (size_t i = 0; i < COUNT_OF(texts); ++i) {
        text_printf(texts[i], "#line 1 \"%s\"\n", file->name.text);
    }
    while (ok && *reader.at != '\0') {
        if (*reader.at == '#') {
            ok = take_directive(&reader, error);
        } else if (!take_blank(&reader)) {
            take_token(&reader);
        }
    }
    for (size_t i = 0; i < COUNT_OF(texts); ++i) {
        text_printf(texts[i], "\n\n%s", text_string(&reader.undefines));
        ok = ok && ((!texts[i]->failed && !reader.undefines.failed) || FAIL_NO_MEMORY(error));
    }
    text_free(&reader.undefines);
    file->generates = reader.found[FUNCTION_GENERATE];
    const bool is_unclosed = reader.depth > 0; /* the compiler says better what is wrong then */
    return ok &&
           ((reader.found[FUNCTION_IDENTITY] && reader.found[FUNCTION_COMBINE]) || is_unclosed ||
            FAIL(error, ERROR_SOURCE, "%s must define %s", file->name.text,
                 !reader.found[FUNCTION_IDENTITY] ? "item identity(void)" : "item combine(item earlier, item later)"));
}
