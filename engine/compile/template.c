#include "engine/compile/template.h"

#include "util/files.h"
#include "util/memory.h"

#include <assert.h>
#include <stdarg.h>
#include <stdio.h>

/* Generated from the .in files of engine/. It ends with an empty entry. */
extern const EmbeddedFile TEMPLATE_FILES[];

typedef struct {
    ShortText name;
    Text text;
} Value;

void values_take(Values *values, const char *name, Text *text) {
    const Value value = {short_printf("%s", name), *text};
    LIST_PUSH(&values->all, value);
    *text = (Text){0};
}

void values_set(Values *values, const char *name, const char *format, ...) {
    char formatted[ERROR_MESSAGE_BYTES];
    Text text = {0};
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(formatted, sizeof formatted, format, arguments);
    va_end(arguments);
    text_put(&text, formatted);
    values_take(values, name, &text);
}

void values_set_if(Values *values, const char *name, bool holds) {
    if (holds) {
        values_take(values, name, &(Text){0});
    }
}

const char *values_get(const Values *values, const char *name) {
    for (size_t i = values->all.count; i-- > 0;) {
        const Value *const value = LIST_AT(&values->all, const Value, i);
        if (strcmp(value->name.text, name) == 0) {
            return text_string(&value->text);
        }
    }
    return NULL;
}

void values_free(Values *values) {
    for (size_t i = 0; i < values->all.count; ++i) {
        text_free(&LIST_AT(&values->all, Value, i)->text);
    }
    list_free(&values->all);
}

static bool holds(const Values *values, const char *words) {
    bool all = true;
    for (ShortText word; text_split(&words, " ", word.text, sizeof word.text);) {
        const char *choices = word.text;
        bool any = false;
        for (ShortText choice; text_split(&choices, "|", choice.text, sizeof choice.text);) {
            const bool negated = choice.text[0] == '!';
            any |= (values_get(values, choice.text + negated) != NULL) != negated;
        }
        all &= any;
    }
    return all;
}

/* `item` comes before a name that starts with a dot. */
static void put_line(const Values *values, const char *item, const char *line, Text *out) {
    for (const char *mark = NULL; (mark = strstr(line, "${")) != NULL; line = strchr(mark, '}') + 1) {
        const ShortText name =
            short_printf("%s%.*s", mark[2] == '.' ? item : "", (int32_t)strcspn(mark + 2, "}"), mark + 2);
        const char *const value = values_get(values, name.text);
        assert(value != NULL);
        text_add(out, line, (size_t)(mark - line));
        text_put(out, value);
    }
    text_printf(out, "%s\n", line);
}

static void put_each(const Values *values, const char *list, Text *out) {
    const int32_t length = (int32_t)strcspn(list, ":");
    for (uint32_t i = 0; values_get(values, short_printf("%.*s%u.name", length, list, i).text) != NULL; ++i) {
        put_line(values, short_printf("%.*s%u", length, list, i).text, list + length + strlen(": "), out);
    }
}

/* The state of one @if. An @if within a branch that is left out starts as finished. */
typedef enum { BRANCH_TAKEN, BRANCH_AWAITED, BRANCH_FINISHED } Branch;

static const char *after(const char *line, const char *directive) {
    return strncmp(line, directive, strlen(directive)) == 0 ? line + strlen(directive) : NULL;
}

static Branch next_branch(const Values *values, Branch branch, const char *words) {
    return branch != BRANCH_AWAITED                 ? BRANCH_FINISHED
           : *words == '\0' || holds(values, words) ? BRANCH_TAKEN
                                                    : BRANCH_AWAITED;
}

static void fill_lines(const Values *values, char *lines, Text *out) {
    enum { DEEPEST = 8 };
    Branch branches[DEEPEST] = {BRANCH_TAKEN};
    uint32_t depth = 0;
    for (const char *line = NULL, *rest = NULL; (line = text_take_line(&lines)) != NULL;) {
        const bool is_taken = branches[depth] == BRANCH_TAKEN;
        if ((rest = after(line, "@if ")) != NULL && depth + 1 < DEEPEST) {
            branches[++depth] = next_branch(values, is_taken ? BRANCH_AWAITED : BRANCH_FINISHED, rest);
        } else if ((rest = after(line, "@elif ")) != NULL || (rest = after(line, "@else")) != NULL) {
            branches[depth] = next_branch(values, branches[depth], rest);
        } else if (after(line, "@end") != NULL && depth > 0) {
            --depth;
        } else if (is_taken && (rest = after(line, "@each ")) != NULL) {
            put_each(values, rest, out);
        } else if (is_taken) {
            put_line(values, "", line, out);
        }
    }
}

void template_fill(Values *values, const char *name, const char *file) {
    Text lines = {0};
    Text filled = {0};
    for (const EmbeddedFile *each = TEMPLATE_FILES; each->name != NULL; ++each) {
        text_put(&lines, strcmp(each->name, file) == 0 ? each->text : "");
    }
    fill_lines(values, lines.bytes, &filled);
    filled.length -= filled.length > 0; /* the line that takes it ends it */
    text_put(&filled, "");
    text_free(&lines);
    values_take(values, name, &filled);
}
