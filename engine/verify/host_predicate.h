/* The user's predicate, compiled for the host by cc. It tells the reference which values are kept, and of two, by
 * which. */
#ifndef ENGINE_VERIFY_HOST_PREDICATE_H
#define ENGINE_VERIFY_HOST_PREDICATE_H

#include "tuning/problem/problem.h"
#include "util/tool.h"

/* It starts as zeros. */
typedef struct {
    Type type;
    ShortText where, second;
    SharedObject object;
    /* `at` counts the operands that it is done with. */
    void (*answer)(const void *operands, uint8_t *marks, uint32_t count, volatile uint32_t *at);
} HostPredicate;

/* Does nothing if the problem has no predicate, or it is loaded already. One that C misreads, or that does not compile,
 * is an ERROR_SOURCE.
 */
bool host_predicate_load(HostPredicate *predicate, const Problem *problem, Error *error);

/* For any thread. A value for which C gives the predicate no meaning ends the worker with an ERROR_SOURCE. */
void host_predicate_apply(const HostPredicate *predicate, const void *values, uint8_t *flags, uint32_t count);
void host_predicate_free(HostPredicate *predicate);

#endif
