/* Warp exchanges, block barriers, mbarriers, and polling of global memory. */
#include "engine/emu/machine.h"
#include "util/memory.h"

/* A lane's reads can be one poll older than its neighbours', so it takes a few to be sure that nothing new is there. */
enum { IDLE_POLLS_BEFORE_PARKING = 3 };

/* The gathering holds all that each of its threads knew, so it replaces their views. */
static void share_gathering(const Gathering *gathering, Warp *warp, uint32_t lanes) {
    for (; lanes != 0 && gathering->view.seen != NULL; lanes &= lanes - 1) {
        view_assign(&warp->threads[__builtin_ctz(lanes)].knowledge.view, gathering->view);
    }
}

static void arrive(Machine *machine, Gathering *gathering) {
    if (machine->host.tracks) {
        order_arrive(&machine_thread(machine)->knowledge, gathering);
    }
}

static bool is_last_of_warp(const Machine *machine) {
    return (machine->warp->waiting[WAIT_WARP] | 1U << machine->lane) == ~0U;
}

static const SsEmuExchange *exchange(SsEmuHost *host, uint32_t value) {
    Machine *const machine = machine_of(host);
    Warp *const warp = machine->warp;
    SsEmuExchange *const slots = &warp->slots[warp->flip];
    if (warp->waiting[WAIT_WARP] == 0) {
        slots->odd_lanes = slots->sum = slots->max = 0;
    }
    slots->values[machine->lane] = value;
    slots->odd_lanes |= value % 2 << machine->lane;
    slots->sum += value;
    slots->max = MAX(slots->max, value);
    if (is_last_of_warp(machine)) {
        warp->flip ^= 1;
        machine_wake(machine, warp, WAIT_WARP, ~0U);
    } else {
        machine_wait(machine, WAIT_WARP);
    }
    return slots;
}

static void warp_sync(SsEmuHost *host) {
    Machine *const machine = machine_of(host);
    Warp *const warp = machine->warp;
    arrive(machine, &warp->gathering);
    if (is_last_of_warp(machine)) {
        share_gathering(&warp->gathering, warp, ~0U);
        gathering_clear(&warp->gathering);
    }
    (void)exchange(host, 0);
}

static void release_barrier(Machine *machine, uint32_t id) {
    Block *const block = machine->warp->block;
    block->arrived[id] = 0;
    for (uint32_t i = 0; i < machine->block_warps; ++i) {
        share_gathering(&block->gatherings[id], &block->warps[i], block->warps[i].waiting[id]);
        machine_wake(machine, &block->warps[i], (Wait)id, ~0U);
    }
    gathering_clear(&block->gatherings[id]);
}

static void barrier(SsEmuHost *host, uint32_t id, uint32_t threads) {
    Machine *const machine = machine_of(host);
    Block *const block = machine->warp->block;
    arrive(machine, &block->gatherings[id]);
    if (++block->arrived[id] == (threads == 0 ? block->live : threads)) {
        share_gathering(&block->gatherings[id], machine->warp, 1U << machine->lane);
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
    thread->publications = thread->settled = machine->publications;
    if (thread->idle_polls >= IDLE_POLLS_BEFORE_PARKING) {
        machine->any_parked = true;
        machine_wait(machine, WAIT_PUBLICATION);
    }
}

void sync_published(Machine *machine) {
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

MbarrierOrder *mbarrier_order(Block *block, uint32_t barrier) {
    const uint32_t number = numbering_of(&block->mbarrier_numbers, barrier);
    if (number == block->mbarriers.count) {
        const MbarrierOrder order = {agent_of(block->index, AGENT_MBARRIER, number)};
        LIST_PUSH(&block->mbarriers, order);
    }
    return LIST_AT(&block->mbarriers, MbarrierOrder, number);
}

void mbarrier_check_use(Machine *machine, uint32_t barrier, uint32_t traits) {
    accesses_add(machine, traits | ACCESS_MBARRIER, machine->host.shared + barrier, sizeof(Mbarrier));
}

static void mbarrier_init(SsEmuHost *host, uint32_t barrier, uint32_t arrivals) {
    const Mbarrier state = {(uint16_t)arrivals, arrivals & 0x7fff, 0, 0};
    accesses_add(machine_of(host), ACCESS_WRITES, host->shared + barrier, sizeof state);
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
        if (machine->host.tracks) {
            MbarrierOrder *const order = mbarrier_order(block, barrier);
            clock_raise(&order->gathering.view.seen, order->agent, ++order->phases);
            view_assign(&order->completed, order->gathering.view);
        }
    }
    memcpy(block->shared + barrier, &state, sizeof state);
}

static void mbarrier_arrive(SsEmuHost *host, uint32_t barrier) {
    Machine *const machine = machine_of(host);
    mbarrier_check_use(machine, barrier, 0);
    host->maybe_yield(host);
    if (host->tracks) {
        arrive(machine, &mbarrier_order(machine->warp->block, barrier)->gathering);
    }
    mbarrier_update(machine, machine->warp->block, barrier, 1, 0);
}

static bool mbarrier_peek(SsEmuHost *host, uint32_t barrier, uint32_t parity) {
    return mbarrier_at(machine_of(host)->warp->block, barrier).parity != parity;
}

/* A waiter that is woken looks again, so one that sleeps through two phases waits on, as it would on a GPU. */
static void mbarrier_wait(SsEmuHost *host, uint32_t barrier, uint32_t parity) {
    Machine *const machine = machine_of(host);
    mbarrier_check_use(machine, barrier, 0);
    while (!mbarrier_peek(host, barrier, parity)) {
        machine_thread(machine)->mbarrier = barrier;
        machine_wait(machine, WAIT_MBARRIER);
    }
    if (host->tracks) {
        order_acquire(&machine_thread(machine)->knowledge, mbarrier_order(machine->warp->block, barrier)->completed,
                      &machine->warp->acquisition);
    }
}

void sync_forget(Machine *machine, Block *block) {
    for (uint32_t i = 0; i < machine->block_warps; ++i) {
        Warp *const warp = &block->warps[i];
        gathering_clear(&warp->gathering);
        acquisition_clear(&warp->acquisition);
        for (uint32_t lane = 0; lane < EMU_LANES; ++lane) {
            order_forget(&warp->threads[lane].knowledge);
        }
    }
    for (size_t i = 0; i < block->mbarriers.count; ++i) {
        gathering_clear(&LIST_AT(&block->mbarriers, MbarrierOrder, i)->gathering);
        view_clear(&LIST_AT(&block->mbarriers, MbarrierOrder, i)->completed);
    }
    list_free(&block->mbarriers);
    numbering_free(&block->mbarrier_numbers);
    for (size_t id = 0; id < EMU_BARRIERS; ++id) {
        gathering_clear(&block->gatherings[id]);
    }
    view_clear(&block->last_fence);
}

void sync_install(SsEmuHost *host) {
    host->exchange = exchange;
    host->warp_sync = warp_sync;
    host->barrier = barrier;
    host->poll_failed = poll_failed;
    host->mbarrier_init = mbarrier_init;
    host->mbarrier_arrive = mbarrier_arrive;
    host->mbarrier_wait = mbarrier_wait;
    host->mbarrier_peek = mbarrier_peek;
}
