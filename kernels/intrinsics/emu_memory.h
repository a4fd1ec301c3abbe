/* The memory intrinsics on the emulator; gpu_memory.h documents them. These also check what a GPU leaves unchecked:
 * alignment, the end of shared memory, and that reads stay within the caller's arrays.
 * Reads of the input are not checked for races. Only an output in place could race with them, and there the kernels
 * read whole vectors beyond their own items, which they then discard. */
#ifndef SS_INTRINSICS_EMU_MEMORY_H
#define SS_INTRINSICS_EMU_MEMORY_H

SS_EMU_FN void require(bool holds, const char *otherwise) {
    if (!holds) {
        ss_host->fault(ss_host, otherwise);
    }
}

SS_EMU_FN void *global_at(uint64_t address, uint32_t alignment) {
    require((address & (alignment - 1)) == 0, "misaligned global access");
    return (void *)(uintptr_t)address;
}

SS_EMU_FN bool within(uint64_t address, uint32_t bytes, uint64_t array, uint32_t item_bytes) {
    return address >= array && address + bytes <= array + ss_params->n * item_bytes;
}

SS_EMU_FN const void *input_at(uint64_t address, uint32_t bytes, uint32_t alignment) {
    const bool is_offset = SS_SEGMENTED && address - ss_params->offsets < ss_params->segments * SS_OFFSET_BYTES;
    require(is_offset || within(address, bytes, ss_params->keys, SS_KEY_BYTES) ||
                within(address, bytes, ss_params->values, SS_VALUE_BYTES),
            "read outside the input");
    return global_at(address, alignment);
}

SS_EMU_REGISTER uint8_t *shared_at(uint32_t offset) {
    require(offset < ss_host->shared_bytes, "out-of-range shared access");
    return ss_host->shared + offset;
}

SS_EMU_FN uint8_t *shared_checked(uint32_t offset, uint32_t bytes, uint32_t alignment) {
    require((offset & (alignment - 1)) == 0 && (uint64_t)offset + bytes <= ss_host->shared_bytes,
            "misaligned or out-of-range shared access");
    return ss_host->shared + offset;
}

/* Not by memcpy, which clang's hooks would take for another access. */
SS_EMU_FN void move_bytes(void *to, const void *from, uint32_t width) {
    for (uint32_t i = 0; i < width / 4; ++i) {
        ((volatile uint32_t *)to)[i] = ((const uint32_t *)from)[i];
    }
    if (width == 2) {
        *(uint16_t *)to = *(const uint16_t *)from;
    } else if (width == 1) {
        *(uint8_t *)to = *(const uint8_t *)from;
    }
}

SS_EMU_FN void shared_read(uint32_t *words, uint32_t offset, uint32_t width) {
    const void *const from = shared_checked(offset, width, width);
    SS_NOTE(from, width, false);
    words[0] = 0;
    move_bytes(words, from, width);
}

SS_EMU_FN void shared_write(uint32_t offset, const uint32_t *words, uint32_t width) {
    void *const to = shared_checked(offset, width, width);
    SS_NOTE(to, width, true);
    move_bytes(to, words, width);
}

SS_EMU_FN void shared_or(uint32_t offset, uint32_t bits) {
    uint32_t *const word = (uint32_t *)(void *)shared_checked(offset, 4, 4);
    ss_host->maybe_yield(ss_host);
    ss_host->shared_update(SS_HOST_FROM_HERE, word);
    *word |= bits;
}

SS_EMU_FN void input_read(uint32_t *words, uint64_t address, uint32_t width) {
    require(SS_MODIFIER != SS_MODIFIER_LDG || !within(address, width, ss_params->outputs[0], SS_VALUE_BYTES),
            "non-coherent load of memory that the kernel writes");
    words[0] = 0;
    move_bytes(words, input_at(address, width, width), width);
}

SS_EMU_FN void output_write_if(bool wanted, uint64_t address, const uint32_t *words, uint32_t width) {
    if (wanted) {
        void *const to = global_at(address, width);
        SS_NOTE(to, width, true);
        move_bytes(to, words, width);
    }
}

SS_EMU_FN void input_prefetch(uint64_t address) {
    (void)input_at(address, 1, 1);
}

SS_EMU_FN void workspace_prefetch(uint64_t address) {
    (void)global_at(address, 8);
}

SS_EMU_FN uint64_t relaxed_read(uint64_t address) {
    ss_host->maybe_yield(ss_host);
    return ss_host->relaxed_read(SS_HOST_FROM_HERE, global_at(address, 8), SS_EMU_DEVICE);
}

SS_EMU_FN uint32_t relaxed_read_high_if(bool wanted, uint64_t address) {
    return wanted ? (uint32_t)(relaxed_read(address) >> 32) : 0;
}

SS_EMU_FN void relaxed_read_pair(uint64_t *words, uint64_t address) {
    (void)global_at(address, 16);
    words[0] = relaxed_read(address);
    words[1] = relaxed_read(address + 8);
}

SS_EMU_FN void relaxed_write(uint64_t address, uint64_t word) {
    ss_host->maybe_yield(ss_host);
    ss_host->relaxed_write(SS_HOST_FROM_HERE, global_at(address, 8), word, SS_EMU_DEVICE);
}

SS_EMU_FN void relaxed_write_pair(uint64_t address, uint64_t first, uint64_t second) {
    (void)global_at(address, 16);
    relaxed_write(address, first);
    relaxed_write(address + 8, second);
}

SS_EMU_FN uint64_t relaxed_increment(uint64_t address) {
    ss_host->maybe_yield(ss_host);
    return ss_host->relaxed_increment(SS_HOST_FROM_HERE, global_at(address, 8), SS_EMU_DEVICE);
}

SS_EMU_FN void device_fence(void) {
    ss_host->fence(ss_host, SS_EMU_DEVICE, true);
}

SS_EMU_FN void bulk_fence(void) {
    ss_host->proxy_fence(ss_host);
}

SS_EMU_FN void mbarrier_init(uint32_t barrier, uint32_t arrivals) {
    require(SS_SM >= 80, "mbarriers need sm_80");
    (void)shared_checked(barrier, 8, 8);
    ss_host->mbarrier_init(SS_HOST_FROM_HERE, barrier, arrivals);
}

SS_EMU_FN void mbarrier_arrive(uint32_t barrier) {
    ss_host->mbarrier_arrive(SS_HOST_FROM_HERE, barrier);
}

SS_EMU_FN bool mbarrier_test(uint32_t barrier, uint32_t parity) {
    ss_host->mbarrier_wait(SS_HOST_FROM_HERE, barrier, parity);
    return true;
}

SS_EMU_FN void async_load(uint32_t offset, uint64_t address) {
    require(SS_SM >= 80, "asynchronous copies need sm_80");
    (void)shared_checked(offset, SS_VECTOR, SS_VECTOR);
    ss_host->async_load(SS_HOST_FROM_HERE, offset, input_at(address, SS_VECTOR, SS_VECTOR));
}

SS_EMU_FN void async_arrive(uint32_t barrier) {
    ss_host->async_arrive(SS_HOST_FROM_HERE, barrier);
}

SS_EMU_FN void async_wait(void) {
    ss_host->async_wait(ss_host);
}

SS_EMU_FN void check_bulk(uint32_t offset, uint32_t bytes) {
    require(SS_SM >= 90, "bulk copies need sm_90");
    require(bytes > 0 && bytes % SS_VECTOR == 0, "a bulk copy's size is not a positive multiple of 16");
    (void)shared_checked(offset, bytes, SS_VECTOR);
}

SS_EMU_FN void bulk_load(uint32_t offset, uint64_t address, uint32_t bytes, uint32_t barrier, bool passing) {
    (void)passing;
    check_bulk(offset, bytes);
    ss_host->bulk_load(SS_HOST_FROM_HERE, offset, input_at(address, bytes, SS_VECTOR), bytes, barrier);
}

SS_EMU_FN void bulk_prefetch(uint64_t address, uint32_t bytes) {
    (void)input_at(address, bytes, SS_VECTOR);
}

SS_EMU_FN void bulk_store(uint64_t address, uint32_t offset, uint32_t bytes) {
    check_bulk(offset, bytes);
    ss_host->bulk_store(SS_HOST_FROM_HERE, global_at(address, SS_VECTOR), offset, bytes);
}

SS_EMU_FN void bulk_store_wait(void) {
    ss_host->bulk_store_wait(ss_host);
}

/* The sanitizer does not look into those functions, so each call checks the size of the thread's array. */
#define SS_HOLDING(words, width)                                                                                       \
    (__builtin_object_size(words, 0) < (width) ? require(false, "an access is wider than its registers") : (void)0,    \
     words)
#define shared_read(words, offset, width) shared_read(SS_HOLDING(words, width), offset, width)
#define shared_write(offset, words, width) shared_write(offset, SS_HOLDING(words, width), width)
#define input_read(words, address, width) input_read(SS_HOLDING(words, width), address, width)
#define output_write_if(wanted, address, words, width) output_write_if(wanted, address, SS_HOLDING(words, width), width)

#endif
