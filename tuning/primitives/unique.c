/* Unique: the first key of each run of equal keys. */
#include "tuning/primitives/alike.h"
#include "tuning/primitives/unique_reference.h"

static const Preset presets[] = {
    {false, {[FIELD_TYPE] = "i8,i64,f32"}},
    {true, {[FIELD_TYPE] = "all"}},
    {false, {NULL}},
};

static const Variety varieties[] = {
    {{[FIELD_TYPE] = "f16"}, "lookahead:warps=2,items=38,window=1,stages=3,copy=async"},
    {{[FIELD_TYPE] = "i128"}, "lookback:threads=64,items=3,load=direct"},
    {{[FIELD_TYPE] = "i32"}, "lookback:threads=64,items=2,grid=resident"},
    {{NULL}, NULL},
};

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
    .carry = carry_of_count,
    .reference = &UNIQUE_REFERENCE,
    .cub = {"cub_calls/unique.h", "SelectPolicy", "SelectAlgorithm", CUB_NO_LOOKAHEAD, CUB_ITEMS_LITERAL,
            .signed_offsets = true, .first_large_version = 2008000, .tile = CUB_TILE_EXCHANGED, .has_prefetch = true},
    .usual_densities = "2,16,256",
    .timed_types = "i8,i16,i32,i64",
    .presets = presets,
    .varieties = varieties,
    .classes = CLASSES_BY_SIZE,
};
