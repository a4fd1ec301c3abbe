/* A picker for each thing on the header line, and one that searches them all. */
#include "tui/screen/actions.h"
#include "tuning/problem/size.h"

#include <ctype.h>

#define ALL_LAYERS "all layers"
#define PICK_OTHER "other..." /* this item stands for a value which is then typed */

/* Returns the item that leaves the flag out; NULL if the field always has a value. */
static const char *word_for_none(const App *app, FieldId id) {
    if (FIELDS[id].role == FIELD_ROLE_DATA ||
        (FIELDS[id].kind == FIELD_TEXT && primitive_deals(app->problem.primitive))) {
        return "default";
    }
    if (id == FIELD_WHERE) {
        return "flags";
    }
    return FIELDS[id].is_optional || field_is_single(id) ? "none" : NULL;
}

static ShortText value_text(FieldId id, uint64_t value) {
    if (FIELDS[id].kind == FIELD_NUMBER) {
        return FIELDS[id].text != NULL ? FIELDS[id].text(value) : size_text(value);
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

/* Returns the field's value as its menu has it. */
static ShortText current_of_field(const App *app, FieldId id) {
    const Axes *const axes = &app->options.request.axes;
    if (id == FIELD_SM) {
        return value_text(id, app->sm);
    }
    if (FIELDS[id].role == FIELD_ROLE_DATA || id == FIELD_INIT) {
        const ShortText given = id == FIELD_INIT ? short_printf("%s", axes_given(axes, id) ? axes->items[id] : "")
                                                 : value_text(id, axes->axis[id].values[0]);
        return axes_given(axes, id) ? given : short_printf("%s", word_for_none(app, id));
    }
    const ShortText text = field_is_single(id) ? short_printf("%s", field_text(&app->problem, id).text)
                                               : value_text(id, field_get(&app->problem, id));
    return text.text[0] != '\0' ? text : short_printf("%s", word_for_none(app, id));
}

/* A field's menu follows from its row in field_list.h. */
static void offer_field(const App *app, FieldId id, const char *group, List *menu) {
    const Field *const field = &FIELDS[id];
    const Axis values = values_of(app, id);
    const ShortText current = current_of_field(app, id);
    const size_t first = menu->count;
    if (word_for_none(app, id) != NULL) {
        menu_add(menu, group, word_for_none(app, id), "", id);
    }
    if (field->sample != NULL) {
        menu_add(menu, group, field->sample, "", id);
    }
    for (uint32_t i = 0; i < values.count; ++i) {
        menu_add(menu, group, value_text(id, values.values[i]).text, "", id);
    }
    for (MenuItem *item = LIST_AT(menu, MenuItem, first); item < LIST_AT(menu, MenuItem, menu->count); ++item) {
        FORMAT(item->note, "%s", strcmp(item->text, current.text) == 0 ? "now" : "");
    }
    if (field->picker.other != NULL) {
        menu_add(menu, group, PICK_OTHER, field->picker.other, id);
    }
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
    return settings_choose(app, id, value, error) && (!axes_given(given, id) || axis_has(&given->axis[id], value) ||
                                                      settings_set(app, FIELDS[id].flag, text, error));
}

/* Takes an item's text, or anything that the field's flag takes. */
static bool choose_field(App *app, FieldId id, const char *text, Error *error) {
    const Field *const field = &FIELDS[id];
    const bool is_switch = field->kind == FIELD_SWITCH;
    if (is_switch && !text_same(text, "yes") && !text_same(text, "no")) {
        return FAIL(error, ERROR_INPUT, "The answer is yes or no.");
    }
    if (is_switch ? text_same(text, "no") : word_for_none(app, id) != NULL && text_same(text, word_for_none(app, id))) {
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

static const char *noun_of(PickerId picker) {
    static const char *const nouns[] = {"engine", "CCCL tree", "profile", "device"};
    return picker < FIELD_COUNT ? FIELDS[picker].picker.noun : nouns[picker - FIELD_COUNT];
}

static void offer_picker(const App *app, PickerId picker, const char *group, List *menu) {
    static const struct {
        PickerId picker;
        const char *text, *note;
    } fixed[] = {{PICKER_ENGINE, "scanscope", "our kernels"},
                 {PICKER_ENGINE, "source", "your own kernel, from a CUDA file that is watched"},
                 {PICKER_ENGINE, "cub", "CUB's, from the last tree or the toolkit's"},
                 {PICKER_TREE, TREES_TOOLKIT, "the one that came with nvcc"},
                 {PICKER_TREE, PICK_OTHER, "a checkout, an install or a wheel"},
                 {PICKER_PROFILE, ALL_LAYERS, "your rules, then the three below"},
                 {PICKER_PROFILE, "measured", "only what the tuner found"},
                 {PICKER_PROFILE, "cub", "only what CUB selects"},
                 {PICKER_PROFILE, "generic", "only the rules that fit every SM"},
                 {PICKER_PROFILE, PICK_OTHER, "a file of rules"},
                 {PICKER_DEVICE, "emu", "the CPU emulator, which verifies but cannot time"}};
    if (picker < FIELD_COUNT) {
        offer_field(app, (FieldId)picker, group, menu);
    }
    for (uint32_t i = 0; picker == PICKER_DEVICE && i < app->inventory.gpu_count; ++i) {
        menu_add(menu, group, short_printf("gpu %u", i).text, app->inventory.gpus[i].name, picker);
    }
    for (size_t i = 0; i < COUNT_OF(fixed); ++i) {
        if (fixed[i].picker == picker) {
            menu_add(menu, group, fixed[i].text, fixed[i].note, picker);
        }
    }
}

static ShortText current_of(const App *app, PickerId picker) {
    switch (picker) {
    case PICKER_ENGINE:
        return short_printf("%s", ENGINES[app_subject_request(app).subject.engine]->name);
    case PICKER_PROFILE:
        return short_printf("%s", app_profile_name(app));
    case PICKER_DEVICE:
        return app->device.choice.emulated ? (ShortText){"emu"} : short_printf("gpu %u", app->device.choice.index);
    default:
        return picker < FIELD_COUNT ? current_of_field(app, (FieldId)picker) : (ShortText){""};
    }
}

static void take_file(App *app, View *view, const char *typed) {
    (void)view;
    Error error;
    if (!settings_set(app, "--source", path_as_typed(typed).text, &error)) {
        app_fail(app, &error);
    }
}

static bool choose_engine(App *app, const char *text, Error *error) {
    uint32_t engine = 0;
    const bool ok = names_parse(engine_names(), text, &engine, error) &&
                    (ENGINES[engine]->file != NULL || app_file(app) == NULL || settings_drop(app, "--source", error));
    if (ok && ENGINES[engine]->file != NULL) {
        app_ask_path(app, app->shown, "CUDA file that defines ss_run:", app_file(app) != NULL ? app_file(app) : "",
                     take_file);
    } else if (ok) {
        trees_choose(app, SIDE_CMP, ENGINES[engine]->source != NULL ? trees_last_choice(app, SIDE_CMP) : "");
    }
    return ok;
}

static bool choose_unlisted(App *app, const char *text, Error *error) {
    if (isdigit((uint8_t)*text) || strchr(text, '+') != NULL) {
        return choose_field(app, isdigit((uint8_t)*text) ? FIELD_N : FIELD_TYPE, text, error);
    }
    return FAIL(error, ERROR_INPUT, "Nothing is called '%.40s' for %s; try " PICK_OTHER, text,
                names_at(&PRIMITIVE_NAMES, app->problem.primitive));
}

static bool choose(App *app, PickerId picker, const char *text, Error *error) {
    switch (picker) {
    case PICKER_ENGINE:
        return choose_engine(app, text, error);
    case PICKER_TREE:
        trees_choose(app, SIDE_CMP, text);
        return true;
    case PICKER_PROFILE:
        return strcmp(text, ALL_LAYERS) == 0 ? settings_drop(app, "--profile", error)
                                             : settings_set(app, "--profile", path_as_typed(text).text, error);
    case PICKER_DEVICE:
        return settings_set(app, "--device", text + (strncmp(text, "gpu ", 4) == 0 ? 4 : 0), error);
    case PICKER_ANY:
        return choose_unlisted(app, text, error);
    default:
        return choose_field(app, (FieldId)picker, text, error);
    }
}

static void take_answer(App *app, View *view, const char *text) {
    const PickerId picker = app->prompt.tag;
    Error error;
    if (strcmp(text, PICK_OTHER) == 0 && picker != PICKER_ANY) {
        const bool is_path = picker == FIELD_OP_FILE || picker >= FIELD_COUNT;
        (is_path ? app_ask_path : app_ask)(app, view, short_printf("Type the %s:", noun_of(picker)).text, "",
                                           take_answer);
        app->prompt.tag = picker;
    } else if (*text != '\0' && !choose(app, picker, text, &error)) {
        app_fail(app, &error);
    }
}

/* Those that are most often changed come first, and so win a tie. */
static void offer_everything(const App *app, List *menu) {
    static const PickerId first[] = {FIELD_PRIMITIVE, FIELD_TYPE, FIELD_SM, FIELD_N};
    for (size_t i = 0; i < COUNT_OF(first) + PICKER_ANY; ++i) {
        const PickerId picker = i < COUNT_OF(first) ? first[i] : (PickerId)(i - COUNT_OF(first));
        bool wanted = picker >= FIELD_COUNT ||
                      (noun_of(picker) != NULL && field_applies((FieldId)picker, app->problem.primitive));
        for (size_t j = 0; i >= COUNT_OF(first) && j < COUNT_OF(first); ++j) {
            wanted &= first[j] != picker;
        }
        if (wanted) {
            offer_picker(app, picker, noun_of(picker), menu);
        }
    }
}

void pickers_open(App *app, PickerId picker) {
    const bool is_number = picker < FIELD_COUNT && picker != FIELD_SM && FIELDS[picker].kind != FIELD_CHOICE &&
                           FIELDS[picker].kind != FIELD_SWITCH;
    Prompt *const prompt = &app->prompt;
    prompt_open(prompt, is_number ? PROMPT_PICK_NUMBER : PROMPT_PICK, app->shown,
                picker == PICKER_ANY ? "Choose anything:" : short_printf("Choose the %s:", noun_of(picker)).text, "",
                take_answer);
    prompt->tag = picker;
    if (picker == PICKER_ANY) {
        offer_everything(app, &prompt->menu);
    } else {
        offer_picker(app, picker, "", &prompt->menu);
    }
    prompt_show_menu(prompt, picker == PICKER_ANY ? "" : current_of(app, picker).text);
}
