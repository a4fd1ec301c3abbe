#include "engine/table/causes.h"

#include "engine/table/figures.h"
#include "engine/table/rows.h"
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

void causes_describe(const Table *table, size_t row, const char *indent, const char *separator, Text *out) {
    const Figures figures = figures_of_row(table, row);
    if (!table_is(table, row, COLUMN_ADVICE, "")) {
        text_printf(out, "%stry%s", indent, separator);
        text_put_line(out, "%s", table_get(table, row, COLUMN_ADVICE));
    }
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

void causes_summarise(const Table *table, Text *out) {
    bool one_problem = true;
    for (size_t row = 1; row < table->rows; ++row) {
        one_problem &= table_rows_agree(table, 0, row, ROLES_OF_CASE);
    }
    for (size_t row = 0; row < table->rows; ++row) {
        char subject[384];
        FORMAT(subject, "%s", table_get(table, row, COLUMN_CONTESTANT));
        if (!one_problem) {
            APPEND(subject, ", %s at %s", row_label(table, row).text, row_size(table, row).text);
        }
        if (!table_is(table, row, COLUMN_BOUND, "")) {
            text_put_line(out, "%s: %s; %s", subject, table_get(table, row, COLUMN_BOUND),
                          table_get(table, row, COLUMN_DETAIL));
        }
        if (one_problem) {
            causes_describe(table, row, "  ", ": ", out);
        }
    }
    list_reasons(table, COLUMN_NO_COUNTERS, "No counters", out);
    list_reasons(table, COLUMN_NO_TRACE, "No trace", out);
}
