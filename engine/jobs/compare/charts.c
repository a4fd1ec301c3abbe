#include "engine/jobs/compare/shapes.h"
#include "engine/report/svg.h"
#include "tuning/problem/size.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_SERIES = 60, MOST_SIZES = 24 };

static void plot_series(const Series *series, Palette *palette, Text *out) {
    const Table *const table = series->table;
    const CardLabel title = row_title(table, series->first);
    const RowLabel of_shapes = row_label_without_data(table, series->first);
    LineChart chart = {shapes_are_drawn(table) ? of_shapes.text : title.text, "items", "GB/s", true};
    for (size_t row = series->first; row < series->end; ++row) {
        const bool repeats = row > series->first && table_cells_agree(table, row - 1, row, COLUMN_N);
        ChartPoint point = {log2(table_real(table, row, COLUMN_N)), table_real(table, row, COLUMN_COPY_GBPS)};
        if (!repeats) {
            line_chart_add(&chart, "a copy", SVG_REFERENCE, point);
        }
        point.is_marked = table_filled(table, row, COLUMN_DISTURBED);
        for (Side side = repeats ? SIDE_CMP : SIDE_REF; side < SIDE_COUNT; ++side) {
            const char *const name = table_get(table, row, column_of(side, COLUMN_REF));
            point.y = table_real(table, row, column_of(side, COLUMN_REF_GBPS));
            line_chart_add(&chart, name, isfinite(point.x + point.y) ? palette_place(palette, name) : 0, point);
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
    if (table_filled(series->table, row, COLUMN_DISTURBED)) {
        svg_text(out, box.x + box.width / 2, box.y + 13, "middle", "?");
        return;
    }
    FORMAT(tip, "%s%s", winner.name, winner.clear ? "" : ", but not beyond doubt");
    svg_box(out, box, svg_colour(palette_place(palette, winner.name)), winner.clear ? 0.45 : 0.12, tip);
    svg_text(out, box.x + box.width / 2, box.y + 13, "middle",
             short_printf("%.*s%s", (int32_t)(box.width / 6.5) - 1, winner.name, winner.selected_lost ? "!" : "").text);
}

/* Charts the rows before `end`, which make `count` series. */
static void plot_winners(const Table *table, size_t end, size_t count, Palette *palette, Report *page) {
    Text *const out = page->out;
    uint64_t sizes[MOST_SIZES];
    const size_t columns = list_sizes(table, end, sizes);
    const double width = fmin(110, (SVG_PAGE_WIDTH - SVG_LABEL_WIDTH) / (double)MAX(columns, 1));
    double y = 0;
    svg_begin(out, "The fastest at each size", true, SVG_LABEL_WIDTH + width * (double)columns,
              SVG_LINE_HEIGHT * ((double)count + 1));
    for (size_t i = 0; i < columns; ++i) {
        svg_text(out, SVG_LABEL_WIDTH + width * ((double)i + 0.5), 13, "middle", size_text(sizes[i]).text);
    }
    for (Series series = {table}; series.end < end;) {
        series = series_around(table, series.end);
        y += SVG_LINE_HEIGHT;
        svg_text(out, SVG_LABEL_WIDTH - 8, y + 13, "end", row_title(table, series.first).text);
        for (size_t i = 0; i < columns; ++i) {
            size_t row = series.first;
            while (row < series.end && table_real(table, row, COLUMN_N) != (double)sizes[i]) {
                ++row;
            }
            if (row < series.end) {
                plot_winner(&series, row,
                            (SvgBox){SVG_LABEL_WIDTH + width * (double)i, y, width - 2, SVG_LINE_HEIGHT - 2}, palette,
                            out);
            }
        }
    }
    svg_end(out);
    report_paragraph(page,
                     "A pale cell is not beyond doubt. A ! marks a size at which the selected algorithm is measurably "
                     "slower. A ? or a red ring marks a busy or throttled GPU.");
}

static void put_charts(Report *page, const Table *table) {
    Palette palette = ALGORITHM_PALETTE;
    Series series = {table};
    Text charts = {0};
    size_t count = 0;
    for (; series.end < table->rows && count < MOST_SERIES; ++count) {
        series = (shapes_are_drawn(table) ? shapes_around : series_around)(table, series.end);
        plot_series(&series, &palette, &charts);
    }
    if (charts.length > 0) {
        report_heading(page, "Bandwidth by size");
        text_add(page->out, charts.bytes, charts.length);
        if (shapes_are_drawn(table)) {
            report_paragraph(page, "Each size has an offset and a density of its own, which the rows give.");
        } else {
            report_heading(page, "Winners");
            plot_winners(table, series.end, count, &palette, page);
        }
        if (series.end < table->rows) {
            report_paragraph(page, "Only the first %zu problems are charted.", count);
        }
    }
    page->out->failed |= charts.failed;
    text_free(&charts);
}

void compare_put_charts(Report *page, const Table *table) {
    Table sorted = shapes_are_drawn(table) ? shapes_in_order(table) : table_bare(table->kind);
    put_charts(page, sorted.rows > 0 ? &sorted : table);
    table_free(&sorted);
}
