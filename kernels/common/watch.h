/* A watched build logs each call of the user's operator or predicate, and the host then looks for values that the
 * caller never supplied. Without SS_WATCHED the hooks compile to nothing. */
#ifndef SS_WATCH_H
#define SS_WATCH_H

#include "intrinsics/intrinsics.h"

#ifdef SS_WATCHED

/* Calls beyond the log's room are only counted. */
SS_FN void watch_record(const void *record, uint32_t bytes) {
    const uint32_t stride = ss_round_up(bytes, 4);
    const uint64_t call = relaxed_increment(watch_log() + SS_WATCH_CALLS);
    const bool fits = call < relaxed_read(watch_log() + SS_WATCH_ROOM);
    uint32_t words[SS_WATCH_JOIN_ITEMS * 8] = {0};
    copy_bytes(words, record, bytes);
    SS_UNROLL
    for (uint32_t at = 0; at < stride; at += 4) {
        output_write_if(fits, watch_log() + SS_WATCH_RECORDS + call * stride + at, words + at / 4, 4);
    }
}

#define watch_items(Type, ...)                                                                                         \
    do {                                                                                                               \
        const Type watched[] = {__VA_ARGS__};                                                                          \
        watch_record(watched, sizeof watched);                                                                         \
    } while (false)

#else
#define watch_items(Type, ...)
#endif

#endif
