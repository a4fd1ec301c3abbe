#include "engine/engines/cub/tokens.h"

#include "util/hash.h"

#include <ctype.h>
#include <inttypes.h>

static bool starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

static bool ends_with(const Text *text, const char *end) {
    return text->length >= strlen(end) && strcmp(text->bytes + text->length - strlen(end), end) == 0;
}

/* As in gcc, a line ends with LF, CR or both, a NUL is a space, and a backslash joins two lines even if spaces follow
 * it. Returns whether any were joined. */
static bool join_lines(const Text *source, Text *lines) {
    const char *at = text_string(source);
    const char *const end = at + source->length;
    bool joined = false;
    for (at += starts_with(at, "\xEF\xBB\xBF") ? 3 : 0; at < end;) {
        const size_t plain = strcspn(at, "\\\r");
        text_add(lines, at, plain);
        at += plain;
        const char *ending = at + (*at == '\\');
        while (*at == '\\' && ending < end && strchr(" \t\f\v", *ending) != NULL) {
            ++ending;
        }
        if (*ending == '\r' || *ending == '\n') {
            joined |= *at == '\\';
            text_put(lines, *at == '\\' ? "" : "\n");
            at = ending + 1 + starts_with(ending, "\r\n");
        } else if (at < end) {
            text_put(lines, *at++ == '\\' ? "\\" : " ");
        }
    }
    return joined;
}

static bool is_of_word(char c) {
    return isalnum((unsigned char)c) || c == '_' || c == '$' || c == '\\' || (unsigned char)c > 127;
}

static const char *end_of_word(const char *at) {
    while (is_of_word(*at)) {
        ++at;
    }
    return at;
}

static const char *end_of_number(const char *at) {
    for (++at; is_of_word(*at) || *at == '.' || (*at == '\'' && (isalnum((unsigned char)at[1]) || at[1] == '_')) ||
               ((*at == '+' || *at == '-') && strchr("eEpP", at[-1]) != NULL);) {
        ++at;
    }
    return at;
}

static bool is_raw_string(const char *at) {
    at += starts_with(at, "u8") ? 2 : *at == 'u' || *at == 'U' || *at == 'L';
    return at[0] == 'R' && at[1] == '"';
}

static const char *end_of_raw_string(const char *quote) {
    const ShortText closing = short_printf(")%.*s\"", (int32_t)strcspn(quote + 1, "("), quote + 1);
    const char *const end = strstr(quote + 1, closing.text);
    return end != NULL ? end + strlen(closing.text) : strchr(quote, '\0');
}

/* A lone quote, as in a message of #error, ends with its line. */
static const char *end_of_literal(const char *quote) {
    const char *end = quote + 1;
    while (*end != '\0' && *end != '\n' && *end != *quote) {
        end += *end == '\\' && end[1] != '\0' && end[1] != '\n' ? 2 : 1;
    }
    return end + (*end == *quote);
}

static const char *end_of_punctuator(const char *at) {
    static const char *const longest_first[] = {
        "%:%:", "<<=", ">>=", "<=>", "->*", "...", "::", "++", "--", "->", ".*", "<<", ">>", "&&", "||", "##", "<:",
        ":>",   "<%",  "%>",  "%:",  "+=",  "-=",  "*=", "/=", "%=", "^=", "&=", "|=", "==", "!=", "<=", ">="};
    if (starts_with(at, "<::") && at[3] != ':' && at[3] != '>') { /* C++ makes this exception for templates */
        return at + 1;
    }
    for (size_t i = 0; ispunct((unsigned char)at[1]) && i < COUNT_OF(longest_first); ++i) {
        if (*at == *longest_first[i] && starts_with(at, longest_first[i])) {
            return at + strlen(longest_first[i]);
        }
    }
    return at + 1;
}

/* A header's name holds no comment and no escape. */
static bool expects_header(const Text *directives) {
    static const char *const leads[] = {"#include", "#include_next", "#import", "__has_include(",
                                        "__has_include_next("};
    bool expects = false;
    for (size_t i = 0; i < COUNT_OF(leads); ++i) {
        expects |= ends_with(directives, leads[i]);
    }
    return expects;
}

/* A literal's prefix and suffix are part of it. */
static const char *end_of_token(const char *at, const Text *directives) {
    if ((*at == '<' || *at == '"') && expects_header(directives)) {
        const char *const end = at + 1 + strcspn(at + 1, *at == '<' ? ">\n" : "\"\n");
        return end + (*end == '>' || *end == '"');
    }
    if (isdigit((unsigned char)at[*at == '.'])) {
        return end_of_number(at);
    }
    const char *const end = end_of_word(at);
    if (*end == '"' || *end == '\'') {
        return end_of_word(is_raw_string(at) ? end_of_raw_string(end) : end_of_literal(end));
    }
    return end > at ? end : end_of_punctuator(at);
}

/* Past spaces and comments, up to the end of the line. */
static const char *skip_blanks(const char *at) {
    for (at += strspn(at, " \t\f\v"); at[0] == '/' && (at[1] == '/' || at[1] == '*'); at += strspn(at, " \t\f\v")) {
        const char *const end = at[1] == '*' ? strstr(at + 2, "*/") : NULL;
        at = at[1] == '/' ? strchrnul(at, '\n') : end != NULL ? end + 2 : strchr(at, '\0');
    }
    return at;
}

/* Returns the line's end. Only a directive keeps its line, and only a macro's parameters show that no space precedes
 * them. */
static const char *read_line(const char *at, Tokens *tokens, bool *has_raw_string) {
    at = skip_blanks(at);
    const bool is_directive = *at == '#' || starts_with(at, "%:");
    bool defines = false;
    text_put(&tokens->code, is_directive ? "\n" : "");
    for (uint32_t count = 0; *at != '\n' && *at != '\0'; ++count) {
        const char *const end = end_of_token(at, &tokens->directives);
        *has_raw_string |= is_raw_string(at);
        text_add(&tokens->code, at, (size_t)(end - at));
        text_add(&tokens->code, " ", !(defines && count == 2 && *end == '('));
        if (is_directive) {
            defines |= count == 1 && starts_with(at, "define");
            text_add(&tokens->directives, count == 0 ? "#" : at, count == 0 ? 1 : (size_t)(end - at));
        }
        at = skip_blanks(end);
    }
    if (is_directive) {
        text_put(&tokens->code, "\n");
        text_put(&tokens->directives, "\n");
    }
    return at;
}

Tokens tokens_read(const Text *source) {
    Tokens tokens = {{0}};
    Text lines = {0};
    bool has_raw_string = false;
    const bool joined = join_lines(source, &lines);
    for (const char *at = text_string(&lines); *at != '\0'; at += *at == '\n') {
        at = read_line(at, &tokens, &has_raw_string);
    }
    /* A literal keeps a NUL, and a raw string undoes a join. Both are rare, so every byte of such a file counts. */
    if ((has_raw_string && joined) || strlen(text_string(source)) < source->length) {
        text_printf(&tokens.code, "\n%" PRIx64, hash_bytes(0, source->bytes, source->length));
    }
    tokens.code.failed |= lines.failed || tokens.directives.failed;
    text_free(&lines);
    return tokens;
}

void tokens_free(Tokens *tokens) {
    text_free(&tokens->code);
    text_free(&tokens->directives);
}

Path included_name(const char *from, const char *name, size_t length) {
    Path whole;
    FORMAT(whole.text, "%.*s%.*s", (int32_t)(path_name(from) - from), from, (int32_t)length, name);
    Path path = {""};
    for (char *rest = whole.text; rest != NULL;) {
        const char *const step = strsep(&rest, "/");
        const size_t last = (size_t)(path_name(path.text) - path.text);
        if (strcmp(step, "..") == 0 && path.text[0] != '\0' && strcmp(path.text + last, "..") != 0) {
            path.text[last - (last > 0)] = '\0';
        } else if (*step != '\0' && strcmp(step, ".") != 0) {
            APPEND(path.text, "%s%s", path.text[0] != '\0' ? "/" : "", step);
        }
    }
    return path;
}
