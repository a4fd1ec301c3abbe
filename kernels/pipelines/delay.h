/* How long lookback sleeps between polls. docs/policies.md describes each schedule. */
#ifndef SS_DELAY_H
#define SS_DELAY_H

#include "intrinsics/intrinsics.h"

#define SS_DELAY_GROWS                                                                                                 \
    (SS_DELAY == SS_DELAY_EXPONENTIAL_BACKOFF || SS_DELAY == SS_DELAY_EXPONENTIAL_BACKOFF_JITTER ||                    \
     SS_DELAY == SS_DELAY_EXPONENTIAL_BACKOFF_JITTER_WINDOW)
#define SS_DELAY_SHRINKS                                                                                               \
    (SS_DELAY == SS_DELAY_EXPONENTIAL_BACKON || SS_DELAY == SS_DELAY_EXPONENTIAL_BACKON_JITTER ||                      \
     SS_DELAY == SS_DELAY_EXPONENTIAL_BACKON_JITTER_WINDOW)

enum {
    SS_SMALL_GRID = 500,       /* below this many blocks, the constant schedules do not sleep */
    SS_LONGEST_SLEEP = 1 << 20 /* the hardware's limit, about a millisecond */
};

typedef struct {
    uint32_t start_ns; /* for the next window */
    uint32_t ns;       /* for the next poll */
    uint32_t random;
} Delay;

SS_FN void delay_sleep(uint32_t ns) {
    if (ns != 0 && (SS_DELAY_GROWS || SS_DELAY_SHRINKS || block_count() >= SS_SMALL_GRID)) {
        sleep_ns(ns);
    }
}

/* Waits once, for the neighbours' aggregates to reach L2. */
SS_FN Delay delay_begin(const SsParams *params, uint32_t tile) {
    const Delay delay = {params->delay_ns, 0, tile};
    delay_sleep(params->l2_write_ns);
    return delay;
}

SS_FN void delay_open_window(Delay *delay) {
    delay->ns = delay->start_ns;
    delay->start_ns /= SS_DELAY_SHRINKS ? 2 : 1;
}

SS_FN uint32_t delay_between(Delay *delay, uint32_t low, uint32_t high) {
    delay->random = delay->random * 1664525U + 1013904223U;
    return low + (uint32_t)((uint64_t)delay->random * (high - low + 1) >> 32);
}

SS_FN void delay_before_next_poll(Delay *delay) {
    const uint32_t ns = delay->ns;
    switch (SS_DELAY) {
    case SS_DELAY_NO_DELAY:
        break;
    case SS_DELAY_REDUCE_BY_KEY:
        delay_sleep(SS_SM == 80 ? ns : 0);
        break;
    case SS_DELAY_EXPONENTIAL_BACKOFF_JITTER:
    case SS_DELAY_EXPONENTIAL_BACKON_JITTER:
        delay_sleep(delay_between(delay, 0, ns));
        break;
    case SS_DELAY_EXPONENTIAL_BACKOFF_JITTER_WINDOW:
        delay_sleep(delay_between(delay, ns, 2 * ns));
        break;
    case SS_DELAY_EXPONENTIAL_BACKON_JITTER_WINDOW:
        delay_sleep(delay_between(delay, ns / 2, ns));
        break;
    default:
        delay_sleep(ns);
    }
    delay->ns = SS_DELAY_GROWS ? ss_min(2 * ns, SS_LONGEST_SLEEP) : ns / (SS_DELAY_SHRINKS ? 2 : 1);
}

#endif
