/* The accumulator of an operator whose identity changes no value: a result, as it is. */
#ifndef SS_WITH_IDENTITY_H
#define SS_WITH_IDENTITY_H

typedef Result Acc;

#define SS_ACC_WORDS SS_ITEM_WORDS
#define SS_ACC_IS_OPTIONAL 0
#define acc_from_words result_from_words
#define acc_to_words result_to_words
#define acc_of(result) (result)
#define acc_result(acc) (acc)
#define acc_emptied_if(acc, condition) (acc)

#endif
