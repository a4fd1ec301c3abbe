/* Saves the Tune view's policy as a rule in the user's profile. */
#include "engine/jobs/tune/rows.h"
#include "engine/jobs/tune/tune.h"
#include "tui/views/tune/state.h"
#include "tuning/problem/size.h"
#include "tuning/profile/save.h"

/* The new rule covers the sizes of the one that it takes over from. */
static NewRule rule_to_save(const App *app, const View *view) {
    const Rule *const old = app_select(app, &tuning_of(view)->problem, app->sm).rule;
    NewRule rule = {.sm = app->sm,
                    .n_min = old != NULL ? old->n_min : 0,
                    .n_max = old != NULL ? old->n_max : SIZE_MOST,
                    .policy.algorithm = tuning_of(view)->edited.policy.algorithm,
                    .model = app_limits(app, app->sm).model};
    new_rule_cover(&rule, &tuning_of(view)->problem);
    policy_take_part(&rule.policy, &tuning_of(view)->edited.policy);
    return rule;
}

static void save(App *app, View *view) {
    NewRule rule = rule_to_save(app, view);
    char source[160];
    Path path;
    Error error;
    FORMAT(source, "set in the Tune view; checked on %s", app->device.name);
    rule.source = source;
    if (layers_user_file(&path, &error) && profile_save_rules(path.text, &rule, 1, &error) &&
        app_load_layers(app, &error)) {
        const Selection now = app_select(app, &tuning_of(view)->problem, app->sm);
        app_say(app, STYLE_GOOD, "Saved to %s%s", path.text,
                policy_same(&now.policy, &rule.policy, tuning_of(view)->problem.primitive)
                    ? ""
                    : "; the profile on screen does not take it");
    } else {
        app_fail(app, &error);
    }
}

/* This is for an engine whose picks have a profile of their own. */
static void save_apart(App *app, View *view) {
    const Tuning *const tuning = tuning_of(view);
    const Request request = app_subject_request(app);
    char source[160];
    PolicyText extra;
    Path path;
    Error error;
    FORMAT(source, "set in the Tune view; checked in %s on %s", ENGINES[tuning->engine]->title, app->device.name);
    const NewRule rule = tune_rule(tuning->engine, &tuning->problem, app->sm, &tuning->edited, &extra, source);
    if (tune_profile(&request, &path, &error) && profile_save_rules(path.text, &rule, 1, &error)) {
        app_say(app, STYLE_GOOD, "Saved to %s", path.text);
    } else {
        app_fail(app, &error);
    }
}

void tune_ask_to_save(App *app, View *view) {
    const NewRule rule = rule_to_save(app, view);
    char question[160];
    FORMAT(question, "Save for sm_%u, from n = %s %s%s?", rule.sm, size_text(rule.n_min).text,
           rule.n_max < SIZE_MOST ? "to " : "up", rule.n_max < SIZE_MOST ? size_text(rule.n_max).text : "");
    if (!trials_passed(view)) {
        app_say(app, STYLE_WARN, "A policy can be saved once it has passed its check.");
    } else if (tuner_of(app)->profile_file != NULL) {
        FORMAT(question, "Save for sm_%u, in your profile for %s?", app->sm, ENGINES[tuning_of(view)->engine]->title);
        app_confirm(app, view, question, save_apart);
    } else {
        app_confirm(app, view, question, save);
    }
}
