#include "tuning/primitives/common_parts.h"

const TuningClass CLASSES_BY_SIZE[] = {
    {{[FIELD_TYPE] = "i8"}, {[FIELD_TYPE] = "1B"}},    {{[FIELD_TYPE] = "i16"}, {[FIELD_TYPE] = "2B"}},
    {{[FIELD_TYPE] = "i32"}, {[FIELD_TYPE] = "4B"}},   {{[FIELD_TYPE] = "i64"}, {[FIELD_TYPE] = "8B"}},
    {{[FIELD_TYPE] = "i128"}, {[FIELD_TYPE] = "16B"}}, {{NULL}, {NULL}},
};

const TuningClass CLASSES_BY_SIZE_AND_WAY[] = {
    {{[FIELD_TYPE] = "i8"}, {[FIELD_TYPE] = "1B", [FIELD_WHERE] = "false"}},
    {{[FIELD_TYPE] = "i16"}, {[FIELD_TYPE] = "2B", [FIELD_WHERE] = "false"}},
    {{[FIELD_TYPE] = "i32"}, {[FIELD_TYPE] = "4B", [FIELD_WHERE] = "false"}},
    {{[FIELD_TYPE] = "i64"}, {[FIELD_TYPE] = "8B", [FIELD_WHERE] = "false"}},
    {{[FIELD_TYPE] = "i128"}, {[FIELD_TYPE] = "16B", [FIELD_WHERE] = "false"}},
    {{[FIELD_TYPE] = "i8", [FIELD_WHERE] = "x < 50"}, {[FIELD_TYPE] = "1B", [FIELD_WHERE] = "true"}},
    {{[FIELD_TYPE] = "i16", [FIELD_WHERE] = "x < 50"}, {[FIELD_TYPE] = "2B", [FIELD_WHERE] = "true"}},
    {{[FIELD_TYPE] = "i32", [FIELD_WHERE] = "x < 50"}, {[FIELD_TYPE] = "4B", [FIELD_WHERE] = "true"}},
    {{[FIELD_TYPE] = "i64", [FIELD_WHERE] = "x < 50"}, {[FIELD_TYPE] = "8B", [FIELD_WHERE] = "true"}},
    {{[FIELD_TYPE] = "i128", [FIELD_WHERE] = "x < 50"}, {[FIELD_TYPE] = "16B", [FIELD_WHERE] = "true"}},
    {{NULL}, {NULL}},
};

/* 16-byte keys and values are scaled from the 8-byte classes. The last class is an exception to an earlier one,
 * and works because newer rules go first. */
const TuningClass CLASSES_BY_TWO_SIZES[] = {
    {{[FIELD_TYPE] = "i8", [FIELD_KEY_TYPE] = "i8"}, {[FIELD_TYPE] = "1B", [FIELD_KEY_TYPE] = "1B"}},
    {{[FIELD_TYPE] = "i32", [FIELD_KEY_TYPE] = "i8"}, {[FIELD_TYPE] = "2B 4B", [FIELD_KEY_TYPE] = "1B"}},
    {{[FIELD_TYPE] = "i64", [FIELD_KEY_TYPE] = "i8"}, {[FIELD_TYPE] = "8B", [FIELD_KEY_TYPE] = "1B"}},
    {{[FIELD_TYPE] = "i8", [FIELD_KEY_TYPE] = "i32"}, {[FIELD_TYPE] = "1B", [FIELD_KEY_TYPE] = "2B 4B"}},
    {{[FIELD_TYPE] = "i32", [FIELD_KEY_TYPE] = "i32"}, {[FIELD_TYPE] = "2B 4B", [FIELD_KEY_TYPE] = "2B 4B"}},
    {{[FIELD_TYPE] = "i64", [FIELD_KEY_TYPE] = "i32"}, {[FIELD_TYPE] = "8B", [FIELD_KEY_TYPE] = "2B 4B"}},
    {{[FIELD_TYPE] = "i8", [FIELD_KEY_TYPE] = "i64"}, {[FIELD_TYPE] = "1B", [FIELD_KEY_TYPE] = "8B"}},
    {{[FIELD_TYPE] = "i32", [FIELD_KEY_TYPE] = "i64"}, {[FIELD_TYPE] = "2B 4B", [FIELD_KEY_TYPE] = "8B"}},
    {{[FIELD_TYPE] = "i64", [FIELD_KEY_TYPE] = "i64"}, {[FIELD_TYPE] = "8B", [FIELD_KEY_TYPE] = "8B"}},
    {{[FIELD_TYPE] = "i16", [FIELD_KEY_TYPE] = "i16"}, {[FIELD_TYPE] = "2B", [FIELD_KEY_TYPE] = "2B"}},
    {{NULL}, {NULL}},
};

#define SMALL "lookback:threads=64,items=5" /* every byte of a word, and one more */
#define DIRECT "lookback:threads=32,items=5,load=direct"

/* A conversion tries two formats at once. Between them: each kind of operand, of result and of key, each width of a
 * product of floats, and tuples with padding, or that fill no word or the most. */
const Variety FORMATS_OF_JOINING[] = {
    {{[FIELD_TYPE] = "bf16", [FIELD_OUT_TYPE] = "f32", [FIELD_OP] = "prod", [FIELD_KEY_TYPE] = "f16"}, SMALL},
    {{[FIELD_TYPE] = "f64", [FIELD_OP] = "prod", [FIELD_KEY_TYPE] = "bf16"},
     "lookahead:warps=2,items=3,window=1,stages=2"},
    {{[FIELD_TYPE] = "f16", [FIELD_OP] = "prod", [FIELD_KEY_TYPE] = "f32"}, SMALL},
    {{[FIELD_TYPE] = "c32", [FIELD_OP] = "prod", [FIELD_KEY_TYPE] = "i64"}, DIRECT},
    {{[FIELD_TYPE] = "i16", [FIELD_OUT_TYPE] = "f16", [FIELD_OP] = "last", [FIELD_KEY_TYPE] = "f64"}, SMALL},
    {{[FIELD_TYPE] = "i16", [FIELD_OUT_TYPE] = "bf16", [FIELD_OP] = "last", [FIELD_KEY_TYPE] = "i8"}, DIRECT},
    {{[FIELD_TYPE] = "u128", [FIELD_OUT_TYPE] = "f64", [FIELD_OP] = "last", [FIELD_KEY_TYPE] = "i128"}, SMALL},
    {{[FIELD_TYPE] = "f16", [FIELD_OUT_TYPE] = "f64", [FIELD_OP] = "max"}, SMALL},
    {{[FIELD_TYPE] = "f64", [FIELD_OUT_TYPE] = "f32", [FIELD_OP] = "min"}, DIRECT},
    {{[FIELD_TYPE] = "f32", [FIELD_OUT_TYPE] = "bf16", [FIELD_OP] = "max"}, SMALL},
    {{[FIELD_TYPE] = "i64", [FIELD_OUT_TYPE] = "f32", [FIELD_OP] = "last"}, SMALL},
    {{[FIELD_TYPE] = "bf16"}, SMALL},
    {{[FIELD_TYPE] = "bool", [FIELD_OUT_TYPE] = "i32"}, SMALL},
    {{[FIELD_TYPE] = "i8", [FIELD_OUT_TYPE] = "i16", [FIELD_OP] = "min", [FIELD_KEY_TYPE] = "i16"},
     "lookahead:warps=2,items=5,window=1,stages=2"},
    {{[FIELD_TYPE] = "u8", [FIELD_OUT_TYPE] = "u16", [FIELD_OP] = "max"}, SMALL},
    {{[FIELD_TYPE] = "i32", [FIELD_OUT_TYPE] = "i8", [FIELD_OP] = "max", [FIELD_KEY_TYPE] = "i8"}, SMALL},
    {{[FIELD_TYPE] = "i64", [FIELD_OUT_TYPE] = "u8", [FIELD_OP] = "min"}, DIRECT},
    {{[FIELD_TYPE] = "i8", [FIELD_KEY_TYPE] = "i16"}, "lookback:threads=32,items=69"},
    {{[FIELD_TYPE] = "i128"}, "lookback:threads=64,items=1,grid=resident"},
    {{[FIELD_TYPE] = "i8+i64"}, DIRECT},
    {{[FIELD_TYPE] = "i16+i16+i16"}, DIRECT},
    {{[FIELD_TYPE] = "f64+f64+f64+f64"}, SMALL},
    {{NULL}, NULL},
};

/* Each kind of key, and masks of heads that take one, two and three words. */
const Variety FORMATS_OF_KEYS[] = {
    {{[FIELD_TYPE] = "i8"}, DIRECT},
    {{[FIELD_TYPE] = "i16"}, "lookback:threads=32,items=37"},
    {{[FIELD_TYPE] = "i32"}, "lookback:threads=32,items=69"},
    {{[FIELD_TYPE] = "i128"}, SMALL},
    {{[FIELD_TYPE] = "f16"}, SMALL},
    {{[FIELD_TYPE] = "bf16", [FIELD_LENGTH_TYPE] = "i64"}, DIRECT},
    {{[FIELD_TYPE] = "f64"}, "lookback:threads=32,items=4"},
    {{NULL}, NULL},
};

/* Each kind of operand, a mask of three words, the smallest chunk, and tuples. */
const Variety FORMATS_OF_KEEPING[] = {
    {{[FIELD_TYPE] = "i8", [FIELD_WHERE] = "x < 9"}, SMALL},
    {{[FIELD_TYPE] = "u8", [FIELD_WHERE] = "x > 20"}, SMALL},
    {{[FIELD_TYPE] = "i32", [FIELD_WHERE] = "x & 21"}, SMALL},
    {{[FIELD_TYPE] = "i64", [FIELD_WHERE] = "x < 50"}, SMALL},
    {{[FIELD_TYPE] = "i128", [FIELD_WHERE] = "x < 50"}, SMALL},
    {{[FIELD_TYPE] = "f16", [FIELD_WHERE] = "x > 2.5"}, SMALL},
    {{[FIELD_TYPE] = "bf16", [FIELD_WHERE] = "x < 50"}, SMALL},
    {{[FIELD_TYPE] = "f32", [FIELD_WHERE] = "x < 50"}, SMALL},
    {{[FIELD_TYPE] = "f64", [FIELD_WHERE] = "x < 50"}, SMALL},
    {{[FIELD_TYPE] = "i8"}, "lookback:threads=64,items=1"},
    {{[FIELD_TYPE] = "i32"}, "lookback:threads=64,items=69"},
    {{[FIELD_TYPE] = "i16+i16+i16"}, DIRECT},
    {{[FIELD_TYPE] = "f64+f64+f64+f64"}, SMALL},
    {{NULL}, NULL},
};

CarryShape carry_of_value(uint32_t value_words) {
    return (CarryShape){value_words, value_words, value_words};
}

/* A count: 32 bits for a tile, and 64 beyond it. */
CarryShape carry_of_count(uint32_t value_words) {
    (void)value_words;
    return (CarryShape){1, 2, 1};
}

/* A count and a position: 16 bits each within a tile, and 64 each beyond it. */
CarryShape carry_of_count_and_position(uint32_t value_words) {
    (void)value_words;
    return (CarryShape){1, 4, 1};
}
