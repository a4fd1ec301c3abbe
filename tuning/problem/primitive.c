#include "tuning/problem/primitive.h"

#define POINT(id, name, aliases) &id##_PRIMITIVE,
const PrimitiveInfo *const PRIMITIVES[PRIMITIVE_COUNT] = {PRIMITIVE_LIST(POINT)};

#define NAME(id, name, aliases) {name, aliases},
static const char *const names[PRIMITIVE_COUNT][2] = {PRIMITIVE_LIST(NAME)};
const Names PRIMITIVE_NAMES = NAMES_WITH_ALIASES("primitive", names);

typedef enum { ROLE_KEYS, ROLE_VALUES, ROLE_OFFSETS, ROLE_OUTPUT, ROLE_COUNTER, ROLE_ALIAS } Role;

static ArrayId find(Primitive primitive, Role role, uint32_t skipped) {
    for (ArrayId id = 0; id < NO_ARRAY; ++id) {
        const ArrayInfo *const array = primitive_array(primitive, id);
        const bool has[] = {[ROLE_KEYS] = array->content == CONTENT_KEYS || array->content == CONTENT_FLAGS,
                            [ROLE_VALUES] = array->content == CONTENT_VALUES,
                            [ROLE_OFFSETS] = array->content == CONTENT_OFFSETS,
                            [ROLE_OUTPUT] = array->direction == DIRECTION_OUT && array->extent != EXTENT_COUNTS,
                            [ROLE_COUNTER] = array->extent == EXTENT_COUNTS,
                            [ROLE_ALIAS] = array->may_alias};
        if (has[role] && skipped-- == 0) {
            return id;
        }
    }
    return NO_ARRAY;
}

ArrayId primitive_keys(Primitive primitive) {
    return find(primitive, ROLE_KEYS, 0);
}

ArrayId primitive_values(Primitive primitive) {
    return find(primitive, ROLE_VALUES, 0);
}

ArrayId primitive_offsets(Primitive primitive) {
    return find(primitive, ROLE_OFFSETS, 0);
}

ArrayId primitive_output(Primitive primitive, uint32_t number) {
    return find(primitive, ROLE_OUTPUT, number);
}

ArrayId primitive_counter(Primitive primitive) {
    return find(primitive, ROLE_COUNTER, 0);
}

ArrayId primitive_alias(Primitive primitive) {
    return find(primitive, ROLE_ALIAS, 0);
}
