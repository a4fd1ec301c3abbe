/* Unique by key: the first key and the first value of each run of equal keys. */
#include "tuning/primitives/common_parts.h"

enum { KEYS, VALUES, UNIQUE_KEYS, FIRST_VALUES, COUNT };

static const Preset presets[] = {
    {false, {[FIELD_TYPE] = "i8", [FIELD_KEY_TYPE] = "i8"}},
    {true, {[FIELD_TYPE] = "i8,i16,i32,i64,i128,f32+i32"}},
    {true, {[FIELD_TYPE] = "i16,i64", [FIELD_KEY_TYPE] = "i8,i16,i64,i128,f32"}},
    {false, {NULL}},
};

static const Variety varieties[] = {
    {{[FIELD_TYPE] = "i64", [FIELD_KEY_TYPE] = "f32"}, "lookahead:warps=3,items=5,window=1,stages=2,copy=async"},
    {{[FIELD_TYPE] = "i16", [FIELD_KEY_TYPE] = "f16"}, "lookahead:warps=2,items=38,window=2,stages=2"},
    {{[FIELD_TYPE] = "i8", [FIELD_KEY_TYPE] = "i64"}, "lookback:threads=64,items=3,load=direct"},
    {{[FIELD_TYPE] = "i32"}, "lookback:threads=64,items=6,grid=resident"},
    {{NULL}, NULL},
};

/* Packed items of each width, a tuple among them, masks of two and three words, and the widest items. */
static const Variety formats[] = {
    {{[FIELD_TYPE] = "i8", [FIELD_KEY_TYPE] = "i8"}, "lookback:threads=32,items=37,load=direct"},
    {{[FIELD_TYPE] = "i8+i8", [FIELD_KEY_TYPE] = "bf16"}, "lookback:threads=64,items=6"},
    {{[FIELD_TYPE] = "i8", [FIELD_KEY_TYPE] = "i16"}, "lookback:threads=64,items=69"},
    {{[FIELD_TYPE] = "i16+i16+i16", [FIELD_KEY_TYPE] = "f64"}, "lookback:threads=32,items=5,load=direct"},
    {{[FIELD_TYPE] = "f64+f64+f64+f64", [FIELD_KEY_TYPE] = "i128"}, "lookback:threads=64,items=5,load_modifier=ca"},
    {{NULL}, NULL},
};

/* ---- The reference ---- */

SPECIALISED void pick_values(const uint8_t *values, const uint32_t *heads, uint32_t count, uint8_t *picked,
                             size_t bytes) {
    for (uint32_t i = 0; i < count; ++i) {
        memcpy(picked + i * bytes, values + heads[i] * bytes, bytes);
    }
}

static void run(const Problem *problem, Reference *reference, const DataBlock *block, Expected *expected) {
    const uint64_t first = reference->listed;
    const uint32_t kept = reference_list_first_keys(problem, reference, block, expected);
    const size_t bytes = problem_value_bytes(problem);
    if (expected == NULL) {
        return;
    }
    if (type_is_tuple(problem->type)) {
        pick_values(block->inputs[VALUES], expected->heads, kept, expected->outputs[FIRST_VALUES], bytes);
    } else {
        WITH_CONSTANT_BYTES(bytes, pick_values, block->inputs[VALUES], expected->heads, kept,
                            expected->outputs[FIRST_VALUES]);
    }
    expect_stretch(expected, FIRST_VALUES, first, kept, expected->heads);
}

static const ReferenceOps reference_ops = {run, reference_finish_count};

const PrimitiveInfo UNIQUE_BY_KEY_PRIMITIVE = {
    .arrays[KEYS] = {"input keys", "key", DIRECTION_IN, EXTENT_ITEMS, FIELD_KEY_TYPE, CONTENT_KEYS, .history = 1},
    .arrays[VALUES] = {"input values", "value", DIRECTION_IN, EXTENT_ITEMS, FIELD_TYPE, CONTENT_VALUES},
    .arrays[UNIQUE_KEYS] = {"unique keys", "key", DIRECTION_OUT, EXTENT_SELECTED, FIELD_KEY_TYPE},
    .arrays[FIRST_VALUES] = {"first values", "value", DIRECTION_OUT, EXTENT_SELECTED, FIELD_TYPE},
    .arrays[COUNT] = {"count", NULL, DIRECTION_OUT, EXTENT_COUNTS, FIELD_COUNT},
    .fields = FIELD_BIT(KEY_TYPE) | FIELD_BIT(MAX_RUN),
    .idle_knob = "store",
    .kernel_header = "primitives/unique_by_key.h",
    .carry = carry_of_count,
    .reference = &reference_ops,
    .usual_densities = "2,16,256",
    .timed_types = "i8,i16,i32,i64",
    .presets = presets,
    .watched = {[FIELD_TYPE] = "i32"},
    .varieties = varieties,
    .formats = formats,
    .classes = CLASSES_BY_TWO_SIZES,
};
