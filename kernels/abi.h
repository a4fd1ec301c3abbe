/* What the host and the kernels agree on: launch parameters and the workspace's format. */
#ifndef SS_ABI_H
#define SS_ABI_H

#ifdef __CUDACC_RTC__
typedef signed char int8_t;
typedef short int16_t;
typedef int int32_t;
typedef long long int64_t;
typedef unsigned char uint8_t;
typedef unsigned short uint16_t;
typedef unsigned int uint32_t;
typedef unsigned long long uint64_t;
#define SS_FN static __device__ __forceinline__
#define SS_STATIC_ASSERT static_assert
#else
#include <stdbool.h>
#include <stdint.h>
#define SS_FN static inline
#define SS_STATIC_ASSERT _Static_assert
#endif

/* Device addresses are integers: most of what a kernel does with one is alignment arithmetic. */
typedef struct {
    /* The arrays that the pipelines themselves use, or 0. The assembler's choice of registers depends on their places.
     */
    union {
        uint64_t keys, offsets, third_output;
    };
    uint64_t values, outputs[2];
    union {
        uint64_t count;
        uint64_t segments; /* how many the offsets start */
    };
    uint64_t workspace;
    uint64_t n;
    union {
        uint64_t longest_run; /* a longer run, or a larger offset, makes the run count -1; at least a warp's items */
        uint64_t row_items;   /* of each segment, in place of offsets; or 0 */
    };
    uint32_t init[4]; /* the initial value's first 16 bytes */
    uint32_t tiles;
    uint8_t inclusive;
    uint8_t resident;   /* every block is: see pipelines/resident.h. A device that cannot promise that clears it */
    uint8_t holds_back; /* this and `hidden_from` force rare paths (pipelines/rare_path.h) */
    uint32_t delay_ns;
    uint32_t l2_write_ns;
    uint32_t hidden_from; /* or SS_NO_TILE */
    uint32_t patience;    /* how many ticks a spin may last when `alarm` is set. A narrower one would take a register */
    uint64_t alarm;       /* a host-visible word that receives an SsWait; 0 leaves spins unbounded */
    /* An ordinary launch reads no further. One more line of the constant cache would cost it 0.2 us. */
    uint64_t workspace_bytes;
    uint32_t has_init; /* only common/optional.h's operators look */
    uint32_t init_rest[4];
    uint64_t arrays[8]; /* all of them, in the order of the primitive's row: its header finds any further ones here */
    uint64_t watch;     /* a watched build's log */
    uint64_t apart;     /* the SsApart of such a build */
} SsParams;

/* Byte offsets in that log. Each call of the user's code adds a record, which is padded to whole words. */
enum { SS_WATCH_CALLS = 0, SS_WATCH_ROOM = 8 /* for this many records */, SS_WATCH_RECORDS = 16 };

/* The items of an operator's record. A predicate's has only its operand. */
enum { SS_WATCH_EARLIER, SS_WATCH_LATER, SS_WATCH_RESULT, SS_WATCH_IDENTITY, SS_WATCH_JOIN_ITEMS };

enum { SS_TICK_SHIFT = 26 }; /* a tick is 2^26 ns, or 67 ms */

enum { SS_DEEP_COPY_VECTORS = 8 }; /* that each thread of the deep copy has in flight */

enum { SS_LATE_TILE = 2 }; /* the one that a rare path holds back */

#define SS_NO_TILE 0xffffffffU

/* What a thread was waiting for when its patience ran out. */
typedef enum {
    SS_WAIT_TICKETED = 1,
    SS_WAIT_LOADED,
    SS_WAIT_REDUCED,
    SS_WAIT_PREFIXED,
    SS_WAIT_FREE,
    SS_WAIT_TILE_STATE,
    SS_WAIT_END
} SsWait;

/* The tag in the high half of each word of a tile state. */
enum { SS_TAG_PREFIX = 1, SS_TAG_FLAG = 2, SS_TAG_EPOCH_SHIFT = 2 };

/* Byte offsets in a workspace. All zeros is a valid, fresh one. */
enum {
    SS_WORKSPACE_TICKET = 0,     /* the previous launch's epoch << 32 | the next ticket */
    SS_WORKSPACE_FINISHED = 128, /* blocks that have left the launch with the last epoch */
    SS_WORKSPACE_OVERFLOW = 136, /* the epoch of the latest launch that met a run too long */
    SS_WORKSPACE_WALKED = 144,   /* rare paths: how many tiles lookahead's last tile joined */
    SS_WORKSPACE_DRAWN = 152,    /* rare paths: the ticket counter at the moment when the late tile started */
    SS_WORKSPACE_SEEN = 160,     /* rare paths: in a resident grid, the next tile's state at that moment */
    SS_WORKSPACE_STATES = 256,
    SS_LAST_EPOCH = (1 << 30) - 1
};

#endif
