// The textbook scan: total each tile, scan the totals, and scan each tile from its prefix. It reads the input twice.
// scanscope: --primitive scan --type i64 --op sum --inclusive

constexpr int THREADS = 512; // a tile has one item for each

// Returns this thread's item joined with those of all threads before it.
__device__ ss_total scan_block(ss_total item, ss_total *items) {
    items[threadIdx.x] = item;
    __syncthreads();
    for (unsigned distance = 1; distance < THREADS; distance *= 2) {
        if (threadIdx.x >= distance) {
            item = ss_op{}(items[threadIdx.x - distance], item);
        }
        __syncthreads();
        items[threadIdx.x] = item;
        __syncthreads();
    }
    return item;
}

__global__ void total_tiles(const ss_value *values, ss_total *totals, int64_t n) {
    __shared__ ss_total items[THREADS];
    const int64_t i = int64_t(blockIdx.x) * THREADS + threadIdx.x;
    const ss_total total = scan_block(i < n ? ss_total(values[i]) : ss_identity(), items);
    if (threadIdx.x == THREADS - 1) {
        totals[blockIdx.x] = total;
    }
}

// One block replaces each tile's total with what comes before that tile.
__global__ void scan_totals(ss_total *totals, int64_t tiles) {
    __shared__ ss_total items[THREADS];
    ss_total carry = ss_init();
    for (int64_t i = threadIdx.x; i - threadIdx.x < tiles; i += THREADS) {
        scan_block(i < tiles ? totals[i] : ss_identity(), items);
        if (i < tiles) {
            totals[i] = threadIdx.x == 0 ? carry : ss_op{}(carry, items[threadIdx.x - 1]);
        }
        carry = ss_op{}(carry, items[THREADS - 1]);
        __syncthreads();
    }
}

__global__ void scan_tiles(const ss_value *values, const ss_total *prefixes, ss_result *out, int64_t n) {
    __shared__ ss_total items[THREADS];
    const int64_t i = int64_t(blockIdx.x) * THREADS + threadIdx.x;
    const ss_total prefix = prefixes[blockIdx.x];
    scan_block(i < n ? ss_total(values[i]) : ss_identity(), items);
    const int last = int(threadIdx.x) - (ss_inclusive ? 0 : 1);
    if (i < n) {
        out[i] = ss_result(last < 0 ? prefix : ss_op{}(prefix, items[last]));
    }
}

cudaError_t ss_run(void *scratch, size_t &scratch_bytes, const ss_value *values, ss_result *out, int64_t n,
                   cudaStream_t stream) {
    const int64_t tiles = (n + THREADS - 1) / THREADS;
    if (scratch == nullptr || n == 0) {
        scratch_bytes = tiles * sizeof(ss_total);
        return cudaSuccess;
    }
    ss_total *const totals = static_cast<ss_total *>(scratch);
    total_tiles<<<tiles, THREADS, 0, stream>>>(values, totals, n);
    scan_totals<<<1, THREADS, 0, stream>>>(totals, tiles);
    scan_tiles<<<tiles, THREADS, 0, stream>>>(values, totals, out, n);
    return cudaGetLastError();
}
