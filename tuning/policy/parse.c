#include "tuning/policy/parse.h"

#include "tuning/policy/cub_knobs.h"
#include "tuning/policy/printed.h"
#include "tuning/policy/variant.h"
#include "tuning/problem/field.h"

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
