/* Reduce by key: the first key of each run of equal keys, and the join of that run's values. */
#include "tuning/primitives/common_parts.h"
#include "tuning/primitives/joining.h"

enum { KEYS, VALUES, RUN_KEYS, TOTALS, RUN_COUNT };

static const Preset presets[] = {
    {false, {[FIELD_TYPE] = "i8", [FIELD_KEY_TYPE] = "i8"}},
    {false, {[FIELD_TYPE] = "f32", [FIELD_DETERMINISTIC] = "true"}},
    {false, {[FIELD_TYPE] = "i32", [FIELD_OP] = "max"}},
    {true, {[FIELD_TYPE] = NUMBER_TYPES ",bool,f32+i32"}},
    {true, {[FIELD_TYPE] = "i8,u16,i64,f16,f32", [FIELD_OP] = FIRST_OPERATORS}},
    {true, {[FIELD_TYPE] = "f16,f64", [FIELD_DETERMINISTIC] = "true"}},
    {true, {[FIELD_TYPE] = "i32", [FIELD_KEY_TYPE] = "i8,i16,i64,i128,f32"}},
    {false, {NULL}},
};

static const Variety varieties[] = {
    {{[FIELD_TYPE] = "f16", [FIELD_KEY_TYPE] = "f64", [FIELD_OP] = "min"},
     "lookahead:warps=3,items=5,window=1,stages=2,copy=async"},
    {{[FIELD_TYPE] = "i128", [FIELD_KEY_TYPE] = "i16", [FIELD_OP] = "last"}, "lookback:threads=64,items=3,load=direct"},
    {{[FIELD_TYPE] = "i16", [FIELD_KEY_TYPE] = "i16"}, "lookahead:warps=2,items=3,window=2,stages=2"},
    {{[FIELD_TYPE] = "f32", [FIELD_OUT_TYPE] = "f64", [FIELD_DETERMINISTIC] = "true"}, "lookback:threads=32,items=3"},
    {{[FIELD_TYPE] = "i32", [FIELD_OP] = "last"}, "lookback:threads=64,items=2,grid=resident"},
    {{[FIELD_TYPE] = "u32", [FIELD_OP] = "prod"}, "lookback:threads=64,items=3,load=direct"},
    {{[FIELD_TYPE] = "i64", [FIELD_OP] = "prod"}, "lookahead:warps=2,items=3,window=1,stages=2"},
    {{[FIELD_TYPE] = "i8", [FIELD_KEY_TYPE] = "i16"}, "lookback:threads=64,items=37"},
    {{NULL}, NULL},
};

/* A value, and a count: 32 bits for a tile, and 64 beyond it. */
static CarryShape carry(uint32_t value_words) {
    return (CarryShape){value_words + 1, value_words + 2, value_words + 1};
}

/* ---- The reference ---- */

/* A head lists its key, and settles the total of the run before it. `expected` is a copy. */
SPECIALISED void reduce_runs(const Problem *problem, Scan scan, Reference *reference, DataBlock block,
                             Expected expected, uint32_t bytes) {
    const TypeBits keys = type_bits(problem->key_type, type_info(problem->key_type)->bytes);
    const Running fresh = reference_start(problem).running[0];
    Reference state = *reference;
    uint32_t started = 0;
    uint32_t ended = 0;
    scan.type = type_bits(problem->type, bytes);
    for (uint32_t i = 0; i < block.count; ++i) {
        const Scalar key = scalar_load(block.inputs[KEYS], i, keys.bytes);
        if (block.first + i == 0 || !bits_equal(&keys, state.key, key)) {
            if (expected.heads != NULL && block.first + i > 0) {
                expect(&scan, &state.running[0], ended++);
            }
            if (expected.heads != NULL) {
                expected.heads[started] = i;
                scalar_store(expected.outputs[RUN_KEYS], started++, keys.bytes, key);
            }
            state.running[0] = fresh;
            ++state.heads;
            ++state.listed;
        }
        state.key = key;
        absorb(&scan, &state.running[0], scalar_load(block.inputs[VALUES], i, bytes));
    }
    *reference = state;
}

static void reduce(const Problem *problem, Reference *reference, const DataBlock *block, Expected *expected) {
    const uint64_t first = reference->listed;
    const Expected room = expected != NULL ? *expected : (Expected){0};
    const Scan scan = problem_is_plain(problem) ? scan_of(problem, &room) : (Scan){0};
    if (!problem_is_plain(problem)) {
        general_run(problem, reference, block, expected);
    } else if (scan.adds && !scan.rounds) { // NOLINT(bugprone-branch-clone): as in run_sized
        WITH_CONSTANT_BYTES(type_info(problem->type)->bytes, reduce_runs, problem, scan, reference, *block, room);
    } else {
        WITH_CONSTANT_BYTES(type_info(problem->type)->bytes, reduce_runs, problem, scan, reference, *block, room);
    }
    if (expected != NULL) {
        expect_runs(expected, RUN_KEYS, TOTALS, first, (uint32_t)(reference->listed - first));
    }
}

static void finish_reducing(const Problem *problem, const Reference *reference, uint64_t longest, uint64_t limit,
                            Expected *expected) {
    const bool any = reference->listed > 0;
    if (problem_is_plain(problem)) {
        const Scan scan = scan_of(problem, expected);
        expect(&scan, &reference->running[0], 0);
    } else {
        general_finish(problem, reference, expected);
    }
    expect_stretch(expected, TOTALS, reference->listed - any, any, NULL);
    reference_finish_count(problem, reference, longest, limit, expected);
}

static const ReferenceOps reference_ops = {reduce, finish_reducing};

const PrimitiveInfo REDUCE_BY_KEY_PRIMITIVE = {
    .arrays[KEYS] = {"input keys", "key", DIRECTION_IN, EXTENT_ITEMS, FIELD_KEY_TYPE, CONTENT_KEYS, .history = 1},
    .arrays[VALUES] = {"input values", "value", DIRECTION_IN, EXTENT_ITEMS, FIELD_TYPE, CONTENT_VALUES},
    .arrays[RUN_KEYS] = {"run keys", "key", DIRECTION_OUT, EXTENT_SELECTED, FIELD_KEY_TYPE},
    .arrays[TOTALS] = {"totals", "value", DIRECTION_OUT, EXTENT_SELECTED, FIELD_OUT_TYPE},
    .arrays[RUN_COUNT] = {"run count", NULL, DIRECTION_OUT, EXTENT_COUNTS, FIELD_COUNT},
    .fields = FIELD_BIT(KEY_TYPE) | FIELD_BIT(MAX_RUN) | FIELDS_OF_JOINING | FIELD_BIT(DETERMINISTIC),
    .idle_knob = "store",
    .kernel_header = "primitives/reduce_by_key.h",
    .carry = carry,
    .reference = &reference_ops,
    .usual_densities = "2,16,256",
    .timed_types = "i8,i16,i32,i64",
    .presets = presets,
    .varieties = varieties,
    .formats = FORMATS_OF_JOINING,
    .classes = CLASSES_BY_TWO_SIZES,
};
