/* Reduce by key: the first key of each run of equal keys, and the join of that run's values. */
#include "tuning/primitives/alike.h"
#include "tuning/primitives/scan_reference.h"

static const Preset presets[] = {
    {false, {[FIELD_TYPE] = "i8", [FIELD_KEY_TYPE] = "i8"}},
    {false, {[FIELD_TYPE] = "f32", [FIELD_DETERMINISTIC] = "true"}},
    {true, {[FIELD_TYPE] = NUMBER_TYPES ",bool,f32+i32"}},
    {true, {[FIELD_TYPE] = "i8,u16,i64,f16,f32", [FIELD_OP] = FIRST_OPERATORS}},
    {true, {[FIELD_TYPE] = "f16,f64", [FIELD_DETERMINISTIC] = "true"}},
    {true, {[FIELD_TYPE] = "i32", [FIELD_KEY_TYPE] = "i8,i16,i64,i128,f32"}},
    {false, {NULL}},
};

static const Variety varieties[] = {
    {{[FIELD_TYPE] = "f16", [FIELD_KEY_TYPE] = "f64", [FIELD_OP] = "min"},
     "lookahead:warps=3,items=5,window=1,stages=2,copy=async"},
    {{[FIELD_TYPE] = "i128", [FIELD_KEY_TYPE] = "i16", [FIELD_OP] = "last"}, "lookback:threads=64,items=3,load=direct"},
    {{[FIELD_TYPE] = "i16", [FIELD_KEY_TYPE] = "i16"}, "lookahead:warps=2,items=3,window=2,stages=2"},
    {{[FIELD_TYPE] = "f32", [FIELD_OUT_TYPE] = "f64"}, "lookback:threads=32,items=3"},
    {{[FIELD_TYPE] = "i32", [FIELD_OP] = "last"}, "lookback:threads=64,items=2,grid=resident"},
    {{NULL}, NULL},
};

/* A value, and a count: 32 bits for a tile, and 64 beyond it. */
static CarryShape carry(uint32_t value_words) {
    return (CarryShape){value_words + 1, value_words + 2, value_words + 1};
}

const PrimitiveInfo REDUCE_BY_KEY_PRIMITIVE = {
    .arrays =
        {
            [ARRAY_KEYS] = {"input keys", "key", DIRECTION_IN, EXTENT_ITEMS, FIELD_KEY_TYPE, .history = 1},
            [ARRAY_VALUES] = {"input values", "value", DIRECTION_IN, EXTENT_ITEMS, FIELD_TYPE},
            [ARRAY_OUTPUT] = {"run keys", "key", DIRECTION_OUT, EXTENT_SELECTED, FIELD_KEY_TYPE},
            [ARRAY_TOTALS] = {"totals", "value", DIRECTION_OUT, EXTENT_SELECTED, FIELD_OUT_TYPE},
            [ARRAY_COUNTER] = {"run count", NULL, DIRECTION_OUT, EXTENT_ONE},
        },
    .fields = FIELD_BIT(KEY_TYPE) | FIELD_BIT(MAX_RUN) | FIELDS_OF_JOINING | FIELD_BIT(DETERMINISTIC),
    .idle_knob = "store",
    .kernel_header = "primitives/reduce_by_key.h",
    .carry = carry,
    .reference = &REDUCE_BY_KEY_REFERENCE,
    .cub = {"cub_calls/reduce_by_key.h", "ReduceByKeyPolicy", "ReduceByKeyAlgorithm", CUB_NO_LOOKAHEAD,
            CUB_ITEMS_LITERAL, .first_large_version = 3005000, .reports_last_key = true, .tile = CUB_TILE_OF_PAIRS},
    .usual_densities = "2,16,256",
    .timed_types = "i8,i16,i32,i64",
    .presets = presets,
    .varieties = varieties,
    .classes = CLASSES_BY_TWO_SIZES,
};
