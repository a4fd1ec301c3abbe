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
