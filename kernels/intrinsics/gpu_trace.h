/* The intrinsics that only a traced build needs, on a GPU. */
#ifndef SS_INTRINSICS_GPU_TRACE_H
#define SS_INTRINSICS_GPU_TRACE_H

SS_FN uint32_t sm_index(void) {
    uint32_t index;
    asm volatile("mov.u32 %0, %%smid;" : "=r"(index));
    return index;
}

/* Each SM counts for itself. */
SS_FN uint32_t sm_cycles(void) {
    uint32_t cycles;
    asm volatile("mov.u32 %0, %%clock;" : "=r"(cycles)::"memory");
    return cycles;
}

/* The same on every SM, but in steps of up to a microsecond. */
SS_FN uint32_t device_ns(void) {
    uint32_t ns;
    asm volatile("mov.u32 %0, %%globaltimer_lo;" : "=r"(ns));
    return ns;
}

/* A word that only the host reads. */
SS_FN void workspace_write_if(bool wanted, uint64_t address, uint32_t word) {
    output_write_if(wanted, address, &word, 4);
}

/* As mbarrier_test, but it never suspends the thread. */
SS_FN bool mbarrier_peek(uint32_t barrier, uint32_t parity) {
    uint32_t done;
    asm volatile("{.reg .pred p; mbarrier.test_wait.parity.shared.b64 p, [%1], %2; selp.u32 %0, 1, 0, p;}"
                 : "=r"(done)
                 : "r"(shared_address(barrier)), "r"(parity)
                 : "memory");
    return done != 0;
}

#endif
