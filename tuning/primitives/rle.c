/* Run-length encode: the first key of each run of equal keys, and its length. */
#include "tuning/primitives/common_parts.h"

enum { KEYS, RUN_KEYS, LENGTHS, RUN_COUNT };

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

/* ---- The reference ---- */

/* `expected` is a copy, which the loop's stores cannot alias. It returns the longest run that ended. */
SPECIALISED uint64_t encode(const Problem *problem, Reference *reference, DataBlock block, Expected expected,
                            uint32_t bytes) {
    const TypeBits keys = type_bits(problem->type, bytes);
    const uint32_t length_bytes = problem_item_bytes(problem, LENGTHS);
    Reference state = *reference;
    uint64_t longest = 0;
    uint32_t started = 0;
    uint32_t ended = 0;
    for (uint32_t i = 0; i < block.count; ++i) {
        const uint64_t position = block.first + i;
        const Scalar key = scalar_load(block.inputs[KEYS], i, bytes);
        if (position == 0 || !bits_equal(&keys, state.key, key)) {
            if (expected.heads != NULL && position > 0) {
                scalar_store(expected.outputs[LENGTHS], ended++, length_bytes, position - state.last_head);
                longest = MAX(longest, position - state.last_head);
            }
            if (expected.heads != NULL) {
                expected.heads[started] = i;
                scalar_store(expected.outputs[RUN_KEYS], started++, bytes, key);
            }
            state.last_head = position;
            ++state.heads;
            ++state.listed;
        }
        state.key = key;
    }
    *reference = state;
    return longest;
}

/* A length is settled by the next run's head. */
static void run(const Problem *problem, Reference *reference, const DataBlock *block, Expected *expected) {
    const uint64_t first = reference->heads;
    const Expected room = expected != NULL ? *expected : (Expected){0};
    const uint64_t longest =
        WITH_CONSTANT_BYTES(type_info(problem->type)->bytes, encode, problem, reference, *block, room);
    if (expected != NULL) {
        expect_runs(expected, RUN_KEYS, LENGTHS, first, (uint32_t)(reference->heads - first));
        expected->longest = longest;
    }
}

/* The last run's length, and the run count: -1 if a run is too long. */
static void finish(const Problem *problem, const Reference *reference, uint64_t longest, uint64_t limit,
                   Expected *expected) {
    const uint64_t runs = reference->heads;
    const uint64_t length = problem->n - reference->last_head;
    scalar_store(expected->outputs[LENGTHS], 0, problem_item_bytes(problem, LENGTHS), length);
    expect_stretch(expected, LENGTHS, runs - (runs > 0), runs > 0, NULL);
    expect_count(expected, RUN_COUNT, MAX(longest, length) > limit ? UINT64_MAX : runs);
}

static const ReferenceOps reference_ops = {run, finish};

const PrimitiveInfo RLE_PRIMITIVE = {
    .arrays[KEYS] = {"input keys", "key", DIRECTION_IN, EXTENT_ITEMS, FIELD_TYPE, CONTENT_KEYS, .history = 1},
    .arrays[RUN_KEYS] = {"run keys", "key", DIRECTION_OUT, EXTENT_SELECTED, FIELD_TYPE},
    .arrays[LENGTHS] = {"lengths", "length", DIRECTION_OUT, EXTENT_SELECTED, FIELD_LENGTH_TYPE},
    .arrays[RUN_COUNT] = {"run count", NULL, DIRECTION_OUT, EXTENT_COUNTS, FIELD_COUNT},
    .fields = FIELD_BIT(LENGTH_TYPE) | FIELD_BIT(MAX_RUN),
    .idle_knob = "store",
    .kernel_header = "primitives/rle.h",
    .carry = carry_of_count_and_position,
    .reference = &reference_ops,
    .usual_densities = "2,16,256",
    .timed_types = "i8,i16,i32,i64", /* float keys compare like integers, and take as long */
    .presets = presets,
    .varieties = varieties,
    .formats = FORMATS_OF_KEYS,
    .classes = CLASSES_BY_SIZE,
};
