/* Asynchronous copies. They land late and in any order. A load's destination holds garbage until then, and a store
 * reads its source only then, so a missing wait gives a wrong result.
 * For races, a copy's accesses are its own agent's. They follow what its thread knew at the start, and only a wait or
 * an mbarrier tells anyone that they are over. */
#include "engine/emu/machine.h"

enum { GARBAGE = 0xdb, VECTOR_BYTES = 16 };

typedef struct {
    uint32_t offset;
    const void *from;
} AsyncLoad;

typedef enum { COPY_IN_BULK, COPY_IN_ASYNC, COPY_OUT_BULK } CopyKind;

typedef struct {
    CopyKind kind;
    Warp *warp;
    uint32_t lane;
    uint32_t offset, bytes, barrier;
    const void *from;
    void *to;
    List loads;    /* of AsyncLoad */
    int32_t batch; /* that they end */
} PendingCopy;

static void issue(Machine *machine, PendingCopy copy) {
    Error ignored;
    copy.warp = machine->warp;
    copy.lane = machine->lane;
    ++copy.warp->block->copies;
    if (!LIST_ADD(&machine->copies, copy, &ignored)) {
        machine_fault(&machine->host, "out of host memory");
    }
}

static Agent own_agent(const SsEmuHost *host, AgentKind kind) {
    return agent_of(host->block, kind, host->thread);
}

static void async_load(SsEmuHost *host, uint32_t offset, const void *from) {
    const AsyncLoad load = {offset, from};
    Error ignored;
    accesses_add_as(machine_of(host), own_agent(host, AGENT_ASYNC_LOADS),
                    machine_thread(machine_of(host))->async_batches + 1, ACCESS_WRITES, host->shared + offset,
                    VECTOR_BYTES);
    memset(host->shared + offset, GARBAGE, VECTOR_BYTES);
    if (!LIST_ADD(&machine_thread(machine_of(host))->async_loads, load, &ignored)) {
        machine_fault(host, "out of host memory");
    }
}

static void async_arrive(SsEmuHost *host, uint32_t barrier) {
    Thread *const thread = machine_thread(machine_of(host));
    mbarrier_check_use(machine_of(host), barrier, 0);
    const PendingCopy copy = {
        .kind = COPY_IN_ASYNC, .barrier = barrier, .loads = thread->async_loads, .batch = ++thread->async_batches};
    thread->async_loads = (List){0};
    issue(machine_of(host), copy);
}

static void land_loads(uint8_t *shared, List *loads) {
    for (size_t i = 0; i < loads->count; ++i) {
        const AsyncLoad *const load = LIST_AT(loads, const AsyncLoad, i);
        memcpy(shared + load->offset, load->from, VECTOR_BYTES);
    }
    list_free(loads);
}

/* A wait or an arrival covers all of the thread's earlier loads. Their own arrivals may still be to come. */
static void land_earlier_batches(Machine *machine, const Warp *warp, uint32_t lane, int32_t batch) {
    for (size_t i = 0; i < machine->copies.count; ++i) {
        PendingCopy *const copy = LIST_AT(&machine->copies, PendingCopy, i);
        if (copy->warp == warp && copy->lane == lane && copy->batch < batch) {
            land_loads(warp->block->shared, &copy->loads);
        }
    }
}

static void async_wait(SsEmuHost *host) {
    Machine *const machine = machine_of(host);
    Thread *const thread = machine_thread(machine);
    land_earlier_batches(machine, machine->warp, machine->lane, INT32_MAX);
    land_loads(host->shared, &thread->async_loads);
    thread->knowledge.seen[AGENT_ASYNC_LOADS] = ++thread->async_batches;
}

static void bulk_load(SsEmuHost *host, uint32_t offset, const void *from, uint32_t bytes, uint32_t barrier) {
    Machine *const machine = machine_of(host);
    mbarrier_check_use(machine, barrier, ACCESS_BULK);
    const MbarrierOrder *const order = mbarrier_order(machine->warp->block, barrier);
    accesses_add_as(machine_of(host), order->agent, order->phases + 1, ACCESS_BULK | ACCESS_WRITES,
                    host->shared + offset, bytes);
    memset(host->shared + offset, GARBAGE, bytes);
    mbarrier_update(machine, machine->warp->block, barrier, 0, (int32_t)bytes);
    issue(machine,
          (PendingCopy){.kind = COPY_IN_BULK, .offset = offset, .bytes = bytes, .barrier = barrier, .from = from});
}

/* A wait tells only that the source has been read, so the write is not over before the launch is. */
static void bulk_store(SsEmuHost *host, void *to, uint32_t offset, uint32_t bytes) {
    Thread *const thread = machine_thread(machine_of(host));
    const Agent agent = own_agent(host, AGENT_BULK_STORES);
    accesses_add_as(machine_of(host), agent, thread->knowledge.seen[AGENT_BULK_STORES] + 1, ACCESS_BULK,
                    host->shared + offset, bytes);
    accesses_add_as(machine_of(host), agent, INT32_MAX, ACCESS_BULK | ACCESS_WRITES, to, bytes);
    ++thread->bulk_stores;
    issue(machine_of(host), (PendingCopy){.kind = COPY_OUT_BULK, .offset = offset, .bytes = bytes, .to = to});
}

static void bulk_store_wait(SsEmuHost *host) {
    while (machine_thread(machine_of(host))->bulk_stores > 0) {
        machine_wait(machine_of(host), WAIT_BULK_STORE);
    }
    ++machine_thread(machine_of(host))->knowledge.seen[AGENT_BULK_STORES];
}

void copies_install(SsEmuHost *host) {
    host->async_load = async_load;
    host->async_arrive = async_arrive;
    host->async_wait = async_wait;
    host->bulk_load = bulk_load;
    host->bulk_store = bulk_store;
    host->bulk_store_wait = bulk_store_wait;
}

void copies_land_one(Machine *machine) {
    PendingCopy *const slot =
        LIST_AT(&machine->copies, PendingCopy, random_below(&machine->random, (uint32_t)machine->copies.count));
    PendingCopy copy = *slot;
    *slot = *LIST_AT(&machine->copies, PendingCopy, --machine->copies.count);
    Block *const block = copy.warp->block;
    --block->copies;
    switch (copy.kind) {
    case COPY_OUT_BULK:
        memcpy(copy.to, block->shared + copy.offset, copy.bytes);
        --copy.warp->threads[copy.lane].bulk_stores;
        machine_wake(machine, copy.warp, WAIT_BULK_STORE, 1U << copy.lane);
        break;
    case COPY_IN_BULK:
        memcpy(block->shared + copy.offset, copy.from, copy.bytes);
        mbarrier_update(machine, block, copy.barrier, 0, -(int32_t)copy.bytes);
        break;
    case COPY_IN_ASYNC:
        land_earlier_batches(machine, copy.warp, copy.lane, copy.batch);
        land_loads(block->shared, &copy.loads);
        if (machine->host.tracks) {
            clock_raise(&mbarrier_order(block, copy.barrier)->gathering.view.seen,
                        agent_of(block->index, AGENT_ASYNC_LOADS, copy.warp->index * EMU_LANES + copy.lane),
                        copy.batch);
        }
        mbarrier_update(machine, block, copy.barrier, 1, 0);
        break;
    }
}

void copies_clear(Machine *machine) {
    for (size_t i = 0; i < machine->copies.count; ++i) {
        list_free(&LIST_AT(&machine->copies, PendingCopy, i)->loads);
    }
    list_free(&machine->copies);
    for (size_t i = 0; machine->warps != NULL && i < (size_t)machine->resident * machine->block_warps; ++i) {
        for (uint32_t lane = 0; lane < EMU_LANES; ++lane) {
            list_free(&machine->warps[i].threads[lane].async_loads);
        }
    }
}
