/* Writes a warp's runs. Each head gives its own run's key, and the length of the run that it ends. */
#ifndef SS_RLE_OUTPUT_H
#define SS_RLE_OUTPUT_H

#if SS_LENGTH_BYTES == 8
typedef uint64_t Length;
#else
typedef uint32_t Length;
#endif

/* Heads are numbered by rank, and placed by position, within the warp's chunk. */
typedef struct {
    uint64_t keys_out;    /* where the key of the head of rank 0 goes */
    uint64_t lengths_out; /* where the length of the run that it ends goes */
    Length open_head;     /* that run's position: negative, so it wraps */
    bool first_run;       /* the chunk starts the input, so there is no such run */
    uint32_t keys;        /* the chunk's keys in shared memory */
} RunWriter;

SS_FN void write_length(uint64_t address, Length length) {
    const uint32_t words[2] = {(uint32_t)length, (uint32_t)((uint64_t)length >> 32)};
    output_write(address, words, SS_LENGTH_BYTES);
}

SS_FN void write_head(const RunWriter *writer, uint32_t rank, uint32_t position, uint32_t previous_position) {
    uint32_t key[SS_ONE_KEY_WORDS];
    shared_read(key, writer->keys + position * SS_KEY_BYTES, SS_KEY_BYTES);
    output_write(writer->keys_out + (uint64_t)rank * SS_KEY_BYTES, key, SS_KEY_BYTES);
    if (rank > 0 || !writer->first_run) {
        write_length(writer->lengths_out + (uint64_t)rank * SS_LENGTH_BYTES,
                     position - (rank == 0 ? writer->open_head : previous_position));
    }
}

/* Threads list their heads' positions in shared memory, then the warp writes 32 runs at a time. */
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
    SS_UNROLL_4
    for (uint32_t rank = lane_index(); rank < count; rank += SS_LANES) {
        uint32_t position;
        uint32_t previous;
        shared_read(&position, list + 2 * rank, 2);
        shared_read(&previous, list + 2 * (ss_max(rank, 1) - 1), 2);
        write_head(writer, rank, position, previous);
    }
}

/* For more heads than the list holds: the warp takes one mask word at a time, a lane for each bit. */
SS_FN void write_dense_heads(const RunWriter *writer, Heads heads, Lead lead) {
    const uint32_t lane = lane_index();
    uint32_t before[SS_HEAD_WORDS]; /* for each word: the last head before it << 16 | the rank of its first */
    uint32_t last = last_head_among(heads, lanes_below());
    SS_UNROLL
    for (uint32_t word = 0; word < SS_HEAD_WORDS; ++word) {
        before[word] = last << 16 | lead;
        lead += count_bits(heads.bits[word]);
        last = heads.bits[word] != 0 ? lane * SS_ITEMS + 32 * word + highest_bit(heads.bits[word]) : last;
    }
    SS_UNROLL_4
    for (uint32_t owner = 0; owner < SS_LANES; ++owner) {
        SS_UNROLL
        for (uint32_t word = 0; word < SS_HEAD_WORDS; ++word) {
            const uint32_t bits = warp_shuffle(heads.bits[word], owner);
            const uint32_t earlier = warp_shuffle(before[word], owner);
            const uint32_t below = bits & lanes_below();
            const uint32_t start = owner * SS_ITEMS + 32 * word;
            if ((bits & 1U << lane) != 0) {
                write_head(writer, (earlier & 0xffff) + count_bits(below), start + lane,
                           below != 0 ? start + highest_bit(below) : earlier >> 16);
            }
        }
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

/* The last item of the run that was open at the chunk's start is in the chunk, or just before it. */
SS_FN void check_open_run(const SsParams *params, Chunk chunk, Heads heads, Lead lead, Carry before, uint32_t epoch) {
    uint32_t first = 0;
    SS_UNROLL
    for (uint32_t word = SS_HEAD_WORDS; word-- > 0;) {
        const uint32_t bits = heads.bits[word];
        first = bits != 0 ? 32 * word + highest_bit(bits & (0 - bits)) : first;
    }
    const uint64_t end = chunk.first + (lane_index() * SS_ITEMS + first);
    if (lead == 0 && heads_any(heads) && end - before.last_head > params->longest_run) {
        report_overflow(params, epoch);
    }
}

SS_FN void write_last_run(const SsParams *params, Carry all, uint32_t epoch) {
    const uint64_t length = params->n - all.last_head;
    write_length(params->lengths_out + (all.runs - 1) * SS_LENGTH_BYTES, (Length)length);
    if (length > params->longest_run) {
        report_overflow(params, epoch);
    }
    write_run_count(params, all.runs, epoch);
}

/* `keys` and `list` are this warp's, in shared memory. */
SS_FN void warp_write_runs(const SsParams *params, Chunk chunk, Heads heads, Carry before, Lead lead, uint32_t keys,
                           uint32_t list, uint32_t epoch) {
    const uint32_t count = warp_shuffle(lead + heads_count(heads), SS_LANES - 1);
    RunWriter writer;
    writer.keys_out = params->items_out + before.runs * SS_KEY_BYTES;
    writer.lengths_out = params->lengths_out + (before.runs - 1) * SS_LENGTH_BYTES;
    writer.open_head = (Length)(before.last_head - chunk.first);
    writer.first_run = before.runs == 0;
    writer.keys = keys;
    if (ss_staged_heads(shape()) >= SS_WARP_ITEMS || count <= ss_staged_heads(shape())) {
        write_listed_heads(&writer, heads, lead, count, list);
    } else {
        write_dense_heads(&writer, heads, lead);
    }
    if (params->n > params->longest_run) {
        check_open_run(params, chunk, heads, lead, before, epoch);
    }
    if (chunk.valid > 0 && chunk.first + chunk.valid == params->n) {
        const uint64_t last_head = chunk.first + last_head_among(heads, ~0U);
        if (lane_index() == 0) {
            write_last_run(params, carry_join(before, carry_of(count, count == 0 ? 0 : last_head)), epoch);
        }
    }
}

#endif
