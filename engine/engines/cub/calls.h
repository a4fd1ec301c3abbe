/* What we know of each of CUB's calls, and the knobs that only its kernels have. */
#ifndef ENGINE_ENGINES_CUB_CALLS_H
#define ENGINE_ENGINES_CUB_CALLS_H

#include "tuning/policy/own_knobs.h"

typedef enum { CUB_NO_LOOKAHEAD, CUB_SCAN_LOOKAHEAD, CUB_RLE_LOOKAHEAD } CubLookahead;

/* What a tile of CUB's lookback must fit into 48 KiB of shared memory. */
typedef enum {
    CUB_TILE_TRANSPOSED, /* its items, if they are transposed */
    CUB_TILE_EXCHANGED,  /* its items, in any case; CUB compiles a larger tile as 64 threads of 1 item */
    CUB_TILE_OF_PAIRS,   /* a key and a total for each item; likewise */
    CUB_TILE_BY_TURNS,   /* its keys, and then its values; likewise */
} CubTile;

typedef struct {
    const char *header; /* in kernels/: it instantiates the call, and names the selector that the call asks */
    const char *policy_type, *algorithm_type; /* the second is NULL if a policy is just a lookback's members */
    uint32_t first_large_version;             /* of CCCL, for 2^31 items or more */
    CubTile tile;
    CubLookahead lookahead;
    bool scales_items; /* a variant's name counts 4-byte items, and its tile is cut to fit 48 KiB */
    bool signed_offsets;
    uint32_t first_inclusive_init_version; /* UINT32_MAX if none takes an initial value with an inclusive result */
    uint32_t first_deterministic_version;  /* that can be asked for a float sum with the same bits; 0 if none can */
    const char *public_header;             /* in cub/device, without .cuh */
    bool forbids_ldg;
    bool reports_last_key;               /* of a run, where we report the first */
    bool has_time_slicing, has_prefetch; /* those knobs */
    bool has_blocks_of_segments;         /* none waits for another, so it has no delays */
    bool tuned_as_select;                /* its tuning file is select's, and has select's types */
} CubCall;

/* A primitive's call has that primitive's number. */
extern const CubCall CUB_CALLS[PRIMITIVE_COUNT];

typedef enum {
    CUB_KNOB_SCAN_ALGORITHM,
    CUB_KNOB_LOOKAHEAD_STAGES,
    CUB_KNOB_BLOCK_IDX_STAGES,
    CUB_KNOB_KEY_RING_STAGES,
    CUB_KNOB_POS_RING_STAGES,
    CUB_KNOB_DENSE_POLL_ITEMS,
    CUB_KNOB_DENSE_MODE_RUNS,
    CUB_KNOB_FLAG_STAGING,
    CUB_KNOB_TIME_SLICING,
    CUB_KNOB_PREFETCH,
    CUB_KNOB_MAX_SEGMENTS,
    CUB_KNOB_COUNT
} CubKnobId;

extern const OwnKnobs CUB_KNOBS;

/* Of the kernel that has the knob; CUB_NO_LOOKAHEAD for a lookback. */
CubLookahead cub_knob_style(uint32_t id);

#endif
