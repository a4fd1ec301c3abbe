/* Segmented scan: a scan that starts afresh at each offset, or at each row. */
#include "tuning/primitives/common_parts.h"

static const Preset presets[] = {
    {false, {[FIELD_TYPE] = "i8", [FIELD_LENGTH_TYPE] = "i64"}},
    {false, {[FIELD_TYPE] = "f32"}},
    {true, {[FIELD_TYPE] = NUMBER_TYPES}},
    {true, {[FIELD_TYPE] = "i8,u16,i64,f16,f32", [FIELD_OP] = FIRST_OPERATORS ",prod"}},
    {true, {[FIELD_TYPE] = "bool,f32+i32"}},
    {true, {[FIELD_TYPE] = "u8", [FIELD_OUT_TYPE] = "i64"}},
    {true, {[FIELD_TYPE] = "f16,f64", [FIELD_DETERMINISTIC] = "true"}},
    {false, {NULL}},
};

/* Between them: both widths of offset in both algorithms, and masks of one, two and three words. */
static const Variety varieties[] = {
    {{[FIELD_TYPE] = "i8"}, "lookback:threads=32,items=37,load=direct,store=direct"},
    {{[FIELD_TYPE] = "f16", [FIELD_OP] = "min"}, "lookahead:warps=3,items=5,window=1,stages=2,copy=async"},
    {{[FIELD_TYPE] = "i16", [FIELD_LENGTH_TYPE] = "i64"}, "lookahead:warps=1,items=69,window=2,stages=5"},
    {{[FIELD_TYPE] = "i64", [FIELD_LENGTH_TYPE] = "i64", [FIELD_OP] = "prod"},
     "lookback:threads=96,items=3,grid=resident"},
    {{[FIELD_TYPE] = "f64", [FIELD_DETERMINISTIC] = "true"}, "lookback:threads=32,items=3,load_modifier=ca"},
    {{NULL}, NULL},
};

static const TuningClass classes[] = {
    {{[FIELD_TYPE] = "i8"}, {[FIELD_TYPE] = "1B"}},    {{[FIELD_TYPE] = "bf16"}, {[FIELD_TYPE] = "2B"}},
    {{[FIELD_TYPE] = "f32"}, {[FIELD_TYPE] = "4B"}},   {{[FIELD_TYPE] = "i64"}, {[FIELD_TYPE] = "8B"}},
    {{[FIELD_TYPE] = "i128"}, {[FIELD_TYPE] = "16B"}}, {{NULL}, {NULL}},
};

const PrimitiveInfo SEGMENTED_SCAN_PRIMITIVE = {
    .arrays = {{"input values", "value", DIRECTION_IN, EXTENT_ITEMS, FIELD_TYPE, CONTENT_VALUES, .may_alias = true},
               {"offsets", "offset", DIRECTION_IN, EXTENT_OFFSETS, FIELD_LENGTH_TYPE, CONTENT_OFFSETS},
               {"output", "value", DIRECTION_OUT, EXTENT_ITEMS, FIELD_OUT_TYPE}},
    .fields = FIELD_BIT(LENGTH_TYPE) | FIELD_BIT(SEGMENTS) | FIELDS_OF_JOINING | FIELD_BIT(INCLUSIVE) |
              FIELD_BIT(INIT) | FIELD_BIT(DETERMINISTIC),
    .kernel_header = "primitives/segmented_scan.h",
    .carry = carry_of_value,
    .reference = &SCAN_REFERENCE,
    .usual_densities = "4096,1..16,skewed",
    .timed_types = "i8,bf16,f32,i64",
    .presets = presets,
    .watched = {[FIELD_TYPE] = "i32", [FIELD_OP] = "max"},
    .varieties = varieties,
    .formats = FORMATS_OF_JOINING,
    .classes = classes,
};
