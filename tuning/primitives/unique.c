/* Unique: the first key of each run of equal keys. */
#include "tuning/primitives/unique_reference.h"

static const Preset presets[] = {
    {false, {[FIELD_TYPE] = "i8,i64,f32"}},
    {true, {[FIELD_TYPE] = "all"}},
    {false, {NULL}},
};

static const Variety varieties[] = {
    {{[FIELD_TYPE] = "f16"}, "lookahead:warps=2,items=38,window=1,stages=3,copy=async"},
    {{[FIELD_TYPE] = "i128"}, "lookback:threads=64,items=3,load=direct"},
    {{NULL}, NULL},
};

static const TuningClass classes[] = {
    {{[FIELD_TYPE] = "i8"}, {[FIELD_TYPE] = "1B"}},    {{[FIELD_TYPE] = "i16"}, {[FIELD_TYPE] = "2B"}},
    {{[FIELD_TYPE] = "i32"}, {[FIELD_TYPE] = "4B"}},   {{[FIELD_TYPE] = "i64"}, {[FIELD_TYPE] = "8B"}},
    {{[FIELD_TYPE] = "i128"}, {[FIELD_TYPE] = "16B"}}, {{NULL}, {NULL}},
};

/* A count: 32 bits for a tile, and 64 beyond it. */
static CarryShape carry(uint32_t value_words) {
    (void)value_words;
    return (CarryShape){1, 2, 1};
}

const PrimitiveInfo UNIQUE_PRIMITIVE = {
    .arrays =
        {
            [ARRAY_KEYS] = {"input keys", "key", DIRECTION_IN, EXTENT_ITEMS, FIELD_TYPE, .may_alias = true,
                            .history = 1},
            [ARRAY_OUTPUT] = {"unique keys", "key", DIRECTION_OUT, EXTENT_SELECTED, FIELD_TYPE},
            [ARRAY_COUNTER] = {"count", NULL, DIRECTION_OUT, EXTENT_ONE},
        },
    .fields = FIELD_BIT(MAX_RUN),
    .idle_knob = "store",
    .kernel_header = "primitives/unique.h",
    .carry = carry,
    .reference = &UNIQUE_REFERENCE,
    .cub = {"cub_calls/unique.h", "SelectPolicy", "SelectAlgorithm", CUB_NO_LOOKAHEAD, CUB_ITEMS_LITERAL,
            .signed_offsets = true, .first_large_version = 2008000, .tile = CUB_TILE_UNLIMITED, .has_prefetch = true},
    .usual_densities = "2,16,256",
    .timed_types = "i8,i16,i32,i64",
    .presets = presets,
    .varieties = varieties,
    .classes = classes,
};
