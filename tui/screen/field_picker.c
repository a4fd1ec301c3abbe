#include "tui/screen/field_picker.h"

#include "tui/screen/choice.h"
#include "tui/screen/settings.h"
#include "tuning/problem/size.h"

/* The offer that leaves the flag out; NULL if the field always has a value. */
static const char *word_for_none(FieldId id) {
    if (FIELDS[id].role == FIELD_ROLE_DATA) {
        return "default";
    }
    if (id == FIELD_WHERE) {
        return "flags";
    }
    return FIELDS[id].is_optional || field_is_single(id) ? "none" : NULL;
}

static ShortText value_text(FieldId id, uint64_t value) {
    if (FIELDS[id].kind == FIELD_NUMBER) {
        return size_text(value);
    }
    if (FIELDS[id].kind == FIELD_SWITCH) {
        return short_printf("%s", value != 0 ? "yes" : "no");
    }
    return short_printf("%s", field_choice_name(id, value));
}

static Axis values_of(const App *app, FieldId id) {
    const char *const densities = PRIMITIVES[app->problem.primitive]->usual_densities;
    Axes axes = {0};
    if (FIELDS[id].kind == FIELD_SWITCH) {
        const uint64_t now = field_get(&app->problem, id);
        return (Axis){2, {!now, now}}; /* so that its name and Enter change it */
    }
    if (!field_is_single(id)) {
        axes_default(&axes, id, id == FIELD_N ? "2^10:2^32:1" : FIELDS[id].role == FIELD_ROLE_DATA ? densities : "all");
    }
    if (id == FIELD_TYPE && type_is_tuple(app->problem.type)) {
        axes.axis[id].values[axes.axis[id].count++] = app->problem.type;
    }
    return axes.axis[id];
}

void field_picker_offer(const App *app, FieldId id, const char *group, List *offers) {
    const Field *const field = &FIELDS[id];
    const Axis values = values_of(app, id);
    const ShortText current = field_picker_current(app, id);
    const size_t first = offers->count;
    if (word_for_none(id) != NULL) {
        offer_add(offers, group, word_for_none(id), "", id);
    }
    if (field->sample != NULL) {
        offer_add(offers, group, field->sample, "", id);
    }
    for (uint32_t i = 0; i < values.count; ++i) {
        offer_add(offers, group, value_text(id, values.values[i]).text, "", id);
    }
    for (Offer *offer = LIST_AT(offers, Offer, first); offer < LIST_AT(offers, Offer, offers->count); ++offer) {
        FORMAT(offer->note, "%s", strcmp(offer->text, current.text) == 0 ? "now" : "");
    }
    if (field->picker.other != NULL) {
        offer_add(offers, group, PICK_OTHER, field->picker.other, id);
    }
}

ShortText field_picker_current(const App *app, FieldId id) {
    const Axes *const axes = &app->options.request.axes;
    if (id == FIELD_SM) {
        return value_text(id, app->sm);
    }
    if (FIELDS[id].role == FIELD_ROLE_DATA || id == FIELD_INIT) {
        const ShortText given = id == FIELD_INIT ? short_printf("%s", axes_given(axes, id) ? axes->items[id] : "")
                                                 : value_text(id, axes->axis[id].values[0]);
        return axes_given(axes, id) ? given : short_printf("%s", word_for_none(id));
    }
    const ShortText text = field_is_single(id) ? short_printf("%s", field_text(&app->problem, id).text)
                                               : value_text(id, field_get(&app->problem, id));
    return text.text[0] != '\0' ? text : short_printf("%s", word_for_none(id));
}

/* A flag that has the value among others keeps them. Without a flag, choosing narrows nothing. */
static bool choose_value(App *app, FieldId id, const char *text, Error *error) {
    const Axes *const given = &app->options.request.axes;
    Axes typed = {0};
    if (!axes_add(&typed, id, text, error)) {
        return false;
    }
    const uint64_t value = typed.axis[id].values[0];
    if (typed.axis[id].count > 1) {
        return settings_set(app, FIELDS[id].flag, text, error);
    }
    return choice_set(app, id, value, error) && (!axes_given(given, id) || axis_has(&given->axis[id], value) ||
                                                 settings_set(app, FIELDS[id].flag, text, error));
}

bool field_picker_choose(App *app, FieldId id, const char *text, Error *error) {
    const Field *const field = &FIELDS[id];
    const bool is_switch = field->kind == FIELD_SWITCH;
    if (is_switch && !text_same(text, "yes") && !text_same(text, "no")) {
        return FAIL(error, ERROR_INPUT, "The answer is yes or no.");
    }
    if (is_switch ? text_same(text, "no") : word_for_none(id) != NULL && text_same(text, word_for_none(id))) {
        const bool had_file = id == FIELD_OP_FILE && app->problem.op == OP_FILE;
        app->problem.op = had_file ? OP_SUM : app->problem.op;
        return settings_drop(app, field->flag, error);
    }
    if (is_switch || field_is_single(id) || field->role == FIELD_ROLE_DATA) {
        return settings_set(app, field->flag,
                            is_switch             ? NULL
                            : id == FIELD_OP_FILE ? path_as_typed(text).text
                                                  : text,
                            error);
    }
    return choose_value(app, id, text, error);
}
