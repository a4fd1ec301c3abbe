/* Draws one SM's timeline: a lane for each role, and for each stage or resident block. */
#include "engine/trace/trace.h"
#include "tui/views/why/panes.h"

#include <math.h>

enum { LABEL_WIDTH = 11, FRAME_LINES = 3, MOST_CELLS = 512, LEAST_SPAN_NS = 200, TICK_CELLS = 17 };

static const struct {
    const char *mark, *meaning; /* work is a block */
    Style style;
} looks[DOING_COUNT] = {
    [DOING_WORK] = {NULL, "works; waits:", STYLE_GOOD}, [DOING_TICKET] = {"t", "ticket", STYLE_WARN},
    [DOING_LOAD] = {"l", "load", STYLE_LOOKAHEAD},      [DOING_WARPS] = {"w", "warps", STYLE_PLAIN},
    [DOING_PREFIX] = {"p", "prefix", STYLE_BAD},        [DOING_STORE] = {"s", "stores", STYLE_LOOKBACK},
    [DOING_STAGE] = {".", "free stage", STYLE_FAINT}};

/* What one lane does at the middle of each cell. Zoomed out, short steps then get their true share of the cells, where
 * taking each cell's longest step would hide them. */
typedef struct {
    uint32_t row;
    int32_t cells;
    double begin_ns, cell_ns;
    const Step *steps[MOST_CELLS];
} Lane;

/* The window runs from the start of the last tile kept in front to that of the first one behind. It is empty if all are
 * kept. */
static TimeWindow left_out(const Timeline *timeline) {
    for (uint32_t i = 1; i < timeline->count; ++i) {
        const TileTimes *const tile = &timeline->tiles[i];
        if (tile[-1].turn + 1 != tile->turn) {
            return (TimeWindow){tile[-1].at[SS_MARK_BEGUN],
                                (double)tile->at[SS_MARK_BEGUN] - tile[-1].at[SS_MARK_BEGUN]};
        }
    }
    return (TimeWindow){0};
}

static TimeWindow settled(TimeWindow window, const Timeline *timeline) {
    const double end = timeline_end_ns(timeline);
    if (window.span_ns == 0) {
        window.span_ns = timeline->tiles[MIN(3 * timeline->slots, timeline->count) - 1].at[SS_MARK_WRITTEN];
    }
    window.span_ns = MAX(MIN(window.span_ns, end), LEAST_SPAN_NS);
    window.begin_ns = MAX(MIN(window.begin_ns, end - window.span_ns), 0);
    return window;
}

void timeline_pane_pan(TimeWindow *window, const Timeline *timeline, double share) {
    const TimeWindow gap = left_out(timeline);
    *window = settled(*window, timeline);
    window->begin_ns += share * window->span_ns;
    const double middle = window->begin_ns + window->span_ns / 2;
    if (middle > gap.begin_ns && middle < gap.begin_ns + gap.span_ns) {
        window->begin_ns = gap.begin_ns + (share > 0 ? gap.span_ns : 0) - window->span_ns / 2;
    }
    *window = settled(*window, timeline);
}

void timeline_pane_zoom(TimeWindow *window, const Timeline *timeline, double factor) {
    *window = settled(*window, timeline);
    window->begin_ns = MAX(window->begin_ns, factor < 1 ? timeline->tiles[0].at[SS_MARK_BEGUN] : 0);
    window->span_ns *= factor;
    *window = settled(*window, timeline);
}

int32_t timeline_pane_height(const Timeline *timeline) {
    const SmTrace sm = timeline_trace(timeline);
    return (int32_t)steps_row_count(&sm) + FRAME_LINES;
}

static void add_step_time(void *context, const StepTime *step_time) {
    Lane *const lane = context;
    const double begin = ceil((step_time->begin_ns - lane->begin_ns) / lane->cell_ns - 0.5);
    const double end = MIN((step_time->end_ns - lane->begin_ns) / lane->cell_ns - 0.5, lane->cells);
    for (int32_t cell = (int32_t)MIN(MAX(begin, 0), lane->cells); step_time->row == lane->row && cell < end; ++cell) {
        lane->steps[cell] = step_time->step;
    }
}

static const char *mark_of(Doing doing) {
    return looks[doing].mark != NULL ? looks[doing].mark : glyph(GLYPH_BLOCK);
}

static void draw_lane(Rect line, const Timeline *timeline, uint32_t row, TimeWindow window) {
    const SmTrace sm = timeline_trace(timeline);
    const TimeWindow gap = left_out(timeline);
    const int32_t cells = MIN(line.width - LABEL_WIDTH - 1, MOST_CELLS);
    Lane lane = {row, cells, window.begin_ns, window.span_ns / cells};
    steps_walk(&sm, add_step_time, &lane);
    (void)draw(line, 1, 0, STYLE_FAINT, "%s", steps_row_name(&sm, row).text);
    for (int32_t cell = 0; cell < cells; ++cell) {
        const Step *const step = lane.steps[cell];
        const double into_gap = window.begin_ns + (cell + 0.5) * lane.cell_ns - gap.begin_ns;
        if (step != NULL) {
            (void)draw(line, LABEL_WIDTH + cell, 0, looks[step->doing].style, "%s", mark_of(step->doing));
        } else if (into_gap > 0 && into_gap < gap.span_ns) {
            (void)draw(line, LABEL_WIDTH + cell, 0, STYLE_FAINT, "~");
        }
    }
}

static void draw_axis(Rect line, TimeWindow window) {
    const int32_t cells = MIN(line.width - LABEL_WIDTH - 1, MOST_CELLS);
    (void)draw(line, 1, 0, STYLE_FAINT, "us");
    for (int32_t cell = 0; cell + 8 < cells; cell += TICK_CELLS) {
        (void)draw(line, LABEL_WIDTH + cell, 0, STYLE_FAINT, "%s%.*f", glyph(GLYPH_CORNER),
                   window.span_ns < 10000 ? 2 : 1, (window.begin_ns + window.span_ns * cell / cells) / 1000);
    }
}

static void draw_legend(Rect line) {
    int32_t x = 1;
    for (Doing doing = 0; doing < DOING_COUNT; ++doing) {
        x = draw(line, draw(line, x, 0, looks[doing].style, "%s", mark_of(doing)), 0, STYLE_FAINT, " %s ",
                 looks[doing].meaning);
    }
    (void)draw(line, x, 0, STYLE_FAINT, "~ cut");
}

void timeline_pane_draw(Rect rect, const char *contestant, const Timeline *timeline, TimeWindow window) {
    const int32_t all = timeline_pane_height(timeline) - FRAME_LINES;
    const int32_t shown = MAX(MIN(all, rect.height - FRAME_LINES), 0);
    char title[192];
    window = settled(window, timeline);
    FORMAT(title, "%s on SM %u: %.1f to %.1f of %.1f us", contestant, timeline->sm, window.begin_ns / 1000,
           (window.begin_ns + window.span_ns) / 1000, timeline_end_ns(timeline) / 1000.0);
    APPEND(title, "%s", shown < all ? "" : "; Left and Right pan");
    if (shown < all) {
        APPEND(title, ", %d of %d lanes", shown, all);
    }
    rect = draw_title(rect, title);
    for (int32_t row = 0; row < shown; ++row) {
        draw_lane(rect_rows(rect, row, 1), timeline, (uint32_t)row, window);
    }
    draw_axis(rect_rows(rect, shown, 1), window);
    draw_legend(rect_rows(rect, shown + 1, 1));
}
