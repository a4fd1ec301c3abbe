/* Non-trivial runs: the offset and length of each run of two or more equal keys. */
#include "tuning/primitives/alike.h"
#include "tuning/primitives/non_trivial_runs_reference.h"

static const Preset presets[] = {
    {false, {[FIELD_TYPE] = "i8"}},
    {true, {[FIELD_TYPE] = "i16,i32,i64,i128,f16,f32"}},
    {true, {[FIELD_TYPE] = "i8,f64", [FIELD_LENGTH_TYPE] = "i64"}},
    {false, {NULL}},
};

static const Variety varieties[] = {
    {{[FIELD_TYPE] = "i128", [FIELD_LENGTH_TYPE] = "i64"}, "lookahead:warps=2,items=3,window=1,stages=3"},
    {{[FIELD_TYPE] = "f32"}, "lookback:threads=64,items=1,load=direct"},
    {{[FIELD_TYPE] = "i16"}, "lookback:threads=64,items=2,grid=resident"},
    {{NULL}, NULL},
};

const PrimitiveInfo NON_TRIVIAL_RUNS_PRIMITIVE = {
    .arrays =
        {
            [ARRAY_KEYS] = {"input keys", "key", DIRECTION_IN, EXTENT_ITEMS, FIELD_TYPE, .history = 2},
            [ARRAY_OUTPUT] = {"offsets", "offset", DIRECTION_OUT, EXTENT_SELECTED, FIELD_LENGTH_TYPE},
            [ARRAY_TOTALS] = {"lengths", "length", DIRECTION_OUT, EXTENT_SELECTED, FIELD_LENGTH_TYPE},
            [ARRAY_COUNTER] = {"run count", NULL, DIRECTION_OUT, EXTENT_ONE},
        },
    .fields = FIELD_BIT(LENGTH_TYPE) | FIELD_BIT(MAX_RUN),
    .idle_knob = "store",
    .kernel_header = "primitives/non_trivial_runs.h",
    .carry = carry_of_count_and_position,
    .reference = &NON_TRIVIAL_RUNS_REFERENCE,
    .cub = {"cub_calls/non_trivial_runs.h", "RleNonTrivialRunsPolicy", "RleNonTrivialRunsAlgorithm", CUB_NO_LOOKAHEAD,
            CUB_ITEMS_LITERAL, .signed_offsets = true, .first_large_version = 3005000, .has_time_slicing = true},
    .usual_densities = "2,16,256",
    .timed_types = "i8,i16,i32,i64",
    .presets = presets,
    .varieties = varieties,
    .classes = CLASSES_BY_SIZE,
};
