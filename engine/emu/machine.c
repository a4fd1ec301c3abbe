/* The scheduler: seeded and unfair. Of a few warps drawn at random it runs the one of highest priority, so a warp or a
 * whole block of low priority can starve until all others wait for it. */
#include "engine/emu/machine.h"

#include <stdlib.h>
#include <sys/mman.h>

enum {
    STACK_BYTES = 32 * 1024 + 320, /* the odd part spreads the stacks' tops over the cache */
    PARAMS_BYTES = 4096,           /* before the stacks, so that one comparison tells both from the device's memory */
    MOST_RESIDENT_THREADS = 16384,
    LEAST_COOPERATIVE_BLOCKS = 72, /* of any size, so that every policy's resident grid can have three groups */
    MEAN_STALL_STEPS = 4096,
    CANDIDATES = 5,
    PRIORITIES = 256
};

/* Tracking doubles a launch's time, and more tiles only repeat the same accesses. One within either limit is tracked.
 */
enum { MOST_TRACKED_TILES = 48, MOST_TRACKED_ITEMS = 1 << 17 };

static void make_runnable(Machine *machine, Warp *warp, uint32_t lanes) {
    warp->runnable |= lanes;
    if (!warp->listed && lanes != 0) {
        warp->listed = true;
        machine->ready[machine->ready_count++] = warp;
    }
}

void machine_wake(Machine *machine, Warp *warp, Wait wait, uint32_t lanes) {
    make_runnable(machine, warp, warp->waiting[wait] & lanes);
    warp->waiting[wait] &= ~lanes;
}

/* Makes the running warp's next runnable lane the running one. Once each has had its turn, it gives the scheduler. */
static Fiber *next_in_turn(Machine *machine) {
    Warp *const warp = machine->warp;
    while (machine->turn < EMU_LANES && !machine->failed) {
        machine->lane = machine->turn++ ^ machine->scramble;
        if ((warp->runnable >> machine->lane & 1) != 0) {
            machine->host.thread = warp->index * EMU_LANES + machine->lane;
            fiber_prefetch(&warp->threads[(machine->turn + 1) % EMU_LANES ^ machine->scramble].fiber);
            return &machine_thread(machine)->fiber;
        }
    }
    return &machine->scheduler;
}

static void end_turn(Machine *machine) {
    Fiber *const own = &machine_thread(machine)->fiber;
    fiber_switch(own, next_in_turn(machine));
}

void machine_wait(Machine *machine, Wait wait) {
    machine->warp->runnable &= ~(1U << machine->lane);
    machine->warp->waiting[wait] |= 1U << machine->lane;
    end_turn(machine);
}

void machine_stop(Machine *machine) {
    machine->failed = true;
    end_turn(machine);
}

void machine_fault(SsEmuHost *host, const char *what) {
    Machine *const machine = machine_of(host);
    error_set(machine->error, ERROR_FAULT, "%s, in block %u, thread %u", what, host->block, host->thread);
    machine_stop(machine);
}

void machine_maybe_stall(Machine *machine, uint32_t one_in) {
    if (random_below(&machine->random, one_in) == 0) {
        ++machine->stalls;
        ++machine->stalled;
        machine_wait(machine, WAIT_STALL);
    }
}

static void end_one_stall(Machine *machine) {
    const uint32_t warps = machine->resident * machine->block_warps;
    uint32_t index = random_below(&machine->random, warps);
    while (machine->warps[index].waiting[WAIT_STALL] == 0) {
        index = index + 1 < warps ? index + 1 : 0;
    }
    machine->stalled -= (uint32_t)__builtin_popcount(machine->warps[index].waiting[WAIT_STALL]);
    machine_wake(machine, &machine->warps[index], WAIT_STALL, ~0U);
}

static void maybe_yield(SsEmuHost *host) {
    Machine *const machine = machine_of(host);
    if (random_below(&machine->random, 4) == 0) {
        end_turn(machine);
    }
}

static void await_idle(SsEmuHost *host) {
    Machine *const machine = machine_of(host);
    machine_wait(machine, WAIT_IDLE);
    machine_thread(machine)->settled = machine->publications;
}

static bool wake_idle_waiters(Machine *machine) {
    for (uint32_t i = 0; i < machine->resident * machine->block_warps; ++i) {
        machine_wake(machine, &machine->warps[i], WAIT_IDLE, ~0U);
    }
    return machine->ready_count > 0;
}

static void thread_main(void *argument) {
    Machine *const machine = argument;
    machine->kernel(&machine->host, (const SsParams *)machine->stacks);
    Block *const block = machine->warp->block;
    if (--block->live == 0 && block->copies != 0) {
        machine_fault(&machine->host, "a block ended while a copy was using its shared memory");
    }
    sync_thread_exited(machine);
    machine->warp->runnable &= ~(1U << machine->lane);
    end_turn(machine);
}

static void start_block(Machine *machine, Block *block) {
    const Launch *const launch = machine->launch;
    *block = (Block){.index = (machine->order_start + machine->started++) % launch->grid,
                     .priority = random_below(&machine->random, PRIORITIES),
                     .live = launch->threads,
                     .shared = block->shared,
                     .warps = block->warps};
    memset(block->shared, (int32_t)(0x81 + random_below(&machine->random, 0x7f)), launch->shared_bytes);
    for (uint32_t i = 0; i < machine->block_warps; ++i) {
        Warp *const warp = &block->warps[i];
        warp->block = block;
        warp->index = i;
        warp->priority = random_below(&machine->random, PRIORITIES);
        for (uint32_t lane = 0; lane < EMU_LANES; ++lane) {
            uint8_t *const stack =
                machine->stacks + PARAMS_BYTES + ((size_t)(warp - machine->warps) * EMU_LANES + lane) * STACK_BYTES;
            Thread *const thread = &warp->threads[lane];
            fiber_init(&thread->fiber, stack, STACK_BYTES, thread_main, machine);
            thread->settled = 0;
            thread->knowledge = order_begin(agent_of(block->index, AGENT_THREAD, i * EMU_LANES + lane));
        }
        make_runnable(machine, warp, ~0U);
    }
}

static Warp *take_warp(Machine *machine) {
    uint32_t best = 0;
    uint32_t best_priority = 0;
    for (uint32_t i = 0; i < CANDIDATES; ++i) {
        const uint32_t drawn = random_below(&machine->random, machine->ready_count);
        const uint32_t priority = machine->ready[drawn]->priority + machine->ready[drawn]->block->priority;
        if (priority >= best_priority) {
            best = drawn;
            best_priority = priority;
        }
    }
    Warp *const warp = machine->ready[best];
    machine->ready[best] = machine->ready[--machine->ready_count];
    if (random_below(&machine->random, 32) == 0) {
        uint32_t *const changed = random_below(&machine->random, 16) == 0 ? &warp->block->priority : &warp->priority;
        *changed = random_below(&machine->random, PRIORITIES);
    }
    return warp;
}

/* Gives each runnable lane one turn, in a random order: lanes are not in step between warp-wide operations. */
static void run_warp(Machine *machine, Warp *warp) {
    Block *const block = warp->block;
    machine->scramble = random_below(&machine->random, EMU_LANES);
    machine->turn = 0;
    machine->warp = warp;
    machine->host.block = block->index;
    machine->host.shared = block->shared;
    if (warp->runnable != 0) {
        fiber_switch(&machine->scheduler, next_in_turn(machine));
    }
    warp->listed = false;
    make_runnable(machine, warp, warp->runnable);
    if (block->live == 0 && !machine->failed) {
        ++machine->finished;
        if (machine->started < machine->launch->grid) {
            sync_forget(machine, block);
            if (machine->host.tracks) {
                accesses_forget_shared(machine, block);
            }
            start_block(machine, block);
        }
    }
}

static bool report_deadlock(const Machine *machine) {
    static const char *const waits[WAIT_COUNT] = {"at the block barrier",  "at the squad barrier", "on an mbarrier",
                                                  "polling global memory", "on a bulk store",      "for their warp",
                                                  "for all others",        "for a while"};
    error_set(machine->error, ERROR_HANG, "deadlock with %u of %u blocks finished; threads waiting:", machine->finished,
              machine->launch->grid);
    const char *separator = "";
    for (Wait wait = 0; wait < WAIT_COUNT; ++wait) {
        int32_t threads = 0;
        for (uint32_t i = 0; i < machine->resident * machine->block_warps; ++i) {
            threads += __builtin_popcount(machine->warps[i].waiting[wait]);
        }
        if (threads > 0) {
            APPEND(machine->error->message, "%s %d %s", separator, threads, waits[wait]);
            separator = ",";
        }
    }
    return false;
}

static bool schedule(Machine *machine) {
    for (uint32_t i = 0; i < machine->resident; ++i) {
        start_block(machine, &machine->blocks[i]);
    }
    while (machine->finished < machine->launch->grid && !machine->failed) {
        const bool idle = machine->ready_count == 0;
        if (machine->copies.count > 0 && (idle || random_below(&machine->random, machine->copy_delay) == 0)) {
            copies_land_one(machine);
        } else if (machine->stalled > 0 && (idle || random_below(&machine->random, MEAN_STALL_STEPS) == 0)) {
            end_one_stall(machine);
        } else if (idle && !wake_idle_waiters(machine)) {
            return report_deadlock(machine);
        } else {
            run_warp(machine, take_warp(machine));
        }
    }
    return !machine->failed;
}

/* A GPU promises no number of resident blocks, so it varies: under contention very few, and at times more than a
 * lookback window spans. */
static uint32_t choose_resident(Machine *machine) {
    static const uint32_t usual[] = {EMU_SM_COUNT, EMU_SM_COUNT, 2 * EMU_SM_COUNT, 72};
    const Launch *const launch = machine->launch;
    const uint32_t drawn = random_below(&machine->random, COUNT_OF(usual));
    const uint32_t wanted = launch->mode == LAUNCH_CONTENDED ? 1 + drawn % 3 : usual[drawn];
    return launch->params.resident != 0 ? launch->grid
                                        : MIN(MIN(wanted, launch->grid), MOST_RESIDENT_THREADS / launch->threads);
}

static bool allocate(Machine *machine) {
    const size_t warps = (size_t)machine->resident * machine->block_warps;
    machine->shared_stride = ((size_t)machine->launch->shared_bytes + 127) / 128 * 128;
    const size_t stacks_bytes = PARAMS_BYTES + MAX(warps * EMU_LANES, MOST_RESIDENT_THREADS) * STACK_BYTES;
    if (machine->stacks != NULL && machine->stacks_bytes < stacks_bytes) {
        (void)munmap(machine->stacks, machine->stacks_bytes);
        machine->stacks = NULL;
    }
    if (machine->stacks == NULL) {
        machine->stacks_bytes = stacks_bytes;
        void *const stacks = mmap(NULL, machine->stacks_bytes, PROT_READ | PROT_WRITE,
                                  MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
        machine->stacks = stacks != MAP_FAILED ? stacks : NULL;
    }
    machine->blocks = calloc(machine->resident, sizeof(Block));
    machine->warps = calloc(warps, sizeof(Warp));
    machine->ready = calloc(warps, sizeof(Warp *));
    machine->shared = aligned_alloc(128, machine->resident * machine->shared_stride);
    if (machine->stacks == NULL || machine->blocks == NULL || machine->warps == NULL || machine->ready == NULL ||
        machine->shared == NULL) {
        return FAIL_NO_MEMORY(machine->error);
    }
    for (size_t i = 0; i < machine->resident; ++i) {
        machine->blocks[i].shared = machine->shared + i * machine->shared_stride;
        machine->blocks[i].warps = machine->warps + i * machine->block_warps;
    }
    memcpy(machine->stacks, &machine->launch->params, sizeof(SsParams));
    machine->host.private_start = (uintptr_t)machine->stacks;
    machine->host.private_bytes = machine->stacks_bytes;
    return true;
}

static bool run_blocks(Machine *machine) {
    const SsParams *const params = &machine->launch->params;
    const bool tracks =
        machine->finds_races && (params->tiles <= MOST_TRACKED_TILES || params->n <= MOST_TRACKED_ITEMS);
    machine->host.tracks = tracks;
    if (tracks) {
        accesses_begin(machine);
    }
    const bool ok = schedule(machine);
    if (tracks) {
        accesses_end(machine);
    }
    machine->outgrown |= !machine->host.tracks;
    for (uint32_t i = 0; i < machine->resident; ++i) {
        sync_forget(machine, &machine->blocks[i]);
    }
    atomics_clear(machine);
    return ok;
}

bool machine_run(Machine *machine, EmuKernel *kernel, const Launch *wanted, Error *error) {
    Launch granted = *wanted;
    const Launch *const launch = &granted;
    granted.params.resident = wanted->params.resident != 0 &&
                              launch->grid <= MAX(MOST_RESIDENT_THREADS / launch->threads, LEAST_COOPERATIVE_BLOCKS);
    *machine = (Machine){.host = {.threads = launch->threads,
                                  .blocks = launch->grid,
                                  .shared_bytes = launch->shared_bytes,
                                  .maybe_yield = maybe_yield,
                                  .fault = machine_fault,
                                  .await_idle = await_idle,
                                  .move = memmove,
                                  .fill = memset},
                         .kernel = kernel,
                         .launch = launch,
                         .random = {launch->seed, 0},
                         .block_warps = launch->threads / EMU_LANES,
                         .stacks = machine->stacks,
                         .stacks_bytes = machine->stacks_bytes,
                         .finds_races = machine->finds_races,
                         .outgrown = machine->outgrown,
                         .accesses = machine->accesses,
                         .error = error};
    sync_install(&machine->host);
    copies_install(&machine->host);
    atomics_install(&machine->host);
    accesses_install(&machine->host);
    machine->resident = choose_resident(machine);
    machine->order_start = random_below(&machine->random, launch->grid);
    machine->copy_delay = 2U << random_below(&machine->random, 8);
    const bool ok = allocate(machine) && run_blocks(machine);
    copies_clear(machine);
    free(machine->blocks);
    free(machine->warps);
    free(machine->ready);
    free(machine->shared);
    return ok;
}

void machine_free(Machine *machine) {
    accesses_free(machine);
    if (machine->stacks != NULL) {
        (void)munmap(machine->stacks, machine->stacks_bytes);
    }
}
