#include "tui/views/device/history.h"

#include <math.h>

enum { LABEL_WIDTH = 14, RANGE_WIDTH = 18, EIGHTHS = 8 };

static const struct {
    const char *label, *unit;
    HealthGauge gauge;
    double (*worse)(double, double); /* it overlooks a NaN */
    Style style;
} graphs[HISTORY_GAUGES] = {{"temperature", "C", GAUGE_CELSIUS, fmax, STYLE_WARN},
                            {"power", "W", GAUGE_WATTS, fmax, STYLE_LOOKAHEAD},
                            {"SM clock", "MHz", GAUGE_SM_MHZ, fmin, STYLE_GOOD}};

void history_add_reading(History *history, const Reading *reading) {
    if (history->readings >> history->halvings == HISTORY_POINTS) {
        for (uint32_t i = 0; i < HISTORY_POINTS / 2 * HISTORY_GAUGES; ++i) {
            const size_t point = i / HISTORY_GAUGES;
            const size_t graph = i % HISTORY_GAUGES;
            history->points[point][graph] =
                graphs[graph].worse(history->points[2 * point][graph], history->points[2 * point + 1][graph]);
        }
        history->count /= 2;
        ++history->halvings;
    }
    const uint32_t point = (uint32_t)(history->readings >> history->halvings);
    for (size_t graph = 0; graph < HISTORY_GAUGES; ++graph) {
        const double value = reading->health.gauges[graphs[graph].gauge];
        double *const kept = &history->points[point][graph];
        *kept = point < history->count ? graphs[graph].worse(*kept, value) : value;
    }
    history->count = point + 1;
    history->began = history->readings++ == 0 ? reading->begun : history->began;
    history->ended = reading->begun;
}

/* A column has one point, or the worst of several where they do not all fit. */
static double value_at(const History *history, size_t graph, uint32_t column, uint32_t columns) {
    double value = NAN;
    for (uint32_t point = column * history->count / columns; point < (column + 1) * history->count / columns; ++point) {
        value = graphs[graph].worse(value, history->points[point][graph]);
    }
    return value;
}

/* It rises from zero to the highest reading, so a steady card is a flat line. */
static void draw_graph(const History *history, size_t graph, Rect rect) {
    static const char *const blocks[][EIGHTHS + 1] = {{"", "_", "_", ".", "-", "-", "=", "=", "#"},
                                                      {"", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"}};
    const uint32_t columns = MIN(history->count, (uint32_t)MAX(rect.width - LABEL_WIDTH - RANGE_WIDTH - 1, 1));
    double least = NAN;
    double most = NAN;
    for (uint32_t point = 0; point < history->count; ++point) {
        least = fmin(least, history->points[point][graph]);
        most = fmax(most, history->points[point][graph]);
    }
    (void)draw(rect, 0, rect.height - 1, STYLE_FAINT, "%s", graphs[graph].label);
    (void)draw(rect, LABEL_WIDTH, rect.height - 1, STYLE_PLAIN, "%s",
               isnan(most) ? "not reported" : short_printf("%.0f to %.0f %s", least, most, graphs[graph].unit).text);
    for (uint32_t column = 0; most > 0 && column < columns; ++column) {
        const double share = fmax(value_at(history, graph, column, columns) / most, 0);
        const int32_t eighths = (int32_t)ceil(share * (EIGHTHS * rect.height - 1));
        for (int32_t y = 0; y < rect.height; ++y) {
            (void)draw(rect, LABEL_WIDTH + RANGE_WIDTH + (int32_t)column, rect.height - 1 - y, graphs[graph].style,
                       "%s", blocks[terminal_has_unicode()][MAX(MIN(eighths - EIGHTHS * y, EIGHTHS), 0)]);
        }
    }
}

Rect history_draw(const History *history, Rect rect, int32_t height) {
    if (history->count == 0) {
        return rect;
    }
    const double seconds = history->ended - history->began;
    rect = draw_title(rect, seconds < 100 ? short_printf("The last %.0f s", seconds).text
                                          : short_printf("The last %.0f minutes", seconds / 60).text);
    for (size_t graph = 0; graph < HISTORY_GAUGES && rect.height >= height; ++graph) {
        draw_graph(history, graph, rect_rows(rect, 0, height));
        rect = rect_rows(rect, height, rect.height);
    }
    return rect;
}
