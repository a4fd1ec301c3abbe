#include "engine/engines/cub/calls.h"

const CubCall CUB_CALLS[PRIMITIVE_COUNT] = {
    [PRIMITIVE_SCAN] = {"cub_calls/scan.h", "ScanPolicy", "ScanAlgorithm", 2008000, .lookahead = CUB_SCAN_LOOKAHEAD,
                        .scales_items = true, .first_inclusive_init_version = 2007000,
                        .first_deterministic_version = 3005000, .forbids_ldg = true, .public_header = "device_scan"},
    [PRIMITIVE_SCAN_BY_KEY] = {"cub_calls/scan_by_key.h", "ScanByKeyPolicy", "ScanByKeyAlgorithm", 2008000,
                               .first_inclusive_init_version = UINT32_MAX, .public_header = "device_scan"},
    [PRIMITIVE_RLE] = {"cub_calls/rle.h", "RleEncodePolicy", "RleAlgorithm", 3005000, CUB_TILE_OF_PAIRS,
                       CUB_RLE_LOOKAHEAD, .signed_offsets = true, .reports_last_key = true,
                       .public_header = "device_run_length_encode"},
    [PRIMITIVE_UNIQUE] = {"cub_calls/unique.h", "SelectPolicy", "SelectAlgorithm", 2008000, CUB_TILE_EXCHANGED,
                          .signed_offsets = true, .has_prefetch = true, .public_header = "device_select"},
    [PRIMITIVE_SELECT] = {"cub_calls/select.h", "SelectPolicy", "SelectAlgorithm", 2008000, CUB_TILE_EXCHANGED,
                          .signed_offsets = true, .has_prefetch = true, .public_header = "device_select"},
    [PRIMITIVE_PARTITION] = {"cub_calls/partition.h", "PartitionPolicy", "PartitionAlgorithm", 2008000,
                             CUB_TILE_EXCHANGED, .signed_offsets = true, .tuned_as_select = true,
                             .public_header = "device_partition"},
    [PRIMITIVE_REDUCE_BY_KEY] = {"cub_calls/reduce_by_key.h", "ReduceByKeyPolicy", "ReduceByKeyAlgorithm", 3005000,
                                 CUB_TILE_OF_PAIRS, .reports_last_key = true, .public_header = "device_reduce"},
    [PRIMITIVE_NON_TRIVIAL_RUNS] = {"cub_calls/non_trivial_runs.h", "RleNonTrivialRunsPolicy",
                                    "RleNonTrivialRunsAlgorithm", 3005000, .signed_offsets = true,
                                    .has_time_slicing = true, .public_header = "device_run_length_encode"},
    [PRIMITIVE_UNIQUE_BY_KEY] = {"cub_calls/unique_by_key.h", "UniqueByKeyPolicy", NULL, 2008000, CUB_TILE_BY_TURNS,
                                 .public_header = "device_select"},
    [PRIMITIVE_SEGMENTED_SCAN] = {"cub_calls/segmented_scan.h", "SegmentedScanPolicy", NULL, 2008000,
                                  .signed_offsets = true, .has_blocks_of_segments = true,
                                  .public_header = "device_segmented_scan"},
    [PRIMITIVE_THREE_WAY_PARTITION] = {"cub_calls/three_way_partition.h", "ThreeWayPartitionPolicy",
                                       "ThreeWayPartitionAlgorithm", 2008000, CUB_TILE_EXCHANGED,
                                       .signed_offsets = true, .public_header = "device_partition"},
};

static const char *const scans[] = {"warp_scans", "raking", "raking_memoize"};
static const Names scan_names = NAMES_OF("scan_algorithm", scans);
static const char *const prefetches[] = {"none", "l2", "l1", "bulk_l2"};
static const Names prefetch_names = NAMES_OF("_load_prefetch", prefetches);

/* The usual values are CUB's defaults. A lookahead scan's stages count down from the ring's depth unless positive. */
static const OwnKnob knobs[CUB_KNOB_COUNT] = {
    [CUB_KNOB_SCAN_ALGORITHM] = {"scan_algorithm", 0, 0, 2, 1, &scan_names},
    [CUB_KNOB_LOOKAHEAD_STAGES] = {"lookahead_stages", 2, -64, 64, 1},
    [CUB_KNOB_BLOCK_IDX_STAGES] = {"block_idx_stages", -1, -64, 64, 1},
    [CUB_KNOB_KEY_RING_STAGES] = {"key_ring_stages", 5, 1, 64, 1},
    [CUB_KNOB_POS_RING_STAGES] = {"pos_ring_stages", 3, 1, 64, 1},
    [CUB_KNOB_DENSE_POLL_ITEMS] = {"dense_poll_items_per_thread", 3, 1, 64, 1},
    [CUB_KNOB_DENSE_MODE_RUNS] = {"dense_mode_runs_per_tile", 128, 0, 1000000, 64},
    [CUB_KNOB_FLAG_STAGING] = {"flag_staging_threshold", 32, 0, 1000000, 16},
    [CUB_KNOB_TIME_SLICING] = {"store_with_time_slicing", 0, 0, 1, 1},
    [CUB_KNOB_PREFETCH] = {"_load_prefetch", 0, 0, 3, 1, &prefetch_names},
    [CUB_KNOB_MAX_SEGMENTS] = {"max_segments_per_block", 512, 1, 512, 511},
};
_Static_assert((int32_t)CUB_KNOB_COUNT <= (int32_t)OWN_KNOBS_MOST, "a policy has room for each");

CubLookahead cub_knob_style(uint32_t id) {
    if (id == CUB_KNOB_LOOKAHEAD_STAGES || id == CUB_KNOB_BLOCK_IDX_STAGES) {
        return CUB_SCAN_LOOKAHEAD;
    }
    return id >= CUB_KNOB_KEY_RING_STAGES && id <= CUB_KNOB_FLAG_STAGING ? CUB_RLE_LOOKAHEAD : CUB_NO_LOOKAHEAD;
}

static bool applies(uint32_t id, Primitive primitive, Algorithm algorithm) {
    const CubCall *const call = &CUB_CALLS[primitive];
    if ((id == CUB_KNOB_TIME_SLICING && !call->has_time_slicing) || (id == CUB_KNOB_PREFETCH && !call->has_prefetch) ||
        (id == CUB_KNOB_MAX_SEGMENTS && !call->has_blocks_of_segments)) {
        return false;
    }
    return cub_knob_style(id) == CUB_NO_LOOKAHEAD
               ? algorithm == ALGORITHM_LOOKBACK
               : algorithm == ALGORITHM_LOOKAHEAD && cub_knob_style(id) == call->lookahead;
}

const OwnKnobs CUB_KNOBS = {"CUB", knobs, CUB_KNOB_COUNT, applies};
