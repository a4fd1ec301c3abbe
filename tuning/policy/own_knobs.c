#include "tuning/policy/own_knobs.h"

uint32_t own_knob_named(const OwnKnobs *knobs, const char *name) {
    uint32_t id = 0;
    while (id < knobs->count && !text_same(knobs->rows[id].name, name)) {
        ++id;
    }
    return id;
}

bool own_knob_parse(const OwnKnob *knob, const char *text, int32_t *value, Error *error) {
    uint32_t choice = 0;
    Scalar number = 0;
    if (knob->choices != NULL) {
        const bool ok = names_parse(knob->choices, text, &choice, error);
        *value = (int32_t)choice;
        return ok;
    }
    const bool ok = scalar_parse(TYPE_I32, text, &number, error);
    *value = (int32_t)number;
    return (ok && *value >= knob->least && *value <= knob->most) ||
           FAIL(error, ERROR_INPUT, "%s must be a whole number from %d to %d, not '%.40s'", knob->name, knob->least,
                knob->most, text);
}

ShortText own_knob_text(const OwnKnob *knob, int32_t value) {
    return knob->choices != NULL ? short_printf("%s", names_at(knob->choices, (uint32_t)value))
                                 : short_printf("%d", value);
}

static bool find_value(const OwnKnob *knob, const char *extra, ShortText *value) {
    ShortText setting;
    while (text_split(&extra, "; ", setting.text, sizeof setting.text)) {
        const char *rest = setting.text;
        ShortText name;
        if (text_split(&rest, "=", name.text, sizeof name.text) && text_same(knob->name, name.text)) {
            *value = short_printf("%s", rest != NULL ? rest : "");
            return true;
        }
    }
    return false;
}

bool own_knob_is_given(const OwnKnob *knob, const char *extra) {
    return find_value(knob, extra, &(ShortText){""});
}

static void append_knob(const OwnKnob *knob, int32_t value, const char *separator, PolicyText *out) {
    APPEND(out->text, "%s%s=%s", out->text[0] != '\0' ? separator : "", knob->name, own_knob_text(knob, value).text);
}

void own_knob_give(const OwnKnob *knob, int32_t value, PolicyText *extra) {
    append_knob(knob, value, ";", extra);
}

bool own_knobs_parse(const OwnKnobs *knobs, const char *extra, OwnValues *values, Error *error) {
    bool ok = true;
    *values = (OwnValues){{0}};
    for (uint32_t id = 0; id < knobs->count; ++id) {
        const OwnKnob *const knob = &knobs->rows[id];
        ShortText value;
        values->values[id] = knob->usual;
        ok = ok && (!find_value(knob, extra, &value) || own_knob_parse(knob, value.text, &values->values[id], error));
    }
    return ok;
}

FullPolicy full_policy(const OwnKnobs *knobs, Policy policy, const char *extra) {
    FullPolicy full = {policy};
    Error ignored;
    (void)(own_knobs_parse(knobs, extra, &full.own, &ignored) || own_knobs_parse(knobs, "", &full.own, &ignored));
    return full;
}

void full_policy_append(const OwnKnobs *knobs, const FullPolicy *policy, Primitive primitive, const char *separator,
                        PolicyText *out) {
    for (uint32_t id = 0; id < knobs->count; ++id) {
        if (knobs->applies(id, primitive, policy->policy.algorithm) &&
            policy->own.values[id] != knobs->rows[id].usual) {
            append_knob(&knobs->rows[id], policy->own.values[id], separator, out);
        }
    }
}

PolicyText full_policy_extra(const OwnKnobs *knobs, const FullPolicy *policy, Primitive primitive) {
    PolicyText extra = {""};
    full_policy_append(knobs, policy, primitive, ";", &extra);
    return extra;
}

PolicyText full_policy_text(const OwnKnobs *knobs, const FullPolicy *policy, Primitive primitive) {
    PolicyText text = policy_text(&policy->policy, primitive);
    full_policy_append(knobs, policy, primitive, ",", &text);
    return text;
}
