/* The user's operator, compiled for the host by cc. A crash or a hang in it ends the worker with its line. */
#ifndef ENGINE_VERIFY_HOST_OPERATOR_H
#define ENGINE_VERIFY_HOST_OPERATOR_H

#include "engine/verify/crash.h"
#include "engine/verify/data.h"
#include "tuning/problem/operator_file.h"
#include "util/tool.h"

/* It starts as zeros. */
typedef struct {
    const OperatorFile *file; /* NULL while none is loaded */
    SharedObject object;
    UserCalls calls;
    Type input;    /* what is converted to its items */
    bool tried[3]; /* as associativity.h says: on generated values, on given ones within their runs, and on all given
                      ones */
    bool on_own_values; /* the latest data spec's were given, or made by its generate() */
} HostOperator;

/* Loads the problem's operator, or unloads where it has none. One that does not compile is an ERROR_SOURCE. */
bool host_operator_load(HostOperator *code, const Problem *problem, Error *error);

/* Before a data spec's values are made: one that is not associative on samples of them, or lacks its identity, is an
 * ERROR_SOURCE. */
bool host_operator_check(HostOperator *code, const Problem *problem, const DataSpec *data_spec, Error *error);

/* Adds to a complaint what the user can do if the test data or the tolerance is the cause. It returns false. */
bool host_operator_advise(const HostOperator *code, bool of_rounding, Error *error);

/* For any thread, before work that may call the operator; crash_watch_end follows that work. */
void host_operator_watch(const HostOperator *code, CrashWatch *watch);
void host_operator_free(HostOperator *code);

#endif
