#include "tui/screen/pickers.h"

#include "tui/screen/field_picker.h"
#include "tui/screen/settings.h"
#include "tui/screen/trees.h"
#include "tui/screen/work.h"

#include <ctype.h>

#define ALL_LAYERS "all layers"

static const char *noun_of(Setting setting) {
    static const char *const nouns[] = {"engine", "CCCL tree", "profile", "device"};
    return setting < FIELD_COUNT ? FIELDS[setting].picker.noun : nouns[setting - FIELD_COUNT];
}

static void offer_devices(const App *app, const char *group, List *offers) {
    for (uint32_t i = 0; i < app->inventory.gpu_count; ++i) {
        offer_add(offers, group, short_printf("gpu %u", i).text, app->inventory.gpus[i].name, SETTING_DEVICE);
    }
    offer_add(offers, group, "emu", "the CPU emulator, which verifies but cannot time", SETTING_DEVICE);
}

static void offer_setting(const App *app, Setting setting, const char *group, List *offers) {
    static const struct {
        Setting setting;
        const char *text, *note;
    } fixed[] = {{SETTING_ENGINE, "scanscope", "our kernels"},
                 {SETTING_ENGINE, "cub", "CUB's, from the last tree or the toolkit's"},
                 {SETTING_TREE, TREES_TOOLKIT, "the one that came with nvcc"},
                 {SETTING_TREE, PICK_OTHER, "a checkout, an install or a wheel"},
                 {SETTING_PROFILE, ALL_LAYERS, "your rules, then the three below"},
                 {SETTING_PROFILE, "measured", "only what the tuner found"},
                 {SETTING_PROFILE, "cub", "only what CUB selects"},
                 {SETTING_PROFILE, "generic", "only the rules that fit every SM"},
                 {SETTING_PROFILE, PICK_OTHER, "a file of rules"}};
    if (setting < FIELD_COUNT) {
        field_picker_offer(app, (FieldId)setting, group, offers);
    } else if (setting == SETTING_DEVICE) {
        offer_devices(app, group, offers);
    }
    for (size_t i = 0; i < COUNT_OF(fixed); ++i) {
        if (fixed[i].setting == setting) {
            offer_add(offers, group, fixed[i].text, fixed[i].note, setting);
        }
    }
}

static ShortText current_of(const App *app, Setting setting) {
    switch (setting) {
    case SETTING_ENGINE:
        return short_printf("%s", app_tree(app, SIDE_CMP) != NULL ? "cub" : "scanscope");
    case SETTING_PROFILE:
        return short_printf("%s", app_profile_name(app));
    case SETTING_DEVICE:
        return app->device.choice.emulated ? (ShortText){"emu"} : short_printf("gpu %u", app->device.choice.index);
    default:
        return setting < FIELD_COUNT ? field_picker_current(app, (FieldId)setting) : (ShortText){""};
    }
}

static bool choose_engine(App *app, const char *text, Error *error) {
    uint32_t engine = 0;
    const bool ok = names_parse(engine_names(), text, &engine, error);
    if (ok) {
        trees_choose(app, SIDE_CMP, ENGINES[engine]->source != NULL ? trees_last_choice(app, SIDE_CMP) : "");
    }
    return ok;
}

static bool choose_unlisted(App *app, const char *text, Error *error) {
    if (isdigit((uint8_t)*text) || strchr(text, '+') != NULL) {
        return field_picker_choose(app, isdigit((uint8_t)*text) ? FIELD_N : FIELD_TYPE, text, error);
    }
    return FAIL(error, ERROR_INPUT, "Nothing is called '%.40s' for %s; try " PICK_OTHER, text,
                names_at(&PRIMITIVE_NAMES, app->problem.primitive));
}

static bool choose(App *app, Setting setting, const char *text, Error *error) {
    switch (setting) {
    case SETTING_ENGINE:
        return choose_engine(app, text, error);
    case SETTING_TREE:
        trees_choose(app, SIDE_CMP, text);
        return true;
    case SETTING_PROFILE:
        return strcmp(text, ALL_LAYERS) == 0 ? settings_drop(app, "--profile", error)
                                             : settings_set(app, "--profile", path_as_typed(text).text, error);
    case SETTING_DEVICE:
        return settings_set(app, "--device", text + (strncmp(text, "gpu ", 4) == 0 ? 4 : 0), error);
    case SETTING_ANY:
        return choose_unlisted(app, text, error);
    default:
        return field_picker_choose(app, (FieldId)setting, text, error);
    }
}

static void take_answer(App *app, View *view, const char *text) {
    const Setting setting = app->prompt.tag;
    Error error;
    if (strcmp(text, PICK_OTHER) == 0 && setting != SETTING_ANY) {
        const bool is_path = setting == FIELD_OP_FILE || setting >= FIELD_COUNT;
        (is_path ? app_ask_path : app_ask)(app, view, short_printf("Type the %s:", noun_of(setting)).text, "",
                                           take_answer);
        app->prompt.tag = setting;
    } else if (*text != '\0' && !choose(app, setting, text, &error)) {
        app_fail(app, &error);
    }
}

/* Those that are most often changed come first, and so win a tie. */
static void offer_everything(const App *app, List *offers) {
    static const Setting first[] = {FIELD_PRIMITIVE, FIELD_TYPE, FIELD_SM, FIELD_N};
    for (size_t i = 0; i < COUNT_OF(first) + SETTING_ANY; ++i) {
        const Setting setting = i < COUNT_OF(first) ? first[i] : (Setting)(i - COUNT_OF(first));
        bool wanted = setting >= FIELD_COUNT ||
                      (noun_of(setting) != NULL && field_applies((FieldId)setting, app->problem.primitive));
        for (size_t j = 0; i >= COUNT_OF(first) && j < COUNT_OF(first); ++j) {
            wanted &= first[j] != setting;
        }
        if (wanted) {
            offer_setting(app, setting, noun_of(setting), offers);
        }
    }
}

void pickers_open(App *app, Setting setting) {
    const bool is_number = setting < FIELD_COUNT && setting != FIELD_SM && FIELDS[setting].kind != FIELD_CHOICE &&
                           FIELDS[setting].kind != FIELD_SWITCH;
    Prompt *const prompt = &app->prompt;
    prompt_open(prompt, is_number ? PROMPT_PICK_NUMBER : PROMPT_PICK, app->shown,
                setting == SETTING_ANY ? "Choose anything:" : short_printf("Choose the %s:", noun_of(setting)).text, "",
                take_answer);
    prompt->tag = setting;
    if (setting == SETTING_ANY) {
        offer_everything(app, &prompt->offers);
    } else {
        offer_setting(app, setting, "", &prompt->offers);
    }
    prompt_show_offers(prompt, setting == SETTING_ANY ? "" : current_of(app, setting).text);
}
