#include "tuning/problem/type.h"

const TypeInfo TYPES[TYPE_COUNT + TUPLE_CLASS_COUNT] = {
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
    [TYPE_U128] = {"u128", "uint128 uint128_t __uint128_t", 16, KIND_UNSIGNED, 0, TYPE_U128, "unsigned", "__uint128_t",
                   NULL},
    [TYPE_C32] = {"c32",
                  "complex64 cfloat cucomplex",
                  8,
                  KIND_COMPOUND,
                  0,
                  TYPE_C32,
                  "compound",
                  "cuda::std::complex<float>",
                  "c8",
                  {2, {TYPE_F32, TYPE_F32}, {0, 4}}},
    [TYPE_BOOL] = {"bool", "bool_ boolean", 1, KIND_BOOL, 0, TYPE_BOOL, "flag", "bool", "b1"},
    {"tuple2B", "", 2, KIND_COMPOUND},
    {"tuple4B", "", 4, KIND_COMPOUND},
    {"tuple8B", "", 8, KIND_COMPOUND},
    {"tuple16B", "", 16, KIND_COMPOUND},
    {"tuple32B", "", 32, KIND_COMPOUND},
};

const Names TYPE_NAMES = {"type", TYPES, sizeof *TYPES, TYPE_COUNT, true};
const Names TYPE_RULE_NAMES = NAMES_WITH_ALIASES("type", TYPES);

bool type_has_floats(Type type) {
    const Parts parts = type_parts(type);
    bool any = false;
    for (uint32_t i = 0; i < parts.count; ++i) {
        any |= type_is_float(parts.types[i]);
    }
    return any;
}

uint32_t type_alignment(Type type) {
    const Parts parts = type_is_tuple(type) ? type_parts(type) : (Parts){1, {type}};
    uint32_t widest = 1;
    for (uint32_t i = 0; i < parts.count; ++i) {
        widest = MAX(widest, TYPES[parts.types[i]].bytes);
    }
    return widest;
}

const Type *type_wider_integers(Type type) {
    static const Type orders[2][WIDEN_STEPS] = {{TYPE_I64, TYPE_U64, TYPE_I128, TYPE_U128},
                                                {TYPE_U64, TYPE_I64, TYPE_U128, TYPE_I128}};
    return orders[TYPES[type].kind == KIND_UNSIGNED];
}

uint32_t type_rule_place(Type type) {
    uint32_t place = MIN((uint32_t)type, TYPE_COUNT);
    while (TYPES[place].bytes < type_info(type)->bytes) {
        ++place;
    }
    return place;
}

Type type_of_rule_place(uint32_t place) {
    static const Type halves[TUPLE_CLASS_COUNT] = {TYPE_U8, TYPE_U16, TYPE_U32, TYPE_U64, TYPE_U128};
    Type type = (Type)place;
    if (place >= TYPE_COUNT) {
        (void)tuple_of((const Type[]){halves[place - TYPE_COUNT], halves[place - TYPE_COUNT]}, 2, &type, &(Error){0});
    }
    return type;
}

uint32_t type_class(const char *name) {
    static const char *const kinds[] = {[KIND_UNSIGNED] = "unsigned",
                                        [KIND_SIGNED] = "signed",
                                        [KIND_FLOAT] = "float",
                                        [KIND_BOOL] = "",
                                        [KIND_COMPOUND] = ""};
    static const char *const sizes[] = {"1B", "2B", "4B", "8B", "16B", "32B"};
    uint32_t members = 0;
    for (uint32_t place = 0; place < COUNT_OF(TYPES); ++place) {
        const Kind kind = TYPES[place].kind;
        if (text_same(name, sizes[__builtin_ctz(TYPES[place].bytes)]) ||
            text_same(name, place < TYPE_COUNT ? kinds[kind] : "tuple") ||
            (text_same(name, "int") && kind < KIND_FLOAT)) {
            members |= 1U << place;
        }
    }
    return members;
}
