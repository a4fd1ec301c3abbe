/* The user's operator, compiled for the host by cc. A crash or a hang in it is an error with its line. */
#ifndef ENGINE_VERIFY_USER_CODE_H
#define ENGINE_VERIFY_USER_CODE_H

#include "engine/verify/data.h"
#include "tuning/problem/operator_file.h"
#include "util/tool.h"

/* It starts as zeros. */
typedef struct {
    const OperatorFile *file; /* NULL while none is loaded */
    SharedObject object;
    UserCalls calls;
    Type input;         /* what is converted to its items */
    bool tried[3];      /* its laws: on generated values, on given ones within their runs, and on all given ones */
    bool on_own_values; /* the latest recipe's were given, or made by its generate() */
} UserCode;

/* Loads the problem's operator, or unloads where it has none. One that does not compile is an ERROR_SOURCE. */
bool user_code_load(UserCode *code, const Problem *problem, Error *error);

/* Before a recipe's values are made: one that breaks a law on samples of them is an ERROR_SOURCE. */
bool user_code_try_laws(UserCode *code, const Problem *problem, const Recipe *recipe, Error *error);

/* Adds to a complaint what the user can do if the test data or the tolerance is the cause. It returns false. */
bool user_code_advise(const UserCode *code, bool of_rounding, Error *error);

/* For any thread: runs work that may call the operator. */
bool user_code_run(const UserCode *code, void (*work)(void *context), void *context, Error *error);
void user_code_free(UserCode *code);

#endif
