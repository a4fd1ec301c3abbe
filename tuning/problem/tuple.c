/* Tuples, laid out as C lays out a struct. */
#include "tuning/problem/type.h"

#include <pthread.h>

enum { MEMBER_BITS = 5, MEMBER_CODES = TYPE_U128 + 2 /* a type's number plus one, or 0 for no member */ };

typedef struct {
    TypeInfo info;
    ShortText name, cpp;
} Tuple;

static Tuple describe(Type type) {
    Tuple tuple = {{.aliases = "", .kind = KIND_COMPOUND, .accumulator = type, .kernel_kind = "compound"}};
    Parts *const parts = &tuple.info.parts;
    uint32_t end = 0;
    uint32_t widest = 1;
    for (uint32_t rest = (uint32_t)type >> MEMBER_BITS; rest != 0; rest >>= MEMBER_BITS, ++parts->count) {
        const Type member = (Type)(rest % (1U << MEMBER_BITS) - 1);
        const uint32_t bytes = TYPES[member].bytes;
        parts->types[parts->count] = member;
        parts->offsets[parts->count] = (end + bytes - 1) / bytes * bytes;
        end = parts->offsets[parts->count] + bytes;
        widest = MAX(widest, bytes);
        APPEND(tuple.name.text, "%s%s", parts->count > 0 ? "+" : "", TYPES[member].name);
        APPEND(tuple.cpp.text, "%s%s", parts->count > 0 ? ", " : "Tuple<", TYPES[member].cpp);
    }
    APPEND(tuple.cpp.text, ">");
    tuple.info.bytes = (end + widest - 1) / widest * widest;
    return tuple;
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
            *row = describe(tuple);
            row->info.name = row->name.text;
            row->info.cpp = row->cpp.text;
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
    const Tuple described = describe(*tuple);
    return described.info.bytes <= TYPE_MOST_BYTES ||
           FAIL(error, ERROR_INPUT, "%s takes %u bytes as a C struct, and a tuple may take %d", described.name.text,
                described.info.bytes, TYPE_MOST_BYTES);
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
