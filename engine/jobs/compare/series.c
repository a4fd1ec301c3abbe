#include "engine/jobs/compare/compare.h"

#include <math.h>

bool series_rows_agree(const Table *table, size_t a, size_t b, uint32_t roles) {
    return table_rows_agree(table, a, b, roles) && rows_of_same_card(table, a, b);
}

Series series_alike(const Table *table, size_t row, uint32_t roles) {
    Series series = {table, row, row + 1};
    while (series.first > 0 && series_rows_agree(table, row, series.first - 1, roles)) {
        --series.first;
    }
    while (series.end < table->rows && series_rows_agree(table, row, series.end, roles)) {
        ++series.end;
    }
    return series;
}

Series series_around(const Table *table, size_t row) {
    return series_alike(table, row, ROLE_KIND | ROLE_FORM | ROLE_SM | ROLE_DATA);
}

/* Entry i is side i % 2 of row i / 2. NULL unless it was timed at the size of `row`. */
static const char *entry_at(const Series *series, size_t row, size_t entry, Statistics *times) {
    const Side side = (Side)(entry % 2);
    return table_cells_agree(series->table, entry / 2, row, COLUMN_N) &&
                   row_times(series->table, entry / 2, side, times)
               ? table_get(series->table, entry / 2, column_of(side, COLUMN_REF))
               : NULL;
}

bool series_times(const Series *series, size_t row, const char *contestant, Statistics *times) {
    for (size_t entry = 2 * series->first; entry < 2 * series->end; ++entry) {
        const char *const name = entry_at(series, row, entry, times);
        if (name != NULL && text_same(name, contestant)) {
            return true;
        }
    }
    return false;
}

static Verdict judge(const Series *series, size_t row, const Statistics *ref, const Statistics *cmp) {
    return statistics_compare(ref, cmp, table_real(series->table, row, COLUMN_THRESHOLD_PCT)).verdict;
}

Crossover series_crossover(const Series *series) {
    Crossover crossover = {0};
    double last_loss = -1;
    size_t before = 0;
    double best = (double)INFINITY;
    for (uint32_t pass = 0; pass < 2; ++pass) { /* the first finds the largest size at which lookahead does not win */
        for (size_t row = series->first; row < series->end; ++row) {
            const double n = table_real(series->table, row, COLUMN_N);
            Statistics back;
            Statistics ahead;
            if (table_filled(series->table, row, COLUMN_DISTURBED)) {
                return (Crossover){0};
            }
            if (!series_times(series, row, "lookback", &back) || !series_times(series, row, "lookahead", &ahead)) {
                continue;
            }
            crossover.known |= !table_cells_agree(series->table, series->first, row, COLUMN_N);
            if (judge(series, row, &back, &ahead) != VERDICT_FAST) {
                before = n > last_loss ? row : before;
                last_loss = MAX(last_loss, n);
            } else if (pass == 1 && n > last_loss && n < best) {
                best = n;
                crossover = (Crossover){crossover.known, true, last_loss < 0, row, before};
            }
        }
    }
    return crossover;
}

ShortText crossover_text(const Table *table, Crossover crossover) {
    if (!crossover.overtakes) {
        return (ShortText){"at none of these sizes"};
    }
    return crossover.throughout ? short_printf("already at %s", row_size(table, crossover.row).text)
                                : short_printf("between %s and %s", row_size(table, crossover.before).text,
                                               row_size(table, crossover.row).text);
}

/* Whether another contestant ran the row's policy, at its size and in its engine. */
static bool has_twin(const Series *series, size_t row) {
    const Table *const table = series->table;
    bool found = false;
    for (size_t entry = 2 * series->first; !found && entry < 2 * series->end; ++entry) {
        const Side side = (Side)(entry % 2);
        found =
            table_cells_agree(table, entry / 2, row, COLUMN_N) &&
            table_is(table, entry / 2, column_of(side, COLUMN_REF), table_get(table, row, COLUMN_SELECTED)) &&
            table_is(table, entry / 2, column_of(side, COLUMN_REF_POLICY), table_get(table, row, COLUMN_CMP_POLICY)) &&
            table_is(table, entry / 2, column_of(side, COLUMN_REF_ENGINE), table_get(table, row, COLUMN_CMP_ENGINE));
    }
    return found && table_is(table, row, COLUMN_CMP_CHECK, "PASS");
}

bool series_repeats_selected(const Series *series) {
    bool repeats = true;
    for (size_t row = series->first; repeats && row < series->end; ++row) {
        repeats = !table_is(series->table, row, COLUMN_REF, "selected") &&
                  (!table_is(series->table, row, COLUMN_CMP, "selected") || has_twin(series, row));
    }
    return repeats;
}

/* It works as entry_at does. Where its algorithm ran too, `selected` is that kernel once more, and would only tie with
 * itself. */
static const char *rival_at(const Series *series, size_t row, size_t entry, Statistics *times) {
    const char *const name = entry_at(series, row, entry, times);
    Statistics own;
    const bool repeats = name != NULL && text_same(name, "selected") &&
                         series_times(series, row, table_get(series->table, row, COLUMN_SELECTED), &own);
    return repeats ? NULL : name;
}

Winner series_winner(const Series *series, size_t row) {
    Winner winner = {.clear = true};
    Statistics best = {.median = (double)INFINITY};
    Statistics times;
    for (size_t entry = 2 * series->first; entry < 2 * series->end; ++entry) {
        const char *const name = rival_at(series, row, entry, &times);
        if (name != NULL && times.median < best.median) {
            winner.name = name;
            best = times;
        }
    }
    for (size_t entry = 2 * series->first; winner.name != NULL && entry < 2 * series->end; ++entry) {
        const char *const name = rival_at(series, row, entry, &times);
        if (name != NULL && !text_same(name, winner.name)) {
            const bool beaten = judge(series, row, &best, &times) == VERDICT_SLOW;
            winner.clear &= beaten;
            winner.selected_lost |=
                beaten && (text_same(name, "selected") || table_is(series->table, row, COLUMN_SELECTED, name));
        }
    }
    return winner;
}
