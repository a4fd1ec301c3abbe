/* The sum, member by member. Integers wrap. */
#ifndef SS_OPERATORS_SUM_H
#define SS_OPERATORS_SUM_H

#include "common/with_identity.h"

#define SS_ACC_ANY_ORDER (!SS_ACC_IS_FLOAT && !SS_ACC_IS_COMPOUND)
#define SS_ACC_ADDS 1

/* The identity is -0.0, since +0.0 would turn a sum of -0.0 into +0.0. */
#if SS_ACC_IS_COMPOUND
#define SS_ACC_IDENTITY acc_zeros()

SS_FN Acc acc_zeros(void) {
#define SS_ZERO(type, name) (type)(-(type)0),
    const Acc acc = {SS_EACH_MEMBER(SS_ZERO)};
    return acc;
}

SS_FN Acc acc_join(Acc earlier, Acc later) {
#define SS_ADD(type, name) (type)(earlier.name + later.name),
    const Acc acc = {SS_EACH_MEMBER(SS_ADD)};
    return acc;
}
#else
#define SS_ACC_IDENTITY (-(Acc)0)

SS_FN Acc acc_join(Acc earlier, Acc later) {
    return earlier + later;
}
#endif

SS_FN bool acc_hides_earlier(Acc acc) {
    (void)acc;
    return false;
}

#endif
