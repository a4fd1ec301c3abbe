#include "engine/jobs/compare/shapes.h"

#include "util/duration.h"
#include "util/printable.h"

#include <math.h>

enum { MOST_LISTED = 10 };

static bool check_time(const Table *table, size_t row, Side side, Error *error) {
    const Column time = column_of(side, COLUMN_REF_US);
    const Column low = column_of(side, COLUMN_REF_LOW_US);
    const Column high = column_of(side, COLUMN_REF_HIGH_US);
    const double us = table_real(table, row, time);
    if (table_filled(table, row, time) && !(us > 0)) {
        return FAIL(error, ERROR_INPUT, "%s should be above 0, or empty", COLUMNS[time].name);
    }
    return !(us < table_real(table, row, low) || us > table_real(table, row, high)) ||
           FAIL(error, ERROR_INPUT, "%s is %.20s, outside its own interval from %s %.20s to %s %.20s",
                COLUMNS[time].name, table_get(table, row, time), COLUMNS[low].name, table_get(table, row, low),
                COLUMNS[high].name, table_get(table, row, high));
}

bool compare_check_verdict(const Table *table, Error *error) {
    const size_t row = table->rows - 1;
    const double ref_us = table_real(table, row, COLUMN_REF_US);
    const double cmp_us = table_real(table, row, COLUMN_CMP_US);
    uint32_t verdict = 0;
    return names_parse(&VERDICT_NAMES, table_get(table, row, COLUMN_STATUS), &verdict, error) &&
           ((verdict == VERDICT_FAST ? cmp_us < ref_us : verdict != VERDICT_SLOW || cmp_us > ref_us) ||
            FAIL(error, ERROR_INPUT, "the status is %s, but cmp_us is %g and ref_us %g",
                 names_at(&VERDICT_NAMES, verdict), cmp_us, ref_us));
}

/* The first release saved no engines, so there a contestant's name tells its engine. */
static bool finish_row(Table *table, Error *error) {
    const size_t row = table->rows - 1;
    for (Side side = 0; side < SIDE_COUNT; ++side) {
        const char *const name = table_get(table, row, column_of(side, COLUMN_REF));
        if (!table_filled(table, row, column_of(side, COLUMN_REF_ENGINE)) && *name != '\0') {
            EngineId engine = ENGINE_DEFAULT;
            (void)engine_take_prefix(short_printf("%.*s:", (int32_t)strcspn(name, "-: "), name).text, &engine);
            table_put(table, column_of(side, COLUMN_REF_ENGINE), ENGINES[engine]->name);
        }
        if (!row_respell(table, column_of(side, COLUMN_REF_CHECK), &STATUS_NAMES, error) ||
            !check_time(table, row, side, error)) {
            return false;
        }
    }
    return compare_check_verdict(table, error);
}

/* Markdown has just the columns that NVBench's reviewers know. The other styles also get the bandwidth. */
static void display_times(Display *display, const Table *table) {
    display->keeps_empty_columns = display->style == DISPLAY_MARKDOWN;
    display_add_card_columns(display, table);
    table_add_columns(&display->table, ROLE_KIND | ROLE_FORM);
    display_add_columns(display, ROLE_SM | ROLE_DATA,
                        table_has(table, COLUMN_CASE) ? COLUMNS_OF(COLUMN_N, COLUMN_CASE) : COLUMNS_OF(COLUMN_N));
    display_add_columns(display, 0,
                        COLUMNS_OF(COLUMN_REF, COLUMN_REF_ENGINE, COLUMN_CMP, COLUMN_CMP_ENGINE, COLUMN_REF_US,
                                   COLUMN_REF_NOISE, COLUMN_CMP_US, COLUMN_CMP_NOISE, COLUMN_DIFF, COLUMN_DIFF_PCT,
                                   COLUMN_STATUS));
    if (display->style != DISPLAY_MARKDOWN) {
        display_add_columns(display, 0, COLUMNS_OF(COLUMN_CMP_GBPS, COLUMN_OF_COPY));
    }
    if (rows_disturbed(table) > 0) {
        table_add_column(&display->table, COLUMN_DISTURBED);
    }
    for (size_t row = 0; row < table->rows; ++row) {
        Table *const shown = display_add_row(display, table, row);
        const double of_copy = 100 * table_real(table, row, COLUMN_CMP_GBPS) / table_real(table, row, COLUMN_COPY_GBPS);
        for (Side side = 0; side < SIDE_COUNT; ++side) {
            const char *const check = table_get(table, row, column_of(side, COLUMN_REF_CHECK));
            if (!text_same(check, "PASS")) {
                table_put(shown, column_of(side, COLUMN_REF_US), check);
            }
        }
        table_put(shown, COLUMN_DIFF,
                  time_text(table_real(table, row, COLUMN_CMP_US) - table_real(table, row, COLUMN_REF_US)).text);
        table_put(shown, COLUMN_OF_COPY, isfinite(of_copy) ? short_printf("%.1f%%", of_copy).text : "");
    }
}

#define PAIR_COLUMNS COLUMNS_OF(COLUMN_REF, COLUMN_CMP)

static void summarise_pair(const Table *table, size_t first, Text *out) {
    size_t counts[VERDICT_SKIP] = {0};
    size_t timed = 0;
    size_t worst = first;
    double worst_ratio = 0;
    double logs = 0;
    for (size_t row = first; row < table->rows; ++row) {
        const double ratio = table_real(table, row, COLUMN_CMP_US) / table_real(table, row, COLUMN_REF_US);
        const uint32_t verdict = row_word(table, row, COLUMN_STATUS, &VERDICT_NAMES, VERDICT_SKIP);
        if (rows_agree_in(table, first, row, PAIR_COLUMNS) && verdict != VERDICT_SKIP && ratio > 0 &&
            !table_filled(table, row, COLUMN_DISTURBED)) {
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
        text_put_line(out, "  engines: %s's kernels against %s's", table_get(table, first, COLUMN_CMP_ENGINE),
                      table_get(table, first, COLUMN_REF_ENGINE));
        for (Side side = 0; side < SIDE_COUNT; ++side) {
            const char *const revision = table_get(table, first, column_of(side, COLUMN_REF_CCCL_REVISION));
            if (*revision != '\0') {
                text_put_line(out, "  %s tree: %s", COLUMNS[column_of(side, COLUMN_REF)].name, revision);
            }
        }
        if (shapes_are_drawn(table)) {
            shapes_summarise_pair(table, first, out);
        } else {
            text_put_line(out, "  worst row: %s at %s, %+.2f%%", row_label(table, worst).text,
                          row_size(table, worst).text, 100 * (worst_ratio - 1));
        }
    }
}

static void summarise_pairs(const Table *table, Text *out) {
    enum { MOST_PAIRS = 64 };
    List firsts = rows_distinct(table, PAIR_COLUMNS, MOST_PAIRS + 1);
    for (size_t i = 0; i < MIN(firsts.count, MOST_PAIRS); ++i) {
        summarise_pair(table, *LIST_AT(&firsts, const size_t, i), out);
    }
    if (firsts.count > MOST_PAIRS) {
        text_put_line(out, "Only the first %d pairs of contestants are summed up", MOST_PAIRS);
    }
    list_free(&firsts);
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
        const ShortText size = crossover_text(table, crossover);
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

static void name_failure(const Table *table, size_t row, const char *status, Text *out) {
    (void)status;
    text_put_line(out, "Not ranked: %s at %s", row_label(table, row).text, row_size(table, row).text);
}

/* The rows of one problem on one card repeat its count. */
static double samples_dropped(const Table *table, Column column) {
    double sum = 0;
    for (size_t row = 0; row < table->rows; ++row) {
        const bool repeats =
            row > 0 && table_rows_agree(table, row - 1, row, ROLES_OF_CASE) && rows_of_same_card(table, row - 1, row);
        sum += !repeats && table_real(table, row, column) > 0 ? table_real(table, row, column) : 0;
    }
    return sum;
}

static void summarise_times(const Table *table, Text *out) {
    const char *version = "";
    const char *caveat = NULL;
    for (size_t row = 0; row < table->rows; ++row) {
        if (!table_is(table, row, COLUMN_STATUS, "SKIP") && table_filled(table, row, COLUMN_DETAIL)) {
            caveat = table_get(table, row, COLUMN_DETAIL);
        }
        version = table_is(table, row, COLUMN_CCCL, "") ? version : table_get(table, row, COLUMN_CCCL);
    }
    summary_list_troubles(table, name_failure, out);
    summarise_pairs(table, out);
    (shapes_are_drawn(table) ? shapes_summarise : summarise_crossovers)(table, out);
    if (caveat != NULL) {
        text_put_line(out, "Note: %s", caveat);
    }
    summary_describe_run(table, out);
    text_put_line(
        out, "%s CUPTI medians%s%s; threshold %g%%; %.0f throttled samples dropped, and %.0f that were queued late",
        table_is(table, 0, COLUMN_CACHE, "warm") ? "Warm" : "Cold", *version != '\0' ? "; CCCL " : "", version,
        table_real(table, 0, COLUMN_THRESHOLD_PCT), samples_dropped(table, COLUMN_THROTTLED),
        samples_dropped(table, COLUMN_LATE));
    summary_warn(table, out);
}

/* FAST and SAME need every row to have been judged. */
const char *compare_verdict(const Table *table, Text *sentence) {
    const size_t fast = table_count_is(table, COLUMN_STATUS, "FAST");
    const bool none_doubtful = fast + table_count_is(table, COLUMN_STATUS, "SAME") == table->rows;
    const char *const otherwise = none_doubtful                                      ? "SAME"
                                  : table_count_is(table, COLUMN_STATUS, "SLOW") > 0 ? "SLOW"
                                                                                     : "UNSURE";
    const char *const word = fast == 0 ? otherwise : none_doubtful ? "FAST" : "MIXED";
    if (table->rows > 0 && !rows_differ_in(table, COLUMN_REF) && !rows_differ_in(table, COLUMN_CMP)) {
        text_printf(sentence, "%s against %s, in ", table_get(table, 0, COLUMN_CMP), table_get(table, 0, COLUMN_REF));
    }
    return summary_verdict(table, "row", COLUMN_STATUS, word, sentence);
}

#define SIDE_DETAILS(side)                                                                                             \
    COLUMN_##side##_ENGINE, COLUMN_##side##_SM, COLUMN_##side##_POLICY, COLUMN_##side##_CUB_POLICY,                    \
        COLUMN_##side##_ACCUMULATOR, COLUMN_##side##_CCCL_REVISION, COLUMN_##side##_LOW_US, COLUMN_##side##_HIGH_US,   \
        COLUMN_##side##_MIN_US, COLUMN_##side##_Q1_US, COLUMN_##side##_Q3_US, COLUMN_##side##_MAX_US,                  \
        COLUMN_##side##_MEAN_US, COLUMN_##side##_HISTOGRAM, COLUMN_##side##_SAMPLES

const TableKind COMPARE_TABLE = {
    "compare",
    ROLES_OF_CASE,
    COLUMNS_OF(COLUMN_REF, COLUMN_CMP, COLUMN_REF_US, COLUMN_REF_NOISE, COLUMN_CMP_US, COLUMN_CMP_NOISE,
               COLUMN_DIFF_PCT, COLUMN_STATUS, COLUMN_REF_GBPS, COLUMN_CMP_GBPS, COLUMN_COPY_GBPS, COLUMN_REF_CHECK,
               COLUMN_CMP_CHECK, COLUMN_DETAIL, SIDE_DETAILS(REF), SIDE_DETAILS(CMP), COLUMN_DIFF_LOW_PCT,
               COLUMN_DIFF_HIGH_PCT, COLUMN_THRESHOLD_PCT, COLUMN_SELECTED, COLUMN_SHAPE, COLUMN_TOLERANCE,
               COLUMN_KEPT_PCT, COLUMN_BYTES, COLUMN_SAMPLES, COLUMN_LATE, COLUMN_THROTTLED, COLUMN_CLOCK_MHZ,
               COLUMN_DISTURBED, COLUMN_STOPPED, TREE_COLUMNS, PROVENANCE_COLUMNS, COLUMN_REF_SOURCE_FILE,
               COLUMN_CMP_SOURCE_FILE),
    .telling = COLUMN_CMP_US,
    .is_like_nvbench = true,
    .key_roles = ROLES_OF_CASE | ROLE_KERNEL,
    .finish_row = finish_row,
    .display = display_times,
    .summarise = summarise_times,
    .verdict = compare_verdict,
    .illustrate = compare_put_charts};
