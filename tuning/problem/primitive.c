#include "tuning/problem/primitive.h"

#define POINT(id, name, aliases) &id##_PRIMITIVE,
const PrimitiveInfo *const PRIMITIVES[PRIMITIVE_COUNT] = {PRIMITIVE_LIST(POINT)};

#define NAME(id, name, aliases) {name, aliases},
static const char *const names[PRIMITIVE_COUNT][2] = {PRIMITIVE_LIST(NAME)};
const Names PRIMITIVE_NAMES = NAMES_WITH_ALIASES("primitive", names);
