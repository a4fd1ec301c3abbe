/* A policy as CUB prints it:
 * ScanPolicy { .algorithm = ScanAlgorithm::lookback, .lookback = ScanLookbackPolicy { ... } } */
#ifndef ENGINE_ENGINES_CUB_PRINTED_H
#define ENGINE_ENGINES_CUB_PRINTED_H

#include "tuning/policy/policy.h"

bool printed_is_policy(const char *text);

/* Its figures are literal. `extra` gets the knobs that only CUB has, in the form of a rule's cub_extra. */
bool printed_parse(const char *text, Policy *policy, PolicyText *extra, Error *error);

/* Any tree's answer, even one that our knobs cannot express. */
typedef struct {
    Policy policy;               /* its shape is right in any case */
    ShortText knobs[KNOB_COUNT]; /* as CUB has them; empty for those that it lacks or leaves unset */
    PolicyText extra;            /* the other members of the part that runs */
    Error strange;               /* what `policy` cannot express; its kind is ERROR_NONE for nothing */
} Printed;

bool printed_read(const char *text, Printed *printed, Error *error);

/* For a text that is known to be readable, as every answer of a tree is. */
Printed printed_of(const char *text);

/* As policy_text, with CUB's own words where we have none. */
PolicyText printed_text(const Printed *printed, Primitive primitive);

#endif
