#include "engine/engines/cub/printed.h"

#include "engine/engines/cub/calls.h"
#include "engine/engines/cub/members.h"

#include <ctype.h>
#include <strings.h>

enum { NO_KNOB = KNOB_COUNT };

static const struct {
    const char *name;
    Algorithm part;
    uint32_t knob;      /* a KnobId, or NO_KNOB for one that only CUB has */
    const char *prefix; /* of its enumerators */
    const char *usual;  /* of a lookback member that only CUB has: the one value that has a counterpart here */
    bool is_detail;     /* with another value, the rest is still the same policy */
} known[] = {
    {"threads_per_block", ALGORITHM_LOOKBACK, KNOB_THREADS, ""},
    {"items_per_thread", ALGORITHM_LOOKBACK, KNOB_ITEMS, ""},
    {"load_algorithm", ALGORITHM_LOOKBACK, KNOB_LOAD, "BLOCK_LOAD_"},
    {"load_modifier", ALGORITHM_LOOKBACK, KNOB_LOAD_MODIFIER, "LOAD_"},
    {"store_algorithm", ALGORITHM_LOOKBACK, KNOB_STORE, "BLOCK_STORE_"},
    {"scan_algorithm", ALGORITHM_LOOKBACK, NO_KNOB, "BLOCK_SCAN_", "warp_scans"},
    {"store_with_time_slicing", ALGORITHM_LOOKBACK, NO_KNOB, "", "0", true},
    {"_load_prefetch", ALGORITHM_LOOKBACK, NO_KNOB, "", "none", true},
    {"max_segments_per_block", ALGORITHM_LOOKBACK, NO_KNOB, "", "512", true},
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

bool printed_is_policy(const char *text) {
    return text[strcspn(text, "({")] == '{';
}

static ShortText plain_value(const char *value, const char *prefix) {
    ShortText plain =
        short_printf("%s", value + (strncasecmp(value, prefix, strlen(prefix)) == 0 ? strlen(prefix) : 0));
    for (char *at = plain.text; *at != '\0'; ++at) {
        *at = (char)tolower((unsigned char)*at);
    }
    return plain;
}

/* Whatever has no counterpart here goes into `extra`, and the first such thing into `strange`. */
static void take_member(Printed *printed, const Member *member, Error *strange) {
    const char *const name = member->name.text;
    size_t i = 0;
    while (i < COUNT_OF(known) && (known[i].part != member->part || strcmp(known[i].name, name) != 0)) {
        ++i;
    }
    const bool is_known = i < COUNT_OF(known);
    const bool runs = member->part == printed->policy.algorithm;
    const ShortText value = plain_value(member->value.text, is_known ? known[i].prefix : "");
    const bool has_usual = is_known && known[i].usual != NULL;
    Error error = {0};
    if (is_known && known[i].knob != NO_KNOB) {
        if (printed->knobs[known[i].knob].text[0] != '\0') {
            error_set(&error, ERROR_INPUT, "the policy gives .%s twice", name);
        }
        printed->knobs[known[i].knob] = value;
    } else if (runs && !(has_usual && strcmp(value.text, known[i].usual) == 0)) {
        APPEND(printed->extra.text, "%s%s=%s", printed->extra.text[0] != '\0' ? ";" : "", name, value.text);
        if (has_usual && !known[i].is_detail) {
            error_set(&error, ERROR_INPUT, "%s %s has no counterpart here, where it is always %s", name,
                      member->value.text, known[i].usual);
        }
    }
    if (!is_known) {
        error_set(&error, ERROR_INPUT, "CUB's %s policy has no member .%s", names_at(&ALGORITHM_NAMES, member->part),
                  name);
    }
    *strange = strange->kind != ERROR_NONE ? *strange : error;
}

/* CUB prints a part that it leaves unset as zeros. */
static void take_part(Printed *printed, Algorithm part, Error *strange) {
    static const KnobId sizes[ALGORITHM_COUNT] = {KNOB_THREADS, KNOB_LA_WARPS};
    const char *const size = printed->knobs[sizes[part]].text;
    const bool set = part == printed->policy.algorithm || (*size != '\0' && strcmp(size, "0") != 0);
    const char *texts[KNOB_COUNT];
    Error error;
    for (KnobId id = 0; id < KNOB_COUNT; ++id) {
        printed->knobs[id] = set || KNOBS[id].part != part ? printed->knobs[id] : (ShortText){""};
        texts[id] = printed->knobs[id].text;
    }
    if (!set || policy_set_part(&printed->policy, part, texts, &error)) {
        return;
    }
    *strange = strange->kind != ERROR_NONE ? *strange : error;
    for (KnobId id = 0; id < KNOB_COUNT; ++id) {
        uint64_t number = 0;
        if (KNOBS[id].part == part && KNOBS[id].choices == NULL && text_to_u64(texts[id], &number)) {
            knob_set(&printed->policy, id, (uint32_t)number);
        }
    }
}

bool printed_read(const char *text, Printed *printed, Error *error) {
    Members members;
    *printed = (Printed){0};
    if (!members_parse(text, &members, error)) {
        return false;
    }
    printed->policy.algorithm = members.algorithm;
    for (uint32_t i = 0; i < members.count; ++i) {
        take_member(printed, &members.items[i], &printed->strange);
    }
    for (Algorithm part = 0; part < ALGORITHM_COUNT; ++part) {
        take_part(printed, part, &printed->strange);
    }
    return true;
}

Printed printed_of(const char *text) {
    Printed printed;
    (void)printed_read(text, &printed, &(Error){0});
    return printed;
}

PolicyText printed_text(const Printed *printed, Primitive primitive) {
    PolicyText result;
    char separator = ':';
    FORMAT(result.text, "%s", names_at(&ALGORITHM_NAMES, printed->policy.algorithm));
    for (KnobId id = 0; id < KNOB_COUNT; ++id) {
        const char *const value = printed->knobs[id].text;
        if (KNOBS[id].part == printed->policy.algorithm && knob_applies(id, primitive) && !KNOBS[id].is_only_ours) {
            APPEND(result.text, "%c%s=%s", separator, KNOBS[id].name,
                   *value != '\0' ? value : knob_text(&printed->policy, id).text);
            separator = ',';
        }
    }
    const FullPolicy whole = full_policy(&CUB_KNOBS, printed->policy, printed->extra.text);
    full_policy_append(&CUB_KNOBS, &whole, primitive, ",", &result);
    return result;
}

bool printed_parse(const char *text, Policy *policy, PolicyText *extra, Error *error) {
    Printed printed;
    if (!printed_read(text, &printed, error)) {
        return false;
    }
    *policy = printed.policy;
    *extra = printed.extra;
    *error = printed.strange;
    return printed.strange.kind == ERROR_NONE;
}
