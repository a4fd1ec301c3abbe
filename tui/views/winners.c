/* The chart of winners, and that of samples. */
#include "engine/table/series.h"
#include "engine/table/view.h"
#include "tui/views/charts.h"

#include <ctype.h>

enum { MOST_SIZES = 64, LABEL_WIDTH = 16, CELL_WIDTH = 6 };

typedef struct {
    uint32_t count;
    size_t rows[MOST_SIZES]; /* one with each size */
} Sizes;

static int32_t place_of_size(Sizes *sizes, const Table *table, size_t row) {
    uint32_t place = 0;
    while (place < sizes->count && !table_rows_agree(table, sizes->rows[place], row, COLUMN_N, COLUMN_N)) {
        ++place;
    }
    if (place == sizes->count && place < MOST_SIZES) {
        sizes->rows[sizes->count++] = row;
    }
    return (int32_t)place;
}

static void draw_winner_line(Rect area, int32_t y, const Series *series, Sizes *sizes, size_t chosen) {
    const Table *const table = series->table;
    const bool current = chosen >= series->first && chosen < series->end;
    const char *const max_run = table_get(table, series->first, COLUMN_MAX_RUN);
    (void)draw(area, 0, y, current ? STYLE_TITLE : STYLE_PLAIN, "%c%s%s%s", current ? '>' : ' ',
               table_get(table, series->first, COLUMN_TYPE), *max_run != '\0' ? " runs " : "", max_run);
    for (size_t row = series->first; row < series->end; ++row) {
        const Winner winner = series_winner(series, row);
        const int32_t x = LABEL_WIDTH + CELL_WIDTH * place_of_size(sizes, table, row);
        if (winner.name != NULL) {
            const char letter = chart_letter(winner.name);
            const int32_t next =
                draw(area, x, y, style_of_word(winner.name), "%c", winner.clear ? letter : tolower(letter));
            (void)draw(area, next, y, STYLE_BAD, "%s", winner.selected_lost ? "!" : "");
        }
    }
}

void chart_winners(Rect rect, const Table *table, size_t row) {
    rect = draw_title(rect, "Fastest: A lookahead, B lookback, C cub");
    (void)draw(rect, 1, rect.height - 1, STYLE_FAINT, "lower case: a tie  !: selected is not fastest");
    const Rect area = rect_rows(rect, 1, rect.height - 2);
    Sizes sizes = {0};
    int32_t top = 0;
    for (uint32_t pass = 0; pass < 2; ++pass) { /* the first finds how far to scroll */
        int32_t line = 0;
        for (Series series = {table, 0, 0}; series.end < table->rows;) {
            series = series_around(table, series.end);
            if (!table_rows_agree(table, series.first, row, COLUMN_PRIMITIVE, COLUMN_PRIMITIVE)) {
                continue;
            }
            if (pass == 0 && series.first <= row) {
                top = MAX(line - area.height + 1, 0);
            } else if (pass == 1 && line >= top && line < top + area.height) {
                draw_winner_line(area, line - top, &series, &sizes, row);
            }
            ++line;
        }
    }
    for (uint32_t i = 0; i < sizes.count; ++i) {
        (void)draw(rect, LABEL_WIDTH + CELL_WIDTH * (int32_t)i, 0, STYLE_TITLE, "%s",
                   row_size(table, sizes.rows[i]).text);
    }
}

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
    const Word most = time_text(times.max);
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
