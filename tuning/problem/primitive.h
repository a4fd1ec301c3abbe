/* What a primitive is. Everything that differs between primitives is in its row, or in a file that the row names. */
#ifndef TUNING_PROBLEM_PRIMITIVE_H
#define TUNING_PROBLEM_PRIMITIVE_H

#include "tuning/problem/field_list.h"
#include "util/names.h"

/* An array's place in its primitive's list. The list ends with an empty entry, so the last place never has an array. */
typedef uint32_t ArrayId;

enum { MOST_ARRAYS = 8, NO_ARRAY = MOST_ARRAYS - 1 };

typedef enum {
    EXTENT_ITEMS = 1, /* one for each item of the input */
    EXTENT_SELECTED,  /* a compacted list */
    EXTENT_COUNTS,    /* an int64_t that counts the list, or two for three parts */
    EXTENT_OFFSETS    /* one for each segment, and one more */
} Extent;

typedef enum { DIRECTION_IN = 1, DIRECTION_OUT } Direction;

/* What an input holds decides how it is generated, read from a file and loaded by the kernels. */
typedef enum {
    CONTENT_KEYS = 1, /* each is compared with those before it */
    CONTENT_FLAGS,    /* one byte each; a predicate takes their place */
    CONTENT_VALUES,   /* they are joined, or listed */
    CONTENT_OFFSETS   /* where segments start; rows need none */
} Content;

typedef struct {
    const char *name;   /* in messages */
    const char *column; /* in the user's data, or in what `run` prints; counts say which part a row is in */
    Direction direction;
    Extent extent;
    FieldId typed_by; /* FIELD_COUNT for flags and counts */
    Content content;  /* of an input */
    bool may_alias;   /* an input that the first output may be written over */
    uint32_t history; /* keys: how many earlier ones decide what an item is */
} ArrayInfo;

/* In 32-bit words. kernels/primitives/primitive.h checks them against the primitive's header. */
typedef struct {
    uint32_t aggregate_words; /* of one tile */
    uint32_t prefix_words;    /* of any number of tiles */
    uint32_t lead_words;
} CarryShape;

/* A flag's text for each field; NULL leaves it at its default. */
typedef const char *Settings[FIELD_COUNT];

/* Problems whose selected policies `verify` checks. A primitive's first has its narrowest items, and gets the sizes
 * past 2^32. */
typedef struct {
    bool only_full; /* not at the quick level */
    Settings settings;
} Preset;

/* A small kernel that `verify` adds, to cover code which the selected policies may never compile. */
typedef struct {
    Settings settings;
    const char *policy;
} Variety;

/* One problem that `tune` searches, and the cells of the rules that it then writes for all that move data alike. */
typedef struct {
    Settings settings, covers;
} TuningClass;

typedef struct ReferenceOps ReferenceOps;

/* The four lists end with an empty entry. */
typedef struct {
    ArrayInfo arrays[MOST_ARRAYS]; /* as its function in scanscope.h takes them: inputs, outputs, and then counts */
    uint32_t fields;               /* a FIELD_BIT for each that applies, beyond the primitive, type and size */
    const char *idle_knob;         /* one that means nothing for it, or NULL */
    const char *kernel_header;
    CarryShape (*carry)(uint32_t value_words);
    const ReferenceOps *reference;
    const char *usual_densities; /* the default of --max-run, --keep or --segments; NULL if it takes none */
    const char *timed_types;     /* what `compare` takes by default */
    const Preset *presets;
    Settings watched; /* where no quick preset has a function that can be watched in CUB, a problem that has */
    const Variety *varieties;
    const Variety *formats; /* for each type's and operator's own code, which a few small cases are enough to try */
    const TuningClass *classes;
} PrimitiveInfo;

/* For presets that take every pairing of the simple types and operators. */
#define NUMBER_TYPES "i8,i16,i32,i64,i128,u8,u16,u32,u64,f16,bf16,f32,f64"
#define FIRST_OPERATORS "sum,min,max,last"

#define FIELD_BIT(id) (1U << FIELD_##id)
#define FIELDS_OF_JOINING (FIELD_BIT(OUT_TYPE) | FIELD_BIT(OP) | FIELD_BIT(OP_FILE))

#define DECLARE(id, name, aliases) extern const PrimitiveInfo id##_PRIMITIVE;
PRIMITIVE_LIST(DECLARE)
#undef DECLARE

extern const PrimitiveInfo *const PRIMITIVES[PRIMITIVE_COUNT];
extern const Names PRIMITIVE_NAMES;

static inline const ArrayInfo *primitive_array(Primitive primitive, ArrayId id) {
    return &PRIMITIVES[primitive]->arrays[id];
}

/* These six give NO_ARRAY where the primitive has none. A count is not numbered among the outputs. */
ArrayId primitive_keys(Primitive primitive); /* or its flags */
ArrayId primitive_values(Primitive primitive);
ArrayId primitive_offsets(Primitive primitive); /* of its segments */
ArrayId primitive_output(Primitive primitive, uint32_t number);
ArrayId primitive_counter(Primitive primitive); /* its first count */
ArrayId primitive_alias(Primitive primitive);   /* the input that its first output may be written over */

static inline bool primitive_has_flags(Primitive primitive) {
    return primitive_array(primitive, primitive_keys(primitive))->content == CONTENT_FLAGS;
}

static inline bool primitive_lists_offsets(Primitive primitive) {
    return primitive_array(primitive, primitive_output(primitive, 0))->typed_by == FIELD_LENGTH_TYPE;
}

/* Whether it emits a compacted list, and not each item's result in that item's place. */
static inline bool primitive_compacts(Primitive primitive) {
    return primitive_counter(primitive) != NO_ARRAY;
}

static inline bool field_applies(FieldId id, Primitive primitive) {
    const uint32_t always =
        FIELD_BIT(PRIMITIVE) | FIELD_BIT(TYPE) | FIELD_BIT(N) | FIELD_BIT(SM) | FIELD_BIT(ALGORITHM);
    return ((always | PRIMITIVES[primitive]->fields) >> id & 1) != 0;
}

static inline bool primitive_has_segments(Primitive primitive) {
    return field_applies(FIELD_SEGMENTS, primitive);
}

/* Whether two predicates deal all its items out to three outputs. */
static inline bool primitive_deals(Primitive primitive) {
    return field_applies(FIELD_WHERE_SECOND, primitive);
}

/* Whether it writes the lengths of runs, which may be too long for their type. */
static inline bool primitive_lists_lengths(Primitive primitive) {
    return field_applies(FIELD_LENGTH_TYPE, primitive) && primitive_compacts(primitive);
}

#endif
