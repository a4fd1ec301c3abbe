/* What the gates --fail-on-slow and --fail-on-change make of rows that they cannot judge. */
#include "engine/table/rows.h"
#include "tui/cli/commands.h"

void unjudged_add(Unjudged *unjudged, const Table *table, size_t row, const char *reason) {
    if (unjudged->count++ == 0) {
        const bool sized = table_filled(table, row, COLUMN_N);
        FORMAT(unjudged->first, "%s%s%s: %s", row_label(table, row).text, sized ? " at " : "",
               sized ? row_size(table, row).text : "", reason);
    }
}

ExitStatus unjudged_status(const Unjudged *unjudged, const char *flag) {
    if (unjudged->count == 0) {
        return EXIT_FINE;
    }
    console_say("%s cannot pass: %zu row%s not judged, first %s", flag, unjudged->count,
                unjudged->count == 1 ? " was" : "s were", unjudged->first);
    return EXIT_MACHINE_LACKS;
}

/* The smallest sizes are often UNSURE by a tick of the clock, which must not stop every gate. */
void gate_weigh_unsure(const Table *table, Unjudged *unjudged) {
    enum { SUSPECT_PCT = 10 };
    size_t unsure = 0;
    for (size_t row = 0; row < table->rows; ++row) {
        unsure += table_is(table, row, COLUMN_STATUS, "UNSURE");
        if (table_is(table, row, COLUMN_STATUS, "UNSURE") && table_real(table, row, COLUMN_DIFF_PCT) >= SUSPECT_PCT) {
            unjudged_add(unjudged, table, row,
                         "it seems much slower, but is too noisy to tell; give a larger --budget");
        }
    }
    if (unsure > 0 && unjudged->count == 0) {
        console_say("warning: no row is SLOW, but %zu of %zu are UNSURE: the threshold lies within their noise", unsure,
                    table->rows);
    }
}

ExitStatus gate_comparison(const Table *table) {
    Unjudged unjudged = {0};
    if (rows_disturbed(table) > 0) {
        return console_cannot_vouch();
    }
    for (size_t row = 0; row < table->rows; ++row) {
        if (table_is(table, row, COLUMN_STATUS, "SKIP")) {
            unjudged_add(&unjudged, table, row, table_get(table, row, COLUMN_DETAIL));
        } else if (table_is(table, row, COLUMN_STATUS, "UNSURE") && !table_filled(table, row, COLUMN_DIFF_HIGH_PCT)) {
            unjudged_add(&unjudged, table, row, "it has too few samples; give a larger --budget");
        }
    }
    gate_weigh_unsure(table, &unjudged);
    return unjudged_status(&unjudged, "--fail-on-slow");
}
