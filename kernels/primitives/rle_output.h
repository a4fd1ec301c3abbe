/* Writes a warp's runs from the list of its heads. A head gives its run's key, and ends the run before it. */
#ifndef SS_RLE_OUTPUT_H
#define SS_RLE_OUTPUT_H

#include "primitives/rle_list.h"

enum {
    /* The runs that a lane writes at once: as many as one access to each output holds. */
    SS_RUN_GROUP = SS_VECTOR / (SS_KEY_BYTES > SS_LENGTH_BYTES ? SS_KEY_BYTES : SS_LENGTH_BYTES),
    SS_FEW_RUNS = 2 * SS_LANES /* these are quicker written singly */
};

/* The heads are in slots first..end-1. Slot 0 stands for a run whose key is aligned to 32 keys, so that a warp's
 * stores fill whole sectors. */
typedef struct {
    uint64_t keys_out, lengths_out; /* of slot 0 */
    uint32_t keys, list;            /* in shared memory */
    uint32_t first, end;
} HeadList;

SS_FN HeadList head_list_open(const SsParams *params, uint64_t runs, uint32_t keys, uint32_t list) {
    const uint32_t first = (uint32_t)(params->items_out / SS_KEY_BYTES + runs) % SS_LANES;
    const HeadList heads = {params->items_out + (runs - first) * SS_KEY_BYTES,
                            params->lengths_out + (runs - first) * SS_LENGTH_BYTES,
                            keys,
                            list,
                            first,
                            first};
    return heads;
}

SS_FN uint32_t head_position(const HeadList *heads, uint32_t slot) {
    uint32_t position;
    shared_read(&position, heads->list + 2 * slot, 2);
    return position;
}

SS_FN void write_length_if(bool wanted, uint64_t address, uint64_t length) {
    const uint32_t words[2] = {(uint32_t)length, (uint32_t)(length >> 32)};
    output_write_if(wanted, address, words, SS_LENGTH_BYTES);
}

/* The last head's run is still open, so it gets no length. */
SS_FN void write_run(const HeadList *heads, uint32_t slot) {
    const uint32_t position = head_position(heads, ss_min(slot, heads->end - 1));
    const uint32_t next = head_position(heads, ss_min(slot + 1, heads->end - 1));
    uint32_t key[SS_ONE_KEY_WORDS];
    shared_read(key, heads->keys + position * SS_KEY_BYTES, SS_KEY_BYTES);
    output_write_if(slot < heads->end, heads->keys_out + (uint64_t)slot * SS_KEY_BYTES, key, SS_KEY_BYTES);
    write_length_if(slot + 1 < heads->end, heads->lengths_out + (uint64_t)slot * SS_LENGTH_BYTES, next - position);
}

SS_FN void write_run_group_if(bool wanted, const HeadList *heads, uint32_t slot) {
    uint32_t positions[2];
    uint32_t keys[4];
    uint32_t lengths[4] = {0, 0, 0, 0};
    shared_read(positions, heads->list + 2 * slot, 2 * SS_RUN_GROUP);
    SS_UNROLL
    for (uint32_t i = 0; i < SS_RUN_GROUP; ++i) {
        const uint32_t position = narrow_item(positions, i, 2);
        const uint32_t next =
            i + 1 < SS_RUN_GROUP ? narrow_item(positions, i + 1, 2) : head_position(heads, slot + SS_RUN_GROUP);
        uint32_t key[SS_ONE_KEY_WORDS];
        shared_read(key, heads->keys + position * SS_KEY_BYTES, SS_KEY_BYTES);
        words_put(keys, key, i * SS_KEY_BYTES, SS_KEY_BYTES);
        lengths[i * SS_LENGTH_BYTES / 4] = next - position;
    }
    output_write_if(wanted, heads->keys_out + (uint64_t)slot * SS_KEY_BYTES, keys, SS_RUN_GROUP * SS_KEY_BYTES);
    output_write_if(wanted, heads->lengths_out + (uint64_t)slot * SS_LENGTH_BYTES, lengths,
                    SS_RUN_GROUP * SS_LENGTH_BYTES);
}

/* Slots begin..stop-1 go in groups, if the two outputs agree on where one starts. The rest go singly. */
SS_FN void write_listed_runs(const HeadList *heads) {
    const bool grouped =
        heads->end - heads->first > SS_FEW_RUNS && heads->lengths_out / SS_LENGTH_BYTES % SS_RUN_GROUP == 0;
    const uint32_t begin = grouped ? ss_round_up(heads->first, SS_RUN_GROUP) : 0;
    const uint32_t stop = grouped ? (heads->end - 1) / SS_RUN_GROUP * SS_RUN_GROUP : 0;
    SS_NO_UNROLL
    for (uint32_t base = 0; base < stop; base += SS_LANES * SS_RUN_GROUP) {
        const uint32_t slot = base + lane_index() * SS_RUN_GROUP;
        const bool wanted = slot - begin < stop - begin;
        write_run_group_if(wanted, heads, wanted ? slot : begin);
    }
    SS_NO_UNROLL
    for (uint32_t base = heads->first; base + (stop - begin) < heads->end; base += SS_LANES) {
        const uint32_t slot = base + lane_index();
        write_run(heads, slot < begin ? slot : slot + (stop - begin));
    }
}

/* The run count must end as -1 whether this comes before or after write_run_count. Each side writes, fences and
 * then touches the other's word, so either the -1 here lands last or that side sees the mark. */
SS_FN void report_overflow(const SsParams *params, uint32_t epoch) {
    relaxed_write(params->workspace + SS_WORKSPACE_OVERFLOW, epoch);
    device_fence();
    relaxed_write(params->run_count, ~0ULL);
}

SS_FN void write_run_count(const SsParams *params, uint64_t runs, uint32_t epoch) {
    relaxed_write(params->run_count, runs);
    if (params->n > params->longest_run) {
        device_fence();
        if (relaxed_read(params->workspace + SS_WORKSPACE_OVERFLOW) == epoch) {
            relaxed_write(params->run_count, ~0ULL);
        }
    }
}

/* Only a run that began before the chunk can be too long. */
SS_FN void write_long_run(const SsParams *params, uint64_t run, uint64_t length, uint32_t epoch) {
    write_length_if(true, params->lengths_out + run * SS_LENGTH_BYTES, length);
    if (length > params->longest_run) {
        report_overflow(params, epoch);
    }
}

/* Writes what the listed heads give, and returns the carry after them. */
SS_FN Carry write_heads(const SsParams *params, Chunk chunk, const HeadList *heads, Carry before, uint32_t epoch) {
    if (heads->end == heads->first) {
        return before;
    }
    warp_sync();
    const uint64_t first_head = chunk.first + head_position(heads, heads->first);
    const uint64_t last_head = chunk.first + head_position(heads, heads->end - 1);
    write_listed_runs(heads);
    if (lane_index() == 0 && before.runs > 0) {
        write_long_run(params, before.runs - 1, first_head - before.last_head, epoch);
    }
    warp_sync();
    return carry_of(before.runs + (heads->end - heads->first), last_head);
}

/* `keys` and `list` are this warp's, in shared memory. */
SS_FN void warp_write_runs(const SsParams *params, Chunk chunk, Heads heads, Carry before, Lead lead, uint32_t keys,
                           uint32_t list, uint32_t epoch) {
    const uint32_t count = warp_shuffle(lead + heads_count(heads), SS_LANES - 1);
    if (count <= SS_MOST_SPARSE_HEADS) {
        HeadList listed = head_list_open(params, before.runs, keys, list);
        list_sparse_heads(heads, list + 2 * (listed.first + lead));
        listed.end += count;
        before = write_heads(params, chunk, &listed, before, epoch);
    } else {
        SS_NO_UNROLL
        for (uint32_t round = 0; round < SS_HEAD_WORDS; ++round) {
            HeadList listed = head_list_open(params, before.runs, keys, list);
            listed.end += list_dense_heads(heads, lead, round, list + 2 * listed.first);
            before = write_heads(params, chunk, &listed, before, epoch);
        }
    }
    if (lane_index() == 0 && chunk.valid > 0 && chunk.first + chunk.valid == params->n) {
        write_long_run(params, before.runs - 1, params->n - before.last_head, epoch);
        write_run_count(params, before.runs, epoch);
    }
}

#endif
