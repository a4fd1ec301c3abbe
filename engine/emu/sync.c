/* Warp exchanges, block barriers, mbarriers, and polling of global memory. */
#include "engine/emu/machine.h"

/* A lane's reads can be one poll older than its neighbours', so it takes a few to be sure that nothing new is there. */
enum { IDLE_POLLS_BEFORE_PARKING = 3 };

static const uint32_t *exchange(SsEmuHost *host, uint32_t value) {
    Machine *const machine = machine_of(host);
    Warp *const warp = machine->warp;
    uint32_t *const slots = warp->slots[warp->flip];
    slots[machine->lane] = value;
    if ((warp->waiting[WAIT_WARP] | 1U << machine->lane) == ~0U) {
        warp->flip ^= 1;
        machine_wake(machine, warp, WAIT_WARP, ~0U);
    } else {
        machine_wait(machine, WAIT_WARP);
    }
    return slots;
}

static void release_barrier(Machine *machine, uint32_t id) {
    Block *const block = machine->warp->block;
    block->arrived[id] = 0;
    for (uint32_t i = 0; i < machine->block_warps; ++i) {
        machine_wake(machine, &block->warps[i], (Wait)id, ~0U);
    }
}

static void barrier(SsEmuHost *host, uint32_t id, uint32_t threads) {
    Machine *const machine = machine_of(host);
    Block *const block = machine->warp->block;
    if (++block->arrived[id] == (threads == 0 ? block->live : threads)) {
        release_barrier(machine, id);
    } else {
        machine_wait(machine, (Wait)id);
    }
}

void sync_thread_exited(Machine *machine) {
    const Block *const block = machine->warp->block;
    if (block->live > 0 && block->arrived[WAIT_BLOCK_BARRIER] == block->live) {
        release_barrier(machine, WAIT_BLOCK_BARRIER);
    }
}

static void poll_failed(SsEmuHost *host) {
    Machine *const machine = machine_of(host);
    Thread *const thread = machine_thread(machine);
    thread->idle_polls = thread->publications == machine->publications ? thread->idle_polls + 1 : 0;
    thread->publications = machine->publications;
    if (thread->idle_polls >= IDLE_POLLS_BEFORE_PARKING) {
        machine->any_parked = true;
        machine_wait(machine, WAIT_PUBLICATION);
    }
}

static void published(SsEmuHost *host) {
    Machine *const machine = machine_of(host);
    ++machine->publications;
    for (uint32_t i = 0; machine->any_parked && i < machine->resident * machine->block_warps; ++i) {
        machine_wake(machine, &machine->warps[i], WAIT_PUBLICATION, ~0U);
    }
    machine->any_parked = false;
}

/* As it lies in shared memory. */
typedef struct {
    uint16_t arrivals; /* a phase needs */
    uint16_t pending : 15;
    uint16_t parity : 1; /* of the phase in progress */
    int32_t bytes_pending;
} Mbarrier;

static Mbarrier mbarrier_at(const Block *block, uint32_t barrier) {
    Mbarrier state;
    memcpy(&state, block->shared + barrier, sizeof state);
    return state;
}

static void mbarrier_init(SsEmuHost *host, uint32_t barrier, uint32_t arrivals) {
    const Mbarrier state = {(uint16_t)arrivals, arrivals & 0x7fff, 0, 0};
    memcpy(host->shared + barrier, &state, sizeof state);
}

static void wake_mbarrier(Machine *machine, Block *block, uint32_t barrier) {
    for (uint32_t i = 0; i < machine->block_warps; ++i) {
        Warp *const warp = &block->warps[i];
        uint32_t lanes = 0;
        for (uint32_t left = warp->waiting[WAIT_MBARRIER]; left != 0; left &= left - 1) {
            const int32_t lane = __builtin_ctz(left);
            lanes |= (uint32_t)(warp->threads[lane].mbarrier == barrier) << lane;
        }
        machine_wake(machine, warp, WAIT_MBARRIER, lanes);
    }
}

void mbarrier_update(Machine *machine, Block *block, uint32_t barrier, uint32_t arrivals, int32_t bytes_pending) {
    Mbarrier state = mbarrier_at(block, barrier);
    state.pending = (uint16_t)(state.pending - arrivals) & 0x7fffU;
    state.bytes_pending += bytes_pending;
    if (state.pending == 0 && state.bytes_pending == 0) {
        state.pending = (uint32_t)state.arrivals & 0x7fffU;
        state.parity = !state.parity;
        wake_mbarrier(machine, block, barrier);
    }
    memcpy(block->shared + barrier, &state, sizeof state);
}

static void mbarrier_arrive(SsEmuHost *host, uint32_t barrier) {
    Machine *const machine = machine_of(host);
    host->maybe_yield(host);
    mbarrier_update(machine, machine->warp->block, barrier, 1, 0);
}

static bool mbarrier_peek(SsEmuHost *host, uint32_t barrier, uint32_t parity) {
    return mbarrier_at(machine_of(host)->warp->block, barrier).parity != parity;
}

/* A waiter that is woken looks again, so one that sleeps through two phases waits on, as it would on a GPU. */
static void mbarrier_wait(SsEmuHost *host, uint32_t barrier, uint32_t parity) {
    Machine *const machine = machine_of(host);
    while (!mbarrier_peek(host, barrier, parity)) {
        machine_thread(machine)->mbarrier = barrier;
        machine_wait(machine, WAIT_MBARRIER);
    }
}

void sync_install(SsEmuHost *host) {
    host->exchange = exchange;
    host->barrier = barrier;
    host->poll_failed = poll_failed;
    host->published = published;
    host->mbarrier_init = mbarrier_init;
    host->mbarrier_arrive = mbarrier_arrive;
    host->mbarrier_wait = mbarrier_wait;
    host->mbarrier_peek = mbarrier_peek;
}
