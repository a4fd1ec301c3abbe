/* Partition: the values that flags or a predicate keep, in order, and then the others, reversed. */
#include "tuning/primitives/common_parts.h"

static const Preset presets[] = {
    {false, {[FIELD_TYPE] = "i8"}},
    {true, {[FIELD_TYPE] = "i16,i32,i64,i128,f32"}},
    {true, {[FIELD_TYPE] = "i8,i16,i32,i64,i128,f32", [FIELD_WHERE] = "x < 50"}},
    {false, {NULL}},
};

static const Variety varieties[] = {
    {{[FIELD_TYPE] = "i128", [FIELD_WHERE] = "x < 30"}, "lookahead:warps=3,items=5,window=2,stages=2,copy=async"},
    {{[FIELD_TYPE] = "i16", [FIELD_WHERE] = "x < 7"}, "lookback:threads=32,items=32,load=direct"},
    {{[FIELD_TYPE] = "u16"}, "lookback:threads=32,items=66"},
    {{[FIELD_TYPE] = "u8"}, "lookback:threads=64,items=37"},
    {{[FIELD_TYPE] = "i8", [FIELD_WHERE] = "x < 50"}, "lookahead:warps=2,items=6,window=1,stages=2"},
    {{[FIELD_TYPE] = "u32", [FIELD_WHERE] = "x < 99"}, "lookback:threads=32,items=69"},
    {{[FIELD_TYPE] = "i16+i16+i16"}, "lookback:threads=32,items=5,load=direct"},
    {{[FIELD_TYPE] = "i32"}, "lookahead:warps=1,items=32,window=1,stages=2"},
    {{[FIELD_TYPE] = "i32"}, "lookback:threads=32,items=3,grid=resident"},
    {{[FIELD_TYPE] = "f32", [FIELD_WHERE] = "x / 64 * (x > 40)"},
     "lookback:threads=64,items=3,load=direct,grid=resident"},
    {{NULL}, NULL},
};

const PrimitiveInfo PARTITION_PRIMITIVE = {
    .arrays = {{"input values", "value", DIRECTION_IN, EXTENT_ITEMS, FIELD_TYPE, CONTENT_VALUES},
               {"flags", "flag", DIRECTION_IN, EXTENT_ITEMS, FIELD_COUNT, CONTENT_FLAGS},
               {"output", "value", DIRECTION_OUT, EXTENT_ITEMS, FIELD_TYPE},
               {"count", "flag", DIRECTION_OUT, EXTENT_COUNTS, FIELD_COUNT}},
    .fields = FIELD_BIT(WHERE) | FIELD_BIT(KEEP),
    .idle_knob = "store",
    .kernel_header = "primitives/partition.h",
    .carry = carry_of_count,
    .reference = &SELECT_REFERENCE,
    .usual_densities = "1,50,99",
    .timed_types = "i8,i16,i32,i64",
    .presets = presets,
    .watched = {[FIELD_TYPE] = "i32", [FIELD_WHERE] = "x < 50"},
    .varieties = varieties,
    .formats = FORMATS_OF_KEEPING,
    .classes = CLASSES_BY_SIZE_AND_WAY,
};
