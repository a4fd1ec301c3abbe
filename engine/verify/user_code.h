/* The user's operator, compiled for the host by cc. A crash or a hang in it is an error with its line. */
#ifndef ENGINE_VERIFY_USER_CODE_H
#define ENGINE_VERIFY_USER_CODE_H

#include "tuning/primitives/reference.h"
#include "tuning/problem/operator_file.h"
#include "util/tool.h"

/* It starts as zeros. */
typedef struct {
    const OperatorFile *file; /* NULL while none is loaded */
    SharedObject object;
    UserCalls calls;
} UserCode;

/* Loads the problem's operator, or unloads where it has none. One that does not compile, or that breaks a law on
 * samples, is an ERROR_SOURCE. */
bool user_code_load(UserCode *code, const Problem *problem, Error *error);

/* For any thread: runs work that may call the operator. */
bool user_code_run(const UserCode *code, void (*work)(void *context), void *context, Error *error);
void user_code_free(UserCode *code);

#endif
