/* The profiles that selection reads, in order. */
#ifndef TUNING_LAYERS_H
#define TUNING_LAYERS_H

#include "tuning/profile/profile.h"
#include "util/files.h"

enum { LAYERS_MOST_NAMED = 16 };

/* The user's tuned profile, with its folder made ready to save in. */
bool layers_user_file(Path *path, Error *error);

/* Whether the path names that profile, even if it does not exist yet. */
bool layers_is_user_file(const char *path);

/* Files, or the names of built-in profiles: measured, cub, generic. */
typedef struct {
    uint32_t count;
    const char *names[LAYERS_MOST_NAMED];
    bool without_user_file; /* the user's tuned profile is left out of the defaults */
} LayerNames;

typedef struct {
    List profiles;      /* of Profile */
    List rules;         /* of Rule: those of every profile, in order */
    size_t given_rules; /* how many at the start are from files that the user named */
} Layers;

/* Files go on top of the default layers: the user's tuned profile, then the built-in ones. Naming a built-in profile
 * leaves only what is named. */
bool layers_load(Layers *layers, const LayerNames *names, Error *error);

/* The same, on top of one built-in profile alone. */
bool layers_load_over(Layers *layers, const LayerNames *names, const char *built_in, Error *error);

void layers_free(Layers *layers);

static inline const Rule *layers_rule(const Layers *layers, size_t index) {
    return LIST_AT(&layers->rules, const Rule, index);
}

/* Whether a rule of these layers, which may be NULL, is from a file that the user named. */
static inline bool layers_rule_is_given(const Layers *layers, const Rule *rule) {
    return rule != NULL && (size_t)(rule - layers_rule(layers, 0)) < layers->given_rules;
}

/* Whether the SM exists, or a rule for the problem starts there or has ended just before. NULL means any problem. */
bool layers_change_at_sm(const Layers *layers, const Problem *problem, uint32_t sm);

/* Appends a Problem for each rule that only a conversion, a tuple or an operator's file can match. */
bool layers_add_examples(const Layers *layers, List *problems, Error *error);

#endif
