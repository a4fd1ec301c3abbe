/* Scan: each item becomes the join of those before it. */
#include "tuning/primitives/common_parts.h"

static const Preset presets[] = {
    {false, {[FIELD_TYPE] = "i8,i16,i32,i64,i128,f16,bf16,f32,f64"}},
    {false, {[FIELD_TYPE] = "i32", [FIELD_OP] = "last"}},
    {false, {[FIELD_TYPE] = "u16", [FIELD_OP] = "max"}},
    {false, {[FIELD_TYPE] = "f32", [FIELD_OP] = "min"}},
    {false, {[FIELD_TYPE] = "f32", [FIELD_DETERMINISTIC] = "true"}},
    {true, {[FIELD_TYPE] = NUMBER_TYPES, [FIELD_OP] = FIRST_OPERATORS}},
    {true, {[FIELD_TYPE] = "i8,i64,f32,c32", [FIELD_OP] = "prod"}},
    {true, {[FIELD_TYPE] = "u128,c32,bool,f32+i32,f64+f64+f64+f64"}},
    {true, {[FIELD_TYPE] = "u8,i32", [FIELD_OUT_TYPE] = "i64"}},
    {true, {[FIELD_TYPE] = "f32", [FIELD_OUT_TYPE] = "f64"}},
    {true, {[FIELD_TYPE] = "f16,bf16,f32,f64", [FIELD_DETERMINISTIC] = "true"}},
    {false, {NULL}},
};

/* Between them: each type's own code for min and max, both copy methods, direct and transposed access, each load
 * modifier, item counts that fill no vector, and block sizes that are no power of two. */
static const Variety varieties[] = {
    {{[FIELD_TYPE] = "i8"}, "lookback:threads=96,items=7,load_modifier=ca,delay=exponential_backoff_jitter,delay_ns=8"},
    {{[FIELD_TYPE] = "i8", [FIELD_OP] = "max"}, "lookback:threads=64,items=6,load=direct,store=direct"},
    {{[FIELD_TYPE] = "u8", [FIELD_OP] = "min"}, "lookahead:warps=3,items=7,window=1,stages=2,copy=async"},
    {{[FIELD_TYPE] = "i16", [FIELD_OP] = "min"}, "lookahead:warps=2,items=9,window=2,stages=3"},
    {{[FIELD_TYPE] = "i32", [FIELD_OP] = "max"},
     "lookback:threads=96,items=6,load_modifier=ldg,load=direct,store=direct"},
    {{[FIELD_TYPE] = "i64", [FIELD_OP] = "min"}, "lookahead:warps=1,items=5,window=3,stages=4,copy=async"},
    {{[FIELD_TYPE] = "u64", [FIELD_OP] = "max"}, "lookback:threads=32,items=3,store=direct"},
    {{[FIELD_TYPE] = "i128", [FIELD_OP] = "max"}, "lookback:threads=64,items=2,load=direct"},
    {{[FIELD_TYPE] = "bf16", [FIELD_OP] = "max"}, "lookback:threads=64,items=10"},
    {{[FIELD_TYPE] = "f64", [FIELD_OP] = "max"}, "lookahead:warps=2,items=3,window=1,stages=2"},
    {{[FIELD_TYPE] = "f32", [FIELD_DETERMINISTIC] = "true"}, "lookback:threads=32,items=2"},
    {{[FIELD_TYPE] = "bool"}, "lookahead:warps=2,items=7,window=1,stages=2"},
    {{[FIELD_TYPE] = "c32", [FIELD_OP] = "prod"}, "lookback:threads=32,items=3"},
    {{[FIELD_TYPE] = "i64", [FIELD_OUT_TYPE] = "f16", [FIELD_OP] = "max"}, "lookback:threads=32,items=3,store=direct"},
    {{[FIELD_TYPE] = "f32", [FIELD_DETERMINISTIC] = "true"}, "lookback:threads=128,items=2,grid=resident"},
    {{[FIELD_TYPE] = "i32", [FIELD_OP] = "last"}, "lookback:threads=96,items=2,load=direct,grid=resident"},
    {{[FIELD_TYPE] = "i32", [FIELD_OP] = "prod"}, "lookback:threads=96,items=3"},
    {{[FIELD_TYPE] = "u16", [FIELD_OP] = "prod"}, "lookahead:warps=2,items=5,window=1,stages=2"},
    {{[FIELD_TYPE] = "i16", [FIELD_OP] = "last"}, "lookahead:warps=2,items=16,window=1,stages=2"},
    {{NULL}, NULL},
};

/* Narrow sums stay packed, and other operators must unpack, so those need more warps and are classes of their own. The
 * widest products need more registers than a block of many warps has. The conversions come last: later rules go first
 * in a profile, and the others' match conversions too. */
static const TuningClass classes[] = {
    {{[FIELD_TYPE] = "i8"}, {[FIELD_TYPE] = "1B", [FIELD_OP] = "sum"}},
    {{[FIELD_TYPE] = "i8", [FIELD_OP] = "max"}, {[FIELD_TYPE] = "1B", [FIELD_OP] = "min max custom"}},
    {{[FIELD_TYPE] = "i16"}, {[FIELD_TYPE] = "i16 u16"}},
    {{[FIELD_TYPE] = "i32"}, {[FIELD_TYPE] = "i32 u32"}},
    {{[FIELD_TYPE] = "i64"}, {[FIELD_TYPE] = "i64 u64"}},
    {{[FIELD_TYPE] = "i128"}, {[FIELD_TYPE] = "16B"}},
    {{[FIELD_TYPE] = "f16"}, {[FIELD_TYPE] = "f16 bf16 tuple2B"}},
    {{[FIELD_TYPE] = "f32"}, {[FIELD_TYPE] = "f32 tuple4B"}},
    {{[FIELD_TYPE] = "f64"}, {[FIELD_TYPE] = "f64 c32 tuple8B"}},
    {{[FIELD_TYPE] = "c32", [FIELD_OP] = "prod"}, {[FIELD_TYPE] = "f64 c32", [FIELD_OP] = "prod"}},
    {{[FIELD_TYPE] = "u8", [FIELD_OUT_TYPE] = "i32"}, {[FIELD_TYPE] = "1B", [FIELD_OUT_TYPE] = "4B"}},
    {{[FIELD_TYPE] = "u8", [FIELD_OUT_TYPE] = "i64"}, {[FIELD_TYPE] = "1B", [FIELD_OUT_TYPE] = "8B"}},
    {{[FIELD_TYPE] = "i32", [FIELD_OUT_TYPE] = "i64"}, {[FIELD_TYPE] = "i32 u32", [FIELD_OUT_TYPE] = "8B"}},
    {{[FIELD_TYPE] = "f32", [FIELD_OUT_TYPE] = "f64"}, {[FIELD_TYPE] = "f32", [FIELD_OUT_TYPE] = "f64"}},
    {{NULL}, {NULL}},
};

const PrimitiveInfo SCAN_PRIMITIVE = {
    .arrays = {{"input values", "value", DIRECTION_IN, EXTENT_ITEMS, FIELD_TYPE, CONTENT_VALUES, .may_alias = true},
               {"output", "value", DIRECTION_OUT, EXTENT_ITEMS, FIELD_OUT_TYPE}},
    .fields = FIELDS_OF_JOINING | FIELD_BIT(INCLUSIVE) | FIELD_BIT(INIT) | FIELD_BIT(DETERMINISTIC),
    .kernel_header = "primitives/scan.h",
    .carry = carry_of_value,
    .reference = &SCAN_REFERENCE,
    .timed_types = "i8,i16,i32,i64,f32,f64",
    .presets = presets,
    .varieties = varieties,
    .formats = FORMATS_OF_JOINING,
    .classes = classes,
};
