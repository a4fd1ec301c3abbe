/* The chart of each side's samples. */
#include "engine/table/display.h"
#include "engine/table/rows.h"
#include "tui/views/charts.h"

static void draw_histogram(Rect rect, const Table *table, size_t row, Side side) {
    const char *const name = table_get(table, row, column_of(side, COLUMN_REF));
    const int32_t height = rect.height - 2;
    const int32_t bar = MAX((rect.width - 2) / HISTOGRAM_BINS, 1);
    Statistics times;
    uint32_t bins[HISTOGRAM_BINS];
    uint32_t tallest = 1;
    if (!row_times(table, row, side, &times)) {
        (void)draw(rect, 1, 0, STYLE_FAINT, "%s was not timed", name);
        return;
    }
    row_histogram(table, row, side, bins);
    for (uint32_t i = 0; i < HISTOGRAM_BINS; ++i) {
        tallest = MAX(tallest, bins[i]);
    }
    (void)draw(rect, 1, 0, style_of_word(name), "%s: %u samples", name, times.count);
    for (int32_t i = 0; i < HISTOGRAM_BINS * height; ++i) {
        const int32_t level = i / HISTOGRAM_BINS;
        if ((double)bins[i % HISTOGRAM_BINS] * height > (double)level * tallest) {
            (void)draw_repeated(rect, 1 + i % HISTOGRAM_BINS * bar, height - level, style_of_word(name),
                                glyph(GLYPH_BLOCK), bar);
        }
    }
    const ShortText most = time_text(times.max);
    const int32_t x = draw(rect, 1, height + 1, STYLE_FAINT, "%s", time_text(times.min).text);
    (void)draw(rect, MAX(x + 1, 1 + HISTOGRAM_BINS * bar - (int32_t)strlen(most.text)), height + 1, STYLE_FAINT, "%s",
               most.text);
}

void chart_samples(Rect rect, const Table *table, size_t row) {
    char title[256];
    FORMAT(title, "Samples of %s at %s", row_label(table, row).text, row_size(table, row).text);
    rect = draw_title(rect, title);
    rect.width /= SIDE_COUNT;
    for (Side side = 0; side < SIDE_COUNT; ++side, rect.x += rect.width) {
        draw_histogram(rect, table, row, side);
    }
}
