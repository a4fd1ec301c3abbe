#include "tuning/policy/policy.h"

#include "tuning/policy/cub_knobs.h"
#include "tuning/policy/printed.h"
#include "tuning/policy/variant.h"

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

static bool find_knob(Algorithm part, const char *name, KnobId *found, Error *error) {
    error_set(error, ERROR_INPUT, "%s has no knob '%s'; it has", names_at(&ALGORITHM_NAMES, part), name);
    for (KnobId id = 0; id < KNOB_COUNT; ++id) {
        if (KNOBS[id].part == part) {
            if (text_same(KNOBS[id].name, name)) {
                *found = id;
                return true;
            }
            APPEND(error->message, " %s", KNOBS[id].name);
        }
    }
    return false;
}

static bool take_cub_knob(CubKnobId id, const char *text, const Problem *problem, Algorithm algorithm,
                          PolicyText *extra, Error *error) {
    ShortText trimmed = {""};
    int32_t value = 0;
    (void)text_split(&text, "", trimmed.text, sizeof trimmed.text);
    if (problem != NULL && !cub_knob_applies(id, problem->primitive, algorithm)) {
        return FAIL(error, ERROR_INPUT, "CUB's %s %s has no knob %s", names_at(&ALGORITHM_NAMES, algorithm),
                    names_at(&PRIMITIVE_NAMES, problem->primitive), CUB_KNOBS[id].name);
    }
    if (cub_knob_is_given(id, extra->text)) {
        return FAIL(error, ERROR_INPUT, "the policy gives %s twice", CUB_KNOBS[id].name);
    }
    if (!cub_knob_parse(id, trimmed.text, &value, error)) {
        return false;
    }
    APPEND(extra->text, "%s%s=%s", extra->text[0] != '\0' ? ";" : "", CUB_KNOBS[id].name,
           cub_knob_text(id, value).text);
    return true;
}

/* With no problem, any of CUB's own knobs is taken. */
static bool parse_text(const char *text, const Problem *problem, Policy *policy, PolicyText *extra, Error *error) {
    ShortText name;
    uint32_t algorithm = 0;
    const char *cursor = text;
    if (!text_split(&cursor, ":", name.text, sizeof name.text) ||
        !names_find(&ALGORITHM_NAMES, name.text, &algorithm)) {
        return FAIL(error, ERROR_INPUT,
                    "'%.60s' is not a policy; write one like lookback:threads=256,items=15 or "
                    "lookahead:warps=8,items=28, or a CUB variant name",
                    text);
    }
    policy->algorithm = (Algorithm)algorithm;
    ShortText values[KNOB_COUNT];
    const char *texts[KNOB_COUNT] = {NULL};
    char setting[128];
    while (text_split(&cursor, ",", setting, sizeof setting)) {
        const char *rest = setting;
        KnobId id = KNOB_COUNT;
        if (!text_split(&rest, "=", name.text, sizeof name.text) || rest == NULL) {
            return FAIL(error, ERROR_INPUT, "'%s' in the policy is not of the form knob=value", setting);
        }
        if (cub_knob_named(name.text) != CUB_KNOB_COUNT) {
            if (!take_cub_knob(cub_knob_named(name.text), rest, problem, policy->algorithm, extra, error)) {
                return false;
            }
            continue;
        }
        if (!find_knob(policy->algorithm, name.text, &id, error)) {
            return false;
        }
        if (texts[id] != NULL) {
            return FAIL(error, ERROR_INPUT, "the policy gives %s twice", KNOBS[id].name);
        }
        (void)text_split(&rest, "", values[id].text, sizeof values[id].text);
        texts[id] = values[id].text;
    }
    return policy_set_part(policy, policy->algorithm, texts, error);
}

bool policy_parse(const char *text, const Problem *problem, Policy *policy, Error *error) {
    PolicyText extra = {""};
    *policy = (Policy){0};
    if (printed_is_policy(text)) {
        return printed_parse(text, policy, &extra, error);
    }
    return variant_is_name(text) ? variant_parse(text, problem, policy, error)
                                 : parse_text(text, problem, policy, &extra, error);
}

Problem policy_literal_problem(void) {
    Problem problem = problem_usual();
    problem.primitive = PRIMITIVE_RLE;
    return problem;
}

PolicyText policy_extra(const char *text) {
    PolicyText extra = {""};
    Policy policy = {0};
    Error ignored;
    if (printed_is_policy(text)) {
        (void)printed_parse(text, &policy, &extra, &ignored);
    } else if (variant_is_name(text)) {
        extra = variant_extra(text);
    } else {
        (void)parse_text(text, NULL, &policy, &extra, &ignored);
    }
    return extra;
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

bool policy_same(const Policy *a, const Policy *b, Primitive primitive) {
    bool same = a->algorithm == b->algorithm;
    for (KnobId id = 0; same && id < KNOB_COUNT; ++id) {
        same = KNOBS[id].part != a->algorithm || !knob_applies(id, primitive) || knob_get(a, id) == knob_get(b, id);
    }
    return same;
}
