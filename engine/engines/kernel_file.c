#include "engine/engines/kernel_file.h"

bool engines_observe(Engines *engines, const Plan *plan, Observed *observed, Error *error) {
    *observed = (Observed){plan->problem};
    return ENGINES[plan->engine]->file->observe(engines_state(engines, plan), plan, observed, error);
}

bool plan_take_observed(Plan *plan, const Observed *observed) {
    static const Geometry usual = {.warps = 8, .tile_items = 2048, .block_threads = 256};
    plan->geometry = observed->geometry.tile_items != 0 ? observed->geometry : usual;
    return observed->geometry.tile_items != 0;
}
