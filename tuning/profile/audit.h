/* Checks a stack of profiles over every problem, SM and size at which an answer can change. */
#ifndef TUNING_AUDIT_H
#define TUNING_AUDIT_H

#include "tuning/profile/selector.h"

/* A rule is "unreachable" if earlier rules leave nothing for it, has an "idle condition" on a field that none of its
 * primitives has, and "cannot_launch" if it is reached on an SM where its policy cannot run. A "gap" has no rule. */
typedef struct {
    const char *kind;
    const Rule *rule; /* NULL for a gap */
    char detail[400];
} Finding;

/* Appends at most one Finding of a kind for each rule, and one gap for each primitive. */
bool audit_layers(const Layers *layers, List *findings, Error *error);

#endif
