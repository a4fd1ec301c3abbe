/* Litmus tests, in the place of a kernel; test_litmus.c has their known answers. Each takes some letters that choose
 * its fences and barriers. A line that a report of a race may name says so. */
#include "intrinsics/intrinsics.h"

enum { X, Y, R0, R1, R2, R3, Z };           /* words of the workspace */
enum { BARRIER = 0, OTHER = 8, DATA = 64 }; /* offsets in shared memory */

typedef struct {
    const SsParams *params;
    uint32_t role; /* a block's first thread, a warp's, or a lane */
    const char *with;
} Actor;

typedef struct {
    uint64_t words[5];
} Wide;

SS_FN uint64_t address_of(Actor me, uint32_t word) {
    return me.params->workspace + 8 * word;
}

SS_FN uint64_t *plain(Actor me, uint32_t word) {
    return (uint64_t *)(uintptr_t)address_of(me, word);
}

SS_FN uint64_t *in_shared(uint32_t offset) {
    return (uint64_t *)shared_at(offset);
}

SS_FN uint64_t get(Actor me, uint32_t word) {
    return relaxed_read(address_of(me, word));
}

SS_FN void put(Actor me, uint32_t word, uint64_t value) {
    relaxed_write(address_of(me, word), value);
}

SS_FN void await(Actor me, uint32_t word, uint64_t value) {
    Spin spin = {0, 0};
    while (get(me, word) != value) {
        spin_again(&spin, me.params, SS_WAIT_TILE_STATE);
    }
}

/* The kernels have only the strongest fence and scope, so the others go straight to the emulator. */
SS_EMU_FN void weaker_fence(SsEmuScope scope, bool sequentially_consistent) {
    ss_host->fence(ss_host, scope, sequentially_consistent);
}

SS_EMU_FN void put_at_block_scope(uint64_t *word, uint64_t value) {
    ss_host->relaxed_write(SS_HOST_FROM_HERE, word, value, SS_EMU_BLOCK);
}

/* b, d: an acquire-release fence of the block or the device. B, D: a sequentially consistent one. p: a proxy fence.
 * w, s, q: the warp's, the block's and two warps' barrier. x: a shuffle. a: async_wait. k: bulk_store_wait. */
SS_FN void step(Actor me, uint32_t index) {
    const char letter = me.with[index];
    if (letter == 'b' || letter == 'd' || letter == 'B') {
        weaker_fence(letter == 'd' ? SS_EMU_DEVICE : SS_EMU_BLOCK, letter == 'B');
    } else if (letter == 'D') {
        device_fence();
    } else if (letter == 'p') {
        bulk_fence();
    } else if (letter == 'w') {
        warp_sync();
    } else if (letter == 's') {
        block_sync();
    } else if (letter == 'q' && thread_index() < 2 * SS_LANES) {
        squad_sync(2 * SS_LANES);
    } else if (letter == 'x') {
        (void)warp_shuffle(0, 0);
    } else if (letter == 'a') {
        async_wait();
    } else if (letter == 'k') {
        bulk_store_wait();
    }
}

/* ---- Relaxed accesses and fences ---- */

static void message(Actor me) {
    if (me.role == 0) {
        *plain(me, X) = 1; /* races */
        step(me, 0);
        put(me, Y, 1);
    } else if (me.role == 1) {
        await(me, Y, 1);
        step(me, 1);
        *plain(me, R0) = *plain(me, X); /* races */
    }
}

static void message_after_fence(Actor me) {
    if (me.role == 0) {
        step(me, 0);
        *plain(me, X) = 1; /* races */
        put(me, Y, 1);
    } else {
        message(me);
    }
}

static void relaxed_message(Actor me) {
    if (me.role == 0) {
        put(me, X, 1);
        step(me, 0);
        put(me, Y, 1);
    } else if (me.role == 1) {
        await(me, Y, 1);
        step(me, 1);
        *plain(me, R0) = get(me, X);
    }
}

static void flag_at_block_scope(Actor me) {
    if (me.role == 0) {
        put_at_block_scope(plain(me, Y), 1); /* races */
    } else if (me.role == 1) {
        (void)relaxed_read(address_of(me, Y)); /* races */
    }
}

static void plain_flag(Actor me) {
    if (me.role == 0) {
        *plain(me, Y) = 1; /* races */
    } else if (me.role == 1) {
        (void)relaxed_read(address_of(me, Y)); /* races */
    }
}

static void plain_read_of_observed_flag(Actor me) {
    if (me.role == 0) {
        put(me, Y, 1);
    } else if (me.role == 1) {
        await(me, Y, 1);
        *plain(me, R0) = *plain(me, Y);
    }
}

static void store_buffering(Actor me) {
    if (me.role < 2) {
        put(me, X + me.role, 1);
        step(me, me.role);
        *plain(me, R0 + me.role) = get(me, Y - me.role);
    }
}

static void two_writes_each(Actor me) {
    if (me.role < 2) {
        put(me, X + me.role, 1);
        step(me, me.role);
        put(me, Y - me.role, 2);
    }
}

static void independent_reads(Actor me) {
    if (me.role < 2) {
        put(me, X + me.role, 1);
    } else if (me.role < 4) {
        await(me, X + me.role - 2, 1);
        step(me, me.role - 2);
        *plain(me, R0 + me.role - 2) = get(me, Y - (me.role - 2));
    }
}

static void coherence(Actor me) {
    if (me.role == 0) {
        put(me, X, 1);
        put(me, X, 2);
        *plain(me, R2) = get(me, X);
    } else if (me.role == 1) {
        *plain(me, R0) = get(me, X);
        *plain(me, R1) = get(me, X);
    }
}

static void coherence_through_reader(Actor me) {
    if (me.role == 0) {
        put(me, X, 1);
    } else if (me.role == 1) {
        await(me, X, 1);
        step(me, 0);
        put(me, Y, 1);
    } else if (me.role == 2) {
        await(me, Y, 1);
        step(me, 1);
        *plain(me, R0) = get(me, X);
    }
}

static void increments(Actor me) {
    if (me.role < 3) {
        (void)relaxed_increment(address_of(me, X));
    } else if (me.role == 3) {
        put(me, X, 4);
    }
}

static void third_thread(Actor me) {
    if (me.role == 0) {
        *plain(me, X) = 1; /* races */
        step(me, 0);
        put(me, Z, 1);
    } else if (me.role == 2) {
        await(me, Z, 1);
        step(me, 2);
        put(me, Y, 1);
    } else {
        message(me);
    }
}

/* The third letter is i for an increment in the middle, and else a write stands there. */
static void release_sequence(Actor me) {
    if (me.role == 2) {
        await(me, Y, 1);
        me.with[2] == 'i' ? (void)relaxed_increment(address_of(me, Y)) : put(me, Y, 2);
    } else if (me.role == 1) {
        let_others_run();
        await(me, Y, 2);
        step(me, 1);
        *plain(me, R0) = *plain(me, X); /* races */
    } else {
        message(me);
    }
}

/* A block's second warp writes, and its first thread sends the message. */
static void barrier_then_message(Actor me) {
    if (block_index() == 0 && thread_index() == SS_LANES) {
        *plain(me, X) = 1; /* races */
    }
    step(me, 2);
    if (me.role == 0) {
        step(me, 0);
        put(me, Y, 1);
    } else {
        message(me);
    }
}

/* ---- Barriers. The first block runs these. ---- */

static void write_then_read(Actor me) {
    if (me.role == 0) {
        *in_shared(DATA) = 1; /* races */
    }
    step(me, 0);
    if (me.role == (uint32_t)(me.with[1] - '0')) {
        *plain(me, R0) = *in_shared(DATA); /* races */
    }
}

/* Two threads set a bit each, with nothing between them. */
static void or_then_read(Actor me) {
    if (me.role == 0) {
        *in_shared(DATA) = 0;
    }
    block_sync();
    if (me.role < 2) {
        shared_or(DATA, 1U << me.role); /* races */
    }
    step(me, 0);
    if (me.role == 1) {
        *plain(me, R0) = *in_shared(DATA); /* races */
    }
}

/* Every thread reads, so the write must follow them all. */
static void read_then_write(Actor me) {
    uint32_t word;
    shared_read(&word, DATA, 4); /* races */
    step(me, 0);
    if (me.role == 1) {
        shared_write(DATA + 3, &word, 1); /* races */
    }
}

static void neighbouring_bytes(Actor me) {
    const uint32_t byte = 1;
    shared_write(DATA + thread_index() / (uint32_t)(me.with[0] - '0'), &byte, 1); /* races */
}

static void whole_struct(Actor me) {
    if (me.role == 0) {
        *(Wide *)in_shared(DATA) = *(const Wide *)plain(me, Z); /* races */
    }
    step(me, 0);
    if (me.role == 1) {
        *plain(me, R0) = *in_shared(DATA + 32); /* races */
    }
}

static void one_output(Actor me) {
    const uint32_t word = 1;
    if (me.role < 2) {
        output_write(address_of(me, X) + (me.with[0] == '=' ? 0 : 4 * me.role), &word, 4); /* races */
    }
}

/* ---- mbarriers and copies. The first block runs these. ---- */

SS_FN void set_up(Actor me, uint32_t arrivals) {
    if (me.role == 0) {
        mbarrier_init(BARRIER, arrivals);
        mbarrier_init(OTHER, 1);
        bulk_fence();
    }
    block_sync();
}

static void use_before_init(Actor me) {
    if (me.role == 0) {
        mbarrier_init(BARRIER, 1); /* races */
    }
    step(me, 0);
    if (me.role == 1) {
        mbarrier_arrive(BARRIER); /* races */
    }
}

/* Two threads take turns for three phases. The letters say before which phase's end the one writes, and after which
 * one's the other reads. The reader has by then let the writer go on. */
static void phases(Actor me) {
    set_up(me, 1);
    for (uint32_t phase = 0; phase < 3; ++phase) {
        if (me.role == 0) {
            if (phase == (uint32_t)(me.with[0] - '0')) {
                *in_shared(DATA) = 1; /* races */
            }
            mbarrier_arrive(BARRIER);
            (void)mbarrier_test(OTHER, phase % 2);
        } else if (me.role == 1) {
            (void)mbarrier_test(BARRIER, phase % 2);
            mbarrier_arrive(OTHER);
            if (phase == (uint32_t)(me.with[1] - '0')) {
                *plain(me, R0) = *in_shared(DATA); /* races */
            }
        }
    }
}

/* Only a wait acquires, so two threads that both just arrive learn nothing of each other. */
static void arrivals(Actor me) {
    set_up(me, 2);
    if (me.role == 0) {
        *in_shared(DATA) = 1; /* races */
        mbarrier_arrive(BARRIER);
    } else if (me.role == 1) {
        let_others_run();
        mbarrier_arrive(BARRIER);
        (void)(me.with[0] == 't' && mbarrier_test(BARRIER, 0));
        *plain(me, R0) = *in_shared(DATA); /* races */
    }
}

/* The copy's source holds a 1 in each word. */
SS_FN uint64_t source(Actor me) {
    return values_address(me.params);
}

static void async_then_read(Actor me) {
    if (me.role == 0) {
        async_load(DATA, source(me)); /* races */
    }
    step(me, 0);
    step(me, 1);
    if (me.role == (uint32_t)(me.with[2] - '0')) {
        *plain(me, R0) = *in_shared(DATA); /* races */
    }
}

/* With n, an ordinary arrival stands for the copy's. */
static void async_by_mbarrier(Actor me) {
    set_up(me, 1);
    if (me.role == 0) {
        async_load(DATA, source(me)); /* races */
        me.with[0] == 'n' ? mbarrier_arrive(BARRIER) : async_arrive(BARRIER);
    } else if (me.role == 1) {
        (void)mbarrier_test(BARRIER, 0);
        *plain(me, R0) = *in_shared(DATA); /* races */
    }
    block_sync();
    async_wait();
}

/* With n, the reader waits at the block's barrier instead. */
static void bulk_then_read(Actor me) {
    set_up(me, 1);
    if (me.role == 0) {
        bulk_load(DATA, source(me), 32, BARRIER, false); /* races */
        mbarrier_arrive(BARRIER);
    }
    block_sync();
    if (me.role == 1) {
        (void)(me.with[0] == 'n' || mbarrier_test(BARRIER, 0));
        *plain(me, R0) = *in_shared(DATA + 24); /* races */
    }
    (void)mbarrier_test(BARRIER, 0);
}

static void init_then_bulk(Actor me) {
    if (me.role == 0) {
        mbarrier_init(BARRIER, 1); /* races */
        step(me, 0);
        bulk_load(DATA, source(me), 16, BARRIER, false); /* races */
        mbarrier_arrive(BARRIER);
        (void)mbarrier_test(BARRIER, 0);
    }
}

/* The letters: the reader's step, the barrier, the copier's step, and a bystander's before the barrier. */
static void read_then_bulk(Actor me) {
    set_up(me, 1);
    if (me.role == 1) {
        *plain(me, R0) = *in_shared(DATA); /* races */
        step(me, 0);
    } else if (me.role == 2) {
        step(me, 3);
    }
    step(me, 1);
    if (me.role == 0) {
        step(me, 2);
        bulk_load(DATA, source(me), 16, BARRIER, false); /* races */
        mbarrier_arrive(BARRIER);
        (void)mbarrier_test(BARRIER, 0);
    }
}

/* The letters: the steps before the write, after it, and after the copy. */
static void write_then_bulk(Actor me) {
    if (me.role == 0) {
        step(me, 0);
        *in_shared(DATA) = 1; /* races */
        step(me, 1);
        bulk_store(address_of(me, X), DATA, 16); /* races */
        step(me, 2);
        *in_shared(DATA) = 2; /* races */
        bulk_store_wait();
    }
}

/* The wait says only that the source is free. */
static void bulk_then_global(Actor me) {
    if (me.role == 0) {
        bulk_store(address_of(me, X), DATA, 16); /* races */
        bulk_store_wait();
        *plain(me, R0) = *plain(me, X); /* races */
    }
}

#define LITMUS(name)                                                                                                   \
    { #name, name }

static const struct {
    const char *name;
    void (*run)(Actor me);
} tests[] = {LITMUS(message),
             LITMUS(message_after_fence),
             LITMUS(relaxed_message),
             LITMUS(flag_at_block_scope),
             LITMUS(plain_flag),
             LITMUS(plain_read_of_observed_flag),
             LITMUS(store_buffering),
             LITMUS(two_writes_each),
             LITMUS(independent_reads),
             LITMUS(coherence),
             LITMUS(coherence_through_reader),
             LITMUS(increments),
             LITMUS(third_thread),
             LITMUS(release_sequence),
             LITMUS(barrier_then_message),
             LITMUS(write_then_read),
             LITMUS(or_then_read),
             LITMUS(read_then_write),
             LITMUS(neighbouring_bytes),
             LITMUS(whole_struct),
             LITMUS(one_output),
             LITMUS(use_before_init),
             LITMUS(phases),
             LITMUS(arrivals),
             LITMUS(async_then_read),
             LITMUS(async_by_mbarrier),
             LITMUS(bulk_then_read),
             LITMUS(init_then_bulk),
             LITMUS(read_then_bulk),
             LITMUS(write_then_bulk),
             LITMUS(bulk_then_global)};

/* The test's name, its letters and the threads from one role to the next are in parameters that it has no use for. */
SS_FN void litmus(const SsParams *params) {
    const uint32_t thread = block_index() * SS_WARPS * SS_LANES + thread_index();
    const uint32_t apart = params->delay_ns;
    const Actor me = {params, thread % apart == 0 ? thread / apart : ~0U, (const char *)params->init};
    for (uint32_t i = 0; i < sizeof tests / sizeof *tests; ++i) {
        if (__builtin_strcmp(tests[i].name, (const char *)(uintptr_t)params->alarm) == 0) {
            tests[i].run(me);
            return;
        }
    }
    require(false, "no such test");
}

SS_KERNEL(litmus, SS_WARPS *SS_LANES)
