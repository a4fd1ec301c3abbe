#include "tuning/profile/layers.h"

/* Generated from profiles/, in the order of the default layers. It ends with an empty entry. */
extern const EmbeddedFile PROFILE_FILES[];

static const EmbeddedFile *find_built_in(const char *name) {
    for (const EmbeddedFile *embedded = PROFILE_FILES; embedded->name != NULL; ++embedded) {
        if (text_same(embedded->name, short_printf("%s.csv", name).text)) {
            return embedded;
        }
    }
    return NULL;
}

static bool add(Layers *layers, const EmbeddedFile *embedded, const char *path, Error *error) {
    Profile profile;
    if (embedded != NULL ? !profile_parse(&profile, embedded->name, embedded->text, embedded->length, error)
                         : !profile_read(&profile, path, error)) {
        return false;
    }
    if (!LIST_ADD(&layers->profiles, profile, error)) {
        profile_free(&profile);
        return false;
    }
    bool ok = true;
    for (size_t i = 0; ok && i < profile.rules.count; ++i) {
        ok = LIST_ADD(&layers->rules, *LIST_AT(&profile.rules, Rule, i), error);
    }
    return ok;
}

/* The path is empty without a home. */
static Path user_file(void) {
    const Path folder = folder_of_config();
    return folder.text[0] != '\0' ? path_join(folder.text, "tuned.csv") : folder;
}

bool layers_user_file(Path *path, Error *error) {
    *path = user_file();
    return folder_create(folder_of_config().text, error);
}

bool layers_is_user_file(const char *path) {
    return user_file().text[0] != '\0' && path_same(path, user_file().text);
}

/* Any other profile that is named and empty is more likely a failed copy, and is refused. */
static bool is_blank_user_file(const char *path) {
    return layers_is_user_file(path) && file_exists(path) && profile_is_blank(path);
}

static bool add_defaults(Layers *layers, const LayerNames *names, Error *error) {
    const Path tuned = user_file();
    bool ok = names->without_user_file || tuned.text[0] == '\0' || profile_is_blank(tuned.text) ||
              add(layers, NULL, tuned.text, error);
    for (const EmbeddedFile *embedded = PROFILE_FILES; ok && embedded->name != NULL; ++embedded) {
        ok = add(layers, embedded, NULL, error);
    }
    return ok;
}

bool layers_load_over(Layers *layers, const LayerNames *names, const char *built_in, Error *error) {
    *layers = (Layers){0};
    bool ok = true;
    bool only_named = false;
    for (uint32_t i = 0; ok && i < names->count; ++i) {
        const EmbeddedFile *const embedded = find_built_in(names->names[i]);
        only_named |= embedded != NULL;
        ok = (embedded == NULL && is_blank_user_file(names->names[i])) || add(layers, embedded, names->names[i], error);
        layers->given_rules = only_named ? layers->given_rules : layers->rules.count;
        if (!ok && strpbrk(names->names[i], "./") == NULL && !file_exists(names->names[i])) {
            APPEND(error->message, " (the built-in profiles are measured, cub and generic)");
        }
    }
    ok = ok && (built_in != NULL ? add(layers, find_built_in(built_in), NULL, error)
                                 : only_named || add_defaults(layers, names, error));
    if (!ok) {
        layers_free(layers);
    }
    return ok;
}

bool layers_load(Layers *layers, const LayerNames *names, Error *error) {
    return layers_load_over(layers, names, NULL, error);
}

void layers_free(Layers *layers) {
    for (size_t i = 0; i < layers->profiles.count; ++i) {
        profile_free(LIST_AT(&layers->profiles, Profile, i));
    }
    list_free(&layers->profiles);
    list_free(&layers->rules);
}

bool layers_change_at_sm(const Layers *layers, const Problem *problem, uint32_t sm) {
    bool found = sm_limits(sm).known_as == sm;
    for (size_t i = 0; !found && i < layers->rules.count; ++i) {
        const Rule *const rule = layers_rule(layers, i);
        found = (rule->sm_min == sm || rule->sm_max + 1 == sm) &&
                (problem == NULL || rule_matches_some_size(rule, problem, rule->sm_min));
    }
    return found;
}

bool layers_add_examples(const Layers *layers, List *problems, Error *error) {
    bool ok = true;
    for (size_t i = 0; ok && i < layers->rules.count; ++i) {
        Problem example;
        bool fresh = rule_example(layers_rule(layers, i), &example);
        for (size_t j = 0; fresh && j < problems->count; ++j) {
            fresh = !problem_same(&example, LIST_AT(problems, const Problem, j));
        }
        ok = !fresh || LIST_ADD(problems, example, error);
    }
    return ok;
}
