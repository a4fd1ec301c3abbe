/* Reads a policy from any text that stands for one: ours, or an engine's own. The library uses this too. */
#ifndef ENGINE_ENGINES_NOTATION_H
#define ENGINE_ENGINES_NOTATION_H

#include "tuning/policy/own_knobs.h"
#include "tuning/profile/selector.h"

/* An engine's own ways to write a policy. */
typedef struct {
    const OwnKnobs *knobs; /* which our notation takes too */
    bool (*recognises)(const char *text);
    /* With no problem, only `extra` is filled. */
    bool (*parse)(const char *text, const Problem *problem, Policy *policy, PolicyText *extra, Error *error);
} Notation;

/* What a variant's name means depends on the problem. */
bool policy_parse(const char *text, const Problem *problem, Policy *policy, Error *error);

/* A problem for which every form of policy text is valid, and is taken literally. */
Problem policy_literal_problem(void);

/* The knobs in such a text that are an engine's own, as rules and plans carry them. */
PolicyText policy_extra(const char *text);

/* The given policy if there is one, else the layers' choice. It fails only on bad policy text. */
bool select_by_text_or_rule(const char *policy, const Layers *layers, const Problem *problem, const SmLimits *limits,
                            Force force, Selection *selection, Error *error);

#endif
