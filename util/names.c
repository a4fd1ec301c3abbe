#include "util/names.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

static const char *const truths[] = {"false", "true"};
const Names TRUTH_NAMES = NAMES_OF("truth value", truths);

const char *names_at(const Names *names, uint32_t index) {
    const char *name = NULL;
    memcpy(&name, (const uint8_t *)names->rows + (size_t)index * names->stride, sizeof name);
    return name;
}

static const char *usual_name(const Alias *aliases, const char *name) {
    const char *start = name;
    for (const char *at = name; aliases != NULL && *at != '\0' && *at != '<'; ++at) {
        start = at > name && (*at == '.' || *at == ':') && isalpha((unsigned char)*name) ? at + 1 : start;
    }
    const size_t length = strcspn(start, "<");
    for (const Alias *alias = aliases; alias != NULL && alias->name != NULL; ++alias) {
        ShortText spelling;
        for (const char *cursor = alias->spellings; text_split(&cursor, " ", spelling.text, sizeof spelling.text);) {
            if (strlen(spelling.text) == length && strncasecmp(spelling.text, start, length) == 0) {
                return alias->name;
            }
        }
    }
    return name;
}

static bool find_exactly(const Names *names, const char *name, uint32_t *index) {
    for (uint32_t i = 0; i < names->count; ++i) {
        if (text_same(names_at(names, i), name)) {
            *index = i;
            return true;
        }
    }
    return false;
}

bool names_find(const Names *names, const char *name, uint32_t *index) {
    return find_exactly(names, name, index) || find_exactly(names, usual_name(names->aliases, name), index);
}

bool names_parse(const Names *names, const char *name, uint32_t *index, Error *error) {
    if (names_find(names, name, index)) {
        return true;
    }
    error_set(error, ERROR_INPUT, "unknown %s '%.60s'; choose from", names->what, name);
    for (uint32_t i = 0; i < names->count; ++i) {
        APPEND(error->message, "%s %s", i == 0 ? "" : ",", names_at(names, i));
    }
    return false;
}
