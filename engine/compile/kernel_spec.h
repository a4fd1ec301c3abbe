/* What to compile: a source file, a target, and the macros that specialise it. */
#ifndef ENGINE_COMPILE_KERNEL_SPEC_H
#define ENGINE_COMPILE_KERNEL_SPEC_H

#include "engine/compile/plan.h"
#include "tuning/problem/operator_file.h"
#include "util/list.h"

#define KERNEL_SPEC_TRACED "-DSS_TRACED" /* a traced spec's last define */

typedef struct {
    const char *file;
    uint32_t sm;
    Text defines;        /* such as "-DSS_ITEMS=28", each ending in a NUL */
    Geometry traced;     /* the plan's for a traced build, and else all zeros */
    bool has_users_code; /* so a failure to compile is theirs, and float arithmetic must stay as written */
    const OperatorFile *operator_file; /* or NULL */
    Type item_type;                    /* what that calls `item` */
} KernelSpec;

/* Problems that differ only in ways a kernel cannot see, such as the sign of a sum, get the same spec. */
KernelSpec kernel_spec(const Plan *plan);
bool kernel_spec_same(const KernelSpec *a, const KernelSpec *b);
void kernel_spec_free(KernelSpec *spec);

/* Fills a list of `const char *` with a compiler's fixed arguments, the spec's defines and a NULL. */
bool kernel_spec_arguments(const KernelSpec *spec, const char *const *fixed, size_t count, List *arguments,
                           Error *error);

/* Appends a cache key: the spec, after what names the compiler and the sources. */
void kernel_spec_key(const KernelSpec *spec, const char *compiler, const char *sources_hash, Text *key);

#endif
