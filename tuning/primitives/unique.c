/* Unique: the first key of each run of equal keys. */
#include "tuning/primitives/common_parts.h"

enum { KEYS, UNIQUE_KEYS, COUNT };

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

/* ---- The reference ---- */

/* `expected` is a copy, which the loop's stores cannot alias. It returns how many keys it kept. Every key is stored,
 * and the next overwrites one that is not kept. */
SPECIALISED uint32_t keep_firsts(Type type, Scalar *last_key, DataBlock block, Expected expected, uint32_t bytes) {
    const TypeBits keys = type_bits(type, bytes);
    Scalar last = *last_key;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < block.count; ++i) {
        const Scalar key = scalar_load(block.inputs[KEYS], i, bytes);
        if (expected.heads != NULL) {
            expected.heads[kept] = i;
            scalar_store(expected.outputs[UNIQUE_KEYS], kept, bytes, key);
        }
        kept += (block.first + i == 0) | !bits_equal(&keys, last, key);
        last = key;
    }
    *last_key = last;
    return kept;
}

static void run(const Problem *problem, Reference *reference, const DataBlock *block, Expected *expected) {
    const Expected room = expected != NULL ? *expected : (Expected){0};
    const uint32_t kept =
        WITH_CONSTANT_BYTES(type_info(problem->type)->bytes, keep_firsts, problem->type, &reference->key, *block, room);
    if (expected != NULL) {
        expect_stretch(expected, UNIQUE_KEYS, reference->listed, kept, room.heads);
    }
    reference->listed += kept;
}

static const ReferenceOps reference_ops = {run, reference_finish_count};

const PrimitiveInfo UNIQUE_PRIMITIVE = {
    .arrays[KEYS] = {"input keys", "key", DIRECTION_IN, EXTENT_ITEMS, FIELD_TYPE, CONTENT_KEYS, .may_alias = true,
                     .history = 1},
    .arrays[UNIQUE_KEYS] = {"unique keys", "key", DIRECTION_OUT, EXTENT_SELECTED, FIELD_TYPE},
    .arrays[COUNT] = {"count", NULL, DIRECTION_OUT, EXTENT_ONE, FIELD_COUNT},
    .fields = FIELD_BIT(MAX_RUN),
    .idle_knob = "store",
    .kernel_header = "primitives/unique.h",
    .carry = carry_of_count,
    .reference = &reference_ops,
    .usual_densities = "2,16,256",
    .timed_types = "i8,i16,i32,i64",
    .presets = presets,
    .varieties = varieties,
    .formats = FORMATS_OF_KEYS,
    .classes = CLASSES_BY_SIZE,
};
