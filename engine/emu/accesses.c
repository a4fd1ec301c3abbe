/* Finds races. Each 16 bytes of memory keep the accesses that a later one could still race with, and a new access must
 * be ordered after those that it conflicts with. So a race is found whether or not this schedule made it do harm. */
#include "engine/emu/machine.h"
#include "util/memory.h"

enum {
    CELL_BYTES = 16,
    OWN_RECORDS = 2,
    PAGE_CELLS = 64,
    MOST_RECORDS = 1 << 23, /* 256 MiB */
    MOST_PAGES = 1 << 16    /* 64 MiB, for as much global memory */
};

/* A read need not look at other reads, nor a device-wide relaxed access at its like. Both come by the hundred. */
typedef enum { LIST_WRITES, LIST_READS, LIST_DEVICE_WIDE, LIST_COUNT } ListId;

typedef struct {
    uint32_t lists[LIST_COUNT];
    uint32_t own; /* the first of its own records, once it is used. They stay near its neighbours' in the cache */
} Cell;

typedef struct {
    Cell cells[PAGE_CELLS];
} Page;

struct Accesses {
    MemoryAccess *records; /* the first is never used, so 0 ends a list */
    uint32_t used, first_free;
    Cell *shared; /* for the whole of the machine's */
    Numbering page_numbers;
    List pages; /* of Page, for global memory */
};

void accesses_begin(Machine *machine) {
    if (machine->accesses == NULL) { /* it is kept from launch to launch, and only the pages in use take memory */
        machine->accesses = NEW(Accesses);
        machine->accesses->records = NEW_ARRAY(MemoryAccess, MOST_RECORDS);
    }
    machine->accesses->used = 1;
    machine->accesses->first_free = 0;
    machine->accesses->shared = NEW_ARRAY(Cell, machine->resident * machine->shared_stride / CELL_BYTES + 1);
}

void accesses_end(Machine *machine) {
    Accesses *const accesses = machine->accesses;
    free(accesses->shared);
    numbering_free(&accesses->page_numbers);
    accesses->pages.count = 0;
}

void accesses_free(Machine *machine) {
    if (machine->accesses != NULL) {
        free(machine->accesses->records);
        list_free(&machine->accesses->pages);
        free(machine->accesses);
    }
}

static void unlink_record(Accesses *accesses, const Cell *cell, uint32_t *link) {
    const uint32_t index = *link;
    *link = accesses->records[index].next;
    accesses->records[index].bytes = 0;
    if (index - cell->own >= OWN_RECORDS) {
        accesses->records[index].next = accesses->first_free;
        accesses->first_free = index;
    }
}

static uint32_t take_record(Accesses *accesses, Cell *cell) {
    if (cell->own == 0) {
        cell->own = accesses->used;
        accesses->used += OWN_RECORDS;
        memset(&accesses->records[cell->own], 0, OWN_RECORDS * sizeof(MemoryAccess));
    }
    for (uint32_t index = cell->own; index < cell->own + OWN_RECORDS; ++index) {
        if (accesses->records[index].bytes == 0) {
            return index;
        }
    }
    const uint32_t index = accesses->first_free;
    accesses->first_free = index != 0 ? accesses->records[index].next : 0;
    return index != 0 ? index : accesses->used++;
}

void accesses_forget_shared(Machine *machine, const Block *block) {
    Cell *const cells = machine->accesses->shared + (block->shared - machine->shared) / CELL_BYTES;
    for (size_t i = 0; i < machine->shared_stride / CELL_BYTES; ++i) {
        for (ListId list = 0; list < LIST_COUNT; ++list) {
            while (cells[i].lists[list] != 0) {
                unlink_record(machine->accesses, &cells[i], &cells[i].lists[list]);
            }
        }
    }
}

/* On x86-64 and aarch64 alike, a frame starts with the caller's frame and the address to return to. */
static CallSite call_site(const Machine *machine) {
    const uintptr_t origin = (uintptr_t)machine->kernel - CALL_SITE_REACH;
    const void *const *frame = machine->host.frame;
    CallSite site = 0;
    for (size_t i = 0; i < CALL_SITE_DEPTH && frame[1] != machine->host.kernel_return; ++i, frame = frame[0]) {
        site |= ((uintptr_t)frame[1] - origin) % (1 << CALL_SITE_BITS) << i * CALL_SITE_BITS;
    }
    return site;
}

static bool is_shared(const Machine *machine, uintptr_t address) {
    return address - (uintptr_t)machine->shared < machine->resident * machine->shared_stride;
}

static Cell *cell_at(Machine *machine, uintptr_t address) {
    Accesses *const accesses = machine->accesses;
    if (is_shared(machine, address)) {
        return &accesses->shared[(address - (uintptr_t)machine->shared) / CELL_BYTES];
    }
    const uint32_t page = numbering_of(&accesses->page_numbers, address / CELL_BYTES / PAGE_CELLS);
    if (page == accesses->pages.count) {
        static const Page fresh;
        LIST_PUSH(&accesses->pages, fresh);
    }
    return &LIST_AT(&accesses->pages, Page, page)->cells[address / CELL_BYTES % PAGE_CELLS];
}

/* PTX calls them morally strong: each is in the other's scope. All relaxed accesses here are of one size. */
static bool are_atomic(const MemoryAccess *a, const MemoryAccess *b) {
    const uint32_t both = a->traits & b->traits;
    return (both & ACCESS_DEVICE_WIDE) != 0 ||
           ((both & ACCESS_RELAXED) != 0 && agent_block(a->agent) == agent_block(b->agent));
}

/* A bulk copy ends with a proxy fence of its own, so only the way into one needs the kernel's. That fence is for
 * shared memory alone. */
static bool precedes(const Machine *machine, const MemoryAccess *earlier, const MemoryAccess *later,
                     uintptr_t address) {
    const bool changes_proxy = (later->traits & ~earlier->traits & ACCESS_BULK) != 0;
    return (!changes_proxy || is_shared(machine, address)) &&
           order_knows(&machine_thread(machine)->knowledge, earlier->agent, earlier->time, changes_proxy);
}

static void report(Machine *machine, const MemoryAccess *earlier, const MemoryAccess *later, uintptr_t cell_address) {
    const uintptr_t address = cell_address + (uint32_t)__builtin_ctz(earlier->bytes & later->bytes);
    const bool in_shared = is_shared(machine, address);
    machine->race = (Race){true,
                           {*earlier, *later},
                           (uintptr_t)machine->kernel,
                           in_shared,
                           address - (in_shared ? (uintptr_t)machine->host.shared : 0),
                           order_knows(&machine_thread(machine)->knowledge, earlier->agent, earlier->time, false)};
    machine_stop(machine);
}

/* A plain write stands in for all before it: whatever is ordered after it is ordered after those too. */
static void check_list(Machine *machine, Cell *cell, ListId list, const MemoryAccess *later, uintptr_t address) {
    const bool replaces = (later->traits & (ACCESS_WRITES | ACCESS_RELAXED)) == ACCESS_WRITES;
    for (uint32_t *link = &cell->lists[list]; *link != 0;) {
        MemoryAccess *const earlier = &machine->accesses->records[*link];
        const uint32_t common = earlier->bytes & later->bytes;
        if (common != 0 && ((earlier->traits | later->traits) & ACCESS_WRITES) != 0 &&
            !precedes(machine, earlier, later, address) && !are_atomic(earlier, later) &&
            (is_shared(machine, address) ||
             !atomics_observed(machine, earlier, later, address + (uint32_t)__builtin_ctz(common)))) {
            report(machine, earlier, later, address);
        }
        earlier->bytes &= (uint16_t) ~(replaces ? common : 0);
        if (earlier->bytes == 0) {
            unlink_record(machine->accesses, cell, link);
        } else {
            link = &earlier->next;
        }
    }
}

static void add_record(Accesses *accesses, Cell *cell, ListId id, const MemoryAccess *access) {
    uint32_t *const list = &cell->lists[id];
    MemoryAccess *const latest = &accesses->records[*list];
    if (*list != 0 && latest->agent == access->agent && latest->time == access->time && latest->site == access->site) {
        latest->bytes |= access->bytes;
        return;
    }
    const uint32_t index = take_record(accesses, cell);
    accesses->records[index] =
        (MemoryAccess){access->site, access->agent, access->time, *list, access->bytes, access->thread, access->traits};
    *list = index;
}

static bool is_written(const Accesses *accesses, const Cell *cell, const MemoryAccess *access) {
    uint32_t index = cell->lists[LIST_WRITES];
    while (index != 0 && (accesses->records[index].bytes & access->bytes) == 0) {
        index = accesses->records[index].next;
    }
    return index != 0;
}

void accesses_add_as(Machine *machine, Agent agent, int32_t time, uint32_t traits, const void *start, size_t bytes) {
    if (!machine->host.tracks) {
        return;
    }
    MemoryAccess access = {call_site(machine), agent, time, .thread = (uint16_t)machine->host.thread, .traits = traits};
    Accesses *const accesses = machine->accesses;
    const uintptr_t begin = (uintptr_t)start;
    const uintptr_t end = begin + bytes;
    const bool writes = (traits & ACCESS_WRITES) != 0;
    const ListId own = (traits & ACCESS_DEVICE_WIDE) != 0 ? LIST_DEVICE_WIDE : writes ? LIST_WRITES : LIST_READS;
    for (uintptr_t at = begin / CELL_BYTES * CELL_BYTES; at < end; at += CELL_BYTES) {
        if (accesses->used + OWN_RECORDS >= MOST_RECORDS || accesses->pages.count == MOST_PAGES) {
            machine->host.tracks = false;
            return;
        }
        Cell *const cell = cell_at(machine, at);
        access.bytes = (uint16_t)((1U << MIN(end - at, CELL_BYTES)) - (1U << (MAX(begin, at) - at)));
        check_list(machine, cell, LIST_WRITES, &access, at);
        if (writes && cell->lists[LIST_READS] != 0) {
            check_list(machine, cell, LIST_READS, &access, at);
        }
        if (own != LIST_DEVICE_WIDE && cell->lists[LIST_DEVICE_WIDE] != 0) {
            check_list(machine, cell, LIST_DEVICE_WIDE, &access, at);
        }
        /* An mbarrier is used without end, so a use is kept only if it has come before the initialisation. */
        if ((traits & ACCESS_MBARRIER) == 0 || !is_written(accesses, cell, &access)) {
            add_record(accesses, cell, own, &access);
        }
    }
}

void accesses_add(Machine *machine, uint32_t traits, const void *start, size_t bytes) {
    const Knowledge *const knowledge = &machine_thread(machine)->knowledge;
    accesses_add_as(machine, knowledge->agent, knowledge->seen[AGENT_THREAD], traits, start, bytes);
}

static void plain_access(SsEmuHost *host, const void *start, size_t bytes, bool writes) {
    accesses_add(machine_of(host), writes ? ACCESS_WRITES : 0, start, bytes);
}

static void shared_update(SsEmuHost *host, const uint32_t *word) {
    accesses_add(machine_of(host), ACCESS_WRITES | ACCESS_RELAXED, word, sizeof *word);
}

void accesses_install(SsEmuHost *host) {
    host->access = plain_access;
    host->shared_update = shared_update;
}
