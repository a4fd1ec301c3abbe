/* Relaxed accesses and fences. A word keeps its last few values in coherence order. A read may return any that its
 * thread does not know to be replaced, and a write may take its place before any that its thread does not know of. */
#include "engine/emu/machine.h"
#include "util/memory.h"

enum { MOST_VERSIONS = 32 };

typedef struct {
    Agent agent;
    int32_t time;
} Witness;

typedef struct {
    uint64_t value;
    uint64_t publication; /* the machine's count when it was written */
    uint32_t block;       /* of its writer */
    SsEmuScope scope;
    bool is_increment;            /* so nothing may come between it and the one before */
    View released[SS_EMU_SCOPES]; /* to the readers in that block, and to all */
    List witnesses;               /* its writer, then each reader's first read of it */
} Version;

typedef struct {
    List versions; /* oldest first; memory holds the last */
} History;

static Version *version_at(const History *history, size_t index) {
    return LIST_AT(&history->versions, Version, index);
}

static void drop_oldest(History *history) {
    Version *const oldest = version_at(history, 0);
    view_clear(&oldest->released[SS_EMU_BLOCK]);
    view_clear(&oldest->released[SS_EMU_DEVICE]);
    list_free(&oldest->witnesses);
    memmove(oldest, oldest + 1, --history->versions.count * sizeof *oldest);
}

/* It starts anew where a plain write has changed the word. */
static History *history_of(Machine *machine, const uint64_t *word) {
    const uint32_t number = numbering_of(&machine->word_numbers, (uintptr_t)word);
    if (number == machine->histories.count) {
        LIST_PUSH(&machine->histories, (History){0});
    }
    History *const history = LIST_AT(&machine->histories, History, number);
    while (history->versions.count > 0 && version_at(history, history->versions.count - 1)->value != *word) {
        drop_oldest(history);
    }
    if (history->versions.count == 0) {
        LIST_PUSH(&history->versions, (Version){*word});
    }
    return history;
}

static bool is_known(const Knowledge *knowledge, const Version *version) {
    const Witness *const witnesses = version->witnesses.items;
    for (size_t i = 0; i < version->witnesses.count; ++i) {
        if (order_knows(knowledge, witnesses[i].agent, witnesses[i].time, false)) {
            return true;
        }
    }
    return false;
}

/* The newest, for half of the draws. The others give an older one, mostly the oldest that the thread may still see. */
static size_t draw_version(Machine *machine, const History *history, uint64_t settled) {
    const size_t newest = history->versions.count - 1;
    size_t oldest = newest;
    if (newest == 0 || random_below(&machine->random, 2) != 0) {
        return newest;
    }
    while (oldest > 0 && version_at(history, oldest)->publication >= settled &&
           !is_known(&machine_thread(machine)->knowledge, version_at(history, oldest))) {
        --oldest;
    }
    const uint32_t choices = random_below(&machine->random, 2) == 0 ? 1 : (uint32_t)(newest - oldest);
    return oldest + random_below(&machine->random, choices);
}

static void add_witness(const Knowledge *knowledge, Version *version) {
    const Witness witness = {knowledge->agent, knowledge->seen[AGENT_THREAD]};
    for (size_t i = version->witnesses.count; i-- > 0;) {
        if (LIST_AT(&version->witnesses, const Witness, i)->agent == witness.agent) {
            return;
        }
    }
    LIST_PUSH(&version->witnesses, witness);
}

/* Views pass from a write to a read only within the narrower of their scopes. */
static void take_released(View *views, const Version *version, uint32_t block, SsEmuScope scope) {
    if (version->block == block) {
        view_join(&views[SS_EMU_BLOCK], version->released[SS_EMU_BLOCK]);
    }
    if (version->block == block || MIN(scope, version->scope) == SS_EMU_DEVICE) {
        view_join(&views[SS_EMU_DEVICE], version->released[SS_EMU_DEVICE]);
    }
}

static uint64_t read_version(Machine *machine, const History *history, size_t index, SsEmuScope scope) {
    Knowledge *const knowledge = &machine_thread(machine)->knowledge;
    Version *const version = version_at(history, index);
    if (index > 0) {
        add_witness(knowledge, version);
    }
    take_released(knowledge->observed, version, machine->host.block, scope);
    return version->value;
}

/* An increment passes on what the write before it released, which makes a release sequence. Returns the last value. */
static uint64_t insert_version(Machine *machine, History *history, size_t after, Version version) {
    const Knowledge *const knowledge = &machine_thread(machine)->knowledge;
    version.publication = machine->publications;
    version.block = machine->host.block;
    add_witness(knowledge, &version);
    for (SsEmuScope scope = 0; scope < SS_EMU_SCOPES; ++scope) {
        view_assign(&version.released[scope], knowledge->released[scope]);
    }
    if (version.is_increment) {
        take_released(version.released, version_at(history, after), version.block, version.scope);
    }
    LIST_PUSH(&history->versions, version);
    size_t index = history->versions.count - 1;
    while (after + 1 < index && version_at(history, after + 1)->is_increment) {
        ++after;
    }
    for (; index > after + 1; --index) {
        *version_at(history, index) = *version_at(history, index - 1);
    }
    *version_at(history, index) = version;
    if (history->versions.count > MOST_VERSIONS) {
        drop_oldest(history);
    }
    return version_at(history, history->versions.count - 1)->value;
}

/* The word's history, after a check for races; NULL in a launch that is not tracked. */
static History *access_word(Machine *machine, const uint64_t *word, SsEmuScope scope, uint32_t traits) {
    if (!machine->host.tracks) {
        return NULL;
    }
    traits |= ACCESS_RELAXED | (scope == SS_EMU_DEVICE ? ACCESS_DEVICE_WIDE : 0U);
    accesses_add(machine, traits, word, sizeof *word);
    return history_of(machine, word);
}

/* A few reads of a launch take so long that whatever does not wait for them is over by then. */
static uint64_t relaxed_read(SsEmuHost *host, const uint64_t *word, SsEmuScope scope) {
    Machine *const machine = machine_of(host);
    const void *const frame = host->frame;
    if (host->tracks) {
        machine_maybe_stall(machine, 4U << MIN(2 * machine->stalls, 16));
        host->frame = frame;
    }
    const History *const history = access_word(machine, word, scope, 0);
    if (history == NULL) {
        return *word;
    }
    const size_t index = draw_version(machine, history, machine_thread(machine)->settled);
    return read_version(machine, history, index, scope);
}

static void relaxed_write(SsEmuHost *host, uint64_t *word, uint64_t value, SsEmuScope scope) {
    Machine *const machine = machine_of(host);
    History *const history = access_word(machine, word, scope, ACCESS_WRITES);
    const Version version = {value, .scope = scope};
    *word = history != NULL ? insert_version(machine, history, draw_version(machine, history, 0), version) : value;
    machine_thread(machine)->settled = 0; /* its polling is over, and a missing fence must still show after it */
    sync_published(machine);
}

static uint64_t relaxed_increment(SsEmuHost *host, uint64_t *word, SsEmuScope scope) {
    Machine *const machine = machine_of(host);
    History *const history = access_word(machine, word, scope, ACCESS_WRITES);
    if (history != NULL) {
        const size_t newest = history->versions.count - 1;
        const Version version = {read_version(machine, history, newest, scope) + 1, .scope = scope, true};
        (void)insert_version(machine, history, newest, version);
    }
    sync_published(machine);
    return (*word)++;
}

bool atomics_observed(Machine *machine, const MemoryAccess *earlier, const MemoryAccess *later, uintptr_t address) {
    const uint32_t relaxed_write = ACCESS_RELAXED | ACCESS_WRITES;
    if ((earlier->traits & relaxed_write) != relaxed_write || (later->traits & (ACCESS_RELAXED | ACCESS_BULK)) != 0) {
        return false;
    }
    // NOLINTNEXTLINE(performance-no-int-to-ptr): it was a pointer to begin with
    const History *const history = history_of(machine, (const uint64_t *)(address / 8 * 8));
    bool observed = false;
    for (size_t i = history->versions.count; i-- > 0;) {
        const Version *const version = version_at(history, i);
        const Witness *const writer = version->witnesses.items;
        observed = observed || is_known(&machine_thread(machine)->knowledge, version);
        if (observed && writer != NULL && writer->agent == earlier->agent && writer->time >= earlier->time) {
            return true;
        }
        observed = observed && version->is_increment;
    }
    return observed; /* increments reach back to writes that are no longer kept */
}

/* Sequentially consistent fences order one another as they run, which would hide a missing one. So a thread often
 * stalls on either side of its own. */
static void fence(SsEmuHost *host, SsEmuScope scope, bool sequentially_consistent) {
    Machine *const machine = machine_of(host);
    View *const earlier[SS_EMU_SCOPES] = {&machine->warp->block->last_fence, &machine->last_fence};
    if (host->tracks) {
        machine_maybe_stall(machine, 2);
        order_fence(&machine_thread(machine)->knowledge, scope, sequentially_consistent ? earlier : NULL);
        machine_maybe_stall(machine, 2);
    }
}

static void proxy_fence(SsEmuHost *host) {
    order_proxy_fence(&machine_thread(machine_of(host))->knowledge);
}

void atomics_install(SsEmuHost *host) {
    host->relaxed_read = relaxed_read;
    host->relaxed_write = relaxed_write;
    host->relaxed_increment = relaxed_increment;
    host->fence = fence;
    host->proxy_fence = proxy_fence;
}

void atomics_clear(Machine *machine) {
    for (size_t i = 0; i < machine->histories.count; ++i) {
        History *const history = LIST_AT(&machine->histories, History, i);
        while (history->versions.count > 0) {
            drop_oldest(history);
        }
        list_free(&history->versions);
    }
    list_free(&machine->histories);
    numbering_free(&machine->word_numbers);
    view_clear(&machine->last_fence);
}
