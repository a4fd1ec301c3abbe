/* Draws rows of `why` side by side, with a bar for each figure. */
#include "engine/table/figures.h"
#include "engine/table/rows.h"
#include "tui/views/why/panes.h"

enum { HEADING_LINES = 2, NUMBER_WIDTH = 5 };

typedef struct {
    const char *label;
    Column column;
    const char *unit; /* NULL for a percentage with a bar */
} Gauge;

static const Gauge gauges[] = {
    {"of a copy", COLUMN_OF_COPY_PCT},
    {"DRAM busy", COLUMN_DRAM_PCT},
    {"issue slots", COLUMN_ISSUE_PCT},
    {"shared memory", COLUMN_SHARED_PIPE_PCT},
    {"bank conflicts", COLUMN_BANK_CONFLICT_PCT},
    {"occupancy", COLUMN_OCCUPANCY_PCT},
    {"tile: work", COLUMN_TILE_WORK},
    {"tile: load", COLUMN_TILE_WAIT_LOAD},
    {"tile: prefix", COLUMN_TILE_WAIT_PREFIX},
    {"input held", COLUMN_KIB_HELD, " KiB an SM"},
    {"instructions", COLUMN_INSTRUCTIONS_PER_ITEM, " an item"},
    {"top stall", COLUMN_TOP_STALL, ""},
    {"bytes moved", COLUMN_MOVED_PCT, "% of needed"},
    {"reduce works", COLUMN_REDUCE_WORK},
    {"output works", COLUMN_OUTPUT_WORK},
    {"lookahead works", COLUMN_LOOKAHEAD_WORK},
    {"polls", COLUMN_POLLS_PER_TILE, " a tile"},
    {"loads in flight", COLUMN_LOADS_IN_FLIGHT, " an SM"},
    {"one item takes", COLUMN_ONE_ITEM_US, " us"},
    {"start-up", COLUMN_STARTUP_US, " us"},
    {"drain", COLUMN_DRAIN_US, " us"},
    {"tracing adds", COLUMN_TRACE_OVERHEAD_PCT, "%"},
};

static bool anyone_has(const Table *table, const size_t *rows, int32_t count, Column column) {
    bool any = false;
    for (int32_t i = 0; i < count; ++i) {
        any |= table_filled(table, rows[i], column);
    }
    return any;
}

int32_t figures_pane_height(const Table *table, const size_t *rows, int32_t count) {
    int32_t height = HEADING_LINES;
    for (size_t i = 0; i < COUNT_OF(gauges); ++i) {
        height += anyone_has(table, rows, count, gauges[i].column);
    }
    return height;
}

static Style style_of_row(const Table *table, size_t row) {
    return style_of_word(table_get(table, row,
                                   table_filled(table, row, COLUMN_SOURCE_FILE)              ? COLUMN_SOURCE_FILE
                                   : row_engine(table, row, COLUMN_ENGINE) != ENGINE_DEFAULT ? COLUMN_ENGINE
                                                                                             : COLUMN_POLICY));
}

static void draw_heading(Rect column, const Table *table, size_t row, bool chosen) {
    const char *const status = table_get(table, row, COLUMN_STATUS);
    const int32_t x = draw(column, 0, 0, chosen ? STYLE_CURSOR : STYLE_TITLE, "%s%s", chosen ? "> " : "",
                           table_get(table, row, COLUMN_CONTESTANT));
    (void)draw(column, x + 1, 0, STYLE_FAINT, "%s", table_get(table, row, COLUMN_CCCL));
    if (!table_filled(table, row, COLUMN_US)) {
        (void)draw(column, 0, 1, style_of_word(status), "%s", status);
        return;
    }
    const double us = table_real(table, row, COLUMN_US);
    (void)draw(column, draw(column, 0, 1, STYLE_PLAIN, "%s us ", figure_text(COLUMN_US, us).text), 1,
               table_is(table, row, COLUMN_BOUND, "memory") ? STYLE_GOOD : STYLE_WARN, "%s",
               table_get(table, row, COLUMN_BOUND));
}

static void draw_gauge(Rect line, const Table *table, size_t row, const Gauge *gauge) {
    const double figure = table_real(table, row, gauge->column);
    const ShortText number = figure_text(gauge->column, figure);
    if (!table_filled(table, row, gauge->column)) {
        (void)draw(line, NUMBER_WIDTH - 2, 0, STYLE_FAINT, "-");
    } else if (!column_is_numeric(gauge->column)) {
        (void)draw(line, 0, 0, STYLE_PLAIN, "%s", table_get(table, row, gauge->column));
    } else if (gauge->unit != NULL) {
        (void)draw(line, draw(line, 0, 0, STYLE_PLAIN, "%*s", NUMBER_WIDTH - 1 - (gauge->unit[0] == '%'), number.text),
                   0, STYLE_FAINT, "%s", gauge->unit);
    } else {
        (void)draw(line, 0, 0, STYLE_PLAIN, "%*s%%", NUMBER_WIDTH - 2, number.text);
        (void)draw_bar(line, NUMBER_WIDTH, 0, style_of_row(table, row), figure / 100, line.width - NUMBER_WIDTH - 1);
    }
}

void figures_pane_draw(Rect rect, const Table *table, const size_t *rows, int32_t count, int32_t chosen,
                       int32_t width) {
    for (int32_t i = 0; i < count; ++i) {
        const int32_t x = FIGURES_LABEL_WIDTH + 1 + i * width;
        const Rect column = {rect.x + x, rect.y, MIN(width, rect.width - x), rect.height};
        int32_t y = HEADING_LINES;
        draw_heading(column, table, rows[i], i == chosen);
        for (const Gauge *gauge = gauges; gauge < gauges + COUNT_OF(gauges); ++gauge) {
            if (anyone_has(table, rows, count, gauge->column)) {
                (void)draw(rect, 1, y, STYLE_FAINT, "%s", gauge->label);
                draw_gauge(rect_rows(column, y++, 1), table, rows[i], gauge);
            }
        }
    }
}
