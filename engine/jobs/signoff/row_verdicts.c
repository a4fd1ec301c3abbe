/* Judges the rows of cards: against their siblings, an earlier sign-off and their own figures. */
#include "engine/health/health.h"
#include "engine/jobs/signoff/saved.h"
#include "util/memory.h"

#include <math.h>

static const char *const verdicts[] = {"PASS", "INCOMPLETE", "FAIL"};
const Names CARD_VERDICT_NAMES = NAMES_OF("verdict", verdicts);

/* How much must be checked. A desktop may hold some of a card's memory. */
enum { LEAST_OF_FREE_PCT = 90, LEAST_OF_MEMORY_PCT = 75 };

typedef struct {
    Column column;
    const char *subject;
    bool of_our_kernels; /* so it compares only between runs of the same ones, on the same problems */
} Bandwidth;

static const Bandwidth bandwidths[] = {{COLUMN_COPY_GBPS, "a copy moves", false},
                                       {COLUMN_KERNEL_GBPS, "its kernels move", true},
                                       {COLUMN_SOAK_GBPS, "its soak moves", true}};

static double figure_at(const Table *cards, size_t row, const Bandwidth *bandwidth) {
    return table_is(cards, row, COLUMN_DISTURBED, "busy") ? (double)NAN : table_real(cards, row, bandwidth->column);
}

static bool cells_match(const Table *a, size_t row, const Table *b, size_t other, Column column) {
    return table_is(b, other, column, table_get(a, row, column));
}

/* Finds the row of the fastest of its model among `others`, or SIZE_MAX. In an earlier sign-off the very card comes
 * first, and one that failed does not count. */
static size_t find_best_like(const Table *cards, size_t row, const Table *others, const Bandwidth *bandwidth) {
    const bool earlier = others != cards;
    size_t best = SIZE_MAX;
    double most = 0;
    for (size_t other = 0; other < others->rows; ++other) {
        if (!cells_match(cards, row, others, other, COLUMN_DEVICE) ||
            !cells_match(cards, row, others, other, COLUMN_SM_COUNT) ||
            (earlier && cards_verdict_at(others, other) == CARD_FAIL) ||
            (bandwidth->of_our_kernels && !(cells_match(cards, row, others, other, COLUMN_SCOPE) &&
                                            cells_match(cards, row, others, other, COLUMN_KERNEL_HASH) &&
                                            cells_match(cards, row, others, other, COLUMN_WORKLOAD_HASH)))) {
            continue;
        }
        const double figure = figure_at(others, other, bandwidth);
        if (earlier && figure > 0 && cells_match(cards, row, others, other, COLUMN_UUID)) {
            return other;
        }
        best = figure > most ? other : best;
        most = fmax(most, figure);
    }
    return best;
}

/* Only the first bandwidth that falls short is named, since the later ones follow from it. `whence` follows the other
 * card's name, and is NULL for the baseline. */
static void find_shortfall(const Table *cards, size_t row, const Table *others, const char *whence, Text *outlier) {
    for (const Bandwidth *bandwidth = bandwidths; bandwidth < bandwidths + COUNT_OF(bandwidths); ++bandwidth) {
        const double own = figure_at(cards, row, bandwidth);
        const size_t other = own > 0 ? find_best_like(cards, row, others, bandwidth) : SIZE_MAX;
        const double best = other != SIZE_MAX ? figure_at(others, other, bandwidth) : 0;
        if (100 * own < CARDS_LEAST_PCT * best) {
            text_printf(outlier, "%s%s %.0f GB/s against %.0f on %s%s, which is %.0f%% where %d%% is needed",
                        outlier->length > 0 ? "; " : "", bandwidth->subject, own, best,
                        whence != NULL ? row_card(others, other).text : "the card of scanscope's own baseline",
                        whence != NULL ? whence : "", floor(100 * own / best), CARDS_LEAST_PCT);
            return;
        }
    }
}

bool cards_know_model(const Table *cards, const char *name) {
    bool any = false;
    for (size_t row = 0; row < cards->rows; ++row) {
        any |= table_is(cards, row, COLUMN_DEVICE, name) && figure_at(cards, row, bandwidths) > 0 &&
               cards_verdict_at(cards, row) != CARD_FAIL;
    }
    return any;
}

void cards_add_note(Table *cards, const char *note) {
    const char *const notes = cards->rows > 0 ? table_get(cards, cards->rows - 1, COLUMN_NOTES) : "";
    if (strstr(notes, note) == NULL) {
        table_printf(cards, COLUMN_NOTES, "%s%s%s", notes, *notes != '\0' ? "; " : "", note);
    }
}

/* Returns false if there is no sound card like it. */
static bool hold_to(const Table *cards, size_t row, const Table *earlier, const char *whence, Text *outlier,
                    Table *weighed) {
    const size_t other = find_best_like(cards, row, earlier, &bandwidths[0]);
    if (other != SIZE_MAX) {
        table_put(weighed, COLUMN_EXPECTED_GBPS, table_get(earlier, other, COLUMN_COPY_GBPS));
        table_put(weighed, COLUMN_EXPECTED_DATE, table_get(earlier, other, COLUMN_DATE));
        find_shortfall(cards, row, earlier, whence, outlier);
    }
    return other != SIZE_MAX;
}

static bool hold_to_expected(const Table *cards, size_t row, const Table *expected, Text *outlier, Table *weighed) {
    const bool is_held = hold_to(cards, row, expected, " in the earlier sign-off", outlier, weighed);
    if (!is_held && !row_is_gap(cards, row)) {
        cards_add_note(weighed, "the earlier sign-off has no sound card like it");
    } else if (figure_at(cards, row, &bandwidths[1]) > 0 &&
               find_best_like(cards, row, expected, &bandwidths[1]) == SIZE_MAX) {
        cards_add_note(weighed,
                       "the earlier sign-off ran other kernels, policies or problems, so only its copy counts");
    }
    return is_held;
}

/* Generated from the sign-offs of profiles/results/. */
extern const EmbeddedFile BASELINE_FILES[];

Table cards_baseline(void) {
    Table all = table_new(&SIGNOFF_TABLE);
    for (const EmbeddedFile *file = BASELINE_FILES; file->name != NULL; ++file) {
        Text contents = {0};
        Table cards = {0};
        text_add(&contents, file->text, file->length);
        memory_require(table_parse(&cards, file->name, &contents, SIGNOFF_KINDS, &(Error){0}));
        table_append(&all, &cards);
        table_free(&cards);
        text_free(&contents);
    }
    return all;
}

void cards_worsen(Table *cards, CardVerdict verdict, const char *reason) {
    if (cards->rows > 0 && cards_verdict_at(cards, cards->rows - 1) < verdict) {
        const char *const detail = table_get(cards, cards->rows - 1, COLUMN_DETAIL);
        table_printf(cards, COLUMN_DETAIL, "%s%s%s", reason, *detail != '\0' ? "; " : "", detail);
        table_put(cards, COLUMN_VERDICT, verdicts[verdict]);
    }
}

bool cards_is_timed(const Table *timings, size_t row) {
    return !isnan(fmax(table_real(timings, row, COLUMN_REF_US), table_real(timings, row, COLUMN_CMP_US)));
}

/* Neither an edited file nor the milder rules of an earlier release can pass a card against its own figures. */
static void hold_to_own_figures(const Table *cards, size_t row, Table *weighed) {
    const bool is_excused = strstr(table_get(cards, row, COLUMN_NOTES), CARDS_NOT_UNDER_LOAD) != NULL;
    const uint64_t slowdowns =
        is_excused ? 0 : health_reasons_named(table_get(cards, row, COLUMN_THROTTLE_DURING)) & REASONS_OF_DISTRESS;
    if (table_real(cards, row, COLUMN_FAILED) > 0 || table_real(cards, row, COLUMN_REPAIR_FAILED) > 0 ||
        table_real(cards, row, COLUMN_UNCORRECTED_AFTER) > table_real(cards, row, COLUMN_UNCORRECTED_BEFORE)) {
        cards_worsen(weighed, CARD_FAIL,
                     "its row counts a failed check, a failed remapping or a new uncorrected ECC error");
    }
    const double most_copied = figure_at(cards, row, bandwidths) + 0.1; /* it was rounded for the row */
    if (100 * most_copied < CARDS_LEAST_OF_PEAK_PCT * table_real(cards, row, COLUMN_PEAK_GBPS)) {
        cards_worsen(weighed, CARD_FAIL, "its row has a copy that is too slow for its memory's rating");
    }
    if (slowdowns != 0) { /* a row cannot tell whether a bare hw_slowdown lasted */
        char reason[256];
        FORMAT(reason, "it slowed down during the run: %s", health_reasons_text(slowdowns).text);
        cards_worsen(weighed, slowdowns == REASON_HW_SLOWDOWN ? CARD_INCOMPLETE : CARD_FAIL, reason);
    }
    if (table_real(cards, row, COLUMN_UNCORRECTED_BEFORE) > 0 || table_real(cards, row, COLUMN_REPAIR_PENDING) > 0) {
        cards_worsen(weighed, CARD_INCOMPLETE,
                     "its row counts an uncorrected ECC error from before the run, or a pending repair");
    }
    if (!table_filled(cards, row, COLUMN_THROTTLE_BEFORE) && !table_filled(cards, row, COLUMN_CELSIUS_BEFORE) &&
        !table_filled(cards, row, COLUMN_UNCORRECTED_BEFORE)) {
        cards_worsen(weighed, CARD_INCOMPLETE, "its sensors and ECC counts were not read");
    }
}

static void hold_to_coverage(const Table *cards, size_t row, Table *weighed) {
    const double sms = table_real(cards, row, COLUMN_SMS_CHECKED);
    const double checked = table_real(cards, row, COLUMN_MEMORY_CHECKED);
    char reason[256];
    if (table_filled(cards, row, COLUMN_DIAGNOSIS) || table_filled(cards, row, COLUMN_SUSPECT_SMS)) {
        cards_worsen(weighed, CARD_FAIL, "its row has a diagnosis");
    }
    if (isnan(sms) && cards_verdict_at(weighed, weighed->rows - 1) == CARD_PASS) {
        cards_add_note(weighed,
                       "its SMs and memory were not tested part by part, since an earlier release signed it off");
    }
    if (sms < table_real(cards, row, COLUMN_SM_COUNT)) {
        FORMAT(reason, "only %.0f of its %s SMs ran every test, and not these: %.150s", sms,
               table_get(cards, row, COLUMN_SM_COUNT), table_get(cards, row, COLUMN_UNCHECKED_SMS));
        cards_worsen(weighed, CARD_INCOMPLETE, reason);
    }
    if (strstr(table_get(cards, row, COLUMN_NOTES), CARDS_SHARES_MEMORY) == NULL &&
        (checked < LEAST_OF_MEMORY_PCT ||
         100 * checked < LEAST_OF_FREE_PCT * table_real(cards, row, COLUMN_MEMORY_FREE))) {
        FORMAT(reason, "only %.1f%% of its memory was checked, and %s%% was free", checked,
               table_get(cards, row, COLUMN_MEMORY_FREE));
        cards_worsen(weighed, CARD_INCOMPLETE, reason);
    }
}

void cards_weigh(Table *cards, const Table *expected, const Table *baseline) {
    Table weighed = table_new(&SIGNOFF_TABLE);
    for (size_t row = 0; row < cards->rows; ++row) {
        Text outlier = {0};
        table_copy_row(&weighed, cards, row);
        text_put(&outlier, table_get(cards, row, COLUMN_OUTLIER));
        if (outlier.length == 0) {
            find_shortfall(cards, row, cards, "", &outlier);
        }
        if ((expected == NULL || !hold_to_expected(cards, row, expected, &outlier, &weighed)) && baseline != NULL) {
            (void)hold_to(cards, row, baseline, NULL, &outlier, &weighed);
        }
        hold_to_own_figures(cards, row, &weighed);
        hold_to_coverage(cards, row, &weighed);
        links_weigh(cards, row, expected, &weighed);
        if (outlier.length > 0) {
            table_put(&weighed, COLUMN_VERDICT, verdicts[CARD_FAIL]);
        }
        table_put_text(&weighed, COLUMN_OUTLIER, &outlier);
    }
    weighed.strings.failed |= cards->strings.failed;
    table_free(cards);
    *cards = weighed;
}

void cards_reweigh(Table *cards) {
    cards_weigh(cards, NULL, NULL);
}

void cards_add_gap(Table *cards, const char *host, const char *reason, size_t missing) {
    table_add_row(cards);
    table_put(cards, COLUMN_HOST, host);
    table_put(cards, COLUMN_VERDICT, verdicts[CARD_INCOMPLETE]);
    table_put(cards, COLUMN_DETAIL, reason);
    if (missing > 0) {
        table_put_count(cards, COLUMN_MISSING_CARDS, missing);
    }
    table_put_count(cards, COLUMN_FORMAT_VERSION, TABLE_FORMAT_VERSION);
}

CardVerdict cards_verdict_at(const Table *cards, size_t row) {
    return (CardVerdict)row_word(cards, row, COLUMN_VERDICT, &CARD_VERDICT_NAMES, CARD_INCOMPLETE);
}

CardVerdict cards_verdict(const Table *cards) {
    CardVerdict worst = cards->rows > 0 ? CARD_PASS : CARD_INCOMPLETE;
    for (size_t row = 0; row < cards->rows; ++row) {
        worst = MAX(worst, cards_verdict_at(cards, row));
    }
    return worst;
}

static int worst_first(const void *a, const void *b, void *cards) {
    const size_t rows[2] = {*(const size_t *)a, *(const size_t *)b};
    double ranks[2];
    for (size_t i = 0; i < 2; ++i) {
        const double speed = table_real(cards, rows[i], COLUMN_KERNEL_GBPS);
        ranks[i] = (speed > 0 ? speed : 1e6) - 1e7 * (double)cards_verdict_at(cards, rows[i]);
    }
    return ranks[0] < ranks[1] || (ranks[0] == ranks[1] && rows[0] < rows[1]) ? -1 : 1;
}

Table cards_worst(const Table *cards) {
    Table worst = table_new(&SIGNOFF_TABLE);
    Table sorted = *cards;
    size_t *const order = NEW_ARRAY(size_t, cards->rows);
    for (size_t row = 0; row < cards->rows; ++row) {
        order[row] = row;
    }
    qsort_r(order, cards->rows, sizeof *order, worst_first, &sorted);
    for (size_t i = 0; i < cards->rows && worst.rows < CARDS_MOST_IN_DETAIL; ++i) {
        if (!row_is_gap(cards, order[i])) {
            table_copy_row(&worst, cards, order[i]);
        }
    }
    free(order);
    return worst;
}
