/* The memory intrinsics on a GPU. Shared memory is addressed by byte offset, global memory by address. */
#ifndef SS_INTRINSICS_GPU_MEMORY_H
#define SS_INTRINSICS_GPU_MEMORY_H

/* ---- Plain accesses. One narrower than a word uses the low bits of words[0]. ---- */

/* The top byte is the block's place in a cluster, and no launch has those. Without the mask, the assembler reads it
 * from a slow special register in every turn of lookahead's loops. */
SS_FN uint32_t shared_address(uint32_t offset) {
    return ((uint32_t)__cvta_generic_to_shared(ss_shared) & (SS_LOOKAHEAD ? 0xffffffU : ~0U)) + offset;
}

SS_FN uint8_t *shared_at(uint32_t offset) {
    return SS_LOOKAHEAD ? (uint8_t *)__cvta_shared_to_generic(shared_address(offset)) : ss_shared + offset;
}

SS_FN void shared_read(uint32_t *words, uint32_t offset, uint32_t width) {
    if (width == 16) {
        const uint4 v = *(const uint4 *)shared_at(offset);
        words[0] = v.x, words[1] = v.y, words[2] = v.z, words[3] = v.w;
    } else if (width == 8) {
        const uint2 v = *(const uint2 *)shared_at(offset);
        words[0] = v.x, words[1] = v.y;
    } else if (width == 4) {
        words[0] = *(const uint32_t *)shared_at(offset);
    } else if (width == 2) {
        words[0] = *(const uint16_t *)shared_at(offset);
    } else {
        words[0] = *shared_at(offset);
    }
}

SS_FN void shared_write(uint32_t offset, const uint32_t *words, uint32_t width) {
    if (width == 16) {
        *(uint4 *)shared_at(offset) = make_uint4(words[0], words[1], words[2], words[3]);
    } else if (width == 8) {
        *(uint2 *)shared_at(offset) = make_uint2(words[0], words[1]);
    } else if (width == 4) {
        *(uint32_t *)shared_at(offset) = words[0];
    } else if (width == 2) {
        *(uint16_t *)shared_at(offset) = (uint16_t)words[0];
    } else {
        *shared_at(offset) = (uint8_t)words[0];
    }
}

/* Atomic among the block's threads, and orders nothing. */
SS_FN void shared_or(uint32_t offset, uint32_t bits) {
    asm volatile("red.shared.or.b32 [%0], %1;" ::"r"(shared_address(offset)), "r"(bits) : "memory");
}

#if SS_MODIFIER == SS_MODIFIER_CA
#define SS_LD "ld.global.ca"
#elif SS_MODIFIER == SS_MODIFIER_LDG
#define SS_LD "ld.global.nc"
#else
#define SS_LD "ld.global"
#endif

SS_FN void input_read(uint32_t *words, uint64_t address, uint32_t width) {
    if (width == 16) {
        asm volatile(SS_LD ".v4.u32 {%0, %1, %2, %3}, [%4];"
                     : "=r"(words[0]), "=r"(words[1]), "=r"(words[2]), "=r"(words[3])
                     : "l"(address));
    } else if (width == 8) {
        asm volatile(SS_LD ".v2.u32 {%0, %1}, [%2];" : "=r"(words[0]), "=r"(words[1]) : "l"(address));
    } else if (width == 4) {
        asm volatile(SS_LD ".u32 %0, [%1];" : "=r"(words[0]) : "l"(address));
    } else if (width == 2) {
        asm volatile(SS_LD ".u16 %0, [%1];" : "=r"(words[0]) : "l"(address));
    } else {
        asm volatile(SS_LD ".u8 %0, [%1];" : "=r"(words[0]) : "l"(address));
    }
}

/* Predicated, since a branch around each store would keep an unrolled loop's iterations from overlapping. */
#define SS_ST_IF "{.reg .pred p; setp.ne.u32 p, %0, 0; @p st.global"

SS_FN void output_write_if(bool wanted, uint64_t address, const uint32_t *words, uint32_t width) {
    const uint32_t go = wanted;
    if (width == 16) {
        asm volatile(SS_ST_IF ".v4.u32 [%1], {%2, %3, %4, %5};}" ::"r"(go), "l"(address), "r"(words[0]), "r"(words[1]),
                     "r"(words[2]), "r"(words[3]));
    } else if (width == 8) {
        asm volatile(SS_ST_IF ".v2.u32 [%1], {%2, %3};}" ::"r"(go), "l"(address), "r"(words[0]), "r"(words[1]));
    } else if (width == 4) {
        asm volatile(SS_ST_IF ".u32 [%1], %2;}" ::"r"(go), "l"(address), "r"(words[0]));
    } else if (width == 2) {
        asm volatile(SS_ST_IF ".u16 [%1], %2;}" ::"r"(go), "l"(address), "r"(words[0]));
    } else {
        asm volatile(SS_ST_IF ".u8 [%1], %2;}" ::"r"(go), "l"(address), "r"(words[0]));
    }
}

/* Starts the line that holds `address` on its way to L2. */
SS_FN void input_prefetch(uint64_t address) {
    asm volatile("prefetch.global.L2 [%0];" ::"l"(address));
}

/* ---- Words that other blocks watch. Each 64-bit word is atomic; a pair is not. ---- */

SS_FN void workspace_prefetch(uint64_t address) {
    input_prefetch(address);
}

SS_FN uint64_t relaxed_read(uint64_t address) {
    uint64_t word;
    asm volatile("ld.relaxed.gpu.global.u64 %0, [%1];" : "=l"(word) : "l"(address) : "memory");
    return word;
}

/* The word's high half, or 0. From C, the choice would wait for the load. */
SS_FN uint32_t relaxed_read_high_if(bool wanted, uint64_t address) {
    uint32_t high = 0;
    asm volatile("{.reg .pred p; setp.ne.u32 p, %1, 0; @p ld.relaxed.gpu.global.u32 %0, [%2 + 4];}"
                 : "+r"(high)
                 : "r"((uint32_t)wanted), "l"(address)
                 : "memory");
    return high;
}

SS_FN void relaxed_read_pair(uint64_t *words, uint64_t address) {
    asm volatile("ld.relaxed.gpu.global.v2.u64 {%0, %1}, [%2];"
                 : "=l"(words[0]), "=l"(words[1])
                 : "l"(address)
                 : "memory");
}

SS_FN void relaxed_write(uint64_t address, uint64_t word) {
    asm volatile("st.relaxed.gpu.global.u64 [%0], %1;" ::"l"(address), "l"(word) : "memory");
}

SS_FN void relaxed_write_pair(uint64_t address, uint64_t first, uint64_t second) {
    asm volatile("st.relaxed.gpu.global.v2.u64 [%0], {%1, %2};" ::"l"(address), "l"(first), "l"(second) : "memory");
}

/* Adds one and returns the old value. */
SS_FN uint64_t relaxed_increment(uint64_t address) {
    uint64_t old;
    asm volatile("atom.relaxed.gpu.global.add.u64 %0, [%1], 1;" : "=l"(old) : "l"(address) : "memory");
    return old;
}

/* Sequentially consistent across the device. */
SS_FN void device_fence(void) {
    asm volatile("fence.sc.gpu;" ::: "memory");
}

/* ---- mbarriers and asynchronous copies, from sm_80; bulk copies, from sm_90 ---- */

SS_FN void mbarrier_init(uint32_t barrier, uint32_t arrivals) {
    asm volatile("mbarrier.init.shared.b64 [%0], %1;" ::"r"(shared_address(barrier)), "r"(arrivals) : "memory");
}

SS_FN void mbarrier_arrive(uint32_t barrier) {
    asm volatile("{.reg .b64 state; mbarrier.arrive.shared.b64 state, [%0];}" ::"r"(shared_address(barrier))
                 : "memory");
}

#if SS_SM >= 90
#define SS_MBARRIER_TEST "mbarrier.try_wait"
#else
#define SS_MBARRIER_TEST "mbarrier.test_wait"
#endif

/* Whether the phase with this parity is complete. It may suspend the thread for a while first. */
SS_FN bool mbarrier_test(uint32_t barrier, uint32_t parity) {
    uint32_t done;
    asm volatile("{.reg .pred p; " SS_MBARRIER_TEST ".parity.shared.b64 p, [%1], %2; selp.u32 %0, 1, 0, p;}"
                 : "=r"(done)
                 : "r"(shared_address(barrier)), "r"(parity)
                 : "memory");
    return done != 0;
}

/* Starts copying one vector. */
SS_FN void async_load(uint32_t offset, uint64_t address) {
    asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(shared_address(offset)), "l"(address) : "memory");
}

/* Arrives once this thread's async_loads have landed. */
SS_FN void async_arrive(uint32_t barrier) {
    asm volatile("cp.async.mbarrier.arrive.noinc.shared.b64 [%0];" ::"r"(shared_address(barrier)) : "memory");
}

/* Waits until this thread's async_loads have landed. */
SS_FN void async_wait(void) {
    asm volatile("cp.async.wait_all;" ::: "memory");
}

/* On sm_120 a copy to shared::cluster is a call into the driver. Compilers before 12.8 know no other form. */
#if __CUDACC_VER_MAJOR__ * 100 + __CUDACC_VER_MINOR__ >= 1208
#define SS_BULK_LOAD "cp.async.bulk.shared::cta.global.mbarrier::complete_tx::bytes"
#else
#define SS_BULK_LOAD "cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes"
#endif

/* Starts a copy, and holds the barrier's current phase open until it has landed. L2 drops `passing` lines first. */
SS_FN void bulk_load(uint32_t offset, uint64_t address, uint32_t bytes, uint32_t barrier, bool passing) {
    const uint32_t to = shared_address(offset);
    const uint32_t signal = shared_address(barrier);
    asm volatile("mbarrier.expect_tx.shared.b64 [%0], %1;" ::"r"(signal), "r"(bytes) : "memory");
    if (passing) {
        asm volatile("{.reg .b64 hint; createpolicy.fractional.L2::evict_first.b64 hint, 1.0;" SS_BULK_LOAD
                     ".L2::cache_hint [%0], [%1], %2, [%3], hint;}" ::"r"(to),
                     "l"(address), "r"(bytes), "r"(signal)
                     : "memory");
    } else {
        asm volatile(SS_BULK_LOAD " [%0], [%1], %2, [%3];" ::"r"(to), "l"(address), "r"(bytes), "r"(signal) : "memory");
    }
}

/* Starts whole vectors on their way to L2. */
SS_FN void bulk_prefetch(uint64_t address, uint32_t bytes) {
    asm volatile("cp.async.bulk.prefetch.L2.global [%0], %1;" ::"l"(address), "r"(bytes));
}

SS_FN void bulk_store(uint64_t address, uint32_t offset, uint32_t bytes) {
    asm volatile("cp.async.bulk.global.shared::cta.bulk_group [%0], [%1], %2;\n"
                 "cp.async.bulk.commit_group;" ::"l"(address),
                 "r"(shared_address(offset)), "r"(bytes)
                 : "memory");
}

/* Waits until this thread's bulk stores have read their shared memory. */
SS_FN void bulk_store_wait(void) {
    asm volatile("cp.async.bulk.wait_group.read 0;" ::: "memory");
}

/* Orders this thread's shared-memory reads and writes before later bulk copies. */
SS_FN void bulk_fence(void) {
    asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
}

#endif
