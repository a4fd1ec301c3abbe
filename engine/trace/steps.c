#include "engine/trace/trace.h"

static const char *const TRACK_NAMES[TRACK_COUNT] = {"producer", "lookahead", "reduce", "output", "stage", "block"};

const Step STEPS[] = {
    {TRACK_PRODUCER, DOING_STAGE, SS_MARK_BEGUN, COLUMN_PRODUCER_WAIT_STAGE, "waits for a free stage"},
    {TRACK_PRODUCER, DOING_TICKET, SS_MARK_TICKETED, COLUMN_PRODUCER_WAIT_TICKET, "waits for a ticket"},
    {TRACK_PRODUCER, DOING_WORK, SS_MARK_ISSUED, COLUMN_PRODUCER_WORK, "starts loads"},
    {TRACK_LOOKAHEAD, DOING_TICKET, SS_MARK_TICKETED, COLUMN_LOOKAHEAD_WAIT_TICKET, "waits for a ticket"},
    {TRACK_LOOKAHEAD, DOING_PREFIX, SS_MARK_MISSED, COLUMN_LOOKAHEAD_WAIT_TILES, "waits for earlier tiles"},
    {TRACK_LOOKAHEAD, DOING_WORK, SS_MARK_FOLDED, COLUMN_LOOKAHEAD_WORK, "folds"},
    {TRACK_REDUCE, DOING_LOAD, SS_MARK_LOADED, COLUMN_REDUCE_WAIT_LOAD, "waits for the load"},
    {TRACK_REDUCE, DOING_WORK, SS_MARK_GATHERED, COLUMN_REDUCE_WORK, "reduces"},
    {TRACK_OUTPUT, DOING_LOAD, SS_MARK_LANDED, COLUMN_OUTPUT_WAIT_LOAD, "waits for the load"},
    {TRACK_OUTPUT, DOING_WARPS, SS_MARK_GATHERED, COLUMN_OUTPUT_WAIT_REDUCE, "waits for the reduce warps"},
    {TRACK_OUTPUT, DOING_PREFIX, SS_MARK_FOLDED, COLUMN_OUTPUT_WAIT_PREFIX, "waits for the prefix"},
    {TRACK_OUTPUT, DOING_WORK, SS_MARK_SCANNED, COLUMN_OUTPUT_WORK, "scans or compacts"},
    {TRACK_OUTPUT, DOING_STORE, SS_MARK_WRITTEN, COLUMN_OUTPUT_WAIT_STORE, "waits for its stores"},
    {TRACK_STAGE, DOING_TICKET, SS_MARK_TICKETED, COLUMN_TILE_WAIT_TICKET, "waits for a ticket"},
    {TRACK_STAGE, DOING_LOAD, SS_MARK_LANDED, COLUMN_TILE_WAIT_LOAD, "waits for the load"},
    {TRACK_STAGE, DOING_WARPS, SS_MARK_LOADED, COLUMN_TILE_WAIT_WARPS, "waits for the reduce warps"},
    {TRACK_STAGE, DOING_WORK, SS_MARK_GATHERED, COLUMN_TILE_WORK, "is reduced"},
    {TRACK_STAGE, DOING_PREFIX, SS_MARK_FOLDED, COLUMN_TILE_WAIT_PREFIX, "waits for the prefix"},
    {TRACK_STAGE, DOING_WARPS, SS_MARK_PREFIXED, COLUMN_TILE_WAIT_WARPS, "waits for the output warps"},
    {TRACK_STAGE, DOING_WORK, SS_MARK_SCANNED, COLUMN_TILE_WORK, "is scanned or compacted"},
    {TRACK_STAGE, DOING_STORE, SS_MARK_WRITTEN, COLUMN_TILE_WAIT_STORE, "waits for its stores"},
    {TRACK_BLOCK, DOING_TICKET, SS_MARK_TICKETED, COLUMN_TILE_WAIT_TICKET, "waits for a ticket"},
    {TRACK_BLOCK, DOING_LOAD, SS_MARK_LOADED, COLUMN_TILE_WAIT_LOAD, "waits for the load"},
    {TRACK_BLOCK, DOING_WORK, SS_MARK_REDUCED, COLUMN_TILE_WORK, "reduces"},
    {TRACK_BLOCK, DOING_WARPS, SS_MARK_GATHERED, COLUMN_TILE_WAIT_WARPS, "waits for its other warps"},
    {TRACK_BLOCK, DOING_PREFIX, SS_MARK_FOLDED, COLUMN_TILE_WAIT_PREFIX, "waits for the prefix"},
    {TRACK_BLOCK, DOING_WORK, SS_MARK_WRITTEN, COLUMN_TILE_WORK, "scans or compacts, and writes"},
};
const size_t STEP_COUNT = COUNT_OF(STEPS);

static uint32_t role_rows(const SmTrace *sm) {
    return sm->algorithm == ALGORITHM_LOOKAHEAD ? TRACK_STAGE : 0;
}

uint32_t steps_row_count(const SmTrace *sm) {
    return role_rows(sm) + sm->slots;
}

ShortText steps_row_name(const SmTrace *sm, uint32_t row) {
    if (row < role_rows(sm)) {
        return short_printf("%s", TRACK_NAMES[row]);
    }
    return short_printf("%s %u", TRACK_NAMES[role_rows(sm) > 0 ? TRACK_STAGE : TRACK_BLOCK], row - role_rows(sm));
}

/* A role's first step begins where its last one ended. After tiles that were left out, that is known from the second
 * tile on. A mark that had passed before the step began ends it at once. */
void steps_walk(const SmTrace *sm, StepTimeVisitor *visit, void *context) {
    uint32_t reached[TRACK_COUNT] = {0};
    for (size_t i = 0; i < sm->count; ++i) {
        const TileTimes *const tile = &sm->tiles[i];
        const bool after_gap = i > 0 && tile[-1].turn + 1 != tile->turn;
        for (Track track = i == 0 ? 0 : TRACK_STAGE; track < TRACK_COUNT; ++track) {
            reached[track] = tile->at[SS_MARK_BEGUN];
        }
        for (const Step *step = STEPS; step < STEPS + STEP_COUNT; ++step) {
            const bool is_role = step->track < TRACK_STAGE;
            const StepTime step_time = {step, is_role ? step->track : role_rows(sm) + tile->slot, tile->tile,
                                        reached[step->track], MAX(reached[step->track], tile->at[step->end])};
            reached[step->track] = step_time.end_ns;
            if ((step->track == TRACK_BLOCK) == (sm->algorithm == ALGORITHM_LOOKBACK) &&
                step_time.end_ns > step_time.begin_ns && !(is_role && after_gap)) {
                visit(context, &step_time);
            }
        }
    }
}

/* ---- The shares: the steps, summed over all SMs ---- */

/* In ns, summed over the SMs. */
typedef struct {
    double tracks[TRACK_COUNT], steps[COLUMN_COUNT];
    double busy, loading;
    double first_landed, last_landed;
    uint32_t end;
} Sums;

static void add_step_time(void *context, const StepTime *step_time) {
    Sums *const sums = context;
    sums->tracks[step_time->step->track] += step_time->end_ns - step_time->begin_ns;
    sums->steps[step_time->step->share] += step_time->end_ns - step_time->begin_ns;
}

/* A lookback block starts a tile on its way to L2 before it has its ticket. */
static void add_sm(Sums *sums, const SmTrace *sm) {
    const SsMark requested = sm->algorithm == ALGORITHM_LOOKAHEAD ? SS_MARK_TICKETED : SS_MARK_BEGUN;
    uint32_t first_landed = UINT32_MAX;
    uint32_t last_landed = 0;
    uint32_t end = 0;
    steps_walk(sm, add_step_time, sums);
    for (const TileTimes *tile = sm->tiles; tile < sm->tiles + sm->count; ++tile) {
        sums->loading += (double)tile->at[SS_MARK_LANDED] - tile->at[requested];
        first_landed = MIN(first_landed, tile->at[SS_MARK_LANDED]);
        last_landed = MAX(last_landed, tile->at[SS_MARK_LANDED]);
        end = MAX(end, tile->at[SS_MARK_WRITTEN]);
    }
    sums->busy += (double)end - sm->tiles[0].at[SS_MARK_BEGUN];
    sums->first_landed += first_landed;
    sums->last_landed += last_landed;
    sums->end = MAX(sums->end, end);
}

void shares_of_trace(const Trace *trace, const Plan *plan, Figures *figures) {
    Sums sums = {0};
    double *const of = figures->of;
    for (size_t i = 0; i < trace->sms.count; ++i) {
        add_sm(&sums, LIST_AT(&trace->sms, const SmTrace, i));
    }
    for (const Step *step = STEPS; step < STEPS + STEP_COUNT; ++step) {
        if (sums.tracks[step->track] > 0) {
            of[step->share] = 100 * sums.steps[step->share] / sums.tracks[step->track];
        }
    }
    const double tiles = (double)trace->tile_count;
    const double sms = (double)trace->sms.count;
    const double held = sums.tracks[TRACK_STAGE] + sums.tracks[TRACK_BLOCK];
    const double tile_bytes = (double)plan->problem.n / tiles * problem_input_bytes(&plan->problem);
    of[COLUMN_TILE_US] = held / tiles / 1000;
    of[COLUMN_POLLS_PER_TILE] = (double)trace->polls / tiles;
    of[COLUMN_WINDOWS_PER_TILE] = (double)trace->windows / tiles;
    of[COLUMN_LOADS_IN_FLIGHT] = sums.loading / sums.busy;
    of[COLUMN_KIB_IN_FLIGHT] = of[COLUMN_LOADS_IN_FLIGHT] * tile_bytes / 1024;
    of[COLUMN_KIB_HELD] = held / sums.busy * tile_bytes / 1024;
    of[COLUMN_STARTUP_US] = sums.first_landed / sms / 1000;
    of[COLUMN_DRAIN_US] = (sums.end - sums.last_landed / sms) / 1000;
}
