/* The services that the emulator (engine/emu) gives a kernel compiled for the CPU. */
#ifndef SS_EMU_HOST_H
#define SS_EMU_HOST_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { SS_EMU_SM_COUNT = 4 };

typedef enum { SS_EMU_BLOCK, SS_EMU_DEVICE, SS_EMU_SCOPES } SsEmuScope;

/* What a warp's lanes gave. */
typedef struct {
    uint32_t values[32];
    uint32_t odd_lanes, sum, max;
} SsEmuExchange;

typedef struct SsEmuHost SsEmuHost;

/* Any call may run other threads before it returns. */
struct SsEmuHost {
    uint32_t thread, block; /* that is running */
    uint32_t threads, blocks;
    uint8_t *shared;
    uint32_t shared_bytes;

    bool tracks;                            /* whether races are looked for */
    uintptr_t private_start, private_bytes; /* the threads' stacks, and the launch's parameters */
    const void *frame;                      /* of the caller of a service that touches memory, to find its line by */
    const void *kernel_return;              /* where the outermost frame returns to */

    /* Waits for the whole warp. As on a GPU, that orders no access. */
    const SsEmuExchange *(*exchange)(SsEmuHost *host, uint32_t value);
    void (*warp_sync)(SsEmuHost *host);
    /* `threads` 0 stands for the whole block. */
    void (*barrier)(SsEmuHost *host, uint32_t id, uint32_t threads);
    void (*maybe_yield)(SsEmuHost *host);
    void (*poll_failed)(SsEmuHost *host);
    /* Tells of a plain access, which the caller makes. */
    void (*access)(SsEmuHost *host, const void *start, size_t bytes, bool writes);
    /* The same for a word of shared memory that it updates atomically. */
    void (*shared_update)(SsEmuHost *host, const uint32_t *word);
    uint64_t (*relaxed_read)(SsEmuHost *host, const uint64_t *word, SsEmuScope scope);
    void (*relaxed_write)(SsEmuHost *host, uint64_t *word, uint64_t value, SsEmuScope scope);
    uint64_t (*relaxed_increment)(SsEmuHost *host, uint64_t *word, SsEmuScope scope);
    /* Any fence acquires and releases. */
    void (*fence)(SsEmuHost *host, SsEmuScope scope, bool sequentially_consistent);
    void (*proxy_fence)(SsEmuHost *host);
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
    /* The C library's memmove and memset, whose names emu_hooks.h takes. */
    void *(*move)(void *to, const void *from, size_t bytes);
    void *(*fill)(void *to, int byte, size_t bytes);
    uint32_t ticks;
};

#endif
