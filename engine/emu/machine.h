/* The emulated GPU's state, shared by its scheduler (machine.c), its barriers (sync.c), its copies (copies.c), its
 * relaxed accesses and fences (atomics.c) and its search for races (accesses.c).
 * Every GPU thread is a fiber. Waits block, so a deadlock is simply a moment when nothing can run. */
#ifndef ENGINE_MACHINE_H
#define ENGINE_MACHINE_H

#include "engine/emu/fiber.h"
#include "engine/emu/numbering.h"
#include "engine/emu/order.h"
#include "engine/emu/race.h"
#include "engine/launch/device.h"
#include "kernels/intrinsics/emu_host.h"
#include "util/hash.h"
#include "util/list.h"

enum { EMU_LANES = 32, EMU_SM_COUNT = SS_EMU_SM_COUNT, EMU_BARRIERS = 2 };

typedef void EmuKernel(SsEmuHost *host, const SsParams *params);

typedef enum {
    WAIT_BLOCK_BARRIER, /* the first two are barrier ids */
    WAIT_SQUAD_BARRIER,
    WAIT_MBARRIER,
    WAIT_PUBLICATION,
    WAIT_BULK_STORE,
    WAIT_WARP,
    WAIT_IDLE,
    WAIT_STALL,
    WAIT_COUNT
} Wait;

typedef struct {
    Fiber fiber;
    uint32_t mbarrier;     /* the one it waits for */
    uint32_t idle_polls;   /* failed in a row, with nothing published in between */
    uint64_t publications; /* the machine's count at its last failed poll */
    uint32_t bulk_stores;  /* in flight */
    List async_loads;      /* issued since its last async_arrive or async_wait */
    int32_t async_batches; /* each of those ends one */
    uint64_t settled;      /* it has waited long enough to see this many publications */
    Knowledge knowledge;
} Thread;

/* What an mbarrier orders. */
typedef struct {
    Agent agent;
    int32_t phases; /* that are complete */
    Gathering gathering;
    View completed;
} MbarrierOrder;

typedef struct Accesses Accesses;

typedef struct Block Block;

typedef struct {
    Block *block;
    uint32_t index; /* within the block */
    uint32_t priority;
    uint32_t runnable;            /* a bit for each lane */
    uint32_t waiting[WAIT_COUNT]; /* likewise */
    bool listed;                  /* in the machine's `ready` */
    uint32_t flip;
    SsEmuExchange slots[2]; /* a fast lane fills one while a slow one still reads the other */
    Gathering gathering;    /* at a warp_sync */
    Acquisition acquisition;
    Thread threads[EMU_LANES];
} Warp;

struct Block {
    uint32_t index;
    uint32_t priority;
    uint32_t live; /* threads that have not returned */
    uint32_t arrived[EMU_BARRIERS];
    uint32_t copies; /* in flight */
    uint8_t *shared;
    Warp *warps;
    Gathering gatherings[EMU_BARRIERS];
    Numbering mbarrier_numbers;
    List mbarriers;  /* of MbarrierOrder */
    View last_fence; /* sequentially consistent, and of any scope */
};

typedef struct {
    SsEmuHost host; /* first, so that a host pointer is a machine pointer */
    EmuKernel *kernel;
    const Launch *launch;
    Random random;
    Fiber scheduler;
    Warp *warp; /* running */
    uint32_t lane;
    uint32_t turn, scramble; /* how many of its lanes have had their turn, and in which order */

    uint32_t resident, block_warps; /* the shape of the arrays below */
    Block *blocks;
    Warp *warps;
    uint8_t *shared;
    size_t shared_stride;
    Warp **ready;
    uint32_t ready_count;
    uint32_t started, finished; /* blocks */
    uint32_t order_start;       /* blocks start at this index, and wrap */

    uint8_t *stacks; /* kept from launch to launch */
    size_t stacks_bytes;

    uint64_t publications;
    bool any_parked;
    List copies;
    uint32_t copy_delay; /* a copy lands on one step in this many */

    bool finds_races; /* in every launch that is small enough */
    bool outgrown;    /* some launch was too large to be tracked to its end */
    Accesses *accesses;
    Numbering word_numbers;
    List histories;           /* of the words that relaxed accesses have touched */
    View last_fence;          /* sequentially consistent, and of the device's scope */
    uint32_t stalls, stalled; /* threads: so far, and now */
    Race race;

    Error *error;
    bool failed;
} Machine;

/* Runs a launch to its end. `machine` starts as {0}. If it fails with a race, that is left for the caller to describe.
 */
bool machine_run(Machine *machine, EmuKernel *kernel, const Launch *wanted, Error *error);
void machine_free(Machine *machine);

static inline Machine *machine_of(SsEmuHost *host) {
    return (Machine *)host;
}

static inline Thread *machine_thread(const Machine *machine) {
    return &machine->warp->threads[machine->lane];
}

/* For the running thread: suspends it until machine_wake names it. */
void machine_wait(Machine *machine, Wait wait);
void machine_wake(Machine *machine, Warp *warp, Wait wait, uint32_t lanes);

/* For the running thread: once in so many calls, it stalls, mostly until no other thread can run. */
void machine_maybe_stall(Machine *machine, uint32_t one_in);

/* For the running thread: these end the launch. */
void machine_stop(Machine *machine);
void machine_fault(SsEmuHost *host, const char *what);

/* sync.c */
void sync_install(SsEmuHost *host);
void sync_thread_exited(Machine *machine);
void mbarrier_update(Machine *machine, Block *block, uint32_t barrier, uint32_t arrivals, int32_t bytes_pending);
void sync_published(Machine *machine);
void sync_forget(Machine *machine, Block *block);
MbarrierOrder *mbarrier_order(Block *block, uint32_t barrier);
/* Checks that the running thread, or its copy, comes after the mbarrier's initialisation. */
void mbarrier_check_use(Machine *machine, uint32_t barrier, uint32_t traits);

/* copies.c */
void copies_install(SsEmuHost *host);
void copies_land_one(Machine *machine);
void copies_clear(Machine *machine);

/* atomics.c */
void atomics_install(SsEmuHost *host);
/* Whether `earlier` is a relaxed write that a read has returned which is ordered before the running thread's `later`.
 */
bool atomics_observed(Machine *machine, const MemoryAccess *earlier, const MemoryAccess *later, uintptr_t address);
void atomics_clear(Machine *machine);

/* accesses.c */
void accesses_install(SsEmuHost *host);
void accesses_begin(Machine *machine);
/* For the running thread, at the host's `frame`; the second is for a copy that it starts. A race ends the launch. */
void accesses_add(Machine *machine, uint32_t traits, const void *start, size_t bytes);
void accesses_add_as(Machine *machine, Agent agent, int32_t time, uint32_t traits, const void *start, size_t bytes);
void accesses_forget_shared(Machine *machine, const Block *block);
void accesses_end(Machine *machine);
void accesses_free(Machine *machine);

#endif
