
#include "engine/trace/trace.h"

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
