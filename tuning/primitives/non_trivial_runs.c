/* Non-trivial runs: the offset and length of each run of two or more equal keys. */
#include "tuning/primitives/common_parts.h"

enum { KEYS, OFFSETS, LENGTHS, RUN_COUNT };

static const Preset presets[] = {
    {false, {[FIELD_TYPE] = "i8"}},
    {true, {[FIELD_TYPE] = "i16,i32,i64,i128,f16,f32"}},
    {true, {[FIELD_TYPE] = "i8,f64", [FIELD_LENGTH_TYPE] = "i64"}},
    {false, {NULL}},
};

static const Variety varieties[] = {
    {{[FIELD_TYPE] = "i128", [FIELD_LENGTH_TYPE] = "i64"}, "lookahead:warps=2,items=3,window=1,stages=3,copy=async"},
    {{[FIELD_TYPE] = "f32"}, "lookback:threads=64,items=1,load=direct"},
    {{[FIELD_TYPE] = "i16"}, "lookback:threads=64,items=2,load_modifier=ca,grid=resident"},
    {{NULL}, NULL},
};

/* ---- The reference ---- */

/* A run's offset is settled by its second item, and its length by the head after it. */
typedef struct {
    uint32_t offsets, lengths;
    uint64_t largest; /* of both */
} Settled;

/* `expected` is a copy, which the loop's stores cannot alias. The lengths' sources lie a block after the offsets'. */
SPECIALISED Settled find_runs(const Problem *problem, Reference *reference, DataBlock block, Expected expected,
                              uint32_t bytes) {
    const TypeBits keys = type_bits(problem->type, bytes);
    const uint32_t width = type_info(problem->length_type)->bytes;
    Reference state = *reference;
    Settled settled = {0};
    for (uint32_t i = 0; i < block.count; ++i) {
        const uint64_t position = block.first + i;
        const uint64_t length = position - state.last_head;
        const Scalar key = scalar_load(block.inputs[KEYS], i, bytes);
        const bool is_head = position == 0 || !bits_equal(&keys, state.key, key);
        if (expected.heads != NULL && is_head && length > 1) {
            expected.heads[block.count + settled.lengths] = i;
            scalar_store(expected.outputs[LENGTHS], settled.lengths++, width, length);
            settled.largest = MAX(settled.largest, length);
        } else if (expected.heads != NULL && !is_head && length == 1) {
            expected.heads[settled.offsets] = i;
            scalar_store(expected.outputs[OFFSETS], settled.offsets++, width, state.last_head);
            settled.largest = MAX(settled.largest, state.last_head);
        }
        state.listed += !is_head && length == 1;
        state.heads += is_head;
        state.last_head = is_head ? position : state.last_head;
        state.key = key;
    }
    *reference = state;
    return settled;
}

/* Whether the last run so far is listed, and still lacks its length. */
static bool is_open(const Reference *reference) {
    return reference->position - reference->last_head > 1;
}

static void run(const Problem *problem, Reference *reference, const DataBlock *block, Expected *expected) {
    const Reference before = *reference;
    const Expected room = expected != NULL ? *expected : (Expected){0};
    const Settled settled =
        WITH_CONSTANT_BYTES(type_info(problem->type)->bytes, find_runs, problem, reference, *block, room);
    if (expected != NULL) {
        expect_stretch(expected, OFFSETS, before.listed, settled.offsets, room.heads);
        expect_stretch(expected, LENGTHS, before.listed - is_open(&before), settled.lengths, room.heads + block->count);
        expected->longest = settled.largest;
    }
}

/* The count is -1 if an offset or a length is too large. */
static void finish(const Problem *problem, const Reference *reference, uint64_t longest, uint64_t limit,
                   Expected *expected) {
    const uint64_t length = problem->n - reference->last_head;
    scalar_store(expected->outputs[LENGTHS], 0, type_info(problem->length_type)->bytes, length);
    expect_stretch(expected, LENGTHS, reference->listed - is_open(reference), is_open(reference), NULL);
    expect_count(expected, RUN_COUNT, MAX(longest, length) > limit ? UINT64_MAX : reference->listed);
}

static const ReferenceOps reference_ops = {run, finish};

const PrimitiveInfo NON_TRIVIAL_RUNS_PRIMITIVE = {
    .arrays[KEYS] = {"input keys", "key", DIRECTION_IN, EXTENT_ITEMS, FIELD_TYPE, CONTENT_KEYS, .history = 2},
    .arrays[OFFSETS] = {"offsets", "offset", DIRECTION_OUT, EXTENT_SELECTED, FIELD_LENGTH_TYPE},
    .arrays[LENGTHS] = {"lengths", "length", DIRECTION_OUT, EXTENT_SELECTED, FIELD_LENGTH_TYPE},
    .arrays[RUN_COUNT] = {"run count", NULL, DIRECTION_OUT, EXTENT_COUNTS, FIELD_COUNT},
    .fields = FIELD_BIT(LENGTH_TYPE) | FIELD_BIT(MAX_RUN),
    .idle_knob = "store",
    .kernel_header = "primitives/non_trivial_runs.h",
    .carry = carry_of_count_and_position,
    .reference = &reference_ops,
    .usual_densities = "2,16,256",
    .timed_types = "i8,i16,i32,i64",
    .presets = presets,
    .watched = {[FIELD_TYPE] = "i32"},
    .varieties = varieties,
    .formats = FORMATS_OF_KEYS,
    .classes = CLASSES_BY_SIZE,
};
