/* Tickets and tile states.
 *
 * No launch clears the workspace. Each has an epoch instead, which tags the states it writes. The epoch lives in the
 * ticket counter's high half and advances on the device, so a replayed graph gets a new one too.
 *
 * Every 64-bit word of a state carries the whole tag beside 32 bits of payload. The assembler may split a wider access,
 * and a reader would then see a fresh tag beside a stale value. */
#ifndef SS_WORKSPACE_H
#define SS_WORKSPACE_H

#include "pipelines/rare_path.h"
#include "primitives/primitive.h"

typedef struct {
    uint32_t tile; /* at or past `tiles` when none is left */
    uint32_t epoch;
} Ticket;

/* Readies the counter for the next launch. */
SS_FN void ticket_renew(const SsParams *params, uint32_t epoch) {
    relaxed_write(params->workspace + SS_WORKSPACE_TICKET, join_words(0, epoch == SS_LAST_EPOCH ? 0 : epoch));
}

/* For one thread. A launch takes exactly `total` tickets. */
SS_FN Ticket ticket_take(const SsParams *params, uint32_t total) {
    const uint64_t counter = relaxed_increment(params->workspace + SS_WORKSPACE_TICKET);
    const Ticket ticket = {(uint32_t)counter, (uint32_t)(counter >> 32) + 1};
    if (ticket.tile == total - 1) {
        ticket_renew(params, ticket.epoch);
    }
    rare_path_hold_back(params, ticket.tile);
    return ticket;
}

/* For the whole block, as it ends. Before epochs repeat, the last block to leave wipes every old tag.
 * One thread releases its block's states and acquires the other blocks'. A shuffle would not pass that on to its warp.
 */
SS_FN void workspace_leave(const SsParams *params, uint32_t epoch) {
    if (epoch != SS_LAST_EPOCH) {
        return;
    }
    block_sync();
    if (thread_index() >= SS_LANES) {
        return;
    }
    uint64_t left = 0;
    if (thread_index() == 0) {
        device_fence();
        left = relaxed_increment(params->workspace + SS_WORKSPACE_FINISHED);
        device_fence();
    }
    warp_sync();
    if (warp_shuffle((uint32_t)left, 0) == block_count() - 1) {
        for (uint64_t at = SS_WORKSPACE_FINISHED + 8 * thread_index(); at < params->workspace_bytes;
             at += 8 * (uint64_t)SS_LANES) {
            relaxed_write(params->workspace + at, 0);
        }
    }
}

typedef struct {
    uint64_t words[SS_STATE_WORDS]; /* one, or an even number */
} State;

SS_FN uint64_t state_address(const SsParams *params, uint32_t tile) {
    return params->workspace + SS_WORKSPACE_STATES + (uint64_t)tile * SS_STATE_BYTES;
}

/* For a warp whose lanes all hold the carry. `is_prefix`: it covers every tile up to this one, not only this one.
 * Each lane writes a pair of words, so that one store fills whole sectors. That gains lookback 2% with four words. */
SS_FN void state_publish(const SsParams *params, Ticket ticket, Carry carry, bool is_prefix) {
    const Payload payload = carry_pack(carry, ticket.tile);
    const uint32_t tag =
        ticket.epoch << SS_TAG_EPOCH_SHIFT | (payload.flag ? SS_TAG_FLAG : 0U) | (is_prefix ? SS_TAG_PREFIX : 0U);
    const uint64_t address = state_address(params, ticket.tile);
#if SS_STATE_WORDS == 1
    if (lane_index() == 0) {
        relaxed_write(address, join_words(payload.words[0], tag));
    }
#else
    const uint32_t mine = 2 * lane_index();
    uint32_t first = payload.words[0];
    uint32_t second = payload.words[1];
    SS_UNROLL
    for (uint32_t i = 2; i < SS_STATE_WORDS; i += 2) {
        first = i == mine ? payload.words[i] : first;
        second = i == mine ? payload.words[i + 1] : second;
    }
    if (mine < SS_STATE_WORDS) {
        relaxed_write_pair(address + 8 * (uint64_t)mine, join_words(first, tag), join_words(second, tag));
    }
#endif
}

/* Reading is apart from decoding so that several reads can be in flight. An unwanted state reads as not ready. */
SS_FN State state_read(uint64_t address, bool wanted) {
    State state = {{0}};
    if (wanted && SS_STATE_WORDS == 1) {
        state.words[0] = relaxed_read(address);
    } else if (wanted) {
        SS_UNROLL
        for (uint32_t i = 0; i < SS_STATE_WORDS; i += 2) {
            relaxed_read_pair(state.words + i, address + 8 * (uint64_t)i);
        }
    }
    return state;
}

SS_FN uint32_t state_tag(State state) {
    return (uint32_t)(state.words[0] >> 32);
}

/* Words whose tags differ are half an aggregate and half the prefix that replaces it. */
SS_FN bool state_ready(State state, uint32_t epoch) {
    bool ready = state_tag(state) >> SS_TAG_EPOCH_SHIFT == epoch;
    SS_UNROLL
    for (uint32_t i = 1; i < SS_STATE_WORDS; ++i) {
        ready = ready && (uint32_t)(state.words[i] >> 32) == state_tag(state);
    }
    return ready;
}

SS_FN Carry state_carry(State state, uint32_t tile) {
    Payload payload;
    SS_UNROLL
    for (uint32_t i = 0; i < SS_STATE_WORDS; ++i) {
        payload.words[i] = (uint32_t)state.words[i];
    }
    payload.flag = (state_tag(state) & SS_TAG_FLAG) != 0;
    return carry_unpack(payload, tile);
}

#endif
