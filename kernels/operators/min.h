/* The minimum. */
#ifndef SS_OPERATORS_MIN_H
#define SS_OPERATORS_MIN_H

#include "common/with_identity.h"

#define SS_ACC_IDENTITY SS_MIN_IDENTITY
#define SS_ACC_ANY_ORDER 1
#define SS_ACC_ADDS 0

SS_FN Acc acc_join(Acc earlier, Acc later) {
    return acc_min(earlier, later);
}

SS_FN bool acc_hides_earlier(Acc acc) {
    (void)acc;
    return false;
}

#endif
