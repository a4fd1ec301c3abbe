#include "tuning/problem/type.h"

const TypeInfo TYPES[TYPE_COUNT] = {
    [TYPE_I8] = {"i8", 1, KIND_SIGNED, 0, "int8_t", "i1"},
    [TYPE_I16] = {"i16", 2, KIND_SIGNED, 0, "int16_t", "i2"},
    [TYPE_I32] = {"i32", 4, KIND_SIGNED, 0, "int32_t", "i4"},
    [TYPE_I64] = {"i64", 8, KIND_SIGNED, 0, "int64_t", "i8"},
    [TYPE_I128] = {"i128", 16, KIND_SIGNED, 0, "__int128_t", NULL},
    [TYPE_U8] = {"u8", 1, KIND_UNSIGNED, 0, "uint8_t", "u1"},
    [TYPE_U16] = {"u16", 2, KIND_UNSIGNED, 0, "uint16_t", "u2"},
    [TYPE_U32] = {"u32", 4, KIND_UNSIGNED, 0, "uint32_t", "u4"},
    [TYPE_U64] = {"u64", 8, KIND_UNSIGNED, 0, "uint64_t", "u8"},
    [TYPE_F16] = {"f16", 2, KIND_FLOAT, 10, "__half", "f2"},
    [TYPE_BF16] = {"bf16", 2, KIND_FLOAT, 7, "__nv_bfloat16", NULL},
    [TYPE_F32] = {"f32", 4, KIND_FLOAT, 23, "float", "f4"},
    [TYPE_F64] = {"f64", 8, KIND_FLOAT, 52, "double", "f8"},
};

const Names TYPE_NAMES = NAMES_OF("type", TYPES);
