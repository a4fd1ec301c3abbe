/* The memory intrinsics on the emulator; gpu_memory.h documents them. These also check what a GPU leaves unchecked:
 * alignment, the end of shared memory, and that reads stay within the caller's arrays. */
#ifndef SS_INTRINSICS_EMU_MEMORY_H
#define SS_INTRINSICS_EMU_MEMORY_H

SS_FN void require(bool holds, const char *otherwise) {
    if (!holds) {
        ss_host->fault(ss_host, otherwise);
    }
}

SS_FN void *global_at(uint64_t address, uint32_t alignment) {
    require((address & (alignment - 1)) == 0, "misaligned global access");
    return (void *)(uintptr_t)address;
}

SS_FN bool within(uint64_t address, uint32_t bytes, uint64_t array, uint32_t item_bytes) {
    return address >= array && address + bytes <= array + ss_params->n * item_bytes;
}

static const void *input_at(uint64_t address, uint32_t bytes, uint32_t alignment) {
    require(within(address, bytes, ss_params->keys, SS_KEY_BYTES) ||
                within(address, bytes, ss_params->values, SS_VALUE_BYTES),
            "read outside the input");
    return global_at(address, alignment);
}

SS_FN uint8_t *shared_at(uint32_t offset) {
    return ss_host->shared + offset;
}

SS_FN uint8_t *shared_checked(uint32_t offset, uint32_t bytes, uint32_t alignment) {
    require((offset & (alignment - 1)) == 0 && (uint64_t)offset + bytes <= ss_host->shared_bytes,
            "misaligned or out-of-range shared access");
    return shared_at(offset);
}

static void move_bytes(void *to, const void *from, uint32_t width) {
    if (width == 16) {
        __builtin_memcpy(to, from, 16);
    } else if (width == 4) {
        __builtin_memcpy(to, from, 4);
    } else {
        __builtin_memcpy(to, from, width);
    }
}

static void shared_read(uint32_t *words, uint32_t offset, uint32_t width) {
    words[0] = 0;
    move_bytes(words, shared_checked(offset, width, width), width);
}

static void shared_write(uint32_t offset, const uint32_t *words, uint32_t width) {
    move_bytes(shared_checked(offset, width, width), words, width);
}

static void input_read(uint32_t *words, uint64_t address, uint32_t width) {
    require(SS_MODIFIER != SS_MODIFIER_LDG || !within(address, width, ss_params->outputs[0], SS_VALUE_BYTES),
            "non-coherent load of memory that the kernel writes");
    words[0] = 0;
    move_bytes(words, input_at(address, width, width), width);
}

static void output_write_if(bool wanted, uint64_t address, const uint32_t *words, uint32_t width) {
    if (wanted) {
        move_bytes(global_at(address, width), words, width);
    }
}

SS_FN void input_prefetch(uint64_t address) {
    (void)input_at(address, 1, 1);
}

SS_FN void workspace_prefetch(uint64_t address) {
    (void)global_at(address, 8);
}

static uint64_t relaxed_read(uint64_t address) {
    ss_host->maybe_yield(ss_host);
    return *(const uint64_t *)global_at(address, 8);
}

SS_FN uint32_t relaxed_read_high_if(bool wanted, uint64_t address) {
    return wanted ? (uint32_t)(relaxed_read(address) >> 32) : 0;
}

SS_FN void relaxed_read_pair(uint64_t *words, uint64_t address) {
    (void)global_at(address, 16);
    words[0] = relaxed_read(address);
    words[1] = relaxed_read(address + 8);
}

static void relaxed_write(uint64_t address, uint64_t word) {
    ss_host->maybe_yield(ss_host);
    *(uint64_t *)global_at(address, 8) = word;
    ss_host->published(ss_host);
}

SS_FN void relaxed_write_pair(uint64_t address, uint64_t first, uint64_t second) {
    (void)global_at(address, 16);
    relaxed_write(address, first);
    relaxed_write(address + 8, second);
}

SS_FN uint64_t relaxed_increment(uint64_t address) {
    ss_host->maybe_yield(ss_host);
    return (*(uint64_t *)global_at(address, 8))++;
}

/* The emulator's memory is sequentially consistent, so fences have nothing to do and a missing one goes unseen. */
SS_FN void device_fence(void) {}

SS_FN void bulk_fence(void) {}

SS_FN void mbarrier_init(uint32_t barrier, uint32_t arrivals) {
    require(SS_SM >= 80, "mbarriers need sm_80");
    (void)shared_checked(barrier, 8, 8);
    ss_host->mbarrier_init(ss_host, barrier, arrivals);
}

SS_FN void mbarrier_arrive(uint32_t barrier) {
    ss_host->mbarrier_arrive(ss_host, barrier);
}

SS_FN bool mbarrier_test(uint32_t barrier, uint32_t parity) {
    ss_host->mbarrier_wait(ss_host, barrier, parity);
    return true;
}

SS_FN void async_load(uint32_t offset, uint64_t address) {
    require(SS_SM >= 80, "asynchronous copies need sm_80");
    (void)shared_checked(offset, SS_VECTOR, SS_VECTOR);
    ss_host->async_load(ss_host, offset, input_at(address, SS_VECTOR, SS_VECTOR));
}

SS_FN void async_arrive(uint32_t barrier) {
    ss_host->async_arrive(ss_host, barrier);
}

SS_FN void async_wait(void) {
    ss_host->async_wait(ss_host);
}

SS_FN void check_bulk(uint32_t offset, uint32_t bytes) {
    require(SS_SM >= 90, "bulk copies need sm_90");
    require(bytes > 0 && bytes % SS_VECTOR == 0, "a bulk copy's size is not a positive multiple of 16");
    (void)shared_checked(offset, bytes, SS_VECTOR);
}

SS_FN void bulk_load(uint32_t offset, uint64_t address, uint32_t bytes, uint32_t barrier, bool passing) {
    (void)passing;
    check_bulk(offset, bytes);
    ss_host->bulk_load(ss_host, offset, input_at(address, bytes, SS_VECTOR), bytes, barrier);
}

SS_FN void bulk_prefetch(uint64_t address, uint32_t bytes) {
    (void)input_at(address, bytes, SS_VECTOR);
}

SS_FN void bulk_store(uint64_t address, uint32_t offset, uint32_t bytes) {
    check_bulk(offset, bytes);
    ss_host->bulk_store(ss_host, global_at(address, SS_VECTOR), offset, bytes);
}

SS_FN void bulk_store_wait(void) {
    ss_host->bulk_store_wait(ss_host);
}

#endif
