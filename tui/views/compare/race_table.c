#include "tui/views/compare/race_table.h"

#include "engine/jobs/compare/series.h"
#include "tui/screen/draw.h"

#include <math.h>

static const char LEGEND[] = "+FAST -SLOW =SAME ?UNSURE";

enum {
    LEGEND_WIDTH = sizeof LEGEND - 1,
    MARKS_WIDTH = 2,
    TIME_WIDTH = 7,
    LEAST_CELL = 12,
    WORDED_CELL = 20,
    FULL_CELL = 28,
    WIDE_CELL = 34,
    MOST_CELL = 48
};

/* A label too long for its line would look like its neighbours, so it keeps its end and loses its middle. */
static int32_t label_width(const Lineup *lineup, int32_t pane_width) {
    return MIN(lineup->label_width, pane_width - MARKS_WIDTH - lineup->size_width - 2 - LEAST_CELL);
}

static int32_t cells_x(const Lineup *lineup, int32_t pane_width) {
    return MARKS_WIDTH + label_width(lineup, pane_width) + 1 + lineup->size_width + 1;
}

static int32_t cell_width(const Lineup *lineup, int32_t pane_width) {
    const int32_t room = pane_width - cells_x(lineup, pane_width);
    const int32_t fitting = MAX(MIN((int32_t)lineup->columns.count, room / LEAST_CELL), 1);
    return MIN(room / fitting, MOST_CELL);
}

int32_t race_table_width(const Lineup *lineup) {
    return cells_x(lineup, INT16_MAX) + (int32_t)MIN(lineup->columns.count, 100) * WIDE_CELL;
}

int32_t race_table_column_at(const Lineup *lineup, const Cursor *cursor, int32_t x) {
    const int32_t start = cells_x(lineup, cursor->area.width);
    return x < start ? cursor->column : cursor->left + (x - start) / cell_width(lineup, cursor->area.width);
}

/* Three digits. */
static ShortText short_time(double us) {
    const double shown = us < 999.5 ? us : us / 1000;
    return short_printf("%.*f %s", shown < 9.995 ? 2 : shown < 99.95 ? 1 : 0, shown, us < 999.5 ? "us" : "ms");
}

static ShortText verdict_text(const Table *table, size_t row, int32_t width) {
    static const char *const signs[][2] = {{"FAST", "+"}, {"SLOW", "-"}, {"SAME", "="}, {"UNSURE", "?"}};
    const char *const status = table_get(table, row, COLUMN_STATUS);
    const double percent = table_real(table, row, COLUMN_DIFF_PCT);
    for (size_t i = 0; width < WORDED_CELL && i < COUNT_OF(signs); ++i) {
        if (text_same(status, signs[i][0])) {
            return short_printf("%s", signs[i][1]);
        }
    }
    if (width >= FULL_CELL && isfinite(percent)) {
        return short_printf("%+4.0f%% %s", percent, status);
    }
    return short_printf("%s", width >= WORDED_CELL ? status : "");
}

/* A full bar is the speed of a copy, or of a contestant that beats it. */
static double full_speed(const Table *table, size_t first) {
    double most = fmax(table_real(table, first, COLUMN_COPY_GBPS), table_real(table, first, COLUMN_REF_GBPS));
    for (size_t row = first, end = lineup_end(table, first); row < end; ++row) {
        most = fmax(most, table_real(table, row, COLUMN_CMP_GBPS));
    }
    return most;
}

static void draw_cell(Rect cell, const Table *table, size_t first, TimePlace place, bool chosen) {
    const char *const check = table_get(table, place.row, column_of(place.side, COLUMN_REF_CHECK));
    const char *const name = table_get(table, place.row, column_of(place.side, COLUMN_REF));
    const double us = table_real(table, place.row, column_of(place.side, COLUMN_REF_US));
    const int32_t verdict_width = cell.width >= FULL_CELL ? 12 : cell.width >= WORDED_CELL ? 6 : 1;
    (void)draw(cell, 0, 0, STYLE_FAINT, "%s", glyph(GLYPH_AXIS));
    if (!place.found || isnan(us)) {
        const char *const word = !place.found ? "" : text_same(check, "PASS") ? "no time" : check;
        (void)draw(cell, 1, 0, chosen ? STYLE_CURSOR : style_of_word(word), "%*s", TIME_WIDTH, word);
        return;
    }
    const ShortText time = short_time(us);
    const int32_t x =
        draw(cell, 1, 0, chosen ? STYLE_CURSOR : STYLE_PLAIN, "%*s", TIME_WIDTH, time.text) + (verdict_width > 1);
    const int32_t bar = cell.width - x - verdict_width - (verdict_width > 1);
    draw_fine_bar(cell, x, 0, style_of_word(name),
                  table_real(table, place.row, column_of(place.side, COLUMN_REF_GBPS)) / full_speed(table, first), bar);
    if (place.side == SIDE_CMP) {
        (void)draw(cell, cell.width - verdict_width, 0, style_of_word(table_get(table, place.row, COLUMN_STATUS)), "%s",
                   verdict_text(table, place.row, cell.width).text);
    }
}

static void draw_label(Rect line, const Lineup *lineup, size_t first, bool chosen) {
    const Series series = series_around(lineup->table, first);
    const LineLabel label = lineup_label(lineup, first);
    const int32_t width = label_width(lineup, line.width);
    const int32_t length = (int32_t)strlen(label.text);
    const Style style = chosen ? STYLE_CURSOR : STYLE_PLAIN;
    (void)draw(line, 0, 0, STYLE_TITLE, "%c", chosen ? '>' : ' ');
    (void)draw(line, 1, 0, STYLE_BAD, "%c", series_winner(&series, first).selected_lost ? '!' : ' ');
    const int32_t x = length <= width ? draw(line, MARKS_WIDTH, 0, style, "%-*s", width, label.text)
                                      : draw(line, MARKS_WIDTH, 0, style, "%.*s..%s", width / 2 - 2, label.text,
                                             label.text + length - (width - width / 2));
    (void)draw(line, x, 0, style, " %*s", lineup->size_width, row_size(lineup->table, first).text);
}

void race_table_draw(Rect pane, const Lineup *lineup, const List *lines, Cursor *cursor) {
    const int32_t count = (int32_t)lineup->columns.count;
    const int32_t start = cells_x(lineup, pane.width);
    const int32_t width = cell_width(lineup, pane.width);
    const int32_t room = MIN((pane.width - start) / width, count);
    cursor->area = rect_rows(pane, 1, pane.height);
    cursor->top = layout_scroll(cursor->top, cursor->row, cursor->area.height, (int32_t)lines->count);
    cursor->left = layout_scroll(cursor->left, cursor->column, room, count);
    if (room < count) {
        (void)draw(pane, 1, 0, STYLE_WARN, "%d of %d; Left, Right", room, count);
    } else if (width < WORDED_CELL) {
        (void)draw((Rect){pane.x, pane.y, start, 1}, 1, 0, STYLE_FAINT, "%s",
                   start > LEGEND_WIDTH ? LEGEND : "+FAST -SLOW");
    }
    for (int32_t i = 0; i < room; ++i) {
        const LineupColumn *const column = LIST_AT(&lineup->columns, const LineupColumn, cursor->left + i);
        const Rect heading = {pane.x + start + i * width, pane.y, width, 1};
        const int32_t x = draw_within(heading, 1, 0, STYLE_TITLE, width - 1, column->name.text);
        (void)draw(heading, x, 0, STYLE_FAINT, "%s", column->side == SIDE_REF && x + 6 <= width ? " (ref)" : "");
    }
    for (int32_t line = cursor->top; line < MIN((int32_t)lines->count, cursor->top + cursor->area.height); ++line) {
        const size_t first = *LIST_AT(lines, const size_t, line);
        const Rect row = rect_rows(cursor->area, line - cursor->top, 1);
        draw_label(row, lineup, first, line == cursor->row);
        for (int32_t i = 0; i < room; ++i) {
            const int32_t column = cursor->left + i;
            draw_cell((Rect){row.x + start + i * width, row.y, width, 1}, lineup->table, first,
                      lineup_find(lineup, first, (size_t)column), line == cursor->row && column == cursor->column);
        }
    }
}
