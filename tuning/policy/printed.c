#include "tuning/policy/printed.h"

#include <strings.h>

#define SEPARATORS "{}, =\t\r\n"

enum { NO_KNOB = KNOB_COUNT };

static const struct {
    const char *name;
    Algorithm part;
    uint32_t knob;      /* a KnobId, or NO_KNOB for one that only CUB has */
    const char *prefix; /* of its enumerators */
} members[] = {
    {"threads_per_block", ALGORITHM_LOOKBACK, KNOB_THREADS, ""},
    {"items_per_thread", ALGORITHM_LOOKBACK, KNOB_ITEMS, ""},
    {"load_algorithm", ALGORITHM_LOOKBACK, KNOB_LOAD, "BLOCK_LOAD_"},
    {"load_modifier", ALGORITHM_LOOKBACK, KNOB_LOAD_MODIFIER, "LOAD_"},
    {"store_algorithm", ALGORITHM_LOOKBACK, KNOB_STORE, "BLOCK_STORE_"},
    {"scan_algorithm", ALGORITHM_LOOKBACK, NO_KNOB, "BLOCK_SCAN_"},
    {"_load_prefetch", ALGORITHM_LOOKBACK, NO_KNOB, ""},
    {"kind", ALGORITHM_LOOKBACK, KNOB_DELAY, "__"},
    {"delay", ALGORITHM_LOOKBACK, KNOB_DELAY_NS, ""},
    {"l2_write_latency", ALGORITHM_LOOKBACK, KNOB_L2_WRITE_NS, ""},
    {"reduce_and_scan_warps", ALGORITHM_LOOKAHEAD, KNOB_LA_WARPS, ""},
    {"compute_warps", ALGORITHM_LOOKAHEAD, KNOB_LA_WARPS, ""},
    {"items_per_thread", ALGORITHM_LOOKAHEAD, KNOB_LA_ITEMS, ""},
    {"lookahead_items_per_thread", ALGORITHM_LOOKAHEAD, KNOB_LA_WINDOW, ""},
    {"poll_items_per_thread", ALGORITHM_LOOKAHEAD, KNOB_LA_WINDOW, ""},
    {"lookahead_stages", ALGORITHM_LOOKAHEAD, NO_KNOB, ""},
    {"block_idx_stages", ALGORITHM_LOOKAHEAD, NO_KNOB, ""},
    {"key_ring_stages", ALGORITHM_LOOKAHEAD, NO_KNOB, ""},
    {"pos_ring_stages", ALGORITHM_LOOKAHEAD, NO_KNOB, ""},
    {"dense_poll_items_per_thread", ALGORITHM_LOOKAHEAD, NO_KNOB, ""},
    {"dense_mode_runs_per_tile", ALGORITHM_LOOKAHEAD, NO_KNOB, ""},
    {"flag_staging_threshold", ALGORITHM_LOOKAHEAD, NO_KNOB, ""},
};

typedef struct {
    Algorithm part; /* whose members are being read */
    ShortText algorithm;
    ShortText values[KNOB_COUNT];
    PolicyText extra;
    ShortText block_scan, prefetch;
} Printed;

bool printed_is_policy(const char *text) {
    return strchr(text, '{') != NULL;
}

static bool next_word(const char **cursor, ShortText *word) {
    if (*cursor != NULL) {
        *cursor += strspn(*cursor, SEPARATORS);
    }
    return text_split(cursor, SEPARATORS, word->text, sizeof word->text) && word->text[0] != '\0';
}

static const char *unqualified(const char *value, const char *prefix) {
    const char *const colon = strrchr(value, ':');
    value = colon != NULL ? colon + 1 : value;
    return value + (strncasecmp(value, prefix, strlen(prefix)) == 0 ? strlen(prefix) : 0);
}

static bool set_member(Printed *printed, const char *name, const char *text, Error *error) {
    for (size_t i = 0; i < COUNT_OF(members); ++i) {
        if (members[i].part != printed->part || strcmp(members[i].name, name) != 0) {
            continue;
        }
        const char *const value = unqualified(text, members[i].prefix);
        if (members[i].knob != NO_KNOB && printed->values[members[i].knob].text[0] != '\0') {
            return FAIL(error, ERROR_INPUT, "the policy gives .%s twice", name);
        }
        if (members[i].knob != NO_KNOB) {
            FORMAT(printed->values[members[i].knob].text, "%s", value);
        } else if (printed->part == ALGORITHM_LOOKAHEAD) {
            APPEND(printed->extra.text, "%s%s=%s", printed->extra.text[0] != '\0' ? ";" : "", name, value);
        } else {
            *(name[0] == '_' ? &printed->prefetch : &printed->block_scan) = short_printf("%s", value);
        }
        return true;
    }
    return FAIL(error, ERROR_INPUT, "CUB's %s policy has no member .%s", names_at(&ALGORITHM_NAMES, printed->part),
                name);
}

static bool read_members(const char *text, Printed *printed, Error *error) {
    ShortText word;
    for (const char *cursor = text; next_word(&cursor, &word);) {
        const char *const name = word.text + 1;
        ShortText value = {""};
        if (strcmp(word.text, ".lookback") == 0 || strstr(word.text, "LookbackPolicy") != NULL) {
            printed->part = ALGORITHM_LOOKBACK;
        } else if (strcmp(word.text, ".lookahead") == 0 || strstr(word.text, "LookaheadPolicy") != NULL) {
            printed->part = ALGORITHM_LOOKAHEAD;
        } else if (strstr(word.text, "Policy") != NULL || strcmp(word.text, ".lookback_delay") == 0) {
            continue;
        } else if (word.text[0] != '.' || !next_word(&cursor, &value)) {
            return FAIL(error, ERROR_INPUT, "'%s' in CUB's policy is not of the form .member = value", word.text);
        } else if (strcmp(name, "algorithm") == 0) {
            FORMAT(printed->algorithm.text, "%s", unqualified(value.text, ""));
        } else if (!set_member(printed, name, value.text, error)) {
            return false;
        }
    }
    return true;
}

/* CUB prints a part that it leaves unset as zeros. */
bool printed_parse(const char *text, Policy *policy, PolicyText *extra, Error *error) {
    static const KnobId sizes[ALGORITHM_COUNT] = {KNOB_THREADS, KNOB_LA_WARPS};
    Printed printed = {0};
    const char *texts[KNOB_COUNT];
    if (!read_members(text, &printed, error)) {
        return false;
    }
    uint32_t algorithm = printed.part;
    if (printed.algorithm.text[0] != '\0' &&
        !names_parse(&ALGORITHM_NAMES, printed.algorithm.text, &algorithm, error)) {
        return false;
    }
    if (algorithm == ALGORITHM_LOOKBACK && printed.block_scan.text[0] != '\0' &&
        !text_same(printed.block_scan.text, "warp_scans")) {
        return FAIL(error, ERROR_INPUT,
                    "scan_algorithm %s has no counterpart here, where blocks scan as BLOCK_SCAN_WARP_SCANS does",
                    printed.block_scan.text);
    }
    if (printed.prefetch.text[0] != '\0' && !text_same(printed.prefetch.text, "none")) {
        return FAIL(error, ERROR_INPUT, "_load_prefetch %s has no counterpart here", printed.prefetch.text);
    }
    for (KnobId id = 0; id < KNOB_COUNT; ++id) {
        texts[id] = printed.values[id].text;
    }
    *policy = (Policy){.algorithm = (Algorithm)algorithm};
    *extra = algorithm == ALGORITHM_LOOKAHEAD ? printed.extra : (PolicyText){""};
    for (Algorithm part = 0; part < ALGORITHM_COUNT; ++part) {
        const bool set = *texts[sizes[part]] != '\0' && strcmp(texts[sizes[part]], "0") != 0;
        if ((set || part == algorithm) && !policy_set_part(policy, part, texts, error)) {
            return false;
        }
    }
    return true;
}
