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

static bool has_alias(const Names *names, uint32_t index, const char *name) {
    const char *start = name;
    for (const char *at = name; *at != '\0' && *at != '<'; ++at) {
        start = (*at == '.' || *at == ':') && isalpha((unsigned char)*name) ? at + 1 : start;
    }
    const size_t length = strcspn(start, "<");
    const char *cursor = NULL;
    memcpy(&cursor, (const uint8_t *)names->rows + (size_t)index * names->stride + sizeof cursor, sizeof cursor);
    ShortText alias;
    while (length > 0 && text_split(&cursor, " ", alias.text, sizeof alias.text)) {
        if (strlen(alias.text) == length && strncasecmp(alias.text, start, length) == 0) {
            return true;
        }
    }
    return false;
}

bool names_find(const Names *names, const char *name, uint32_t *index) {
    for (uint32_t i = 0; i < names->count; ++i) {
        if (text_same(names_at(names, i), name) || (names->has_aliases && has_alias(names, i, name))) {
            *index = i;
            return true;
        }
    }
    return false;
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
