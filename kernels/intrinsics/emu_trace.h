/* The intrinsics that only a traced build needs, on the emulator; gpu_trace.h documents them. */
#ifndef SS_INTRINSICS_EMU_TRACE_H
#define SS_INTRINSICS_EMU_TRACE_H

SS_EMU_FN uint32_t sm_index(void) {
    return ss_host->block % SS_EMU_SM_COUNT;
}

/* Time is the order of events: each reading is one later than the last. */
SS_EMU_FN uint32_t sm_cycles(void) {
    return ++ss_host->ticks;
}

SS_EMU_FN uint32_t device_ns(void) {
    return ss_host->ticks + 1;
}

SS_EMU_FN void workspace_write_if(bool wanted, uint64_t address, uint32_t word) {
    if (wanted) {
        require(address >= ss_params->workspace && address + 4 <= ss_params->workspace + ss_params->workspace_bytes,
                "write outside the workspace");
        output_write_if(true, address, &word, 4);
    }
}

SS_EMU_FN bool mbarrier_peek(uint32_t barrier, uint32_t parity) {
    (void)shared_checked(barrier, 8, 8);
    return ss_host->mbarrier_peek(ss_host, barrier, parity);
}

#endif
