#include "tuning/problem/type.h"

#include <pthread.h>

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
    [TYPE_C32] = {"c32", "complex64 cfloat cucomplex", 8, KIND_COMPOUND, 0, TYPE_C32, "compound",
                  "cuda::std::complex<float>", "c8", .parts = {2, {TYPE_F32, TYPE_F32}, {0, 4}}},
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

/* ---- Tuples, laid out as C lays out a struct ---- */

enum { MEMBER_BITS = 5, MEMBER_CODES = TYPE_U128 + 2 /* a type's number plus one, or 0 for no member */ };

typedef struct {
    TypeInfo info;
    ShortText name, cpp;
} Tuple;

static void describe(Type type, Tuple *tuple) {
    tuple->info = (TypeInfo){tuple->name.text, "", 0, KIND_COMPOUND, 0, type, "compound", tuple->cpp.text};
    Parts *const parts = &tuple->info.parts;
    uint32_t end = 0;
    uint32_t widest = 1;
    for (uint32_t rest = (uint32_t)type >> MEMBER_BITS; rest != 0; rest >>= MEMBER_BITS, ++parts->count) {
        const Type member = (Type)(rest % (1U << MEMBER_BITS) - 1);
        const uint32_t bytes = TYPES[member].bytes;
        parts->types[parts->count] = member;
        parts->offsets[parts->count] = (end + bytes - 1) / bytes * bytes;
        end = parts->offsets[parts->count] + bytes;
        widest = MAX(widest, bytes);
        APPEND(tuple->name.text, "%s%s", parts->count > 0 ? "+" : "", TYPES[member].name);
        APPEND(tuple->cpp.text, "%s%s", parts->count > 0 ? ", " : "Tuple<", TYPES[member].cpp);
    }
    APPEND(tuple->cpp.text, ">");
    tuple->info.bytes = (end + widest - 1) / widest * widest;
}

/* A row is made on first use and never changes. The others are never touched, and so take no memory. */
const TypeInfo *tuple_info(Type tuple) {
    static Tuple rows[MEMBER_CODES * MEMBER_CODES * MEMBER_CODES * MEMBER_CODES];
    static _Atomic bool made[COUNT_OF(rows)];
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    size_t place = 0;
    for (uint32_t member = TYPE_MOST_MEMBERS; member > 0; --member) {
        place = place * MEMBER_CODES + ((uint32_t)tuple >> MEMBER_BITS * member) % (1U << MEMBER_BITS);
    }
    Tuple *const row = &rows[place];
    if (!made[place]) {
        (void)pthread_mutex_lock(&lock);
        if (!made[place]) {
            describe(tuple, row);
            made[place] = true;
        }
        (void)pthread_mutex_unlock(&lock);
    }
    return &row->info;
}

bool tuple_of(const Type *members, uint32_t count, Type *tuple, Error *error) {
    uint32_t code = 0;
    if (count < 2 || count > TYPE_MOST_MEMBERS) {
        return FAIL(error, ERROR_INPUT, "a tuple has 2 to %d members", TYPE_MOST_MEMBERS);
    }
    for (uint32_t i = 0; i < count; ++i) {
        const TypeInfo *const member = type_info(members[i]);
        if (member->kind > KIND_FLOAT || member->accumulator != members[i]) {
            return FAIL(error, ERROR_INPUT, "a tuple's members are integers, f32 or f64, not %s", member->name);
        }
        code |= ((uint32_t)members[i] + 1) << MEMBER_BITS * (i + 1);
    }
    *tuple = (Type)code;
    const TypeInfo *const info = tuple_info(*tuple);
    return info->bytes <= TYPE_MOST_BYTES ||
           FAIL(error, ERROR_INPUT, "%s takes %u bytes as a C struct, and a tuple may take %d", info->name, info->bytes,
                TYPE_MOST_BYTES);
}

bool tuple_parse(const char *text, Type *tuple, Error *error) {
    Type members[TYPE_MOST_MEMBERS + 1];
    uint32_t count = 0;
    for (ShortText name; count < COUNT_OF(members) && text_split(&text, "+", name.text, sizeof name.text); ++count) {
        uint32_t member = 0;
        if (!names_parse(&TYPE_NAMES, name.text, &member, error)) {
            return false;
        }
        members[count] = (Type)member;
    }
    return tuple_of(members, count, tuple, error);
}
