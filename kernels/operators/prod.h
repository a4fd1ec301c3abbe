/* The product. Integers wrap. */
#ifndef SS_OPERATORS_PROD_H
#define SS_OPERATORS_PROD_H

#if SS_ACC_IS_FLOAT || SS_ACC_IS_COMPOUND /* a complex number */
#include "common/scaled.h"

SS_FN Joined joined_combine(Joined earlier, Joined later) {
#if SS_ACC_IS_COMPOUND
    const Joined product = {earlier.a * later.a - earlier.b * later.b, earlier.a * later.b + earlier.b * later.a,
                            earlier.exponent + later.exponent};
#else
    const Joined product = {earlier.a * later.a, earlier.exponent + later.exponent};
#endif
    return rescaled(product);
}

#include "common/optional.h"
#else
#include "common/with_identity.h"

#define SS_ACC_IDENTITY ((Acc)1)
#define SS_ACC_ANY_ORDER 1
#define SS_ACC_ADDS 0

SS_FN Acc acc_join(Acc earlier, Acc later) {
    return earlier * later;
}

SS_FN bool acc_hides_earlier(Acc acc) {
    (void)acc;
    return false;
}
#endif

#endif
