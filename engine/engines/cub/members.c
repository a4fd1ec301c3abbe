#include "engine/engines/cub/members.h"

#define SEPARATORS "{}, =\t\r\n"

static bool next_word(const char **cursor, ShortText *word) {
    if (*cursor != NULL) {
        *cursor += strspn(*cursor, SEPARATORS);
    }
    return text_split(cursor, SEPARATORS, word->text, sizeof word->text) && word->text[0] != '\0';
}

static ShortText without_namespace(const char *value) {
    const char *const colon = strrchr(value, ':');
    return short_printf("%s", colon != NULL ? colon + 1 : value);
}

/* CCCL 3.4's words for what later trees renamed. */
static ShortText present_name(ShortText word) {
    static const char *const renamed[][2] = {{".warpspeed", ".lookahead"},
                                             {"warpspeed", "lookahead"},
                                             {"scan_warpspeed_policy", "ScanLookaheadPolicy"},
                                             {".delay_constructor", ".lookback_delay"},
                                             {"reduce_by_key", "__reduce_by_key"},
                                             {".num_reduce_and_scan_warps", ".reduce_and_scan_warps"},
                                             {".look_ahead_items_per_thread", ".lookahead_items_per_thread"}};
    for (size_t i = 0; i < COUNT_OF(renamed); ++i) {
        word = strcmp(word.text, renamed[i][0]) == 0 ? short_printf("%s", renamed[i][1]) : word;
    }
    return word;
}

static bool names_a_type(const char *word) {
    return word[0] != '.' && strcasestr(word, "policy") != NULL;
}

bool members_parse(const char *text, Members *members, Error *error) {
    Algorithm part = ALGORITHM_LOOKBACK;
    ShortText algorithm = {""};
    ShortText word;
    members->count = 0;
    for (const char *cursor = text; next_word(&cursor, &word);) {
        ShortText value = {""};
        word = present_name(word);
        if (strcmp(word.text, ".lookback") == 0 || strstr(word.text, "LookbackPolicy") != NULL) {
            part = ALGORITHM_LOOKBACK;
        } else if (strcmp(word.text, ".lookahead") == 0 || strstr(word.text, "LookaheadPolicy") != NULL) {
            part = ALGORITHM_LOOKAHEAD;
        } else if (names_a_type(word.text) || strcmp(word.text, ".lookback_delay") == 0 ||
                   strcmp(word.text, ".block") == 0) {
            continue;
        } else if (strcmp(word.text, "return") == 0) {
            return FAIL(error, ERROR_INPUT,
                        "an initialiser does not name its members; give the variant's name from its comment");
        } else if (word.text[0] != '.' || !next_word(&cursor, &value)) {
            return FAIL(error, ERROR_INPUT, "'%s' in CUB's policy is not of the form .member = value", word.text);
        } else if (strcmp(word.text, ".algorithm") == 0) {
            algorithm = present_name(without_namespace(value.text));
        } else if (members->count == MOST_MEMBERS) {
            return FAIL(error, ERROR_INPUT, "CUB's policy has more than %d members", MOST_MEMBERS);
        } else {
            members->items[members->count++] =
                (Member){part, short_printf("%s", word.text + 1), present_name(without_namespace(value.text))};
        }
    }
    uint32_t index = part;
    const bool ok = algorithm.text[0] == '\0' || names_parse(&ALGORITHM_NAMES, algorithm.text, &index, error);
    members->algorithm = (Algorithm)index;
    return ok;
}

/* NULL if it has no such member. */
static const char *members_find(const Members *members, Algorithm part, const char *name) {
    for (uint32_t i = 0; i < members->count; ++i) {
        if (members->items[i].part == part && strcmp(members->items[i].name.text, name) == 0) {
            return members->items[i].value.text;
        }
    }
    return NULL;
}

static bool is_set(const char *value) {
    return strcmp(value, "0") != 0 && strcmp(value, "none") != 0 && strcmp(value, "false") != 0;
}

static void note(Text *how, const Member *member, bool runs, const char *old, const char *new) {
    text_printf(how, "%s%s%s%s from %s to %s", how->length > 0 ? ", " : "", runs ? "" : "unused ",
                runs ? "" : short_printf("%s ", names_at(&ALGORITHM_NAMES, member->part)).text, member->name.text, old,
                new);
}

static void list_changes(const Members *old, const Members *new, Text *how) {
    if (old->algorithm != new->algorithm) {
        text_printf(how, "%s to %s", names_at(&ALGORITHM_NAMES, old->algorithm),
                    names_at(&ALGORITHM_NAMES, new->algorithm));
        return;
    }
    for (const Member *member = new->items; member < new->items + new->count; ++member) {
        const char *const before = members_find(old, member->part, member->name.text);
        const bool runs = member->part == new->algorithm;
        if (before != NULL ? strcmp(before, member->value.text) != 0 : runs && is_set(member->value.text)) {
            note(how, member, runs, before != NULL ? before : "absent", member->value.text);
        }
    }
    for (const Member *member = old->items; member < old->items + old->count; ++member) {
        if (member->part == old->algorithm && is_set(member->value.text) &&
            members_find(new, member->part, member->name.text) == NULL) {
            note(how, member, true, member->value.text, "absent");
        }
    }
}

bool members_differ(const char *old, const char *new, Text *how) {
    Members members[2];
    Text changes = {0};
    Error ignored;
    if (strcmp(old, new) == 0) {
        return false;
    }
    if (members_parse(old, &members[0], &ignored) && members_parse(new, &members[1], &ignored)) {
        list_changes(&members[0], &members[1], &changes);
    } else {
        text_put(&changes, "another text");
    }
    const bool differ = changes.length > 0 || changes.failed;
    if (how != NULL) {
        text_put(how, text_string(&changes));
    }
    text_free(&changes);
    return differ;
}
