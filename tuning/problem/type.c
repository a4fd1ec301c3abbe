#include "tuning/problem/type.h"

const TypeInfo TYPES[TYPE_COUNT] = {
    [TYPE_I8] = {"i8", "int8 int8_t", 1, KIND_SIGNED, 0, TYPE_I8, "signed", "int8_t", "i1"},
    [TYPE_I16] = {"i16", "int16 int16_t short", 2, KIND_SIGNED, 0, TYPE_I16, "signed", "int16_t", "i2"},
    [TYPE_I32] = {"i32", "int32 int32_t int", 4, KIND_SIGNED, 0, TYPE_I32, "signed", "int32_t", "i4"},
    [TYPE_I64] = {"i64", "int64 int64_t long", 8, KIND_SIGNED, 0, TYPE_I64, "signed", "int64_t", "i8"},
    [TYPE_I128] = {"i128", "int128 int128_t __int128 __int128_t", 16, KIND_SIGNED, 0, TYPE_I128, "signed", "__int128_t",
                   NULL},
    [TYPE_U8] = {"u8", "uint8 uint8_t", 1, KIND_UNSIGNED, 0, TYPE_U8, "unsigned", "uint8_t", "u1"},
    [TYPE_U16] = {"u16", "uint16 uint16_t", 2, KIND_UNSIGNED, 0, TYPE_U16, "unsigned", "uint16_t", "u2"},
    [TYPE_U32] = {"u32", "uint32 uint32_t unsigned", 4, KIND_UNSIGNED, 0, TYPE_U32, "unsigned", "uint32_t", "u4"},
    [TYPE_U64] = {"u64", "uint64 uint64_t size_t", 8, KIND_UNSIGNED, 0, TYPE_U64, "unsigned", "uint64_t", "u8"},
    [TYPE_F16] = {"f16", "float16 fp16 half __half half_t", 2, KIND_FLOAT, 10, TYPE_F32, "float", "__half", "f2"},
    [TYPE_BF16] = {"bf16", "bfloat16 bfloat16_t __nv_bfloat16 nv_bfloat16", 2, KIND_FLOAT, 7, TYPE_F32, "bfloat",
                   "__nv_bfloat16", NULL},
    [TYPE_F32] = {"f32", "float32 fp32 float", 4, KIND_FLOAT, 23, TYPE_F32, "float", "float", "f4"},
    [TYPE_F64] = {"f64", "float64 fp64 double", 8, KIND_FLOAT, 52, TYPE_F64, "float", "double", "f8"},
};

const Names TYPE_NAMES = NAMES_WITH_ALIASES("type", TYPES);

uint32_t type_class(const char *name) {
    static const char *const kinds[] = {[KIND_UNSIGNED] = "unsigned", [KIND_SIGNED] = "signed", [KIND_FLOAT] = "float"};
    uint32_t members = 0;
    for (Type type = 0; type < TYPE_COUNT; ++type) {
        if (text_same(name, short_printf("%uB", TYPES[type].bytes).text) || text_same(name, kinds[TYPES[type].kind]) ||
            (text_same(name, "int") && !type_is_float(type))) {
            members |= 1U << type;
        }
    }
    return members;
}
