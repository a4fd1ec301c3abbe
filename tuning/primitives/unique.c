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

/* It returns how many keys it kept. Every key is stored, and the next overwrites one that is not kept. */
SPECIALISED uint32_t keep_firsts(Type type, Scalar *last_key, DataBlock block, uint32_t *heads, void *firsts,
                                 uint32_t bytes) {
    const TypeBits keys = type_bits(type, bytes);
    Scalar last = *last_key;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < block.count; ++i) {
        const Scalar key = scalar_load(block.inputs[KEYS], i, bytes);
        if (heads != NULL) {
            heads[kept] = i;
            scalar_store(firsts, kept, bytes, key);
        }
        kept += (block.first + i == 0) | !bits_equal(&keys, last, key);
        last = key;
    }
    *last_key = last;
    return kept;
}

uint32_t reference_list_first_keys(const Problem *problem, Reference *reference, const DataBlock *block,
                                   Expected *expected) {
    const Type type = problem_array_type(problem, KEYS);
    const ArrayId firsts = primitive_output(problem->primitive, 0);
    const Expected room = expected != NULL ? *expected : (Expected){0};
    const uint32_t kept = WITH_CONSTANT_BYTES(type_info(type)->bytes, keep_firsts, type, &reference->key, *block,
                                              room.heads, room.outputs[firsts]);
    if (expected != NULL) {
        expect_stretch(expected, firsts, reference->listed, kept, room.heads);
    }
    reference->listed += kept;
    return kept;
}

static void run(const Problem *problem, Reference *reference, const DataBlock *block, Expected *expected) {
    (void)reference_list_first_keys(problem, reference, block, expected);
}

static const ReferenceOps reference_ops = {run, reference_finish_count};

const PrimitiveInfo UNIQUE_PRIMITIVE = {
    .arrays[KEYS] = {"input keys", "key", DIRECTION_IN, EXTENT_ITEMS, FIELD_TYPE, CONTENT_KEYS, .may_alias = true,
                     .history = 1},
    .arrays[UNIQUE_KEYS] = {"unique keys", "key", DIRECTION_OUT, EXTENT_SELECTED, FIELD_TYPE},
    .arrays[COUNT] = {"count", NULL, DIRECTION_OUT, EXTENT_COUNTS, FIELD_COUNT},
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
