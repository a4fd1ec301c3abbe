#include "tuning/policy/geometry.h"

#include "kernels/layout.h"

enum { SECTOR_BYTES = 32, MOST_THREADS = 1024 };

/* With fewer, the further tiles' polls cost up to 8% on an H100. */
enum { LEAST_FITTED_WARPS = 8 };

static bool derive_lookback(SsShape shape, const LookbackPolicy *part, const SmLimits *limits, Geometry *geometry,
                            Error *error) {
    const bool transposes = part->load == ACCESS_WARP_TRANSPOSE || part->store == ACCESS_WARP_TRANSPOSE;
    geometry->block_threads = part->threads;
    geometry->shared_bytes = ss_block_layout(shape, transposes, part->grid == GRID_RESIDENT).bytes;
    if (part->grid == GRID_RESIDENT) { /* its tiles all publish at once, and are up to 7% faster with a sector each */
        geometry->resident_tiles = part->threads;
        geometry->state_bytes = MAX(geometry->state_bytes, SECTOR_BYTES);
    }
    return geometry->shared_bytes <= limits->shared_per_block ||
           FAIL(error, ERROR_INPUT, "a tile of %u items needs %s of shared memory, and sm_%u gives a block %s",
                geometry->tile_items, bytes_text(geometry->shared_bytes).text, limits->sm,
                bytes_text(limits->shared_per_block).text);
}

static bool derive_lookahead(SsShape shape, const LookaheadPolicy *part, const SmLimits *limits, Geometry *geometry,
                             Error *error) {
    if (limits->sm < SM_FIRST_ASYNC) {
        return FAIL(error, ERROR_INPUT,
                    "lookahead needs mbarriers and asynchronous copies, which sm_%u lacks (sm_%d on)", limits->sm,
                    SM_FIRST_ASYNC);
    }
    if (part->copy == COPY_BULK && limits->sm < SM_FIRST_BULK) {
        return FAIL(error, ERROR_INPUT, "copy=bulk needs sm_%d; use copy=async on sm_%u", SM_FIRST_BULK, limits->sm);
    }
    const Copy natural = limits->sm >= SM_FIRST_BULK ? COPY_BULK : COPY_ASYNC;
    geometry->copy = part->copy == COPY_AUTO ? natural : part->copy;
    geometry->block_threads = (2 * shape.warps + 2 + (shape.segmented ? SS_FINDERS : 0)) * SS_LANES;
    if (geometry->block_threads > MOST_THREADS) {
        return FAIL(error, ERROR_INPUT, "warps=%u leaves a block no room for the %d warps that find its segments",
                    shape.warps, SS_FINDERS);
    }
    geometry->stages = part->stages == STAGES_AUTO ? STAGES_MOST : part->stages;
    while (part->stages == STAGES_AUTO && geometry->stages > 2 &&
           ss_ring_layout(shape, geometry->stages).bytes > limits->shared_per_block) {
        --geometry->stages;
    }
    geometry->shared_bytes = ss_ring_layout(shape, geometry->stages).bytes;
    return geometry->shared_bytes <= limits->shared_per_block ||
           FAIL(error, ERROR_INPUT, "%u stages of %u items need %s of shared memory, and sm_%u gives a block %s",
                geometry->stages, geometry->tile_items, bytes_text(geometry->shared_bytes).text, limits->sm,
                bytes_text(limits->shared_per_block).text);
}

/* Totals are packed just as their keys are, so they must be as wide. */
uint32_t geometry_packed_bytes(const Problem *problem) {
    const uint32_t listed = problem_output_bytes(problem, 0);
    const uint32_t total = problem_output_bytes(problem, 1);
    const bool is_narrow = primitive_compacts(problem->primitive) && listed <= 2 && (total == 0 || total == listed);
    return is_narrow || primitive_deals(problem->primitive) ? listed : 0;
}

bool geometry_derive(const Problem *problem, const Policy *policy, const SmLimits *limits, Geometry *geometry,
                     Error *error) {
    const bool lookback = policy->algorithm == ALGORITHM_LOOKBACK;
    const uint32_t value_bytes = problem_value_bytes(problem);
    const uint32_t result_bytes = value_bytes != 0 ? type_info(problem_result_type(problem))->bytes : 0;
    const AccumulatorWords words = problem_accumulator_words(problem);
    const CarryShape carry = PRIMITIVES[problem->primitive]->carry(words.packed);
    const uint32_t held_words = PRIMITIVES[problem->primitive]->carry(words.held).prefix_words;
    const uint32_t payload_words =
        lookback ? carry.prefix_words : carry.aggregate_words; /* lookahead publishes no prefix */
    const SsShape shape = {problem_key_bytes(problem),
                           value_bytes,
                           lookback ? policy->lookback.threads / SS_LANES : policy->lookahead.warps,
                           lookback ? policy->lookback.items : policy->lookahead.items,
                           ss_round_up(4 * (held_words + 1), 2 * SS_VECTOR),
                           carry.lead_words,
                           primitive_array(problem->primitive, primitive_keys(problem->primitive))->history,
                           primitive_compacts(problem->primitive),
                           geometry_packed_bytes(problem),
                           result_bytes,
                           primitive_deals(problem->primitive),
                           primitive_has_segments(problem->primitive)};
    const uint32_t state_words = payload_words == 1 ? 1 : ss_round_up(payload_words, 2); /* moved in pairs */
    *geometry = (Geometry){.algorithm = policy->algorithm,
                           .warps = shape.warps,
                           .items = shape.items,
                           .tile_items = shape.warps * SS_LANES * shape.items,
                           .state_words = state_words,
                           .state_bytes = 8 * state_words,
                           .carry_slot = shape.carry_slot,
                           .lead_words = shape.lead_words};
    if (ss_mask_words(shape) != 0 && shape.items > KEYED_ITEMS_MOST) { /* a tile's heads are placed with 16 bits */
        return FAIL(error, ERROR_INPUT, "%s takes at most %d items per thread, not %u",
                    names_at(&PRIMITIVE_NAMES, problem->primitive), KEYED_ITEMS_MOST, shape.items);
    }
    return lookback ? derive_lookback(shape, &policy->lookback, limits, geometry, error)
                    : derive_lookahead(shape, &policy->lookahead, limits, geometry, error);
}

uint32_t geometry_vector_items(const Problem *problem) {
    const uint32_t widest = MAX(problem_key_bytes(problem), type_info(problem_wider_type(problem))->bytes);
    return SS_VECTOR / MIN(widest & (0 - widest), SS_VECTOR);
}

static uint64_t pieces(uint64_t whole, uint64_t piece) {
    return (whole + piece - 1) / piece;
}

static bool is_fitted(const Geometry *geometry) {
    return geometry->sm_count != 0 && geometry->resident_tiles != 0 && geometry->warps > LEAST_FITTED_WARPS;
}

/* A resident grid ends when its fullest SM does. So its blocks get the fewest warps that give no SM one more block,
 * and that still have a thread for each tile. A single tile exchanges nothing, so it stays one. */
Geometry geometry_fit(const Geometry *geometry, uint64_t n) {
    Geometry fitted = *geometry;
    if (is_fitted(geometry) && n <= (uint64_t)geometry->tile_items * geometry->resident_tiles) {
        const uint64_t tiles = pieces(n, geometry->tile_items);
        const uint64_t places = tiles <= 1 ? 1 : pieces(tiles, geometry->sm_count) * geometry->sm_count;
        const uint64_t chunks = pieces(n, (uint64_t)SS_LANES * geometry->items);
        uint64_t warps = MAX(pieces(chunks, places), LEAST_FITTED_WARPS);
        while (pieces(chunks, warps) > warps * SS_LANES) {
            ++warps;
        }
        fitted.block_threads = fitted.resident_tiles = (uint32_t)warps * SS_LANES;
        fitted.tile_items = fitted.block_threads * geometry->items;
    }
    fitted.sm_count = 0;
    return fitted;
}

uint64_t geometry_tiles(const Geometry *geometry, uint64_t n) {
    return pieces(n, geometry_fit(geometry, n).tile_items);
}

uint64_t geometry_grid(const Geometry *geometry, uint64_t n, uint32_t sm_count) {
    const uint64_t tiles = geometry_tiles(geometry, n);
    return geometry->algorithm == ALGORITHM_LOOKBACK ? tiles : MIN(tiles, sm_count);
}

uint64_t geometry_workspace_bytes(const Geometry *geometry, uint64_t n) {
    const uint64_t tiles = pieces(n, geometry->tile_items);
    const uint64_t least_tile = (uint64_t)LEAST_FITTED_WARPS * SS_LANES * geometry->items;
    const uint64_t most_fitted = is_fitted(geometry) ? MIN(pieces(n, least_tile), geometry->resident_tiles) : 0;
    return SS_WORKSPACE_STATES + MAX(tiles, most_fitted) * geometry->state_bytes;
}

uint32_t geometry_blocks_per_sm(const Geometry *geometry, const SmLimits *limits, uint32_t registers) {
    if (geometry->algorithm == ALGORITHM_LOOKAHEAD) {
        return 1;
    }
    const uint32_t reserved = limits->shared_per_sm - limits->shared_per_block;
    const uint32_t granule = limits->sm >= SM_FIRST_ASYNC ? 128 : 256;
    uint32_t blocks = MIN(limits->blocks_per_sm, limits->threads_per_sm / geometry->block_threads);
    blocks = MIN(blocks, limits->shared_per_sm / ss_round_up(geometry->shared_bytes + reserved, granule));
    if (registers > 0) { /* four files of 16384 registers, handed out to warps 256 at a time */
        const uint32_t warps = 4 * (16384 / ss_round_up(registers * SS_LANES, 256));
        blocks = MIN(blocks, warps / geometry->warps);
    }
    return blocks;
}
