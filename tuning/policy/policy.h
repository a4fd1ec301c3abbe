/* A policy: which algorithm runs, with a nested part for each. docs/policies.md describes the knobs. */
#ifndef TUNING_POLICY_H
#define TUNING_POLICY_H

#include "tuning/problem/field.h"

typedef enum { ACCESS_DIRECT, ACCESS_WARP_TRANSPOSE } Access;
typedef enum { MODIFIER_DEFAULT, MODIFIER_CA, MODIFIER_LDG } Modifier;
typedef enum { GRID_TICKETED, GRID_RESIDENT } GridKind;
typedef enum { COPY_AUTO, COPY_BULK, COPY_ASYNC } Copy;

/* The first eight are in the order of CUB's ids. */
typedef enum {
    DELAY_NONE,
    DELAY_FIXED,
    DELAY_BACKOFF,
    DELAY_BACKOFF_JITTER,
    DELAY_BACKOFF_JITTER_WINDOW,
    DELAY_BACKON_JITTER_WINDOW,
    DELAY_BACKON_JITTER,
    DELAY_BACKON,
    DELAY_REDUCE_BY_KEY
} Delay;

enum { STAGES_AUTO = 0, STAGES_MOST = 16, KEYED_ITEMS_MOST = 128 };

typedef struct {
    uint32_t threads, items;
    Access load;
    Modifier load_modifier;
    Access store;
    Delay delay;
    uint32_t delay_ns, l2_write_ns;
    GridKind grid;
} LookbackPolicy;

typedef struct {
    uint32_t warps, items, window, stages;
    Copy copy;
} LookaheadPolicy;

/* A part that is absent is all zeros. */
typedef struct {
    Algorithm algorithm;
    LookbackPolicy lookback;
    LookaheadPolicy lookahead;
} Policy;

typedef enum {
    KNOB_THREADS,
    KNOB_ITEMS,
    KNOB_LOAD,
    KNOB_LOAD_MODIFIER,
    KNOB_STORE,
    KNOB_DELAY,
    KNOB_DELAY_NS,
    KNOB_L2_WRITE_NS,
    KNOB_LA_WARPS,
    KNOB_LA_ITEMS,
    KNOB_LA_WINDOW,
    KNOB_LA_STAGES,
    KNOB_LA_COPY,
    KNOB_GRID,
    KNOB_COUNT
} KnobId;

typedef struct {
    const char *column; /* in tables and profiles */
    const char *name;   /* in policy text */
    Algorithm part;
    uint32_t offset;
    const Names *choices; /* NULL for a number */
    uint32_t least, most, step;
    const char *fallback; /* its value when left out; NULL if it must be given */
    bool is_only_ours;    /* CUB has nothing like it, so text leaves it out while it is 0 */
} Knob;

extern const Knob KNOBS[KNOB_COUNT];

bool knob_applies(KnobId id, Primitive primitive);
uint32_t knob_get(const Policy *policy, KnobId id);
void knob_set(Policy *policy, KnobId id, uint32_t value);
ShortText knob_text(const Policy *policy, KnobId id);
bool knob_parse(KnobId id, const char *text, uint32_t *value, Error *error);

bool policy_has_part(const Policy *policy, Algorithm part);

/* The tile states that the part which runs reads in one poll. */
uint32_t policy_window_tiles(const Policy *policy);

/* Copies the part that runs in `from`, and leaves the tag. */
void policy_take_part(Policy *policy, const Policy *from);

/* Fills one part from a text for each knob. Those that are NULL or empty take their fallback. */
bool policy_set_part(Policy *policy, Algorithm part, const char *const texts[KNOB_COUNT], Error *error);

typedef struct {
    char text[256];
} PolicyText;

/* The text of the part that runs. */
PolicyText policy_text(const Policy *policy, Primitive primitive);

/* "lookahead 8x28": the algorithm and its shape. An r follows for a resident grid. */
ShortText policy_brief(const Policy *policy);

/* The knobs in which `now` differs, as "items=87, window=5", or with `with_old` as "items 79 to 87". Across algorithms
 * it is their short names. */
PolicyText policy_changes(const Policy *old, const Policy *now, Primitive primitive, bool with_old);

/* Whether the parts that run are the same. */
bool policy_same(const Policy *a, const Policy *b, Primitive primitive);

#endif
