/* Each SM sends a message to every other in each round, and awaits theirs, while its spare warps load the memory.
 * A thread serves one peer. It starts a round only after it has read the last, so no sender is two rounds ahead, and a
 * half of the mail holds either the awaited round or the one before last. */
#include "intrinsics/intrinsics.h"

enum { MOST_POLLS = 1 << 19 }; /* most of a second of the SM's own time, which another program's turn cannot use up */

typedef struct {
    uint64_t out, in; /* this round's halves */
    uint32_t round;
    uint32_t own, peers; /* what each says in this round */
    uint32_t stale;      /* what the peer said in the round before last */
    uint32_t polls;
    bool is_wrong;
} Exchange;

SS_FN uint64_t mail_of(const SsMessages *messages, uint32_t sender, uint32_t receiver) {
    return messages->mail + (uint64_t)(sender * messages->places + receiver) * SS_MAIL_BYTES;
}

SS_FN Exchange exchange_of(const SsMessages *messages, uint32_t self, uint32_t peer, uint32_t round) {
    const Exchange exchange = {mail_of(messages, self, peer) + round % 2 * SS_MAIL_HALF,
                               mail_of(messages, peer, self) + round % 2 * SS_MAIL_HALF,
                               round,
                               ss_scramble(join_words(self << 16 | peer, round), 0),
                               ss_scramble(join_words(peer << 16 | self, round), 0),
                               round <= 2 ? 0 : ss_scramble(join_words(peer << 16 | self, round - 2), 0)};
    return exchange;
}

/* A letter goes by ordinary accesses, which L1 may serve. */
SS_FN void write_letter(const Exchange *exchange) {
    asm volatile("st.global.u32 [%0], %1;" ::"l"(exchange->out + SS_MAIL_LETTER), "r"(exchange->own) : "memory");
}

SS_FN bool letter_is_wrong(const Exchange *exchange) {
    uint32_t letter;
    asm volatile("ld.global.ca.u32 %0, [%1];" : "=r"(letter) : "l"(exchange->in + SS_MAIL_LETTER) : "memory");
    return letter != exchange->peers;
}

SS_FN bool has_letter(uint32_t mechanism) {
    return mechanism == SS_BY_FENCES || mechanism == SS_BY_RELEASE || mechanism == SS_BY_NOTHING;
}

/* By tickets, the two draw from one counter and tell each other what they drew. */
SS_FN Exchange send(const SsMessages *messages, uint32_t self, uint32_t peer, uint32_t round) {
    const uint32_t mechanism = messages->mechanism;
    Exchange exchange = exchange_of(messages, self, peer, round);
    if (mechanism == SS_BY_TICKET) {
        exchange.own =
            (uint32_t)relaxed_increment(mail_of(messages, min(self, peer), max(self, peer)) + SS_MAIL_TICKETS);
        exchange.peers = exchange.own ^ 1;
        exchange.is_wrong = exchange.own / 2 != round - 1;
    }
    if (has_letter(mechanism)) {
        write_letter(&exchange);
    }
    if (mechanism == SS_BY_FENCES) {
        device_fence();
    }
    const uint64_t flag = join_words(exchange.own, round);
    if (mechanism == SS_BY_RELEASE) {
        asm volatile("st.release.gpu.global.u64 [%0], %1;" ::"l"(exchange.out), "l"(flag) : "memory");
    } else if (mechanism == SS_BY_TAGGED_VECTOR) {
        relaxed_write_pair(exchange.out, flag, flag);
    } else {
        relaxed_write(exchange.out, flag);
    }
    return exchange;
}

/* Looks once, and tells whether the message has come. A flag carries its round beside a payload, and must never be seen
 * half written. Neither may a vector of two, on which CUB relies for 8-byte values. */
SS_FN bool receive(Exchange *exchange, uint32_t mechanism) {
    uint64_t flags[2];
    if (mechanism == SS_BY_RELEASE) {
        asm volatile("ld.acquire.gpu.global.u64 %0, [%1];" : "=l"(flags[0]) : "l"(exchange->in) : "memory");
    } else if (mechanism == SS_BY_TAGGED_VECTOR) {
        relaxed_read_pair(flags, exchange->in);
        exchange->is_wrong |= flags[0] != flags[1];
    } else {
        flags[0] = relaxed_read(exchange->in);
    }
    if (flags[0] >> 32 != exchange->round) {
        exchange->is_wrong |= mechanism != SS_BY_TICKET &&
                              flags[0] != join_words(exchange->stale, exchange->round <= 2 ? 0 : exchange->round - 2);
        return false;
    }
    if (mechanism == SS_BY_FENCES) {
        device_fence();
    }
    exchange->is_wrong |= (uint32_t)flags[0] != exchange->peers || (has_letter(mechanism) && letter_is_wrong(exchange));
    return true;
}

/* No lane waits inside a turn of the loop, so a lost message holds up no other pair. */
SS_FN void correspond(const SsMessages *messages, uint32_t self, uint32_t peer, SsDelivery *delivery) {
    Exchange exchange = send(messages, self, peer, 1);
    while (delivery->received < messages->rounds && exchange.polls++ < MOST_POLLS) {
        if (receive(&exchange, messages->mechanism)) {
            delivery->wrong += exchange.is_wrong;
            if (++delivery->received < messages->rounds) {
                exchange = send(messages, self, peer, exchange.round + 1);
            }
        }
    }
}

/* A launch reads what the launch before it wrote. */
SS_FN void pass_on(const SsMessages *messages, uint32_t self, uint32_t peer, SsDelivery *delivery) {
    const Exchange last = exchange_of(messages, self, peer, messages->launches_before);
    const Exchange next = exchange_of(messages, self, peer, messages->launches_before + 1);
    write_letter(&next);
    if (last.round > 0) {
        delivery->received += 1;
        delivery->wrong += letter_is_wrong(&last);
    }
}

SS_FN void load_memory(const SsMessages *messages, uint32_t self, const volatile uint32_t *finished) {
    uint4 *const area = (uint4 *)messages->load + self * messages->load_vectors;
    for (uint64_t at = threadIdx.x - SS_MOST_SMS; *finished < SS_MOST_SMS; at += SS_PROBE_THREADS - SS_MOST_SMS) {
        at = at < messages->load_vectors ? at : at % messages->load_vectors;
        __stcg(area + at, __ldcg(area + at));
    }
}

extern "C" __global__ void __launch_bounds__(SS_PROBE_THREADS, 1) ss_kernel(const __grid_constant__ SsParams params) {
    SsApart *const apart = (SsApart *)params.apart;
    uint32_t *const finished = (uint32_t *)ss_shared + 1;
    if (threadIdx.x == 0) {
        *finished = 0;
    }
    const uint32_t self = apart_place(apart);
    if (self >= SS_MOST_SMS) {
        return;
    }
    const SsMessages messages = apart->orders.messages;
    if (threadIdx.x >= SS_MOST_SMS) {
        load_memory(&messages, self, finished);
        return;
    }
    if (threadIdx.x < messages.places && threadIdx.x != self) {
        SsDelivery *const tally = (SsDelivery *)messages.deliveries + (threadIdx.x * messages.places + self);
        SsDelivery delivery = *tally;
        if (messages.mechanism == SS_BY_LAUNCH) {
            pass_on(&messages, self, threadIdx.x, &delivery);
        } else {
            correspond(&messages, self, threadIdx.x, &delivery);
        }
        *tally = delivery;
    }
    atomicAdd(finished, 1);
}
