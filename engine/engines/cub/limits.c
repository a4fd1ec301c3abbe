#include "engine/engines/cub/limits.h"

#include "tuning/problem/sm.h"

enum { MOST_THREADS = 1024, PORTABLE_SHARED_BYTES = 48 * 1024, COUNT_BYTES = 16 };

uint32_t cpp_accumulator_bytes(const Problem *problem) {
    if (problem_converts(problem) || problem->has_op_file) { /* CUB is given an operator of that type */
        return type_info(problem_accumulator(problem))->bytes;
    }
    const uint32_t bytes = type_info(problem->type)->bytes;
    return OPERATORS[problem->op].is_arithmetic && type_info(problem->type)->kind < KIND_FLOAT ? MAX(bytes, 4) : bytes;
}

/* A transposed tile passes through static shared memory, padded if a thread's items are a power of two above 4. */
static uint32_t padded_items(const LookbackPolicy *part) {
    const uint32_t tile = part->threads * part->items;
    return tile + (part->items > 4 && (part->items & (part->items - 1)) == 0 ? tile / 32 : 0);
}

/* A store keeps a count beside the tile. */
static uint32_t transposed_bytes(const CppCall *call, const LookbackPolicy *part) {
    const Problem *const problem = call->problem;
    const uint32_t loaded = padded_items(part) * MAX(call->accumulator_bytes, problem_key_bytes(problem));
    const uint32_t stored = padded_items(part) * call->accumulator_bytes + COUNT_BYTES;
    const bool stores = knob_applies(KNOB_STORE, problem->primitive) && part->store == ACCESS_WARP_TRANSPOSE;
    return MAX(part->load == ACCESS_WARP_TRANSPOSE ? loaded : 0, stores ? stored : 0);
}

/* Of a struct that holds a number and then a run's total. */
static uint32_t pair_bytes(const CppCall *call, uint32_t number_bytes) {
    const Problem *const problem = call->problem;
    const uint32_t total = problem_joins(problem) ? call->accumulator_bytes : problem_output_bytes(problem, 1);
    const uint32_t alignment = MAX(number_bytes, type_is_tuple(problem->type) ? type_alignment(problem->type) : total);
    return alignment + (total + alignment - 1) / alignment * alignment;
}

/* A compacting block uses one piece of shared memory for three things in turn: the transposed load, the block's scan
 * with each thread's first and last item, and the exchange that packs its results. */
static uint32_t compacting_bytes(const CppCall *call, const LookbackPolicy *part, const OwnValues *knobs) {
    enum { OFFSET_BYTES = 4, PREFIX_CARRIES = 4 };
    const Problem *const problem = call->problem;
    const bool by_turns = CUB_CALLS[problem->primitive].tile == CUB_TILE_BY_TURNS;
    const bool of_pairs = CUB_CALLS[problem->primitive].tile == CUB_TILE_OF_PAIRS;
    const uint32_t key = problem_output_bytes(problem, 0);
    const uint32_t item = by_turns ? MAX(key, problem_value_bytes(problem)) : key;
    const uint32_t tile = part->threads * part->items;
    const uint32_t carry = of_pairs ? pair_bytes(call, OFFSET_BYTES) : OFFSET_BYTES;
    const bool rakes = knobs->values[CUB_KNOB_SCAN_ALGORITHM] != CUB_KNOBS.rows[CUB_KNOB_SCAN_ALGORITHM].usual;
    const uint32_t warps = part->threads / 32;
    const uint32_t carries = rakes ? 32 * (warps > 2 ? warps | 1 : warps) : warps;
    const uint32_t loaded = part->load == ACCESS_WARP_TRANSPOSE ? padded_items(part) * item : 0;
    const uint32_t scanned = 2 * part->threads * key + (carries + PREFIX_CARRIES) * carry;
    const uint32_t exchanged = of_pairs ? (tile + 1) * pair_bytes(call, item) : tile * item;
    return MAX(loaded, MAX(scanned, exchanged));
}

static ShortText shared_text(uint32_t bytes) {
    return bytes < PORTABLE_SHARED_BYTES + 1024 ? short_printf("%u bytes", bytes) : bytes_text(bytes);
}

bool cub_keeps_tile(const CppCall *call, const CppBranch *branch, Error *error) {
    const LookbackPolicy *const part = &branch->policy.lookback;
    OwnValues knobs;
    if (branch->policy.algorithm != ALGORITHM_LOOKBACK ||
        CUB_CALLS[call->problem->primitive].tile == CUB_TILE_TRANSPOSED) {
        return true;
    }
    if (!own_knobs_parse(&CUB_KNOBS, branch->extra, &knobs, error)) {
        return false;
    }
    LookbackPolicy fitting = *part;
    while (fitting.items > 0 && compacting_bytes(call, &fitting, &knobs) > PORTABLE_SHARED_BYTES) {
        --fitting.items;
    }
    return fitting.items == part->items ||
           FAIL(error, ERROR_INPUT,
                "CUB cannot express items=%u with threads=%u: its tile would take %s of shared memory, and past 48 KiB "
                "CUB silently compiles 64 threads of 1 item; %s",
                part->items, part->threads, shared_text(compacting_bytes(call, part, &knobs)).text,
                fitting.items > 0 ? short_printf("items=%u fits", fitting.items).text : "take fewer threads");
}

static bool check_lookback(const CppCall *call, const LookbackPolicy *part, Error *error) {
    const Problem *const problem = call->problem;
    const CubCall *const cub = &CUB_CALLS[problem->primitive];
    if (cub->forbids_ldg && part->load_modifier == MODIFIER_LDG) {
        return FAIL(
            error, ERROR_INPUT,
            "CUB cannot express load_modifier=ldg for %s: a static assertion forbids it, since it may run in place",
            names_at(&PRIMITIVE_NAMES, problem->primitive));
    }
    if (cub->has_blocks_of_segments && (part->delay != DELAY_NONE || part->delay_ns != 0 || part->l2_write_ns != 0)) {
        return FAIL(error, ERROR_INPUT,
                    "CUB cannot express a delay for segmented_scan, where no block waits for another");
    }
    const uint32_t bytes = cub->tile == CUB_TILE_TRANSPOSED ? transposed_bytes(call, part) : 0;
    return bytes <= PORTABLE_SHARED_BYTES ||
           FAIL(error, ERROR_INPUT,
                "CUB cannot express items=%u with threads=%u: its transposed tile would take %s of shared memory, and "
                "has 48 KiB",
                part->items, part->threads, shared_text(bytes).text);
}

/* One stage must fit: the tile, a total for each thread and warp, and a little for barriers. */
static bool check_scan_lookahead(const CppCall *call, const LookaheadPolicy *part, Error *error) {
    enum { OVERHEAD_BYTES = 256 };
    const uint32_t bytes = 32 * part->warps * part->items * type_info(problem_wider_type(call->problem))->bytes +
                           33 * part->warps * call->accumulator_bytes + OVERHEAD_BYTES;
    return bytes <= PORTABLE_SHARED_BYTES ||
           FAIL(error, ERROR_INPUT,
                "CUB cannot express items=%u with warps=%u: one stage would take %s of shared memory, and has 48 KiB",
                part->items, part->warps, bytes_text(bytes).text);
}

/* The ring of positions must keep up with that of keys, a dense poll fit the usual one, and a lane's staged runs fit 64
 * bytes of registers. */
static bool check_rle_knobs(const CppCall *call, const LookaheadPolicy *part, const OwnValues *knobs, Error *error) {
    const int32_t *const value = knobs->values;
    const int32_t run_bytes = (int32_t)type_info(call->problem->type)->bytes + 4;
    CubKnobId wrong = CUB_KNOB_COUNT;
    const char *rule = "";
    if (2 * value[CUB_KNOB_POS_RING_STAGES] < value[CUB_KNOB_KEY_RING_STAGES]) {
        wrong = CUB_KNOB_POS_RING_STAGES;
        rule = "it must be at least half of key_ring_stages";
    } else if (value[CUB_KNOB_DENSE_POLL_ITEMS] > (int32_t)part->window) {
        wrong = CUB_KNOB_DENSE_POLL_ITEMS;
        rule = "it must not be above window";
    } else if ((value[CUB_KNOB_FLAG_STAGING] + 30) / 32 * run_bytes > 64) {
        wrong = CUB_KNOB_FLAG_STAGING;
        rule = "so many runs do not fit a warp's registers";
    }
    return wrong == CUB_KNOB_COUNT ||
           FAIL(error, ERROR_INPUT, "CUB cannot express %s=%d: %s", CUB_KNOBS.rows[wrong].name, value[wrong], rule);
}

static bool check_rle_lookahead(const CppBranch *branch, Error *error) {
    enum {
        MOST_ITEMS = 32,
        MOST_TILE_ITEMS = 10240,
        LEAST_WINDOW = 3
    }; /* two rings of 2-byte positions fit in 40 KiB */
    const LookaheadPolicy *const part = &branch->policy.lookahead;
    if (branch->sm < CUB_FIRST_RLE_LOOKAHEAD_SM) {
        return FAIL(error, ERROR_INPUT, "CUB cannot express algorithm=lookahead for rle on sm_%u: it needs sm_%d",
                    branch->sm, CUB_FIRST_RLE_LOOKAHEAD_SM);
    }
    if (part->items > MOST_ITEMS || 32 * part->warps * part->items > MOST_TILE_ITEMS) {
        return FAIL(error, ERROR_INPUT,
                    "CUB cannot express items=%u with warps=%u: its rle takes at most %d items a thread and %d a tile",
                    part->items, part->warps, MOST_ITEMS, MOST_TILE_ITEMS);
    }
    return part->window >= LEAST_WINDOW ||
           FAIL(error, ERROR_INPUT, "CUB cannot express window=%u: its rle needs at least %d", part->window,
                LEAST_WINDOW);
}

bool cub_can_run(const CppCall *call, const CppBranch *branch, Error *error) {
    const Primitive primitive = call->problem->primitive;
    const LookaheadPolicy *const part = &branch->policy.lookahead;
    OwnValues knobs;
    if (!own_knobs_parse(&CUB_KNOBS, branch->extra, &knobs, error)) {
        return false;
    }
    if (branch->policy.algorithm == ALGORITHM_LOOKBACK) {
        return check_lookback(call, &branch->policy.lookback, error) && cub_keeps_tile(call, branch, error);
    }
    const CubLookahead style = CUB_CALLS[primitive].lookahead;
    if (style == CUB_NO_LOOKAHEAD) {
        return FAIL(error, ERROR_INPUT, "CUB cannot express algorithm=lookahead: it has none for %s",
                    names_at(&PRIMITIVE_NAMES, primitive));
    }
    if (part->copy == COPY_ASYNC || branch->sm < SM_FIRST_BULK) {
        return FAIL(error, ERROR_INPUT, "CUB cannot express copy=async: its lookahead needs bulk copies, from sm_%d",
                    SM_FIRST_BULK);
    }
    if (part->stages != STAGES_AUTO) {
        return FAIL(error, ERROR_INPUT, "CUB cannot express stages=%u: it chooses the depth of its ring itself",
                    part->stages);
    }
    const uint32_t threads = (2 * part->warps + 3) * 32;
    if (threads > MOST_THREADS) {
        return FAIL(error, ERROR_INPUT,
                    "CUB cannot express warps=%u: its block would have %u threads, and %d is the most", part->warps,
                    threads, MOST_THREADS);
    }
    return style == CUB_SCAN_LOOKAHEAD
               ? check_scan_lookahead(call, part, error)
               : check_rle_lookahead(branch, error) && check_rle_knobs(call, part, &knobs, error);
}
