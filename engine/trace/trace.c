#include "engine/trace/trace.h"

#include "tuning/problem/size.h"
#include "util/memory.h"

enum { MOST_SMS = 1024 };

/* A tile with the SM or the block that it belongs to, for sorting. */
typedef struct {
    uint64_t key; /* the owner in the high half, and the tile's order in it below; first, for size_ascending */
    uint32_t sm;
    TileTimes times;
} OwnedTile;

typedef struct {
    const Plan *plan;
    uint32_t tiles, blocks;
    const uint32_t *words;
    double ns_per_cycle;
    uint32_t first_ns;                /* when the launch's first block started */
    const uint32_t *firsts[MOST_SMS]; /* the record of each SM's first block */
} Records;

static uint64_t record_bytes(const Plan *plan, uint32_t sm_count) {
    return 4 * (geometry_tiles(&plan->geometry, plan->problem.n) * SS_TRACE_TILE_WORDS +
                geometry_grid(&plan->geometry, plan->problem.n, sm_count) * SS_TRACE_BLOCK_WORDS);
}

static uint64_t records_offset(const Plan *plan) {
    return ss_trace_offset(geometry_tiles(&plan->geometry, plan->problem.n), plan->geometry.state_bytes);
}

uint64_t trace_workspace_bytes(const Plan *plan, uint32_t sm_count) {
    return records_offset(plan) + record_bytes(plan, sm_count);
}

static const uint32_t *block_record(const Records *records, uint32_t block) {
    return records->words + (size_t)records->tiles * SS_TRACE_TILE_WORDS + (size_t)block * SS_TRACE_BLOCK_WORDS;
}

/* Both clocks wrap. */
static int32_t since(uint32_t later, uint32_t earlier) {
    return (int32_t)(later - earlier);
}

static void find_starts(Records *records) {
    records->first_ns = block_record(records, 0)[SS_TRACE_NS];
    for (uint32_t block = 0; block < records->blocks; ++block) {
        const uint32_t *const record = block_record(records, block);
        const uint32_t **const first = &records->firsts[record[SS_TRACE_SM] % MOST_SMS];
        if (*first == NULL || since(record[SS_TRACE_CYCLES], (*first)[SS_TRACE_CYCLES]) < 0) {
            *first = record;
        }
        if (since(record[SS_TRACE_NS], records->first_ns) < 0) {
            records->first_ns = record[SS_TRACE_NS];
        }
    }
}

static bool has_mark(Algorithm algorithm, SsMark mark) {
    const uint32_t of_lookahead =
        1U << SS_MARK_ISSUED | 1U << SS_MARK_MISSED | 1U << SS_MARK_PREFIXED | 1U << SS_MARK_SCANNED;
    const uint32_t lacking = algorithm == ALGORITHM_LOOKAHEAD ? 1U << SS_MARK_REDUCED : of_lookahead;
    return mark != SS_MARK_LANDED && (lacking >> mark & 1) == 0;
}

/* The count of stages that have landed stays in its mark's place, for date_landings. */
static bool read_tile(const Records *records, uint32_t index, OwnedTile *tile, Trace *trace) {
    const Algorithm algorithm = records->plan->policy.algorithm;
    const bool ahead = algorithm == ALGORITHM_LOOKAHEAD;
    const uint32_t *const record = records->words + (size_t)index * SS_TRACE_TILE_WORDS;
    const uint32_t owner = record[SS_TRACE_OWNER] - 1;
    if (owner >= records->blocks) {
        return false;
    }
    const uint32_t sm = block_record(records, ahead ? owner : index)[SS_TRACE_SM] % MOST_SMS;
    const uint32_t *const first = records->firsts[sm];
    *tile = (OwnedTile){0, sm, {ahead ? index : owner}};
    for (SsMark mark = 0; mark < SS_MARK_COUNT; ++mark) {
        const double ns = since(first[SS_TRACE_NS], records->first_ns) +
                          since(record[mark], first[SS_TRACE_CYCLES]) * records->ns_per_cycle;
        tile->times.at[mark] = has_mark(algorithm, mark) ? (uint32_t)MAX(ns, 0) : 0;
    }
    tile->times.at[SS_MARK_LANDED] = ahead ? record[SS_MARK_LANDED] : 0;
    tile->key = ahead ? (uint64_t)owner << 32 | index : (uint64_t)sm << 32 | tile->times.at[SS_MARK_BEGUN];
    trace->windows += record[SS_TRACE_WINDOWS];
    trace->polls += record[SS_TRACE_POLLS];
    return true;
}

/* A tile had landed by the first moment at which the reduce warps saw it so. */
static void date_landings(TileTimes *tiles, size_t count) {
    for (size_t i = count; i-- > 0;) {
        const size_t last = MIN(i + tiles[i].at[SS_MARK_LANDED], count - 1);
        for (size_t seen = i; seen <= last; ++seen) {
            tiles[seen].at[SS_MARK_LANDED] = MAX(tiles[i].at[SS_MARK_LOADED], tiles[seen].at[SS_MARK_ISSUED]);
        }
    }
}

/* A block takes the first slot that is free when it starts. Returns how many there are. */
static uint32_t seat_blocks(TileTimes *tiles, size_t count) {
    uint32_t free_at[TRACE_MOST_SLOTS] = {0};
    uint32_t slots = 0;
    for (TileTimes *tile = tiles; tile < tiles + count; ++tile) {
        while (tile->slot + 1 < TRACE_MOST_SLOTS && free_at[tile->slot] > tile->at[SS_MARK_BEGUN]) {
            ++tile->slot;
        }
        free_at[tile->slot] = tile->at[SS_MARK_WRITTEN];
        slots = MAX(slots, tile->slot + 1);
    }
    return slots;
}

static void group_by_owner(Trace *trace, const Plan *plan, const OwnedTile *owned) {
    const bool ahead = plan->policy.algorithm == ALGORITHM_LOOKAHEAD;
    for (size_t first = 0, end = 0; first < trace->tile_count; first = end) {
        for (; end < trace->tile_count && owned[end].key >> 32 == owned[first].key >> 32; ++end) {
            trace->tiles[end] = owned[end].times;
            trace->tiles[end].turn = (uint32_t)(end - first);
            trace->tiles[end].slot = ahead ? trace->tiles[end].turn % plan->geometry.stages : 0;
        }
        TileTimes *const tiles = trace->tiles + first;
        date_landings(tiles, end - first);
        const SmTrace sm = {plan->policy.algorithm, owned[first].sm,
                            ahead ? plan->geometry.stages : seat_blocks(tiles, end - first), end - first, tiles};
        LIST_PUSH(&trace->sms, sm);
    }
}

bool trace_read(Trace *trace, Device *device, const Plan *plan, const Workspace *workspace, double clock_mhz,
                Error *error) {
    const uint32_t sm_count = device->info.sm_count;
    uint32_t *const words = malloc(record_bytes(plan, sm_count));
    Records records = {plan, (uint32_t)geometry_tiles(&plan->geometry, plan->problem.n),
                       (uint32_t)geometry_grid(&plan->geometry, plan->problem.n, sm_count), words, 1000 / clock_mhz};
    OwnedTile *const owned = calloc(records.tiles, sizeof *owned);
    trace->tiles = calloc(records.tiles, sizeof *trace->tiles);
    trace->tile_count = records.tiles;
    bool ok = ((words != NULL && owned != NULL && trace->tiles != NULL) || FAIL_NO_MEMORY(error)) &&
              device->ops->download(device, words, workspace->address + records_offset(plan),
                                    record_bytes(plan, sm_count), error);
    if (ok) {
        find_starts(&records);
    }
    for (uint32_t i = 0; ok && i < records.tiles; ++i) {
        ok = read_tile(&records, i, &owned[i], trace) ||
             FAIL(error, ERROR_SOURCE, "the kernel left no record of a tile; its source may lack the trace_ hooks");
    }
    if (ok) {
        qsort(owned, records.tiles, sizeof *owned, size_ascending);
        group_by_owner(trace, plan, owned);
    }
    free(owned);
    free(words);
    return ok;
}

void trace_free(Trace *trace) {
    free(trace->tiles);
    list_free(&trace->sms);
    *trace = (Trace){0};
}
