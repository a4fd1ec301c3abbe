/* One unit for nvcc: the entries that call CUB for some plans, and the shared objects that they end up in. */
#ifndef ENGINE_ENGINES_CUB_ADAPTER_H
#define ENGINE_ENGINES_CUB_ADAPTER_H

#include "engine/engines/cub/entries.h"
#include "engine/engines/cub/nvcc.h"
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

/* The same for another unit that includes adapter.cu. `how` leaves its first two headers open, and `includes` ends
 * settings.h. */
void adapter_build_as(CubAdapter *adapter, const NvccUnit *how, const char *includes);

/* The count of entries if it is not there. */
size_t adapter_number_of(const CubAdapter *adapter, const Text *code);

/* What was taken from the build that holds that entry. It fails as adapter_find does. */
bool adapter_result(const CubAdapter *adapter, size_t number, const Text **result, Error *error);

/* Once it is built. It fails with the compiler's complaint about that entry. */
bool adapter_find(CubAdapter *adapter, const Text *entry, SsCubFunction **function, Error *error);
void adapter_free(CubAdapter *adapter);

#endif
