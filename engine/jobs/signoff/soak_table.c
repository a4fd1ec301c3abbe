#include "engine/jobs/signoff/saved.h"
#include "engine/report/svg.h"
#include "util/printable.h"

#include <math.h>

static void display_soak(Display *display, const Table *table) {
    display_add_card_columns(display, table);
    display_add_columns(display, ROLES_OF_CASE,
                        COLUMNS_OF(COLUMN_SECONDS, COLUMN_ROUND, COLUMN_LAUNCHES, COLUMN_SOAK_GBPS, COLUMN_CELSIUS,
                                   COLUMN_WATTS, COLUMN_THROTTLE, COLUMN_STATUS, COLUMN_DISTURBED));
    display_add_rows(display, table);
}

static void name_failure(const Table *table, size_t row, const char *status, Text *out) {
    text_put_line(out, "%s the soak, after %s s", status, table_get(table, row, COLUMN_SECONDS));
}

static void summarise_soak(const Table *table, Text *out) {
    summary_list_troubles(table, name_failure, out);
    for (size_t first = 0, end = 0; first < table->rows; first = end) {
        const CardLabel card = row_card(table, first);
        double launches = 0;
        double least = (double)NAN;
        double most = (double)NAN;
        double visited = (double)NAN;
        size_t last = first;
        for (; end < table->rows && rows_of_same_card(table, first, end); ++end) {
            launches += fmax(table_real(table, end, COLUMN_LAUNCHES), 0);
            least = fmin(least, table_real(table, end, COLUMN_SOAK_GBPS));
            most = fmax(most, table_real(table, end, COLUMN_SOAK_GBPS));
            visited = fmax(visited, table_real(table, end, COLUMN_MEMORY_CHECKED));
            last = !table_filled(table, end, COLUMN_ROUND) ? last : end;
        }
        if (launches > 0) {
            text_put_line(
                out, "%s%s%s at %s: %.0f launches were right, in %s rounds and %.0f s, at %.0f to %.0f GB/s%s",
                card.text, card.text[0] != '\0' ? ", " : "", row_label(table, first).text, row_size(table, first).text,
                launches, table_get(table, last, COLUMN_ROUND), table_real(table, last, COLUMN_SECONDS), least, most,
                isnan(visited) ? "" : short_printf(", through %.1f%% of the memory", visited).text);
        }
    }
    summary_say_if_stopped(table, "run", out);
}

static const char *judge(const Table *table, Text *sentence) {
    return summary_verdict(table, "row", COLUMN_STATUS, "PASS", sentence);
}

static void chart_soak(Report *page, const Table *table) {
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
            line_chart_add(
                &chart, card.text[0] != '\0' ? card.text : table_get(table, row, COLUMN_DEVICE), cards - 1,
                (ChartPoint){table_real(table, row, COLUMN_SECONDS), table_real(table, row, gauges[i].column),
                             status_is_bad(row_status(table, row)) || table_filled(table, row, COLUMN_DISTURBED)});
        }
        line_chart_finish(&chart, &charts);
    }
    if (charts.length > 0) {
        report_heading(page, "The soak");
        text_add(page->out, charts.bytes, charts.length);
        if (rows_disturbed(table) + summary_tally(table).bad > 0) {
            report_paragraph(page, "A red ring marks a failure, or a busy or throttled GPU.");
        }
    }
    page->out->failed |= charts.failed;
    text_free(&charts);
}

const TableKind SOAK_TABLE = {"soak",
                              ROLES_OF_PROBLEM | ROLE_SM,
                              COLUMNS_OF(COLUMN_MAX_RUN, COLUMN_KEEP, COLUMN_SEGMENTS, COLUMN_POLICY, COLUMN_SECONDS,
                                         COLUMN_ROUND, COLUMN_LAUNCHES, COLUMN_SOAK_GBPS, COLUMN_STATUS, COLUMN_DETAIL,
                                         COLUMN_REPLAY, COLUMN_CELSIUS, COLUMN_WATTS, COLUMN_CLOCK_MHZ, COLUMN_THROTTLE,
                                         COLUMN_MEMORY_CHECKED, COLUMN_DISTURBED, COLUMN_STOPPED, PROVENANCE_COLUMNS),
                              .telling = COLUMN_LAUNCHES,
                              .finish_row = row_check_status,
                              .display = display_soak,
                              .summarise = summarise_soak,
                              .verdict = judge,
                              .illustrate = chart_soak};
