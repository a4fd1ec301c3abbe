/* Three-way partition: the values that one predicate keeps, the others that a second keeps, and the rest. */
#include "tuning/primitives/common_parts.h"

enum { VALUES, FIRST_PART, SECOND_PART, REST, COUNTS };

static const Preset presets[] = {
    {false, {[FIELD_TYPE] = "i8"}},
    {true, {[FIELD_TYPE] = "i16,i32,i64,i128,f16,f32"}},
    {false, {NULL}},
};

/* Each way to deal, with masks of one to three words, items that fill no word, and a second predicate that only the
 * first makes safe. */
static const Variety varieties[] = {
    {{[FIELD_TYPE] = "u8"}, "lookahead:warps=2,items=37,window=1,stages=2"},
    {{[FIELD_TYPE] = "i8"}, "lookahead:warps=2,items=32,window=1,stages=2"},
    {{[FIELD_TYPE] = "i16"}, "lookback:threads=64,items=7,load=direct"},
    {{[FIELD_TYPE] = "i32", [FIELD_WHERE] = "x % 3 == 0", [FIELD_WHERE_SECOND] = "7 / (x % 3) == 3"},
     "lookback:threads=32,items=69,grid=resident"},
    {{[FIELD_TYPE] = "i64"}, "lookback:threads=64,items=3,load_modifier=ca"},
    {{[FIELD_TYPE] = "i128"}, "lookahead:warps=3,items=3,window=2,stages=2,copy=async"},
    {{NULL}, NULL},
};

static const Variety formats[] = {
    {{[FIELD_TYPE] = "i8"}, "lookback:threads=64,items=5,load=direct"},
    {{[FIELD_TYPE] = "bf16"}, "lookback:threads=32,items=34"},
    {{[FIELD_TYPE] = "f16"}, "lookback:threads=64,items=5"},
    {{[FIELD_TYPE] = "f32"}, "lookback:threads=64,items=4"},
    {{[FIELD_TYPE] = "f64"}, "lookback:threads=64,items=6"},
    {{[FIELD_TYPE] = "i128"}, "lookback:threads=64,items=5"},
    {{NULL}, NULL},
};

/* Two counts: 16 bits each within a tile, and 64 each beyond it. */
static CarryShape carry(uint32_t value_words) {
    (void)value_words;
    return (CarryShape){1, 4, 1};
}

/* ---- The reference ---- */

/* Lists the values with that mark, and where each came from. Every value is stored, and the next overwrites one that
 * does not belong. */
SPECIALISED void list_marked(DataBlock block, uint8_t mark, uint32_t count, uint8_t *output, uint32_t *sources,
                             uint32_t bytes) {
    const uint8_t *const marks = block.inputs[MARKS];
    const uint8_t *const values = block.inputs[VALUES];
    for (uint32_t i = 0, listed = 0; listed < count; listed += marks[i++] == mark) {
        sources[listed] = i;
        memcpy(output + (size_t)listed * bytes, values + (size_t)i * bytes, bytes);
    }
}

static void run(const Problem *problem, Reference *reference, const DataBlock *block, Expected *expected) {
    const uint8_t *const marks = block->inputs[MARKS];
    uint32_t first = 0;
    uint32_t second = 0;
    for (uint32_t i = 0; i < block->count; ++i) {
        first += marks[i] == MARK_FIRST;
        second += marks[i] == MARK_SECOND;
    }
    const struct {
        uint8_t mark;
        uint64_t before;
        uint32_t count;
    } parts[] = {{MARK_FIRST, reference->listed, first},
                 {MARK_SECOND, reference->listed_second, second},
                 {0, block->first - reference->listed - reference->listed_second, block->count - first - second}};
    for (uint32_t i = 0, dealt = 0; expected != NULL && i < COUNT_OF(parts); dealt += parts[i++].count) {
        WITH_CONSTANT_BYTES(type_info(problem->type)->bytes, list_marked, *block, parts[i].mark, parts[i].count,
                            expected->outputs[FIRST_PART + i], expected->heads + dealt);
        expect_stretch(expected, FIRST_PART + i, parts[i].before, parts[i].count, expected->heads + dealt);
    }
    reference->listed += first;
    reference->listed_second += second;
}

static void finish(const Problem *problem, const Reference *reference, uint64_t longest, uint64_t limit,
                   Expected *expected) {
    (void)problem, (void)longest, (void)limit;
    const uint64_t counts[] = {reference->listed, reference->listed_second};
    memcpy(expected->outputs[COUNTS], counts, sizeof counts);
    expect_stretch(expected, COUNTS, 0, COUNT_OF(counts), NULL);
}

static const ReferenceOps reference_ops = {run, finish};

const PrimitiveInfo THREE_WAY_PARTITION_PRIMITIVE = {
    .arrays[VALUES] = {"input values", "value", DIRECTION_IN, EXTENT_ITEMS, FIELD_TYPE, CONTENT_VALUES},
    .arrays[FIRST_PART] = {"first part", "value", DIRECTION_OUT, EXTENT_SELECTED, FIELD_TYPE},
    .arrays[SECOND_PART] = {"second part", NULL, DIRECTION_OUT, EXTENT_SELECTED, FIELD_TYPE},
    .arrays[REST] = {"rest", NULL, DIRECTION_OUT, EXTENT_SELECTED, FIELD_TYPE},
    .arrays[COUNTS] = {"counts", "part", DIRECTION_OUT, EXTENT_COUNTS, FIELD_COUNT},
    .fields = FIELD_BIT(WHERE) | FIELD_BIT(WHERE_SECOND),
    .idle_knob = "store",
    .kernel_header = "primitives/three_way_partition.h",
    .carry = carry,
    .reference = &reference_ops,
    .timed_types = "i8,i16,i32,i64",
    .presets = presets,
    .watched = {[FIELD_TYPE] = "i32"},
    .varieties = varieties,
    .formats = formats,
    .classes = CLASSES_BY_SIZE,
};
