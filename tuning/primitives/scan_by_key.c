/* Scan by key: a scan that starts afresh wherever the key changes. */
#include "tuning/primitives/common_parts.h"

static const Preset presets[] = {
    {false, {[FIELD_TYPE] = "i8", [FIELD_KEY_TYPE] = "i8"}},
    {false, {[FIELD_TYPE] = "i32,f16"}},
    {false, {[FIELD_TYPE] = "i64", [FIELD_KEY_TYPE] = "i64"}},
    {false, {[FIELD_TYPE] = "u32", [FIELD_OP] = "max"}},
    {false, {[FIELD_TYPE] = "i64", [FIELD_KEY_TYPE] = "f32", [FIELD_OP] = "last"}},
    {false, {[FIELD_TYPE] = "f64", [FIELD_KEY_TYPE] = "i16", [FIELD_DETERMINISTIC] = "true"}},
    {true, {[FIELD_TYPE] = NUMBER_TYPES, [FIELD_OP] = FIRST_OPERATORS}},
    {true, {[FIELD_TYPE] = "bool,f32+i32"}},
    {true, {[FIELD_TYPE] = "f16,bf16,f32,f64", [FIELD_DETERMINISTIC] = "true"}},
    {true, {[FIELD_TYPE] = "i32", [FIELD_KEY_TYPE] = "all"}},
    {true, {[FIELD_TYPE] = "i8,i64", [FIELD_KEY_TYPE] = "i8,i64,i128"}},
    {false, {NULL}},
};

/* Between them, each kind of key. */
static const Variety varieties[] = {
    {{[FIELD_TYPE] = "i8", [FIELD_KEY_TYPE] = "i8"}, "lookback:threads=32,items=37,load=direct,store=direct"},
    {{[FIELD_TYPE] = "f16", [FIELD_KEY_TYPE] = "bf16", [FIELD_OP] = "min"},
     "lookahead:warps=3,items=5,window=1,stages=2,copy=async"},
    {{[FIELD_TYPE] = "i128", [FIELD_KEY_TYPE] = "f64", [FIELD_OP] = "last"}, "lookback:threads=96,items=3"},
    {{[FIELD_TYPE] = "i16", [FIELD_KEY_TYPE] = "i128"}, "lookahead:warps=2,items=3,window=2,stages=3"},
    {{[FIELD_TYPE] = "f64", [FIELD_KEY_TYPE] = "i16", [FIELD_DETERMINISTIC] = "true"}, "lookback:threads=32,items=3"},
    {{[FIELD_TYPE] = "u8+i16+f64+i64"}, "lookahead:warps=2,items=3,window=1,stages=2"},
    {{[FIELD_TYPE] = "i64"}, "lookback:threads=96,items=1,grid=resident"},
    {{[FIELD_TYPE] = "i64", [FIELD_OP] = "prod"}, "lookback:threads=64,items=3,load=direct,grid=resident"},
    {{[FIELD_TYPE] = "i32", [FIELD_OP] = "prod"}, "lookahead:warps=3,items=3,window=1,stages=2,copy=async"},
    {{NULL}, NULL},
};

const PrimitiveInfo SCAN_BY_KEY_PRIMITIVE = {
    .arrays = {{"input keys", "key", DIRECTION_IN, EXTENT_ITEMS, FIELD_KEY_TYPE, CONTENT_KEYS, .history = 1},
               {"input values", "value", DIRECTION_IN, EXTENT_ITEMS, FIELD_TYPE, CONTENT_VALUES, .may_alias = true},
               {"output", "value", DIRECTION_OUT, EXTENT_ITEMS, FIELD_OUT_TYPE}},
    .fields = FIELD_BIT(KEY_TYPE) | FIELD_BIT(MAX_RUN) | FIELDS_OF_JOINING | FIELD_BIT(INCLUSIVE) | FIELD_BIT(INIT) |
              FIELD_BIT(DETERMINISTIC),
    .kernel_header = "primitives/scan_by_key.h",
    .carry = carry_of_value,
    .reference = &SCAN_REFERENCE,
    .usual_densities = "5200",
    .timed_types = "i8,i16,i32,i64,f32,f64",
    .presets = presets,
    .varieties = varieties,
    .formats = FORMATS_OF_JOINING,
    .classes = CLASSES_BY_TWO_SIZES,
};
