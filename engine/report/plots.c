#include "engine/report/plots.h"

#include "engine/report/html.h"
#include "engine/report/svg.h"
#include "engine/table/card_names.h"
#include "engine/table/cards.h"
#include "engine/table/order.h"
#include "engine/table/series.h"
#include "engine/table/summary.h"
#include "tuning/problem/size.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_SERIES = 60, MOST_SIZES = 24, MOST_BARS = 80, MOST_NAMES = 16 };
enum { LABEL_WIDTH = 290, LINE_HEIGHT = 19, BAR_WIDTH = 380, PAGE_WIDTH = 1070 };

typedef struct {
    char text[560];
} Title;

static Title title_of(const Table *table, size_t row) {
    const CardLabel card = row_card(table, row);
    Title title;
    FORMAT(title.text, "%s%s%s", card.text, card.text[0] != '\0' ? ": " : "", row_label(table, row).text);
    if (rows_differ_in(table, COLUMN_SM)) {
        APPEND(title.text, ", sm_%s", table_get(table, row, COLUMN_SM));
    }
    return title;
}

/* Contestants' names, whose places are their colours on the whole page. */
typedef struct {
    const char *names[MOST_NAMES];
    uint32_t count;
} Palette;

static uint32_t colour_for(Palette *palette, const char *name) {
    uint32_t place = 0;
    while (place < palette->count && strcmp(palette->names[place], name) != 0) {
        ++place;
    }
    if (place == palette->count && place < MOST_NAMES) {
        palette->names[palette->count++] = name;
    }
    return place;
}

static void plot_series(const Series *series, Palette *palette, Text *out) {
    const Table *const table = series->table;
    const Title title = title_of(table, series->first);
    LineChart chart = {title.text, "items", "GB/s", true};
    for (size_t row = series->first; row < series->end; ++row) {
        const bool repeats = row > series->first && table_cells_agree(table, row - 1, row, COLUMN_N);
        ChartPoint point = {log2(table_real(table, row, COLUMN_N)), table_real(table, row, COLUMN_COPY_GBPS)};
        Curve *curve = repeats ? NULL : line_chart_add(&chart, "a copy", point);
        if (curve != NULL) {
            curve->is_reference = true;
        }
        point.is_marked = !table_is(table, row, COLUMN_DISTURBED, "");
        for (Side side = repeats ? SIDE_CMP : SIDE_REF; side < SIDE_COUNT; ++side) {
            const char *const name = table_get(table, row, column_of(side, COLUMN_REF));
            point.y = table_real(table, row, column_of(side, COLUMN_REF_GBPS));
            curve = line_chart_add(&chart, name, point);
            if (curve != NULL) {
                curve->colour = colour_for(palette, name);
            }
        }
    }
    line_chart_finish(&chart, out);
}

static size_t list_sizes(const Table *table, size_t end, uint64_t sizes[MOST_SIZES]) {
    size_t count = 0;
    for (size_t row = 0; row < end; ++row) {
        uint64_t n = 0;
        bool known = !text_to_u64(table_get(table, row, COLUMN_N), &n) || n > SIZE_MOST;
        for (size_t i = 0; i < count; ++i) {
            known |= sizes[i] == n;
        }
        if (!known && count < MOST_SIZES) {
            sizes[count++] = n;
        }
    }
    qsort(sizes, count, sizeof *sizes, size_ascending);
    return count;
}

static void plot_winner(const Series *series, size_t row, SvgBox box, Palette *palette, Text *out) {
    const Winner winner = series_winner(series, row);
    char tip[160];
    if (winner.name == NULL) {
        return;
    }
    if (!table_is(series->table, row, COLUMN_DISTURBED, "")) {
        svg_text(out, box.x + box.width / 2, box.y + 13, "middle", "?");
        return;
    }
    FORMAT(tip, "%s%s", winner.name, winner.clear ? "" : ", but not beyond doubt");
    svg_box(out, box, svg_colour(colour_for(palette, winner.name)), winner.clear ? 0.45 : 0.12, tip);
    svg_text(out, box.x + box.width / 2, box.y + 13, "middle",
             short_printf("%.*s%s", (int32_t)(box.width / 6.5) - 1, winner.name, winner.selected_lost ? "!" : "").text);
}

/* Of the rows before `end`, which make `count` series. */
static void plot_winners(const Table *table, size_t end, size_t count, Palette *palette, Text *out) {
    uint64_t sizes[MOST_SIZES];
    const size_t columns = list_sizes(table, end, sizes);
    const double width = fmin(110, (PAGE_WIDTH - LABEL_WIDTH) / (double)MAX(columns, 1));
    double y = 0;
    svg_begin(out, "The fastest at each size", true, LABEL_WIDTH + width * (double)columns,
              LINE_HEIGHT * ((double)count + 1));
    for (size_t i = 0; i < columns; ++i) {
        svg_text(out, LABEL_WIDTH + width * ((double)i + 0.5), 13, "middle", size_text(sizes[i]).text);
    }
    for (Series series = {table}; series.end < end;) {
        series = series_around(table, series.end);
        y += LINE_HEIGHT;
        svg_text(out, LABEL_WIDTH - 8, y + 13, "end", title_of(table, series.first).text);
        for (size_t i = 0; i < columns; ++i) {
            size_t row = series.first;
            while (row < series.end && table_real(table, row, COLUMN_N) != (double)sizes[i]) {
                ++row;
            }
            if (row < series.end) {
                plot_winner(&series, row, (SvgBox){LABEL_WIDTH + width * (double)i, y, width - 2, LINE_HEIGHT - 2},
                            palette, out);
            }
        }
    }
    svg_end(out);
    html_element(out, "p class=\"note\"",
                 "A pale cell is not beyond doubt. A ! marks a size at which the selected algorithm is measurably "
                 "slower. A ? or a red ring marks a busy or throttled GPU.");
}

void plots_of_speed(const Table *table, Text *out) {
    Palette palette = {{"lookahead", "lookback"}, 2};
    Series series = {table};
    Text charts = {0};
    size_t count = 0;
    for (; series.end < table->rows && count < MOST_SERIES; ++count) {
        series = series_around(table, series.end);
        plot_series(&series, &palette, &charts);
    }
    if (charts.length > 0) {
        html_element(out, "h2", "Bandwidth by size");
        text_add(out, charts.bytes, charts.length);
        html_element(out, "h2", "Winners");
        plot_winners(table, series.end, count, &palette, out);
        if (series.end < table->rows) {
            html_element(out, "p class=\"note\"", short_printf("Only the first %zu problems are charted.", count).text);
        }
    }
    out->failed |= charts.failed;
    text_free(&charts);
}

void plots_of_soak(const Table *table, Text *out) {
    static const struct {
        Column column;
        const char *title, *unit;
    } gauges[] = {{COLUMN_SOAK_GBPS, "Bandwidth", "GB/s"},
                  {COLUMN_CELSIUS, "Temperature", "degrees C"},
                  {COLUMN_WATTS, "Power", "W"},
                  {COLUMN_CLOCK_MHZ, "SM clock", "MHz"}};
    Text charts = {0};
    for (size_t i = 0; i < COUNT_OF(gauges); ++i) {
        LineChart chart = {gauges[i].title, "seconds", gauges[i].unit};
        CardLabel card = {""};
        uint32_t cards = 0;
        for (size_t row = 0; row < table->rows; ++row) {
            if (row == 0 || !rows_of_same_card(table, row - 1, row)) {
                card = row_card(table, row);
                ++cards;
            }
            Curve *const curve = line_chart_add(
                &chart, card.text[0] != '\0' ? card.text : table_get(table, row, COLUMN_DEVICE),
                (ChartPoint){table_real(table, row, COLUMN_SECONDS), table_real(table, row, gauges[i].column),
                             status_is_bad(row_status(table, row)) || !table_is(table, row, COLUMN_DISTURBED, "")});
            if (curve != NULL) {
                curve->colour = cards - 1;
            }
        }
        line_chart_finish(&chart, &charts);
    }
    if (charts.length > 0) {
        html_element(out, "h2", "The soak");
        text_add(out, charts.bytes, charts.length);
        if (rows_disturbed(table) + summary_tally(table).bad > 0) {
            html_element(out, "p class=\"note\"", "A red ring marks a failure, or a busy or throttled GPU.");
        }
    }
    out->failed |= charts.failed;
    text_free(&charts);
}

static void plot_bar(Text *out, size_t line, const char *label, double share, const char *colour, const char *words) {
    const double y = LINE_HEIGHT * (double)line;
    const double length = BAR_WIDTH * fmax(fmin(share, 1.1), 0);
    svg_text(out, LABEL_WIDTH - 8, y + 13, "end", label);
    svg_box(out, (SvgBox){LABEL_WIDTH, y + 2, BAR_WIDTH, LINE_HEIGHT - 5}, "#e3e6ea", 1, words);
    svg_box(out, (SvgBox){LABEL_WIDTH, y + 2, length, LINE_HEIGHT - 5}, colour, 1, words);
    svg_text(out, LABEL_WIDTH + fmax(length, BAR_WIDTH) + 8, y + 13, "start", words);
}

void plots_of_cards(const Table *cards, Text *out) {
    List rows = {0};
    double most = 0;
    size_t count = 0;
    for (size_t row = 0; row < cards->rows; ++row) {
        most = fmax(most, fmax(table_real(cards, row, COLUMN_PEAK_GBPS), table_real(cards, row, COLUMN_COPY_GBPS)));
        count += table_real(cards, row, COLUMN_COPY_GBPS) > 0;
    }
    if (count > 0 && order_rows(cards, cards, "", COLUMN_COPY_GBPS, &rows, &(Error){0})) {
        const size_t shown = MIN(count, MOST_BARS);
        html_element(out, "h2", "Memory");
        svg_begin(out, shown < count ? "A copy's bandwidth, on the slowest cards" : "A copy's bandwidth on each card",
                  true, PAGE_WIDTH, LINE_HEIGHT * (double)shown);
        for (size_t line = 0; line < shown; ++line) {
            const size_t row = *LIST_AT(&rows, const size_t, count - 1 - line);
            const double copy = table_real(cards, row, COLUMN_COPY_GBPS);
            const double of_peak = floor(100 * copy / table_real(cards, row, COLUMN_PEAK_GBPS));
            const bool is_outlier = !table_is(cards, row, COLUMN_OUTLIER, "");
            const bool is_busy = table_is(cards, row, COLUMN_DISTURBED, "busy");
            ShortText words = short_printf("%.0f GB/s", copy);
            APPEND(words.text, "%s%s", isfinite(of_peak) ? short_printf(", %.0f%% of its rating", of_peak).text : "",
                   is_outlier ? ": OUTLIER"
                   : is_busy  ? ": busy"
                              : "");
            plot_bar(out, line, row_card(cards, row).text, copy / most,
                     is_outlier ? "#b3261e"
                     : is_busy  ? "#e69f00"
                                : svg_colour(0),
                     words.text);
        }
        svg_end(out);
    }
    list_free(&rows);
}

void plots_of_bounds(const Table *table, Text *out) {
    const size_t count = MIN(table->rows, MOST_BARS);
    Palette palette = {{"lookahead", "lookback"}, 2};
    svg_begin(out,
              count < table->rows ? "Speed as a share of a copy's, for the first rows" : "Speed as a share of a copy's",
              true, PAGE_WIDTH, LINE_HEIGHT * (double)count);
    for (size_t row = 0; row < count; ++row) {
        const char *const name = table_get(table, row, COLUMN_CONTESTANT);
        const double share = table_real(table, row, COLUMN_OF_COPY_PCT);
        Title label = title_of(table, row);
        APPEND(label.text, ", %s: %s", row_size(table, row).text, name);
        plot_bar(out, row, label.text, share > 0 ? share / 100 : 0, svg_colour(colour_for(&palette, name)),
                 share > 0 ? short_printf("%.0f%%, %s", share, table_get(table, row, COLUMN_BOUND)).text
                           : table_get(table, row, COLUMN_STATUS));
    }
    svg_end(out);
}
