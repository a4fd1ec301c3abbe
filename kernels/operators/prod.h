/* The product. Integers wrap. */
#ifndef SS_OPERATORS_PROD_H
#define SS_OPERATORS_PROD_H

#define SS_ACC_ANY_ORDER (!SS_ACC_IS_FLOAT && !SS_ACC_IS_COMPOUND)
#define SS_ACC_ADDS 0

#if SS_ACC_IS_COMPOUND /* a complex number */
#define SS_ACC_IDENTITY complex_of(1, 0)

SS_FN Acc complex_of(float real, float imaginary) {
    const Acc acc = {real, imaginary};
    return acc;
}

SS_FN Acc acc_join(Acc earlier, Acc later) {
    return complex_of(earlier.a * later.a - earlier.b * later.b, earlier.a * later.b + earlier.b * later.a);
}
#else
#define SS_ACC_IDENTITY ((Acc)1)

SS_FN Acc acc_join(Acc earlier, Acc later) {
    return earlier * later;
}
#endif

SS_FN bool acc_hides_earlier(Acc acc) {
    (void)acc;
    return false;
}

#endif
