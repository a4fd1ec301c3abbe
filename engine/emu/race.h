/* A race: two accesses to one byte, at least one a write, that nothing orders. */
#ifndef ENGINE_RACE_H
#define ENGINE_RACE_H

#include "engine/emu/clock.h"
#include "engine/launch/device.h"
#include "util/tool.h"

typedef enum {
    ACCESS_WRITES = 1 << 0,
    ACCESS_BULK = 1 << 1,        /* through the asynchronous proxy */
    ACCESS_RELAXED = 1 << 2,     /* atomic within its block */
    ACCESS_DEVICE_WIDE = 1 << 3, /* and beyond it */
    ACCESS_MBARRIER = 1 << 4     /* an operation on one, which counts as a read of what its initialisation wrote */
} AccessTrait;

/* The innermost return addresses within a kernel, from the lowest bits up; 0 after the last. Each is its distance from
 * CALL_SITE_REACH bytes before the kernel's entry. */
typedef uint64_t CallSite;

enum { CALL_SITE_DEPTH = 3, CALL_SITE_BITS = 21, CALL_SITE_REACH = 1 << (CALL_SITE_BITS - 1) };

typedef struct {
    CallSite site;
    Agent agent;
    int32_t time;
    uint32_t next;   /* in its list of records */
    uint16_t bytes;  /* a bit for each, within an aligned 16 */
    uint16_t thread; /* that made it, or started the copy */
    uint32_t traits;
} MemoryAccess;

typedef struct {
    bool found;
    MemoryAccess accesses[2]; /* as they ran */
    uintptr_t entry;
    bool in_shared;
    uint64_t address; /* or the offset in shared memory */
    bool lacks_only_proxy_fence;
} Race;

/* What a kernel's debugging information must call the folder that it was compiled in. */
#define RACE_SOURCE_FOLDER "/kernels"

/* Says what it is, with the source lines that the kernel's object gives. */
void race_describe(const Race *race, const SsParams *params, const SharedObject *kernel, Error *error);

#endif
