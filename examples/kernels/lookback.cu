// A scan in one pass. Each tile publishes its total, and then reads earlier tiles' totals back to a known prefix.
// scanscope: --primitive scan --type i64 --op sum --inclusive
// %RANGE% TUNE_THREADS tpb 64:512:64
// %RANGE% TUNE_ITEMS ipt 3:23:2

#ifndef TUNE_THREADS
#define TUNE_THREADS 128
#endif
#ifndef TUNE_ITEMS
#define TUNE_ITEMS 7 // odd, so that the threads of a warp read different banks of shared memory
#endif

constexpr int THREADS = TUNE_THREADS, ITEMS = TUNE_ITEMS, TILE = THREADS * ITEMS;
constexpr unsigned ALL_LANES = 0xffffffff;

enum Flag : unsigned { NOTHING_YET, HAS_TOTAL, HAS_PREFIX };

// The parts of the scratch. Each tile has a flag, its own total, and the prefix that ends with it.
struct States {
    volatile ss_total *totals, *prefixes;
    volatile unsigned *flags;
    unsigned *tickets;
};

__device__ ss_total scan_warp(ss_total item) {
    for (unsigned distance = 1; distance < 32; distance *= 2) {
        const ss_total earlier = __shfl_up_sync(ALL_LANES, item, distance);
        item = threadIdx.x % 32 >= distance ? ss_op{}(earlier, item) : item;
    }
    return item;
}

__device__ void publish(volatile ss_total *place, ss_total value, volatile unsigned *flag, Flag kind) {
    *place = value;
    __threadfence(); // whoever sees the flag must see the value
    *flag = kind;
}

// The first warp reads 32 tiles at a time, with the nearest in its last lane.
__device__ ss_total look_back(States states, int64_t tile) {
    ss_total prefix = ss_identity();
    for (int64_t other = tile - 32 + threadIdx.x;; other -= 32) {
        unsigned flag = other >= 0 ? NOTHING_YET : HAS_PREFIX;
        while (flag == NOTHING_YET) {
            flag = states.flags[other];
        }
        __threadfence(); // and the value must not be read before the flag
        const ss_total value = other < 0            ? ss_init()
                               : flag == HAS_PREFIX ? states.prefixes[other]
                                                    : states.totals[other];
        const unsigned complete = __ballot_sync(ALL_LANES, flag == HAS_PREFIX);
        const bool counts = complete >> threadIdx.x <= 1; // no nearer lane has a whole prefix
        prefix = ss_op{}(__shfl_sync(ALL_LANES, scan_warp(counts ? value : ss_identity()), 31), prefix);
        if (complete != 0) {
            return prefix;
        }
    }
}

__global__ void __launch_bounds__(THREADS) scan(const ss_value *values, ss_result *out, int64_t n, States states) {
    __shared__ ss_total items[TILE], warp_totals[THREADS / 32], tile_prefix;
    __shared__ unsigned ticket;
    if (threadIdx.x == 0) { // tiles go in the order in which blocks start, so every earlier one is running or done
        ticket = atomicAdd(states.tickets, 1);
    }
    __syncthreads();
    const int64_t tile = ticket;
    const int64_t first = tile * TILE;
#pragma unroll
    for (int k = 0; k < ITEMS; ++k) {
        const int i = k * THREADS + threadIdx.x;
        items[i] = first + i < n ? ss_total(values[first + i]) : ss_identity();
    }
    __syncthreads();

    ss_total *const own = items + threadIdx.x * ITEMS;
    ss_total total = ss_identity();
    for (int k = 0; k < ITEMS; ++k) {
        total = ss_op{}(total, own[k]);
    }
    total = scan_warp(total);
    const ss_total of_earlier_lanes = __shfl_up_sync(ALL_LANES, total, 1);
    if (threadIdx.x % 32 == 31) {
        warp_totals[threadIdx.x / 32] = total;
    }
    __syncthreads();

    if (threadIdx.x < 32) {
        ss_total tile_total = ss_identity();
        for (int warp = 0; warp < THREADS / 32; ++warp) {
            tile_total = ss_op{}(tile_total, warp_totals[warp]);
        }
        if (threadIdx.x == 0) {
            publish(&states.totals[tile], tile_total, &states.flags[tile], HAS_TOTAL);
        }
        const ss_total prefix = look_back(states, tile);
        if (threadIdx.x == 0) {
            publish(&states.prefixes[tile], ss_op{}(prefix, tile_total), &states.flags[tile], HAS_PREFIX);
            tile_prefix = prefix;
        }
    }
    __syncthreads();

    ss_total running = tile_prefix;
    for (unsigned warp = 0; warp < threadIdx.x / 32; ++warp) {
        running = ss_op{}(running, warp_totals[warp]);
    }
    running = threadIdx.x % 32 > 0 ? ss_op{}(running, of_earlier_lanes) : running;
    for (int k = 0; k < ITEMS; ++k) {
        const ss_total before = running;
        running = ss_op{}(running, own[k]);
        own[k] = ss_inclusive ? running : before;
    }
    __syncthreads();
#pragma unroll
    for (int k = 0; k < ITEMS; ++k) {
        const int i = k * THREADS + threadIdx.x;
        if (first + i < n) {
            out[first + i] = ss_result(items[i]);
        }
    }
}

cudaError_t ss_run(void *scratch, size_t &scratch_bytes, const ss_value *values, ss_result *out, int64_t n,
                   cudaStream_t stream) {
    const int64_t tiles = (n + TILE - 1) / TILE;
    const size_t totals_bytes = (2 * tiles * sizeof(ss_total) + 3) / 4 * 4; // the words after them must be aligned
    const size_t cleared_bytes = (tiles + 1) * sizeof(unsigned);
    if (scratch == nullptr || n == 0) {
        scratch_bytes = totals_bytes + cleared_bytes;
        return cudaSuccess;
    }
    ss_total *const totals = static_cast<ss_total *>(scratch);
    unsigned *const tickets = reinterpret_cast<unsigned *>(static_cast<char *>(scratch) + totals_bytes);
    cudaMemsetAsync(tickets, 0, cleared_bytes, stream); // the scratch holds anything
    scan<<<tiles, THREADS, 0, stream>>>(values, out, n, {totals, totals + tiles, tickets + 1, tickets});
    return cudaGetLastError();
}
