/* Select: the values that flags or a predicate keep, in order. */
#include "tuning/primitives/common_parts.h"

static const Preset presets[] = {
    {false, {[FIELD_TYPE] = "i8"}},
    {false, {[FIELD_TYPE] = "i32", [FIELD_WHERE] = "x < 50"}},
    {true, {[FIELD_TYPE] = "i16,i32,i64,i128,f32,f32+f32+f32"}},
    {true, {[FIELD_TYPE] = "all", [FIELD_WHERE] = "x < 50"}},
    {false, {NULL}},
};

static const Variety varieties[] = {
    {{[FIELD_TYPE] = "f16", [FIELD_WHERE] = "x > 2.5"}, "lookahead:warps=2,items=38,window=1,stages=3,copy=async"},
    {{[FIELD_TYPE] = "bf16", [FIELD_WHERE] = "x < 50"}, "lookback:threads=32,items=5"},
    {{[FIELD_TYPE] = "f64"}, "lookback:threads=64,items=3,load=direct"},
    {{[FIELD_TYPE] = "u8", [FIELD_WHERE] = "x > 20"}, "lookback:threads=32,items=33"},
    {{[FIELD_TYPE] = "i8"}, "lookback:threads=64,items=4,grid=resident"},
    {{[FIELD_TYPE] = "i16", [FIELD_WHERE] = "x & 320"}, "lookback:threads=64,items=5,grid=resident"},
    {{NULL}, NULL},
};

const PrimitiveInfo SELECT_PRIMITIVE = {
    .arrays = {{"input values", "value", DIRECTION_IN, EXTENT_ITEMS, FIELD_TYPE, CONTENT_VALUES, .may_alias = true},
               {"flags", "flag", DIRECTION_IN, EXTENT_ITEMS, FIELD_COUNT, CONTENT_FLAGS},
               {"selected values", "value", DIRECTION_OUT, EXTENT_SELECTED, FIELD_TYPE},
               {"count", NULL, DIRECTION_OUT, EXTENT_COUNTS, FIELD_COUNT}},
    .fields = FIELD_BIT(WHERE) | FIELD_BIT(KEEP),
    .idle_knob = "store",
    .kernel_header = "primitives/select.h",
    .carry = carry_of_count,
    .reference = &SELECT_REFERENCE,
    .usual_densities = "1,50,99",
    .timed_types = "i8,i16,i32,i64",
    .presets = presets,
    .varieties = varieties,
    .formats = FORMATS_OF_KEEPING,
    .classes = CLASSES_BY_SIZE_AND_WAY,
};
