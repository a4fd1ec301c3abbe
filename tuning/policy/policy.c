#include "tuning/policy/policy.h"

static const char *const accesses[] = {"direct", "warp_transpose"};
static const char *const modifiers[] = {"default", "ca", "ldg"};
static const char *const grids[] = {"ticketed", "resident"};
static const char *const copies[] = {"auto", "bulk", "async"};
static const char *const delays[] = {
    "no_delay",
    "fixed_delay",
    "exponential_backoff",
    "exponential_backoff_jitter",
    "exponential_backoff_jitter_window",
    "exponential_backon_jitter_window",
    "exponential_backon_jitter",
    "exponential_backon",
    "reduce_by_key",
};

static const Names load_names = NAMES_OF("load", accesses);
static const Names store_names = NAMES_OF("store", accesses);
static const Names modifier_names = NAMES_OF("load_modifier", modifiers);
static const Names grid_names = NAMES_OF("grid", grids);
static const Names copy_names = NAMES_OF("copy", copies);
static const Names delay_names = NAMES_OF("delay", delays);

_Static_assert(sizeof(Access) == sizeof(uint32_t), "knobs are read and written as 32-bit words");

#define LOOKBACK(field) #field, #field, ALGORITHM_LOOKBACK, offsetof(Policy, lookback.field)
#define LOOKAHEAD(field) "la_" #field, #field, ALGORITHM_LOOKAHEAD, offsetof(Policy, lookahead.field)

const Knob KNOBS[KNOB_COUNT] = {
    [KNOB_THREADS] = {LOOKBACK(threads), NULL, 32, 1024, 32, NULL},
    [KNOB_ITEMS] = {LOOKBACK(items), NULL, 1, 256, 1, NULL},
    [KNOB_LOAD] = {LOOKBACK(load), &load_names, 0, ACCESS_WARP_TRANSPOSE, 1, "warp_transpose"},
    [KNOB_LOAD_MODIFIER] = {LOOKBACK(load_modifier), &modifier_names, 0, MODIFIER_LDG, 1, "default"},
    [KNOB_STORE] = {LOOKBACK(store), &store_names, 0, ACCESS_WARP_TRANSPOSE, 1, "warp_transpose"},
    [KNOB_DELAY] = {LOOKBACK(delay), &delay_names, 0, DELAY_REDUCE_BY_KEY, 1, "no_delay"},
    [KNOB_DELAY_NS] = {LOOKBACK(delay_ns), NULL, 0, 1000000, 1, "0"},
    [KNOB_L2_WRITE_NS] = {LOOKBACK(l2_write_ns), NULL, 0, 1000000, 1, "0"},
    [KNOB_LA_WARPS] = {LOOKAHEAD(warps), NULL, 1, 15, 1, NULL},
    [KNOB_LA_ITEMS] = {LOOKAHEAD(items), NULL, 1, 256, 1, NULL},
    [KNOB_LA_WINDOW] = {LOOKAHEAD(window), NULL, 1, 16, 1, "5"},
    [KNOB_LA_STAGES] = {LOOKAHEAD(stages), NULL, 2, STAGES_MOST, 1, "auto"},
    [KNOB_LA_COPY] = {LOOKAHEAD(copy), &copy_names, 0, COPY_ASYNC, 1, "auto", true},
    [KNOB_GRID] = {LOOKBACK(grid), &grid_names, 0, GRID_RESIDENT, 1, "ticketed", true},
};

bool knob_applies(KnobId id, Primitive primitive) {
    const char *const idle = PRIMITIVES[primitive]->idle_knob;
    return idle == NULL || strcmp(idle, KNOBS[id].column) != 0;
}

uint32_t knob_get(const Policy *policy, KnobId id) {
    uint32_t value = 0;
    memcpy(&value, (const uint8_t *)policy + KNOBS[id].offset, sizeof value);
    return value;
}

void knob_set(Policy *policy, KnobId id, uint32_t value) {
    memcpy((uint8_t *)policy + KNOBS[id].offset, &value, sizeof value);
}

ShortText knob_text(const Policy *policy, KnobId id) {
    const uint32_t value = knob_get(policy, id);
    ShortText word = {"auto"};
    if (KNOBS[id].choices != NULL) {
        FORMAT(word.text, "%s", names_at(KNOBS[id].choices, value));
    } else if (id != KNOB_LA_STAGES || value != STAGES_AUTO) {
        FORMAT(word.text, "%u", value);
    }
    return word;
}

bool knob_parse(KnobId id, const char *text, uint32_t *value, Error *error) {
    const Knob *const knob = &KNOBS[id];
    if (knob->choices != NULL) {
        return names_parse(knob->choices, text, value, error);
    }
    if (id == KNOB_LA_STAGES && text_same(text, "auto")) {
        *value = STAGES_AUTO;
        return true;
    }
    Scalar number = 0;
    if (!scalar_parse(TYPE_U32, text, &number, error) || number < knob->least || number > knob->most ||
        number % knob->step != 0) {
        return FAIL(error, ERROR_INPUT, "%s must be %s from %u to %u%s, not '%.40s'", knob->name,
                    knob->step == 1 ? "a whole number" : "a multiple of 32", knob->least, knob->most,
                    id == KNOB_LA_STAGES ? " or auto" : "", text);
    }
    *value = (uint32_t)number;
    return true;
}

bool policy_has_part(const Policy *policy, Algorithm part) {
    return (part == ALGORITHM_LOOKBACK ? policy->lookback.threads : policy->lookahead.warps) != 0;
}

uint32_t policy_window_tiles(const Policy *policy) {
    return 32 * (policy->algorithm == ALGORITHM_LOOKAHEAD ? policy->lookahead.window : 1);
}

void policy_take_part(Policy *policy, const Policy *from) {
    if (from->algorithm == ALGORITHM_LOOKBACK) {
        policy->lookback = from->lookback;
    } else {
        policy->lookahead = from->lookahead;
    }
}

bool policy_set_part(Policy *policy, Algorithm part, const char *const texts[KNOB_COUNT], Error *error) {
    for (KnobId id = 0; id < KNOB_COUNT; ++id) {
        if (KNOBS[id].part != part) {
            continue;
        }
        const char *const text = texts[id] != NULL && *texts[id] != '\0' ? texts[id] : KNOBS[id].fallback;
        uint32_t value = 0;
        if (text == NULL) {
            return FAIL(error, ERROR_INPUT, "%s needs a value for %s", names_at(&ALGORITHM_NAMES, part),
                        KNOBS[id].name);
        }
        if (!knob_parse(id, text, &value, error)) {
            return false;
        }
        knob_set(policy, id, value);
    }
    return true;
}

PolicyText policy_text(const Policy *policy, Primitive primitive) {
    PolicyText result;
    char separator = ':';
    FORMAT(result.text, "%s", names_at(&ALGORITHM_NAMES, policy->algorithm));
    for (KnobId id = 0; id < KNOB_COUNT; ++id) {
        const bool implied = KNOBS[id].is_only_ours && knob_get(policy, id) == 0;
        if (KNOBS[id].part == policy->algorithm && knob_applies(id, primitive) && !implied) {
            APPEND(result.text, "%c%s=%s", separator, KNOBS[id].name, knob_text(policy, id).text);
            separator = ',';
        }
    }
    return result;
}

ShortText policy_brief(const Policy *policy) {
    const bool lookback = policy->algorithm == ALGORITHM_LOOKBACK;
    ShortText word;
    FORMAT(word.text, "%s %ux%u", names_at(&ALGORITHM_NAMES, policy->algorithm),
           lookback ? policy->lookback.threads : policy->lookahead.warps,
           lookback ? policy->lookback.items : policy->lookahead.items);
    APPEND(word.text, "%s", lookback && policy->lookback.grid == GRID_RESIDENT ? "r" : "");
    return word;
}

PolicyText policy_changes(const Policy *old, const Policy *now, Primitive primitive, bool with_old) {
    PolicyText changes = {""};
    if (old->algorithm != now->algorithm) {
        FORMAT(changes.text, "%s%s%s", with_old ? policy_brief(old).text : "", with_old ? " to " : "",
               policy_brief(now).text);
        return changes;
    }
    for (KnobId id = 0; id < KNOB_COUNT; ++id) {
        if (KNOBS[id].part == now->algorithm && knob_applies(id, primitive) && knob_get(old, id) != knob_get(now, id)) {
            APPEND(changes.text, "%s%s%s%s", changes.text[0] != '\0' ? ", " : "", KNOBS[id].name,
                   with_old ? short_printf(" %s to ", knob_text(old, id).text).text : "=", knob_text(now, id).text);
        }
    }
    return changes;
}

bool policy_same(const Policy *a, const Policy *b, Primitive primitive) {
    bool same = a->algorithm == b->algorithm;
    for (KnobId id = 0; same && id < KNOB_COUNT; ++id) {
        same = KNOBS[id].part != a->algorithm || !knob_applies(id, primitive) || knob_get(a, id) == knob_get(b, id);
    }
    return same;
}
