#include "engine/jobs/why/why.h"

#include "engine/report/svg.h"
#include "util/duration.h"
#include "util/printable.h"

typedef struct {
    Column column;
    const char *words; /* after the figure; NULL ends a line */
} Phrase;

/* A line is left out if its first figure is. */
static const struct {
    const char *label;
    Phrase phrases[7];
} lines[] = {
    {"budget",
     {{COLUMN_LAUNCH_US, " us for the launch,"},
      {COLUMN_FILLING_US, " filling,"},
      {COLUMN_DRAINING_US, " draining,"},
      {COLUMN_WAITING_US, " waiting and"},
      {COLUMN_MOVING_US, " moving bytes at a copy's speed"}}},
    {"tile",
     {{COLUMN_TILE_WORK, "% work; waits"},
      {COLUMN_TILE_WAIT_TICKET, "% for a ticket,"},
      {COLUMN_TILE_WAIT_LOAD, "% for its load,"},
      {COLUMN_TILE_WAIT_WARPS, "% for warps,"},
      {COLUMN_TILE_WAIT_STORE, "% for stores,"},
      {COLUMN_TILE_WAIT_PREFIX, "% for its prefix"}}},
    {"producer",
     {{COLUMN_PRODUCER_WORK, "% work; waits"},
      {COLUMN_PRODUCER_WAIT_STAGE, "% for a free stage,"},
      {COLUMN_PRODUCER_WAIT_TICKET, "% for a ticket"}}},
    {"lookahead",
     {{COLUMN_LOOKAHEAD_WORK, "% work; waits"},
      {COLUMN_LOOKAHEAD_WAIT_TICKET, "% for a ticket,"},
      {COLUMN_LOOKAHEAD_WAIT_TILES, "% for earlier tiles"}}},
    {"reduce", {{COLUMN_REDUCE_WORK, "% work; waits"}, {COLUMN_REDUCE_WAIT_LOAD, "% for a load"}}},
    {"output",
     {{COLUMN_OUTPUT_WORK, "% work; waits"},
      {COLUMN_OUTPUT_WAIT_LOAD, "% for a load,"},
      {COLUMN_OUTPUT_WAIT_REDUCE, "% for reduce,"},
      {COLUMN_OUTPUT_WAIT_STORE, "% for stores,"},
      {COLUMN_OUTPUT_WAIT_PREFIX, "% for a prefix"}}},
    {"each tile",
     {{COLUMN_POLLS_PER_TILE, " polls of"}, {COLUMN_WINDOWS_PER_TILE, " windows, in"}, {COLUMN_TILE_US, " us"}}},
    {"each SM",
     {{COLUMN_LOADS_IN_FLIGHT, " loads in flight,"},
      {COLUMN_KIB_IN_FLIGHT, " KiB of the"},
      {COLUMN_KIB_HELD, " held"}}},
    {"trace",
     {{COLUMN_STARTUP_US, " us to start,"},
      {COLUMN_DRAIN_US, " us to drain; it adds"},
      {COLUMN_TRACE_OVERHEAD_PCT, "% to the time"}}},
};

static void describe_stalls(const Figures *figures, const char *indent, const char *separator, Text *out) {
    Figures left = *figures;
    char line[160] = "";
    for (uint32_t rank = 0; rank < 3; ++rank) {
        Column most = STALL_COLUMNS[0];
        for (size_t i = 1; i < STALL_COUNT; ++i) {
            most = left.of[STALL_COLUMNS[i]] > left.of[most] || isnan(left.of[most]) ? STALL_COLUMNS[i] : most;
        }
        if (left.of[most] > 0) {
            APPEND(line, "%s%s %.0f%%", rank > 0 ? ", " : "", COLUMNS[most].heading, left.of[most]);
        }
        left.of[most] = 0;
    }
    if (line[0] != '\0') {
        text_printf(out, "%sstalls%s%s\n", indent, separator, line);
    }
}

void why_describe_row(const Table *table, size_t row, const char *indent, const char *separator, Text *out) {
    const Figures figures = figures_of_row(table, row);
    describe_stalls(&figures, indent, separator, out);
    for (size_t i = 0; i < COUNT_OF(lines); ++i) {
        char line[256] = "";
        for (const Phrase *phrase = lines[i].phrases; phrase->words != NULL; ++phrase) {
            if (!isnan(figures.of[phrase->column])) {
                APPEND(line, "%s%s%s", line[0] != '\0' ? " " : "",
                       figure_text(phrase->column, figures.of[phrase->column]).text, phrase->words);
            }
        }
        if (!isnan(figures.of[lines[i].phrases[0].column])) {
            text_printf(out, "%s%s%s%s\n", indent, lines[i].label, separator, line);
        }
    }
}

static void list_reasons(const Table *table, Column column, const char *label, Text *out) {
    const char *last = "";
    for (size_t row = 0; row < table->rows; ++row) {
        const char *const reason = table_get(table, row, column);
        if (*reason != '\0' && strcmp(reason, last) != 0) {
            text_put_line(out, "%s: %s", label, reason);
            last = reason;
        }
    }
}

static void name_failure(const Table *table, size_t row, const char *status, Text *out) {
    text_put_line(out, "%s %s, %s at %s", status, table_get(table, row, COLUMN_CONTESTANT), row_label(table, row).text,
                  row_size(table, row).text);
}

/* Every row gets its verdict, with its description if all are of one problem. */
static void summarise(const Table *table, Text *out) {
    const bool one_problem = table_end_of_run(table, 0, ROLES_OF_CASE) == table->rows;
    for (size_t row = 0; row < table->rows; ++row) {
        char subject[384];
        FORMAT(subject, "%s", table_get(table, row, COLUMN_CONTESTANT));
        if (!one_problem) {
            APPEND(subject, ", %s at %s", row_label(table, row).text, row_size(table, row).text);
        }
        if (table_filled(table, row, COLUMN_BOUND)) {
            text_put_line(out, "%s: %s; %s", subject, table_get(table, row, COLUMN_BOUND),
                          table_get(table, row, COLUMN_DETAIL));
        }
        if (one_problem && table_filled(table, row, COLUMN_ADVICE)) {
            text_put_line(out, "  try: %s", table_get(table, row, COLUMN_ADVICE));
        }
        if (one_problem) {
            why_describe_row(table, row, "  ", ": ", out);
        }
    }
    list_reasons(table, COLUMN_NO_COUNTERS, "No counters", out);
    list_reasons(table, COLUMN_NO_TRACE, "No trace", out);
    summary_list_troubles(table, name_failure, out);
    summary_describe_run(table, out);
    summary_warn(table, out);
}

/* The budget is worked out anew, since an earlier release saved only what one is made of. A verdict stays as it was. */
static bool finish_row(Table *table, Error *error) {
    budget_put(table);
    return row_respell(table, COLUMN_BOUND, &BOUND_NAMES, error) && row_check_status(table, error);
}

static void display_bounds(Display *display, const Table *table) {
    display_add_columns(display, ROLES_OF_CASE,
                        COLUMNS_OF(COLUMN_CONTESTANT, COLUMN_ENGINE, COLUMN_US, COLUMN_BOUND, COLUMN_OF_COPY_PCT,
                                   COLUMN_DRAM_PCT, COLUMN_MOVED_PCT, COLUMN_ISSUE_PCT, COLUMN_BANK_CONFLICT_PCT,
                                   COLUMN_OCCUPANCY_PCT, COLUMN_INSTRUCTIONS_PER_ITEM, COLUMN_TOP_STALL));
    for (size_t row = 0; row < table->rows; ++row) {
        Table *const shown = display_add_row(display, table, row);
        if (!table_filled(table, row, COLUMN_US)) {
            table_put(shown, COLUMN_US, table_get(table, row, COLUMN_STATUS));
        }
    }
}

static const char *judge(const Table *table, Text *sentence) {
    return summary_verdict(table, "row", COLUMN_BOUND, "", sentence);
}

static void chart_budget(const Table *table, size_t row, Text *out) {
    enum { BAR_WIDTH = 560 };
    const double us = table_real(table, row, COLUMN_US);
    SvgBox box = {SVG_LABEL_WIDTH, SVG_LINE_HEIGHT * (double)(row + 1) + 2, 0, SVG_LINE_HEIGHT - 5};
    CardLabel label = row_title(table, row);
    APPEND(label.text, ", %s: %s", row_size(table, row).text, table_get(table, row, COLUMN_CONTESTANT));
    svg_text(out, SVG_LABEL_WIDTH - 8, box.y + 11, "end", label.text);
    for (uint32_t i = 0; us > 0 && i < BUDGET_PART_COUNT; ++i) {
        const double part = table_real(table, row, BUDGET_PARTS[i].column);
        if (part > 0) {
            box.width = fmin(BAR_WIDTH * part / us, SVG_LABEL_WIDTH + BAR_WIDTH - box.x);
            svg_box(out, box, svg_colour(i), 1,
                    short_printf("%s: %s", BUDGET_PARTS[i].name, time_text(part).text).text);
            box.x += box.width;
        }
    }
    svg_text(out, box.x + 8, box.y + 11, "start",
             us > 0 ? short_printf("%s, %s", time_text(us).text, table_get(table, row, COLUMN_BOUND)).text
                    : table_get(table, row, COLUMN_STATUS));
}

static void chart_bounds(Report *page, const Table *table) {
    enum { KEY_WIDTH = 100, SWATCH = 12 };
    Text *const out = page->out;
    const size_t count = MIN(table->rows, SVG_MOST_BARS);
    report_heading(page, "Bounds");
    svg_begin(out, count < table->rows ? "Where the time goes, for the first rows" : "Where the time goes", true,
              SVG_PAGE_WIDTH, SVG_LINE_HEIGHT * (double)(count + 1));
    for (uint32_t i = 0; i < BUDGET_PART_COUNT; ++i) {
        const double x = SVG_LABEL_WIDTH + KEY_WIDTH * i;
        svg_box(out, (SvgBox){x, 2, SWATCH, SWATCH}, svg_colour(i), 1, BUDGET_PARTS[i].name);
        svg_text(out, x + SWATCH + 4, 13, "start", BUDGET_PARTS[i].name);
    }
    for (size_t row = 0; row < count; ++row) {
        chart_budget(table, row, out);
    }
    svg_end(out);
}

// clang-format off
static const Column columns[] = {
    COLUMN_CONTESTANT, COLUMN_ENGINE, COLUMN_POLICY, COLUMN_US, COLUMN_BOUND, COLUMN_DETAIL, COLUMN_ADVICE,
    COLUMN_STATUS, COLUMN_KEPT_PCT, COLUMN_BYTES, COLUMN_TOP_STALL, FIGURE_COLUMN_LIST(COLUMN_ID) COLUMN_TIMELINE,
    COLUMN_NO_COUNTERS, COLUMN_NO_TRACE, COLUMN_CLOCK_MHZ, COLUMN_DISTURBED, COLUMN_STOPPED, ENGINE_COLUMNS, COLUMN_SOURCE_FILE,
    PROVENANCE_COLUMNS, COLUMN_COUNT};
// clang-format on

const TableKind WHY_TABLE = {"why",
                             ROLES_OF_CASE,
                             columns,
                             .telling = COLUMN_BOUND,
                             .has_long_summary = true,
                             .finish_row = finish_row,
                             .display = display_bounds,
                             .summarise = summarise,
                             .verdict = judge,
                             .illustrate = chart_bounds};
