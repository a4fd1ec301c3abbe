/* The last value with a bit set. */
#ifndef SS_OPERATORS_LAST_H
#define SS_OPERATORS_LAST_H

#include "common/with_identity.h"

#define SS_ACC_IDENTITY ((Acc)0)
#define SS_ACC_ANY_ORDER 0
#define SS_ACC_ADDS 0

SS_FN Acc acc_join(Acc earlier, Acc later) {
    return later != 0 ? later : earlier;
}

SS_FN bool acc_hides_earlier(Acc acc) {
    return acc != 0;
}

#endif
