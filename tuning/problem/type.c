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

/* As C++, NumPy and PyTorch call them. */
const Alias TYPE_ALIASES[] = {
    {"i8", "int8 int8_t"},
    {"i16", "int16 int16_t short"},
    {"i32", "int32 int32_t int"},
    {"i64", "int64 int64_t long"},
    {"i128", "int128 int128_t __int128 __int128_t"},
    {"u8", "uint8 uint8_t"},
    {"u16", "uint16 uint16_t"},
    {"u32", "uint32 uint32_t unsigned"},
    {"u64", "uint64 uint64_t size_t"},
    {"f16", "float16 fp16 half __half half_t"},
    {"bf16", "bfloat16 bfloat16_t __nv_bfloat16 nv_bfloat16"},
    {"f32", "float32 fp32 float"},
    {"f64", "float64 fp64 double"},
    {NULL, NULL},
};

const Names TYPE_NAMES = NAMES_WITH("type", TYPES, TYPE_ALIASES);
