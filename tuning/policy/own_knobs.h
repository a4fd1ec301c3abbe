/* Knobs that only one engine has. Rules and plans carry them as text: "lookahead_stages=-2;block_idx_stages=2". */
#ifndef TUNING_POLICY_OWN_KNOBS_H
#define TUNING_POLICY_OWN_KNOBS_H

#include "tuning/policy/policy.h"

enum { OWN_KNOBS_MOST = 11 };

typedef struct {
    const char *name;
    int32_t usual, least, most, step;
    const Names *choices; /* NULL for a number */
} OwnKnob;

typedef struct {
    const char *owner; /* in messages */
    const OwnKnob *rows;
    uint32_t count;
    bool (*applies)(uint32_t id, Primitive primitive, Algorithm algorithm);
} OwnKnobs;

typedef struct {
    int32_t values[OWN_KNOBS_MOST];
} OwnValues;

/* Everything that can be set in one of an engine's kernels. */
typedef struct {
    Policy policy;
    OwnValues own;
} FullPolicy;

/* The count of knobs if there is none. */
uint32_t own_knob_named(const OwnKnobs *knobs, const char *name);
bool own_knob_parse(const OwnKnob *knob, const char *text, int32_t *value, Error *error);
ShortText own_knob_text(const OwnKnob *knob, int32_t value);

/* Whether `extra` sets it, and a way to make it do so. */
bool own_knob_is_given(const OwnKnob *knob, const char *extra);
void own_knob_give(const OwnKnob *knob, int32_t value, PolicyText *extra);

/* Those that `extra` does not set get their usual values, and names that are no knob are passed over. */
bool own_knobs_parse(const OwnKnobs *knobs, const char *extra, OwnValues *values, Error *error);

/* The same, where a bad value stands for the usual ones. */
FullPolicy full_policy(const OwnKnobs *knobs, Policy policy, const char *extra);

/* Appends the own knobs of the part that runs which are not as usual. */
void full_policy_append(const OwnKnobs *knobs, const FullPolicy *policy, Primitive primitive, const char *separator,
                        PolicyText *out);

/* Those as a rule carries them, and after the policy's text. */
PolicyText full_policy_extra(const OwnKnobs *knobs, const FullPolicy *policy, Primitive primitive);
PolicyText full_policy_text(const OwnKnobs *knobs, const FullPolicy *policy, Primitive primitive);

#endif
