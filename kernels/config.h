/* Names for the values of the macros that specialise a kernel, and what follows from them.
 * engine/compile/kernel_spec.c defines the macros themselves. */
#ifndef SS_CONFIG_H
#define SS_CONFIG_H

#include "layout.h"

/* SS_KEY_KIND, SS_VALUE_KIND, SS_RESULT_KIND, SS_CONVERTS_TO */
#define SS_KIND_UNSIGNED 1
#define SS_KIND_SIGNED 2
#define SS_KIND_FLOAT 3
#define SS_KIND_BFLOAT 4
#define SS_KIND_FLAG 5
#define SS_KIND_COMPOUND 6

/* SS_LOAD, SS_STORE */
#define SS_ACCESS_DIRECT 1
#define SS_ACCESS_WARP_TRANSPOSE 2

/* SS_MODIFIER */
#define SS_MODIFIER_DEFAULT 1
#define SS_MODIFIER_CA 2
#define SS_MODIFIER_LDG 3

/* SS_GRID */
#define SS_GRID_TICKETED 1
#define SS_GRID_RESIDENT 2

/* SS_COPY */
#define SS_COPY_BULK 1
#define SS_COPY_ASYNC 2

/* SS_DELAY */
#define SS_DELAY_NO_DELAY 1
#define SS_DELAY_FIXED_DELAY 2
#define SS_DELAY_EXPONENTIAL_BACKOFF 3
#define SS_DELAY_EXPONENTIAL_BACKOFF_JITTER 4
#define SS_DELAY_EXPONENTIAL_BACKOFF_JITTER_WINDOW 5
#define SS_DELAY_EXPONENTIAL_BACKON_JITTER_WINDOW 6
#define SS_DELAY_EXPONENTIAL_BACKON_JITTER 7
#define SS_DELAY_EXPONENTIAL_BACKON 8
#define SS_DELAY_REDUCE_BY_KEY 9

/* Results are the values' own size and alignment, unless the host says otherwise. */
#ifndef SS_VALUE_ALIGN
#define SS_VALUE_ALIGN SS_VALUE_BYTES
#endif
#ifdef SS_CONVERTS_TO
#define SS_RESULT_ALIGN SS_RESULT_BYTES
#else
#define SS_RESULT_BYTES SS_VALUE_BYTES
#define SS_RESULT_ALIGN SS_VALUE_ALIGN
#endif

#define SS_KEYED (SS_KEY_BYTES != 0)
#define SS_VALUED (SS_VALUE_BYTES != 0)

#ifndef SS_OFFSET_BYTES
#define SS_OFFSET_BYTES 0
#endif
#define SS_SEGMENTED (SS_OFFSET_BYTES != 0)

#ifdef SS_WHERE_SECOND
#define SS_DEALS 1
#else
#define SS_DEALS 0
#endif

/* Values are joined by an operator, or else listed as they are. A thread needs them to join or to test them. */
#ifdef SS_OPERATOR
#define SS_JOINS 1
#else
#define SS_JOINS 0
#endif
#ifdef SS_WHERE
#define SS_READS_VALUES 1
#else
#define SS_READS_VALUES SS_JOINS
#endif
#define SS_LISTS_VALUES (SS_VALUED && !SS_JOINS && SS_KEY_HISTORY == 0)
#define SS_LISTS_PAIRS (SS_VALUED && !SS_JOINS && SS_KEY_HISTORY != 0) /* a head's value goes beside its key */
#define SS_PACKS (SS_PACKED_BYTES != 0)

enum {
    SS_WARP_ITEMS = SS_LANES * SS_ITEMS,
    SS_TILE_ITEMS = SS_WARPS * SS_WARP_ITEMS,
    SS_THREAD_KEY_BYTES = SS_ITEMS * SS_KEY_BYTES,
    SS_THREAD_VALUE_BYTES = SS_ITEMS * SS_VALUE_BYTES,
    SS_THREAD_RESULT_BYTES = SS_ITEMS * SS_RESULT_BYTES,
    SS_RESULT_WORDS = (SS_THREAD_RESULT_BYTES + 3) / 4,
    SS_KEY_WORDS = (SS_THREAD_KEY_BYTES + 3) / 4,
    SS_VALUE_WORDS = (SS_THREAD_VALUE_BYTES + 3) / 4,
    SS_MOST_WORDS = SS_KEY_WORDS > SS_VALUE_WORDS ? SS_KEY_WORDS : SS_VALUE_WORDS
};

SS_FN uint64_t keys_address(const SsParams *params) { /* or the flags' */
    return params->keys;
}

SS_FN uint64_t values_address(const SsParams *params) {
    return params->values;
}

SS_FN uint64_t output_address(const SsParams *params, uint32_t number) {
    return params->outputs[number];
}

SS_FN uint64_t count_address(const SsParams *params) {
    return params->count;
}

SS_FN SsShape shape(void) {
    const SsShape result = {SS_KEY_BYTES,    SS_VALUE_BYTES,  SS_WARPS,       SS_ITEMS,
                            SS_CARRY_SLOT,   SS_LEAD_WORDS,   SS_KEY_HISTORY, SS_COMPACTS,
                            SS_PACKED_BYTES, SS_RESULT_BYTES, SS_DEALS,       SS_SEGMENTED};
    return result;
}

#endif
