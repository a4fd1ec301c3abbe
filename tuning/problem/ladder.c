#include "tuning/problem/ladder.h"

const Type *widen_ladder(Type type) {
    static const Type ladders[2][WIDEN_STEPS] = {{TYPE_I64, TYPE_U64, TYPE_I128, TYPE_U128},
                                                 {TYPE_U64, TYPE_I64, TYPE_U128, TYPE_I128}};
    return ladders[TYPES[type].kind == KIND_UNSIGNED];
}
