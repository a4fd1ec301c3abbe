/* The sum. Integers wrap. */
#ifndef SS_OPERATORS_SUM_H
#define SS_OPERATORS_SUM_H

#define SS_ACC_IDENTITY (-(Acc)0) /* +0.0 would turn a sum of -0.0 into +0.0 */
#define SS_ACC_ANY_ORDER (!SS_VALUE_IS_FLOAT)
#define SS_ACC_ADDS 1

SS_FN Acc acc_join(Acc earlier, Acc later) {
    return earlier + later;
}

SS_FN bool acc_hides_earlier(Acc acc) {
    (void)acc;
    return false;
}

#endif
