/* The chart of the fastest contestant at each size. */
#include "engine/jobs/compare/compare.h"
#include "tui/views/compare/compare.h"

#include <ctype.h>
#include <math.h>

enum { MOST_SIZES = 64, WIDE_CELL = 6, NARROW_CELL = 3 };

/* A line for each series of the chosen row's primitive, and a column for each size. */
typedef struct {
    const Table *table;
    size_t chosen;
    size_t sizes[MOST_SIZES]; /* a row with each */
    int32_t size_count, chosen_line, label_width;
    int32_t cell_width, left, top;
} Map;

static bool next_series(const Map *map, Series *series) {
    while (series->end < map->table->rows) {
        *series = series_around(map->table, series->end);
        if (table_cells_agree(map->table, series->first, map->chosen, COLUMN_PRIMITIVE)) {
            return true;
        }
    }
    return false;
}

static int32_t place_of_size(const Map *map, size_t row) {
    int32_t place = 0;
    while (place < map->size_count && !table_cells_agree(map->table, map->sizes[place], row, COLUMN_N)) {
        ++place;
    }
    return place;
}

static Map measure(const Table *table, size_t chosen, Rect area) {
    Map map = {table, chosen};
    int32_t line = 0;
    for (Series series = {table, 0, 0}; next_series(&map, &series); ++line) {
        map.chosen_line = series.first <= chosen ? line : map.chosen_line;
        map.label_width = MAX(map.label_width, (int32_t)strlen(row_short_label(table, series.first).text) + 3);
        for (size_t row = series.first; row < series.end; ++row) {
            if (place_of_size(&map, row) == map.size_count && map.size_count < MOST_SIZES) {
                map.sizes[map.size_count++] = row;
            }
        }
    }
    const int32_t room = area.width - map.label_width;
    map.cell_width = map.size_count * WIDE_CELL <= room ? WIDE_CELL : NARROW_CELL;
    map.left = layout_scroll(0, place_of_size(&map, chosen), MAX(room / map.cell_width, 1), map.size_count);
    map.top = layout_scroll(0, map.chosen_line, area.height, line);
    return map;
}

/* The result is negative for a size that is scrolled out of sight. */
static int32_t x_of(const Map *map, int32_t place) {
    return place < map->left ? -WIDE_CELL : map->label_width + map->cell_width * (place - map->left);
}

static void draw_line(const Map *map, Rect area, int32_t line, const Series *series) {
    const int32_t y = line - map->top;
    (void)draw(area, 0, y, line == map->chosen_line ? STYLE_TITLE : STYLE_PLAIN, "%c%s",
               line == map->chosen_line ? '>' : ' ', row_short_label(map->table, series->first).text);
    for (size_t row = series->first; row < series->end; ++row) {
        const Winner winner = series_winner(series, row);
        if (winner.name != NULL) {
            const char letter = chart_letter(winner.name);
            const int32_t next = draw(area, x_of(map, place_of_size(map, row)), y, style_of_word(winner.name), "%c",
                                      winner.clear ? letter : tolower(letter));
            (void)draw(area, next, y, STYLE_BAD, "%s", winner.selected_lost ? "!" : "");
        }
    }
}

/* A narrow column has room for an exponent only. */
static void draw_sizes(const Map *map, Rect rect) {
    const bool narrow = map->cell_width == NARROW_CELL;
    (void)draw(rect, map->label_width - 3, 0, STYLE_FAINT, "%s", narrow ? "2^" : "");
    for (int32_t place = 0; place < map->size_count; ++place) {
        const ShortText size = row_size(map->table, map->sizes[place]);
        const double n = table_real(map->table, map->sizes[place], COLUMN_N);
        (void)draw(rect, x_of(map, place), 0, STYLE_TITLE, "%s",
                   narrow ? short_printf("%.0f", log2(fmax(n, 1))).text : size.text);
    }
}

void chart_fastest(Rect rect, const Table *table, size_t row) {
    rect = draw_title(rect, "Fastest: A lookahead, B lookback, C cub");
    (void)draw(rect, 1, rect.height - 1, STYLE_FAINT, "lower case: a tie  !: selected is not fastest");
    const Rect area = rect_rows(rect, 1, rect.height - 2);
    const Map map = measure(table, row, area);
    int32_t line = 0;
    for (Series series = {table, 0, 0}; line < map.top + area.height && next_series(&map, &series); ++line) {
        if (line >= map.top) {
            draw_line(&map, area, line, &series);
        }
    }
    draw_sizes(&map, rect);
}
