/* The user's own operator, on items of SS_ITEM_TYPE. Its names are kept apart from ours: NVRTC has its text in a
 * namespace, and the emulator links the unit that engine/compile/operator_unit.c writes. */
#ifndef SS_OPERATORS_FILE_H
#define SS_OPERATORS_FILE_H

#include "common/watch.h"

#define SS_ACC_IS_USERS
#define SS_ACC_WORDS SS_ITEM_WORDS
#define joined_from_words result_from_words
#define joined_to_words result_to_words
#define joined_of(result) (result)
#define joined_result(joined) (joined)

typedef Result Joined;
typedef SS_ITEM_TYPE UserItem;

#ifdef __CUDACC_RTC__
#include "operators/prelude.h"

namespace user {
typedef UserItem item;
#include "operators/maths.h"
#include "user_operator.h"
} // namespace user

SS_FN void ss_identity(UserItem *result) {
    *result = user::identity();
}

SS_FN void ss_combine(UserItem *result, const UserItem *earlier, const UserItem *later) {
    *result = user::combine(*earlier, *later);
}
#else
void ss_identity(void *result);
void ss_combine(void *result, const void *earlier, const void *later);
#endif

SS_FN Joined joined_start(void) {
    UserItem result;
    ss_identity(&result);
    return result;
}

/* A narrow integer travels in a word. */
SS_FN Joined joined_combine(Joined earlier, Joined later) {
#if SS_ACC_IS_COMPOUND
    const UserItem operands[2] = {earlier, later};
#else
    const UserItem operands[2] = {(UserItem)earlier, (UserItem)later};
#endif
    UserItem result;
    ss_combine(&result, &operands[0], &operands[1]);
    watch_items(UserItem, operands[0], operands[1], result, (UserItem)joined_start());
    return result;
}

#include "common/optional.h"

#endif
