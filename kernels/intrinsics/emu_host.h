/* The services that the emulator (engine/emu) gives a kernel compiled for the CPU. */
#ifndef SS_EMU_HOST_H
#define SS_EMU_HOST_H

#include <stdbool.h>
#include <stdint.h>

enum { SS_EMU_SM_COUNT = 4 };

typedef struct SsEmuHost SsEmuHost;

/* Any call may run other threads before it returns. */
struct SsEmuHost {
    uint32_t thread, block, blocks; /* of the running thread */
    uint8_t *shared;
    uint32_t shared_bytes;

    /* Waits for the whole warp and returns what each lane gave. */
    const uint32_t *(*exchange)(SsEmuHost *host, uint32_t value);
    /* `threads` 0 stands for the whole block. */
    void (*barrier)(SsEmuHost *host, uint32_t id, uint32_t threads);
    void (*maybe_yield)(SsEmuHost *host);
    void (*poll_failed)(SsEmuHost *host);
    void (*published)(SsEmuHost *host);
    void (*mbarrier_init)(SsEmuHost *host, uint32_t barrier, uint32_t arrivals);
    void (*mbarrier_arrive)(SsEmuHost *host, uint32_t barrier);
    void (*mbarrier_wait)(SsEmuHost *host, uint32_t barrier, uint32_t parity);
    void (*async_load)(SsEmuHost *host, uint32_t offset, const void *from);
    void (*async_arrive)(SsEmuHost *host, uint32_t barrier);
    void (*async_wait)(SsEmuHost *host);
    void (*bulk_load)(SsEmuHost *host, uint32_t offset, const void *from, uint32_t bytes, uint32_t barrier);
    void (*bulk_store)(SsEmuHost *host, void *to, uint32_t offset, uint32_t bytes);
    void (*bulk_store_wait)(SsEmuHost *host);
    /* Ends the launch; it does not return. */
    void (*fault)(SsEmuHost *host, const char *what);
    /* Returns once no other thread can run. */
    void (*await_idle)(SsEmuHost *host);
    bool (*mbarrier_peek)(SsEmuHost *host, uint32_t barrier, uint32_t parity);
    uint32_t ticks;
};

#endif
