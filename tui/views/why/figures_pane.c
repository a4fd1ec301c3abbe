/* Draws rows of `why` side by side, with one stacked bar for the budget and a bar for each figure. */
#include "engine/jobs/why/why.h"
#include "engine/table/rows.h"
#include "tui/views/why/panes.h"

enum { HEADING_LINES = 4, BUDGET_LINE = 2, NUMBER_WIDTH = 5 };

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

/* Moving is a block, and each other part is its initial. */
static int32_t draw_part(Rect rect, int32_t x, int32_t y, size_t part, int32_t cells) {
    static const Style styles[BUDGET_PART_COUNT] = {STYLE_PLAIN, STYLE_LOOKAHEAD, STYLE_GOOD, STYLE_BAD, STYLE_WARN};
    const char initial[] = {BUDGET_PARTS[part].name[0], '\0'};
    return draw_repeated(rect, x, y, styles[part],
                         BUDGET_PARTS[part].bound == BOUND_MEMORY ? glyph(GLYPH_BLOCK) : initial, cells);
}

/* `longest_us` fills the column. */
static void draw_budget(Rect column, const Table *table, size_t row, double longest_us) {
    double us = 0;
    int32_t x = 0;
    for (size_t part = 0; part < BUDGET_PART_COUNT; ++part) {
        us += fmax(table_real(table, row, BUDGET_PARTS[part].column), 0);
        const double end = (column.width - 1) * fmax(fmin(us / longest_us, 1), 0);
        x = draw_part(column, x, BUDGET_LINE, part, (int32_t)lround(end) - x);
    }
}

static void draw_budget_key(Rect rect) {
    int32_t x = FIGURES_LABEL_WIDTH + 1;
    (void)draw(rect, 1, BUDGET_LINE, STYLE_FAINT, "its time");
    for (size_t part = 0; part < BUDGET_PART_COUNT; ++part) {
        x = draw_part(rect, x, BUDGET_LINE + 1, part, 1);
        x = draw(rect, x, BUDGET_LINE + 1, STYLE_FAINT, " %s  ", BUDGET_PARTS[part].name);
    }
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
    double longest_us = 0;
    for (int32_t i = 0; i < count; ++i) {
        longest_us = fmax(longest_us, table_real(table, rows[i], COLUMN_US));
    }
    draw_budget_key(rect);
    for (int32_t i = 0; i < count; ++i) {
        const int32_t x = FIGURES_LABEL_WIDTH + 1 + i * width;
        const Rect column = {rect.x + x, rect.y, MIN(width, rect.width - x), rect.height};
        int32_t y = HEADING_LINES;
        draw_heading(column, table, rows[i], i == chosen);
        draw_budget(column, table, rows[i], longest_us);
        for (const Gauge *gauge = gauges; gauge < gauges + COUNT_OF(gauges); ++gauge) {
            if (anyone_has(table, rows, count, gauge->column)) {
                (void)draw(rect, 1, y, STYLE_FAINT, "%s", gauge->label);
                draw_gauge(rect_rows(column, y++, 1), table, rows[i], gauge);
            }
        }
    }
}
