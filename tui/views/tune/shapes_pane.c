/* The Tune view's map of the shapes around the edited one: which can launch, and what those that were tried took. */
#include "tui/views/tune/state.h"
#include "tuning/problem/size.h"

#include <math.h>
#include <stdlib.h>

enum { LABEL_WIDTH = 8, CELL_WIDTH = 8, MOST_VECTORS = 15 };

/* The counts are odd numbers of vectors, which have no bank conflicts, and the edited count. */
static Axis item_counts(const Problem *problem, uint32_t edited) {
    Axis counts = {1, {edited}};
    for (uint32_t vectors = 1; vectors <= MOST_VECTORS; vectors += 2) {
        counts.values[counts.count] = (uint64_t)vectors * geometry_vector_items(problem);
        counts.count += counts.values[counts.count] != edited;
    }
    qsort(counts.values, counts.count, sizeof *counts.values, size_ascending);
    return counts;
}

static void draw_shape(const App *app, const View *view, const LoggedTrial *shape, uint32_t tile, Rect cell,
                       bool edited) {
    const LoggedTrial *const tried = trial_log_find(&tuning_of(view)->log, shape);
    const bool launches = trials_can_launch(app, &shape->problem, &shape->policy, &(Error){0});
    ShortText text = launches ? short_printf("%u", tile) : (ShortText){"-"};
    if (tried != NULL) {
        text = isfinite(tried->us) ? short_printf("%.4gus", tried->us) : tried->status;
    }
    (void)draw(cell, 1, 0,
               edited          ? STYLE_CURSOR
               : tried != NULL ? style_of_word(tried->status.text)
                               : STYLE_FAINT,
               "%*s", CELL_WIDTH - 1, text.text);
}

void shapes_draw(const App *app, const View *view, Rect rect) {
    LoggedTrial shape = trials_current(app, view);
    Policy *const policy = &shape.policy.policy;
    const bool lookback = policy->algorithm == ALGORITHM_LOOKBACK;
    const KnobId down = lookback ? KNOB_THREADS : KNOB_LA_WARPS;
    const KnobId across = lookback ? KNOB_ITEMS : KNOB_LA_ITEMS;
    const uint32_t step = KNOBS[down].step;
    const uint32_t edited[] = {knob_get(policy, down), knob_get(policy, across)};
    const Axis counts = item_counts(&shape.problem, edited[1]);
    const Rect area = draw_title(rect, "Items in a tile, or its trial's result; - cannot launch");
    const int32_t rows = (int32_t)(KNOBS[down].most / step);
    const int32_t room = MIN((area.width - LABEL_WIDTH) / CELL_WIDTH, (int32_t)counts.count);
    const int32_t top = MAX(MIN((int32_t)(edited[0] / step) - area.height / 2, rows - area.height + 1), 0);
    int32_t left = 0;
    while (left + room < (int32_t)counts.count && counts.values[left + room - 1] < edited[1]) {
        ++left;
    }
    (void)draw(area, 1, 0, STYLE_TITLE, "%s", KNOBS[down].name);
    for (int32_t i = 0; i < room * MIN(rows - top, area.height - 1); ++i) {
        const uint32_t height = step * (uint32_t)(top + i / room + 1);
        const uint32_t items = (uint32_t)counts.values[left + i % room];
        const Rect cell = {area.x + LABEL_WIDTH + i % room * CELL_WIDTH, area.y + 1 + i / room, CELL_WIDTH, 1};
        knob_set(policy, down, height);
        knob_set(policy, across, items);
        (void)draw(area, cell.x - area.x, 0, STYLE_TITLE, "%*s", CELL_WIDTH, short_printf("x%u", items).text);
        (void)draw(area, 1, 1 + i / room, STYLE_TITLE, "%u", height);
        draw_shape(app, view, &shape, height * items * (lookback ? 1 : 32), cell,
                   height == edited[0] && items == edited[1]);
    }
}
