/* What drawn shapes show. A finding needs the whole of both intervals, so a noisy or disturbed row makes none. */
#include "engine/jobs/compare/shapes.h"
#include "util/duration.h"
#include "util/printable.h"

#include <math.h>

enum { MOST_NAMED = 5, CLIFF_PCT = 20, WRONG_CHOICE_PCT = 5 };

/* The slower of two times comes first. */
typedef struct {
    double ratio;
    size_t rows[2];
    const char *names[2];
    double us[2];
} Finding;

/* Only the worst are kept. They are put into words last, since a row's title takes a pass over the table. */
typedef struct {
    size_t found, looked_at;
    Finding worst[MOST_NAMED];
} Findings;

static void add_finding(Findings *findings, Finding finding) {
    size_t place = MIN(findings->found, MOST_NAMED);
    ++findings->found;
    for (; place > 0 && findings->worst[place - 1].ratio < finding.ratio; --place) {
        if (place < MOST_NAMED) {
            findings->worst[place] = findings->worst[place - 1];
        }
    }
    if (place < MOST_NAMED) {
        findings->worst[place] = finding;
    }
}

/* "rle i8 (runs to 7) at 1300021, offset 3" */
static CardLabel shape_title(const Table *table, size_t row) {
    CardLabel title = row_title(table, row);
    APPEND(title.text, " at %s", row_size(table, row).text);
    if (table_real(table, row, COLUMN_OFFSET) > 0) {
        APPEND(title.text, ", offset %s", table_get(table, row, COLUMN_OFFSET));
    }
    return title;
}

static bool is_timed(const Table *table, size_t row) {
    return table_real(table, row, COLUMN_CMP_US) > 0 && table_real(table, row, COLUMN_REF_US) > 0 &&
           !table_filled(table, row, COLUMN_DISTURBED);
}

void shapes_summarise_pair(const Table *table, size_t first, Text *out) {
    Findings findings = {0};
    struct {
        size_t count, slow;
        double logs;
    } parts[2] = {{0}};
    for (size_t row = first; row < table->rows; ++row) {
        const double ratio = table_real(table, row, COLUMN_CMP_US) / table_real(table, row, COLUMN_REF_US);
        const bool is_off = table_real(table, row, COLUMN_OFFSET) > 0;
        if (is_timed(table, row) && rows_agree_in(table, first, row, COLUMNS_OF(COLUMN_REF, COLUMN_CMP))) {
            ++parts[is_off].count;
            parts[is_off].slow += table_is(table, row, COLUMN_STATUS, "SLOW");
            parts[is_off].logs += log(ratio);
            add_finding(&findings, (Finding){ratio, {row}});
        }
    }
    for (size_t i = 0; parts[0].count > 0 && parts[1].count > 0 && i < 2; ++i) {
        text_put_line(out, "  %s an offset: %.3fx the speed in %zu rows, of which %zu SLOW",
                      i == 0 ? "without" : "with", exp(-parts[i].logs / (double)parts[i].count), parts[i].count,
                      parts[i].slow);
    }
    for (size_t i = 0; i < MIN(findings.found, MOST_NAMED); ++i) {
        const Finding *const worst = &findings.worst[i];
        text_put_line(out, "  among the worst: %s, %+.2f%%", shape_title(table, worst->rows[0]).text,
                      100 * (worst->ratio - 1));
    }
}

/* How much longer `row` may take than `other`, by its items, its bytes or its copy's time, whichever allows most. */
static double fair_growth(const Table *table, size_t row, size_t other) {
    const double items = table_real(table, row, COLUMN_N) / table_real(table, other, COLUMN_N);
    const double bytes = table_real(table, row, COLUMN_BYTES) / table_real(table, other, COLUMN_BYTES);
    const double copy = bytes * table_real(table, other, COLUMN_COPY_GBPS) / table_real(table, row, COLUMN_COPY_GBPS);
    return fmax(fmax(1, items), fmax(bytes, copy));
}

static void find_cliff(const Series *series, const size_t rows[2], const char *name, Findings *findings) {
    const Table *const table = series->table;
    Statistics times[2];
    if (!series_times(series, rows[0], name, &times[0]) || !series_times(series, rows[1], name, &times[1]) ||
        !isfinite(times[0].high + times[1].high)) {
        return;
    }
    ++findings->looked_at;
    for (size_t slow = 0; slow < 2; ++slow) {
        const size_t fast = 1 - slow;
        const double fair = fair_growth(table, rows[slow], rows[fast]);
        if (times[slow].low > times[fast].high * fair * (1 + CLIFF_PCT / 100.0)) {
            add_finding(findings, (Finding){times[slow].median / times[fast].median / fair,
                                            {rows[slow], rows[fast]},
                                            {name},
                                            {times[slow].median, times[fast].median}});
        }
    }
}

/* Entry i is side i % 2 of row i / 2. */
static const char *name_of_entry(const Table *table, size_t entry) {
    return table_get(table, entry / 2, column_of((Side)(entry % 2), COLUMN_REF));
}

static void find_cliffs(const Series *series, size_t first, Findings *findings) {
    enum { MOST_ENTRIES = 2 * MATCH_MOST_CONTESTANTS };
    const size_t rows[2] = {series->first, first};
    for (size_t entry = 2 * first; entry < MIN(2 * series->end, 2 * first + MOST_ENTRIES); ++entry) {
        const char *const name = name_of_entry(series->table, entry);
        size_t earliest = 2 * first;
        while (strcmp(name, name_of_entry(series->table, earliest)) != 0) {
            ++earliest;
        }
        if (earliest == entry) {
            find_cliff(series, rows, name, findings);
        }
    }
}

/* The algorithm that the engine runs when nothing is forced; NULL if the rows do not say. */
static const char *selected_by(const Table *table, size_t first, size_t end, EngineId engine) {
    for (size_t entry = 2 * first; engine_chooses_itself(engine) && entry < 2 * end; ++entry) {
        const Side side = (Side)(entry % 2);
        const char *const policy = table_get(table, entry / 2, column_of(side, COLUMN_REF_POLICY));
        uint32_t algorithm = 0;
        if (table_is(table, entry / 2, column_of(side, COLUMN_REF), engine_contestant(engine)) &&
            names_find(&ALGORITHM_NAMES, short_printf("%.*s", (int32_t)strcspn(policy, ":"), policy).text,
                       &algorithm)) {
            return names_at(&ALGORITHM_NAMES, algorithm);
        }
    }
    return engine_chooses_itself(engine) ? NULL : table_get(table, first, COLUMN_SELECTED);
}

static void find_wrong_choice(const Series *series, size_t first, size_t end, EngineId engine, Findings *findings) {
    const char *const *const names = ENGINES[engine]->contestants;
    const char *const selected = names[AS_LOOKBACK] != NULL ? selected_by(series->table, first, end, engine) : NULL;
    if (selected == NULL || *selected == '\0') {
        return;
    }
    const bool looks_back = text_same(selected, "lookback");
    const char *const other = names[looks_back ? AS_LOOKAHEAD : AS_LOOKBACK];
    Statistics own;
    Statistics others;
    if ((series_times(series, first, engine_contestant(engine), &own) ||
         series_times(series, first, names[looks_back ? AS_LOOKBACK : AS_LOOKAHEAD], &own)) &&
        series_times(series, first, other, &others) && isfinite(own.high + others.high)) {
        ++findings->looked_at;
        if (own.low > others.high * (1 + WRONG_CHOICE_PCT / 100.0)) {
            add_finding(findings,
                        (Finding){own.median / others.median, {first}, {selected, other}, {own.median, others.median}});
        }
    }
}

static void put_cliffs(const Table *table, const Findings *cliffs, Text *out) {
    text_put_line(out, "%zu of %zu steps between neighbouring sizes %s of over %d%%", cliffs->found, cliffs->looked_at,
                  cliffs->found == 1 ? "is a cliff" : "are cliffs", CLIFF_PCT);
    for (size_t i = 0; i < MIN(cliffs->found, MOST_NAMED); ++i) {
        const Finding *const cliff = &cliffs->worst[i];
        text_put_line(out, "  %s takes %s for %s, but %s for %s", cliff->names[0], time_text(cliff->us[0]).text,
                      shape_title(table, cliff->rows[0]).text, time_text(cliff->us[1]).text,
                      shape_title(table, cliff->rows[1]).text);
    }
}

static void put_wrong_choices(const Table *table, const Findings *choices, Text *out) {
    if (choices->looked_at == 0) {
        text_put_line(out, "The selected algorithm was not judged: that needs both algorithms as contestants, with no "
                           "profile or SM for one side alone");
        return;
    }
    text_put_line(out, "At %zu of %zu shapes the other algorithm is over %d%% faster than the selected one",
                  choices->found, choices->looked_at, WRONG_CHOICE_PCT);
    for (size_t i = 0; i < MIN(choices->found, MOST_NAMED); ++i) {
        const Finding *const choice = &choices->worst[i];
        text_put_line(out, "  %s: the selected %s takes %s, and %s %s", shape_title(table, choice->rows[0]).text,
                      choice->names[0], time_text(choice->us[0]).text, choice->names[1], time_text(choice->us[1]).text);
    }
}

void shapes_summarise(const Table *unsorted, Text *out) {
    Table sorted = shapes_in_order(unsorted);
    const Table *const table = &sorted;
    Findings cliffs = {0};
    Findings choices = {0};
    for (Series series = {table}; series.end < table->rows;) {
        series = shapes_around(table, series.end);
        for (size_t before = series.first, first = before, end = 0; first < series.end; before = first, first = end) {
            end = MIN(table_end_of_run(table, first, ROLES_OF_CASE), series.end);
            if (before != first) {
                find_cliffs(&(Series){table, before, end}, first, &cliffs);
            }
            for (EngineId engine = 0; engine < ENGINE_COUNT; ++engine) {
                find_wrong_choice(&(Series){table, first, end}, first, end, engine, &choices);
            }
        }
    }
    put_cliffs(table, &cliffs, out);
    put_wrong_choices(table, &choices, out);
    table_free(&sorted);
}
