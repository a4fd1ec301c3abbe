#include "engine/engines/notation.h"

extern const Notation CUB_NOTATION;
static const Notation *const other = &CUB_NOTATION;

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

static bool take_own_knob(uint32_t id, const char *text, const Problem *problem, Algorithm algorithm, PolicyText *extra,
                          Error *error) {
    const OwnKnob *const knob = &other->knobs->rows[id];
    ShortText trimmed = {""};
    int32_t value = 0;
    (void)text_split(&text, "", trimmed.text, sizeof trimmed.text);
    if (problem != NULL && !other->knobs->applies(id, problem->primitive, algorithm)) {
        return FAIL(error, ERROR_INPUT, "%s's %s %s has no knob %s", other->knobs->owner,
                    names_at(&ALGORITHM_NAMES, algorithm), names_at(&PRIMITIVE_NAMES, problem->primitive), knob->name);
    }
    if (own_knob_is_given(knob, extra->text)) {
        return FAIL(error, ERROR_INPUT, "the policy gives %s twice", knob->name);
    }
    if (!own_knob_parse(knob, trimmed.text, &value, error)) {
        return false;
    }
    own_knob_give(knob, value, extra);
    return true;
}

/* With no problem, any of the engine's own knobs is taken. */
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
        const uint32_t own = own_knob_named(other->knobs, name.text);
        if (own < other->knobs->count) {
            if (!take_own_knob(own, rest, problem, policy->algorithm, extra, error)) {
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
    *policy = (Policy){0};
    return (other->recognises(text) ? other->parse : parse_text)(text, problem, policy, &(PolicyText){""}, error);
}

Problem policy_literal_problem(void) {
    Problem problem = problem_usual();
    problem.primitive = PRIMITIVE_RLE;
    return problem;
}

PolicyText policy_extra(const char *text) {
    PolicyText extra = {""};
    (void)(other->recognises(text) ? other->parse : parse_text)(text, NULL, &(Policy){0}, &extra, &(Error){0});
    return extra;
}

bool select_by_text_or_rule(const char *policy, const Layers *layers, const Problem *problem, const SmLimits *limits,
                            Force force, Selection *selection, Error *error) {
    Policy given;
    if (policy == NULL) {
        *selection = select_policy(layers, problem, limits, force);
    } else if (policy_parse(policy, problem, &given, error)) {
        *selection = select_given(&given, problem, limits);
    } else {
        return false;
    }
    return true;
}
