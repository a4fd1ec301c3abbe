/* The user's predicate, compiled for the host by cc. It tells the reference which values are kept. */
#ifndef ENGINE_VERIFY_ORACLE_H
#define ENGINE_VERIFY_ORACLE_H

#include "tuning/problem/problem.h"
#include "util/tool.h"

/* It starts as zeros. */
typedef struct {
    Type type;
    ShortText where;
    SharedObject object;
    bool (*answer)(const void *operand);
} Oracle;

/* Does nothing if the problem has no predicate, or it is loaded already. One that C misreads, or that does not compile,
 * is an ERROR_SOURCE.
 */
bool oracle_load(Oracle *oracle, const Problem *problem, Error *error);

/* For any thread. A value for which C gives the predicate no meaning is an ERROR_SOURCE. */
bool oracle_ask(const Oracle *oracle, const void *values, uint8_t *flags, uint32_t count, Error *error);
void oracle_free(Oracle *oracle);

#endif
