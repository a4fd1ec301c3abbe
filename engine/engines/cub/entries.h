/* Writes the C++ that calls CUB for a plan, or says why this tree and nvcc cannot. */
#ifndef ENGINE_ENGINES_CUB_ENTRIES_H
#define ENGINE_ENGINES_CUB_ENTRIES_H

#include "engine/compile/plan.h"
#include "engine/engines/cub/cccl.h"
#include "engine/engines/cub/limits.h"

#define CUB_NO_SEGMENTED_SCAN "CCCL %s has no segmented_scan; give --cccl with 3.3 or later"
#define CUB_NOT_DETERMINISTIC                                                                                          \
    "CUB is deterministic only for a scan's sum in f32 or f64, from CCCL 3.5, with the policy that it selects here"

/* How CUB is given a problem. */
typedef enum {
    CALLED_PLAINLY,   /* with pointers, and CUB's own accumulator */
    CALLED_BY_US,     /* the same, but 2-byte floats are summed in f32, as our checks require */
    CALLED_SCATTERED, /* with an input that is no array */
    CALLED_IN_PLACE,
    CALLED_DISTINCT, /* with an output for each part */
    CALLED_COUNT
} Called;

/* Whether CUB is called with 64-bit offsets for the problem's size. */
bool cub_offsets_are_wide(const Problem *problem);

/* The first size for which it is. */
uint64_t cub_first_wide_size(Primitive primitive);

/* Whether CALLED_BY_US differs from CALLED_PLAINLY. */
bool cub_is_widened(const Problem *problem);

/* What the limits of a policy depend on. */
CppCall cpp_call_of(const Problem *problem, Called called);

/* Fails with an ERROR_UNAVAILABLE if that tree, or its nvcc, has no such call. */
bool cub_check_supported(const Cccl *cccl, uint32_t target, const Plan *plan, Error *error);

/* False for a deterministic problem that the tree's public interface cannot be asked for. */
bool cub_has_call(const Cccl *cccl, const Problem *problem);
bool cub_lacks_primitive(const Cccl *cccl, Primitive primitive);

/* Appends a type, such as "scan<Problem<int8_t, ...>>". */
void cub_put_call(Text *out, const Problem *problem, bool wide_offsets, Called called);

/* What a call which is to run needs before it: the problem's predicate, or its operator from a file. */
void cub_put_users_code(Text *out, const Problem *problem);

/* What a unit's calls need. It starts as {0}. */
typedef struct {
    uint32_t primitives; /* a bit for each */
    bool asks;
    bool tuned;           /* some call is given a policy, or asked for the same bits */
    bool has_environment; /* some other call takes one */
    bool users_code;      /* whose float arithmetic must stay as written */
    uint32_t forms;       /* a bit for each */
} CubNeeds;

/* Appends settings.h. */
void cub_put_settings(Text *out, CubNeeds needs);

/* Appends the definition of `entry`, a function that runs the plan on that target. */
bool entry_write(const Cccl *cccl, uint32_t target, const Plan *plan, Called called, Text *out, CubNeeds *needs,
                 Error *error);

/* Only whether it could. */
bool entry_check(const Cccl *cccl, uint32_t target, const Plan *plan, Called called, Error *error);

/* The entry's C++ namespace. None is a prefix of another, so a compiler's log can be searched for it. */
ShortText entry_namespace(size_t number);

/* Appends it to entries.h, under the name ss_cub_call_NUMBER. */
void entry_export(Text *entries, const char *entry, size_t number);

#endif
