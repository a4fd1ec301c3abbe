#include "tuning/problem/primitive.h"

#define POINT(id, name, aliases) &id##_PRIMITIVE,
const PrimitiveInfo *const PRIMITIVES[PRIMITIVE_COUNT] = {PRIMITIVE_LIST(POINT)};

#define NAME(id, name, aliases) {name, aliases},
static const char *const names[PRIMITIVE_COUNT][2] = {PRIMITIVE_LIST(NAME)};
const Names PRIMITIVE_NAMES = NAMES_WITH_ALIASES("primitive", names);

static bool marks_heads(const ArrayInfo *array) {
    return array->content == CONTENT_KEYS || array->content == CONTENT_FLAGS;
}

static bool holds_values(const ArrayInfo *array) {
    return array->content == CONTENT_VALUES;
}

static bool is_count(const ArrayInfo *array) {
    return array->extent == EXTENT_ONE;
}

static bool is_output(const ArrayInfo *array) {
    return array->direction == DIRECTION_OUT && !is_count(array);
}

static bool may_alias(const ArrayInfo *array) {
    return array->may_alias;
}

static ArrayId find(Primitive primitive, bool (*matches)(const ArrayInfo *array), uint32_t skipped) {
    ArrayId id = 0;
    while (id < NO_ARRAY && (!matches(primitive_array(primitive, id)) || skipped-- > 0)) {
        ++id;
    }
    return id;
}

ArrayId primitive_keys(Primitive primitive) {
    return find(primitive, marks_heads, 0);
}

ArrayId primitive_values(Primitive primitive) {
    return find(primitive, holds_values, 0);
}

ArrayId primitive_output(Primitive primitive, uint32_t number) {
    return find(primitive, is_output, number);
}

ArrayId primitive_counter(Primitive primitive) {
    return find(primitive, is_count, 0);
}

ArrayId primitive_alias(Primitive primitive) {
    return find(primitive, may_alias, 0);
}
