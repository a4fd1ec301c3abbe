/* Run-length encode: the first key of each run of equal keys, and its length. */
#include "tuning/primitives/alike.h"
#include "tuning/primitives/rle_reference.h"

static const Preset presets[] = {
    {false, {[FIELD_TYPE] = "i8,i16,i32,i64,i128,f32"}},
    {false, {[FIELD_TYPE] = "f16", [FIELD_LENGTH_TYPE] = "i64"}},
    {true, {[FIELD_TYPE] = "all", [FIELD_LENGTH_TYPE] = "all"}},
    {false, {NULL}},
};

static const Variety varieties[] = {
    {{[FIELD_TYPE] = "i8", [FIELD_LENGTH_TYPE] = "i64"}, "lookahead:warps=2,items=70,window=1,stages=3,copy=async"},
    {{[FIELD_TYPE] = "i16"}, "lookback:threads=32,items=31,load=direct"},
    {{[FIELD_TYPE] = "u32"}, "lookback:threads=64,items=1,load=direct"},
    {{[FIELD_TYPE] = "f64", [FIELD_LENGTH_TYPE] = "i64"}, "lookahead:warps=3,items=5,window=2,stages=2"},
    {{[FIELD_TYPE] = "i32"}, "lookback:threads=64,items=2,grid=resident"},
    {{NULL}, NULL},
};

const PrimitiveInfo RLE_PRIMITIVE = {
    .arrays =
        {
            [ARRAY_KEYS] = {"input keys", "key", DIRECTION_IN, EXTENT_ITEMS, FIELD_TYPE, .history = 1},
            [ARRAY_OUTPUT] = {"run keys", "key", DIRECTION_OUT, EXTENT_SELECTED, FIELD_TYPE},
            [ARRAY_TOTALS] = {"lengths", "length", DIRECTION_OUT, EXTENT_SELECTED, FIELD_LENGTH_TYPE},
            [ARRAY_COUNTER] = {"run count", NULL, DIRECTION_OUT, EXTENT_ONE},
        },
    .fields = FIELD_BIT(LENGTH_TYPE) | FIELD_BIT(MAX_RUN),
    .idle_knob = "store",
    .kernel_header = "primitives/rle.h",
    .carry = carry_of_count_and_position,
    .reference = &RLE_REFERENCE,
    .cub = {"cub_calls/rle.h", "RleEncodePolicy", "RleAlgorithm", CUB_RLE_LOOKAHEAD, CUB_ITEMS_LITERAL,
            .signed_offsets = true, .reports_last_key = true, .first_large_version = 3005000,
            .tile = CUB_TILE_OF_PAIRS},
    .usual_densities = "2,16,256",
    .timed_types = "i8,i16,i32,i64", /* float keys compare like integers, and take as long */
    .presets = presets,
    .varieties = varieties,
    .classes = CLASSES_BY_SIZE,
};
