/* Writes a warp's runs. Each head gives its own run's key, and the length of the run that it ends. */
#ifndef SS_RLE_OUTPUT_H
#define SS_RLE_OUTPUT_H

/* Heads are numbered by rank, and placed by position, within the warp's chunk. */
typedef struct {
    uint64_t keys_out;    /* where the key of the head of rank 0 goes */
    uint64_t lengths_out; /* where the length of the run that it ends goes */
    uint32_t keys;        /* the chunk's keys in shared memory */
} RunWriter;

SS_FN void write_length_if(bool wanted, uint64_t address, uint64_t length) {
    const uint32_t words[2] = {(uint32_t)length, (uint32_t)(length >> 32)};
    output_write_if(wanted, address, words, SS_LENGTH_BYTES);
}

enum { SS_HEAD_BATCH = 4 };

/* Writes `batch` heads a lane. All are read before any is written, so that their latencies overlap.
 * The run that the head of rank 0 ends is left to close_open_run. */
SS_FN void write_from_list(const RunWriter *writer, uint32_t list, uint32_t first, uint32_t count, uint32_t batch) {
    uint32_t keys[SS_HEAD_BATCH][SS_ONE_KEY_WORDS];
    uint32_t lengths[SS_HEAD_BATCH];
    SS_UNROLL
    for (uint32_t i = 0; i < batch; ++i) {
        const uint32_t slot = ss_min(first + i * SS_LANES + lane_index(), count - 1);
        uint32_t position;
        uint32_t previous;
        shared_read(&position, list + 2 * slot, 2);
        shared_read(&previous, list + 2 * (ss_max(slot, 1) - 1), 2);
        shared_read(keys[i], writer->keys + position * SS_KEY_BYTES, SS_KEY_BYTES);
        lengths[i] = position - previous;
    }
    SS_UNROLL
    for (uint32_t i = 0; i < batch; ++i) {
        const uint32_t rank = first + i * SS_LANES + lane_index();
        output_write_if(rank < count, writer->keys_out + (uint64_t)rank * SS_KEY_BYTES, keys[i], SS_KEY_BYTES);
        write_length_if(rank < count && rank > 0, writer->lengths_out + (uint64_t)rank * SS_LENGTH_BYTES, lengths[i]);
    }
}

/* Threads list their heads' positions in shared memory, then the warp writes 32 runs at a time.
 * Skipping the list, with a lane for each bit of a mask word, saves its memory but is 60% slower on dense 1-byte keys.
 */
SS_FN void write_listed_heads(const RunWriter *writer, Heads heads, Lead lead, uint32_t count, uint32_t list) {
    uint32_t slot = list + 2 * lead;
    SS_UNROLL
    for (uint32_t word = 0; word < SS_HEAD_WORDS; ++word) {
        slot += 2 * count_bits(heads.bits[word]);
        uint32_t at = slot;
        for (uint32_t bits = heads.bits[word]; bits != 0;) { /* downwards: the highest bit is the cheaper to find */
            const uint32_t bit = highest_bit(bits);
            const uint32_t position = lane_index() * SS_ITEMS + 32 * word + bit;
            at -= 2;
            shared_write(at, &position, 2);
            bits ^= 1U << bit;
        }
    }
    warp_sync();
    uint32_t first = 0;
    for (; first + 2 * SS_LANES < count; first += SS_HEAD_BATCH * SS_LANES) {
        write_from_list(writer, list, first, count, SS_HEAD_BATCH);
    }
    for (; first < count; first += SS_LANES) {
        write_from_list(writer, list, first, count, 1);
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

/* For the thread with the chunk's first head, which ends the run that was open. */
SS_FN void close_open_run(const SsParams *params, Chunk chunk, Heads heads, Carry before, uint32_t epoch) {
    uint32_t first = 0;
    SS_UNROLL
    for (uint32_t word = SS_HEAD_WORDS; word-- > 0;) {
        const uint32_t bits = heads.bits[word];
        first = bits != 0 ? 32 * word + highest_bit(bits & (0 - bits)) : first;
    }
    write_long_run(params, before.runs - 1, chunk.first + (lane_index() * SS_ITEMS + first) - before.last_head, epoch);
}

SS_FN void write_last_run(const SsParams *params, Carry all, uint32_t epoch) {
    write_long_run(params, all.runs - 1, params->n - all.last_head, epoch);
    write_run_count(params, all.runs, epoch);
}

/* `keys` and `list` are this warp's, in shared memory. */
SS_FN void warp_write_runs(const SsParams *params, Chunk chunk, Heads heads, Carry before, Lead lead, uint32_t keys,
                           uint32_t list, uint32_t epoch) {
    const uint32_t count = warp_shuffle(lead + heads_count(heads), SS_LANES - 1);
    const RunWriter writer = {params->items_out + before.runs * SS_KEY_BYTES,
                              params->lengths_out + (before.runs - 1) * SS_LENGTH_BYTES, keys};
    write_listed_heads(&writer, heads, lead, count, list);
    if (lead == 0 && heads_any(heads) && before.runs > 0) {
        close_open_run(params, chunk, heads, before, epoch);
    }
    if (chunk.valid > 0 && chunk.first + chunk.valid == params->n) {
        const uint64_t last_head = chunk.first + warp_last_head(heads);
        if (lane_index() == 0) {
            write_last_run(params, carry_join(before, carry_of(count, count == 0 ? 0 : last_head)), epoch);
        }
    }
}

#endif
