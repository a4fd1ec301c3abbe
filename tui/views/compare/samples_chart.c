/* The chart of the contestants' samples: a histogram for each, over one axis. */
#include "tui/views/compare/compare.h"
#include "util/duration.h"

#include <math.h>

enum { NAME_WIDTH = 12, MOST_COLUMNS = 400 };

typedef struct {
    double low, high; /* microseconds */
    int32_t columns;
} TimeAxis;

/* The reference comes first, and then each row's other side. */
static TimePlace place_of(size_t first, int32_t index) {
    return (TimePlace){true, first + (size_t)MAX(index - 1, 0), index == 0 ? SIDE_REF : SIDE_CMP};
}

static bool read_times(const Table *table, TimePlace place, Statistics *times) {
    return row_times(table, place.row, place.side, times) && isfinite(times->min) && isfinite(times->max) &&
           times->min <= times->max;
}

static int32_t column_at(const TimeAxis *axis, double us) {
    const double share = axis->high > axis->low ? (us - axis->low) / (axis->high - axis->low) : 0.5;
    return MAX(MIN((int32_t)(share * axis->columns), axis->columns - 1), 0);
}

/* A contestant's bins span only its own samples, so each is spread over the columns that it covers. */
static double spread_bins(const Table *table, TimePlace place, const Statistics *times, const TimeAxis *axis,
                          double *heights) {
    const double step = (times->max - times->min) / HISTOGRAM_BINS;
    uint32_t bins[HISTOGRAM_BINS];
    double tallest = 0;
    row_histogram(table, place.row, place.side, bins);
    for (uint32_t i = 0; i < HISTOGRAM_BINS; ++i) {
        const int32_t first = column_at(axis, times->min + i * step);
        const int32_t end = MAX(column_at(axis, times->min + (i + 1) * step), first + 1);
        for (int32_t column = first; column < end; ++column) {
            heights[column] += (double)bins[i] / (end - first);
            tallest = fmax(tallest, heights[column]);
        }
    }
    return tallest;
}

static void draw_histogram(Rect rect, const Table *table, TimePlace place, const TimeAxis *axis) {
    static const char *const levels[][2] = {{" ", " "}, {"_", "▁"}, {"_", "▂"}, {"_", "▃"}, {"=", "▄"},
                                            {"=", "▅"}, {"=", "▆"}, {"#", "▇"}, {"#", "█"}};
    const char *const name = table_get(table, place.row, column_of(place.side, COLUMN_REF));
    double heights[MOST_COLUMNS] = {0};
    Statistics times;
    (void)draw_within(rect, 1, rect.height - 1, style_of_word(name), NAME_WIDTH - 2, name);
    for (int32_t y = 0; y < rect.height; ++y) {
        (void)draw(rect, NAME_WIDTH - 1, y, STYLE_FAINT, "%s", glyph(GLYPH_AXIS));
    }
    if (!read_times(table, place, &times)) {
        (void)draw(rect, NAME_WIDTH, rect.height - 1, STYLE_FAINT, " not timed");
        return;
    }
    (void)draw(rect, 1, rect.height - 2, STYLE_FAINT, "%u times", times.count);
    const double tallest = spread_bins(table, place, &times, axis, heights);
    for (int32_t i = 0; tallest > 0 && i < axis->columns * rect.height; ++i) {
        const int32_t level = i / axis->columns;
        const int32_t eighths = (int32_t)ceil(8 * rect.height * heights[i % axis->columns] / tallest) - 8 * level;
        (void)draw(rect, NAME_WIDTH + i % axis->columns, rect.height - 1 - level, style_of_word(name), "%s",
                   levels[MAX(MIN(eighths, 8), 0)][terminal_has_unicode()]);
    }
}

void chart_samples(Rect rect, const Table *table, size_t row) {
    const int32_t count = (int32_t)(problem_list_end(table, row) - row) + 1;
    char title[256];
    FORMAT(title, "Samples of %s at %s", row_label(table, row).text, row_size(table, row).text);
    rect = draw_title(rect, title);
    TimeAxis axis = {INFINITY, 0, MAX(MIN(rect.width - NAME_WIDTH - 1, MOST_COLUMNS), 1)};
    for (int32_t i = 0; i < count; ++i) {
        Statistics times;
        if (read_times(table, place_of(row, i), &times)) {
            axis.low = fmin(axis.low, times.min);
            axis.high = fmax(axis.high, times.max);
        }
    }
    const int32_t height = MAX((rect.height - 1) / count, 1);
    const int32_t shown = MIN(count, (rect.height - 1) / height);
    for (int32_t i = 0; i < shown; ++i) {
        draw_histogram(rect_rows(rect, i * height, height), table, place_of(row, i), &axis);
    }
    for (int32_t i = 0; isfinite(axis.low) && i <= 2; ++i) {
        const ShortText time = time_text(axis.low + (axis.high - axis.low) * i / 2);
        (void)draw(rect, NAME_WIDTH + (axis.columns - (int32_t)strlen(time.text)) * i / 2, shown * height, STYLE_FAINT,
                   "%s", time.text);
    }
}
