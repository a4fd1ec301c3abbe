/* Checks a stack of profiles over every problem, SM and size at which an answer can change. */
#ifndef TUNING_AUDIT_H
#define TUNING_AUDIT_H

#include "tuning/profile/selector.h"

typedef enum {
    FINDING_UNREACHABLE,    /* earlier rules leave nothing for this one */
    FINDING_GAP,            /* no rule answers */
    FINDING_IDLE_CONDITION, /* on a field that none of its primitives has */
    FINDING_CANNOT_LAUNCH   /* the rule is reached on an SM where its policy cannot run */
} FindingKind;

extern const Names FINDING_NAMES;

typedef struct {
    FindingKind kind;
    const Rule *rule; /* NULL for a gap */
    char detail[400];
} Finding;

/* Appends at most one Finding of a kind for each rule, and one gap for each primitive. */
bool audit_layers(const Layers *layers, List *findings, Error *error);

#endif
