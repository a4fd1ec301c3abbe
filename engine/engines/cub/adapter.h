/* One unit for nvcc: the entries that call CUB for some plans, and the shared objects that they end up in. */
#ifndef ENGINE_ENGINES_CUB_ADAPTER_H
#define ENGINE_ENGINES_CUB_ADAPTER_H

#include "engine/compile/sources.h"
#include "engine/engines/cub/entries.h"
#include "kernels/cub_calls/call.h"
#include "util/list.h"

/* It starts as {first}. */
typedef struct {
    Plan first;
    CubNeeds needs;
    bool is_mixed; /* it may have several forms and policies, and is then built as a batch is */
    List entries, objects;
} CubAdapter;

/* Takes over the text that entry_write gave, unless it is there already, and returns whether it did. */
bool adapter_add(CubAdapter *adapter, Text *entry);

/* Compiles it, or finds it in the cache. In a batch, an entry that does not compile takes no other down with it. */
void adapter_build(CubAdapter *adapter, const Cccl *cccl, const Sources *sources, uint32_t target);

/* Once it is built. It fails with the compiler's complaint about that entry. */
bool adapter_find(CubAdapter *adapter, const Text *entry, SsCubFunction **function, Error *error);
void adapter_free(CubAdapter *adapter);

#endif
