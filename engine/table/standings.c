#include "engine/table/standings.h"

#include "engine/table/display.h"
#include "engine/table/series.h"
#include "util/printable.h"

#include <math.h>

enum { MOST_LISTED = 10 };

static bool same_pair(const Table *table, size_t a, size_t b) {
    return table_cells_agree(table, a, b, COLUMN_REF) && table_cells_agree(table, a, b, COLUMN_CMP);
}

static void summarise_pair(const Table *table, size_t first, Text *out) {
    size_t counts[VERDICT_SKIP] = {0};
    size_t timed = 0;
    size_t worst = first;
    double worst_ratio = 0;
    double logs = 0;
    for (size_t row = first; row < table->rows; ++row) {
        const double ratio = table_real(table, row, COLUMN_CMP_US) / table_real(table, row, COLUMN_REF_US);
        uint32_t verdict = VERDICT_SKIP;
        (void)names_find(&VERDICT_NAMES, table_get(table, row, COLUMN_STATUS), &verdict);
        if (same_pair(table, first, row) && verdict != VERDICT_SKIP && ratio > 0 &&
            table_is(table, row, COLUMN_DISTURBED, "")) {
            ++counts[verdict];
            ++timed;
            logs += log(ratio);
            worst = ratio > worst_ratio ? row : worst;
            worst_ratio = MAX(worst_ratio, ratio);
        }
    }
    if (timed > 0) {
        text_put_line(
            out, "%s against %s: %.3fx the speed (geometric mean of %zu); %zu FAST, %zu SLOW, %zu SAME, %zu UNSURE",
            table_get(table, first, COLUMN_CMP), table_get(table, first, COLUMN_REF), exp(-logs / (double)timed), timed,
            counts[VERDICT_FAST], counts[VERDICT_SLOW], counts[VERDICT_SAME], counts[VERDICT_UNSURE]);
        text_put_line(out, "  engines: %s's kernels against %s's",
                      table_get(table, first, column_of(SIDE_CMP, COLUMN_REF_ENGINE)),
                      table_get(table, first, column_of(SIDE_REF, COLUMN_REF_ENGINE)));
        for (Side side = 0; side < SIDE_COUNT; ++side) {
            const char *const revision = table_get(table, first, column_of(side, COLUMN_REF_CCCL_REVISION));
            if (*revision != '\0') {
                text_put_line(out, "  %s tree: %s", COLUMNS[column_of(side, COLUMN_REF)].name, revision);
            }
        }
        text_put_line(out, "  worst row: %s at %s, %+.2f%%", row_label(table, worst).text, row_size(table, worst).text,
                      100 * (worst_ratio - 1));
    }
}

static void summarise_pairs(const Table *table, Text *out) {
    size_t firsts[64];
    size_t count = 0;
    for (size_t row = 0; row < table->rows; ++row) {
        bool seen = false;
        for (size_t i = 0; i < count; ++i) {
            seen |= same_pair(table, firsts[i], row);
        }
        if (!seen && count == COUNT_OF(firsts)) {
            text_put_line(out, "Only the first %zu pairs of contestants are summed up", count);
            return;
        }
        if (!seen) {
            firsts[count++] = row;
            summarise_pair(table, row, out);
        }
    }
}

static void summarise_crossovers(const Table *table, Text *out) {
    struct {
        ShortText size;
        Text series;
    } groups[MOST_LISTED] = {0};
    size_t count = 0;
    size_t unlisted = 0;
    for (size_t first = 0, end = 0; first < table->rows; first = end) {
        const Series series = series_around(table, first);
        const Crossover crossover = series_crossover(&series);
        end = series.end;
        if (!crossover.known) {
            continue;
        }
        ShortText size = {"at none of these sizes"};
        if (crossover.overtakes) {
            FORMAT(size.text, "%s %s", crossover.throughout ? "already at" : "at", row_size(table, crossover.row).text);
        }
        size_t i = 0;
        while (i < count && strcmp(groups[i].size.text, size.text) != 0) {
            ++i;
        }
        unlisted += i == MOST_LISTED;
        if (i < MOST_LISTED) {
            text_printf(&groups[i].series, "%s%s", i < count ? ", " : "", row_label(table, first).text);
            groups[i].size = size;
            count = MAX(count, i + 1);
        }
    }
    for (size_t i = 0; i < count; ++i) {
        text_put_line(out, "lookahead overtakes lookback %s: %s", groups[i].size.text, text_string(&groups[i].series));
        text_free(&groups[i].series);
    }
    if (unlisted > 0) {
        text_put_line(out, "%zu more problems cross over at other sizes", unlisted);
    }
}

void standings_write(const Table *table, Text *out) {
    summarise_pairs(table, out);
    summarise_crossovers(table, out);
}
