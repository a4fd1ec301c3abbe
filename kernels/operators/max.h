/* The maximum. */
#ifndef SS_OPERATORS_MAX_H
#define SS_OPERATORS_MAX_H

#include "common/with_identity.h"

#define SS_ACC_IDENTITY SS_MAX_IDENTITY
#define SS_ACC_ANY_ORDER 1
#define SS_ACC_ADDS 0

SS_FN Acc acc_join(Acc earlier, Acc later) {
    return acc_max(earlier, later);
}

SS_FN bool acc_hides_earlier(Acc acc) {
    (void)acc;
    return false;
}

#endif
