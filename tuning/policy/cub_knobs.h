/* The knobs that only CUB's kernels have. Rules and plans carry them as text: "lookahead_stages=-2;block_idx_stages=2".
 */
#ifndef TUNING_POLICY_CUB_KNOBS_H
#define TUNING_POLICY_CUB_KNOBS_H

#include "tuning/policy/policy.h"

typedef enum {
    CUB_KNOB_SCAN_ALGORITHM,
    CUB_KNOB_LOOKAHEAD_STAGES,
    CUB_KNOB_BLOCK_IDX_STAGES,
    CUB_KNOB_KEY_RING_STAGES,
    CUB_KNOB_POS_RING_STAGES,
    CUB_KNOB_DENSE_POLL_ITEMS,
    CUB_KNOB_DENSE_MODE_RUNS,
    CUB_KNOB_FLAG_STAGING,
    CUB_KNOB_TIME_SLICING,
    CUB_KNOB_PREFETCH,
    CUB_KNOB_COUNT
} CubKnobId;

typedef struct {
    const char *name;   /* CUB's */
    CubLookahead style; /* of the kernel that has it; CUB_NO_LOOKAHEAD for a lookback */
    int32_t usual, least, most, step;
    const Names *choices; /* NULL for a number */
} CubKnob;

extern const CubKnob CUB_KNOBS[CUB_KNOB_COUNT];

typedef struct {
    int32_t values[CUB_KNOB_COUNT];
} CubKnobs;

/* Everything that can be set in one of CUB's kernels. */
typedef struct {
    Policy policy;
    CubKnobs own;
} CubPolicy;

/* CUB_KNOB_COUNT if there is none. */
CubKnobId cub_knob_named(const char *name);
bool cub_knob_applies(CubKnobId id, Primitive primitive, Algorithm algorithm);
bool cub_knob_parse(CubKnobId id, const char *text, int32_t *value, Error *error);
ShortText cub_knob_text(CubKnobId id, int32_t value);

/* Those that `extra` does not set get their usual values. Other members of a tree's policy are passed over. */
bool cub_knobs_parse(const char *extra, CubKnobs *knobs, Error *error);
CubKnobs cub_knobs_usual(void);

/* Whether `extra` sets it. */
bool cub_knob_is_given(CubKnobId id, const char *extra);

/* The knobs of the part that runs which are not as usual. */
void cub_append_unusual(PolicyText *out, const CubPolicy *policy, Primitive primitive, const char *separator);

/* Those, as a rule's cub_extra. */
PolicyText cub_policy_extra(const CubPolicy *policy, Primitive primitive);

/* Policy text that has those too. */
PolicyText cub_policy_text(const CubPolicy *policy, Primitive primitive);
bool cub_policy_same(const CubPolicy *a, const CubPolicy *b, Primitive primitive);

#endif
