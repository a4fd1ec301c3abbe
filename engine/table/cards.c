#include "engine/table/cards.h"

#include "engine/table/rows.h"
#include "util/printable.h"

#include <math.h>

static const char *const verdicts[] = {"PASS", "INCOMPLETE", "FAIL"};
const Names CARD_VERDICT_NAMES = NAMES_OF("verdict", verdicts);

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

static bool share(const Table *a, size_t row, const Table *b, size_t other, Column column) {
    return table_is(b, other, column, table_get(a, row, column));
}

/* The fastest of its model among `others`; with `prefers_itself`, the very card if that is there. A NaN if none is. */
static double yardstick(const Table *cards, size_t row, const Table *others, const Bandwidth *bandwidth,
                        bool prefers_itself) {
    double best = (double)NAN;
    for (size_t other = 0; other < others->rows; ++other) {
        if (!share(cards, row, others, other, COLUMN_DEVICE) || !share(cards, row, others, other, COLUMN_SM_COUNT) ||
            (bandwidth->of_our_kernels && !(share(cards, row, others, other, COLUMN_SCOPE) &&
                                            share(cards, row, others, other, COLUMN_KERNEL_HASH)))) {
            continue;
        }
        const double figure = figure_at(others, other, bandwidth);
        if (prefers_itself && figure > 0 && share(cards, row, others, other, COLUMN_UUID)) {
            return figure;
        }
        best = fmax(best, figure);
    }
    return best;
}

/* The first bandwidth that falls short says enough. */
static void find_shortfall(const Table *cards, size_t row, const Table *others, Text *outlier) {
    const bool earlier = others != cards;
    for (const Bandwidth *bandwidth = bandwidths; bandwidth < bandwidths + COUNT_OF(bandwidths); ++bandwidth) {
        const double own = figure_at(cards, row, bandwidth);
        const double best = own > 0 ? yardstick(cards, row, others, bandwidth, earlier) : (double)NAN;
        if (100 * own < CARDS_LEAST_PCT * best) {
            text_printf(outlier, "%s%s %.0f GB/s, %.0f%% of the %.0f of %s, and %d%% is the least",
                        outlier->length > 0 ? "; " : "", bandwidth->subject, own, floor(100 * own / best), best,
                        earlier ? "the earlier sign-off" : "its fastest sibling", CARDS_LEAST_PCT);
            return;
        }
    }
}

bool cards_know_model(const Table *cards, const char *name) {
    bool any = false;
    for (size_t row = 0; row < cards->rows; ++row) {
        any |= table_is(cards, row, COLUMN_DEVICE, name) && figure_at(cards, row, bandwidths) > 0;
    }
    return any;
}

Table cards_weigh(const Table *cards, const Table *expected) {
    Table weighed = table_new(TABLE_SIGNOFF);
    for (size_t row = 0; row < cards->rows; ++row) {
        const char *const notes = table_get(cards, row, COLUMN_NOTES);
        Text outlier = {0};
        table_copy_row(&weighed, cards, row);
        text_put(&outlier, table_get(cards, row, COLUMN_OUTLIER));
        if (outlier.length == 0) {
            find_shortfall(cards, row, cards, &outlier);
        }
        if (expected != NULL && !cards_know_model(expected, table_get(cards, row, COLUMN_DEVICE))) {
            table_printf(&weighed, COLUMN_NOTES, "%s%sthe earlier sign-off timed no card of its model", notes,
                         *notes != '\0' ? "; " : "");
        } else if (expected != NULL) {
            if (figure_at(cards, row, bandwidths + 1) > 0 &&
                isnan(yardstick(cards, row, expected, bandwidths + 1, true))) {
                table_printf(&weighed, COLUMN_NOTES,
                             "%s%sthe earlier sign-off ran other kernels or problems, so only its copy counts", notes,
                             *notes != '\0' ? "; " : "");
            }
            find_shortfall(cards, row, expected, &outlier);
        }
        if (outlier.length > 0) {
            table_put(&weighed, COLUMN_OUTLIER, text_string(&outlier));
            table_put(&weighed, COLUMN_VERDICT, verdicts[CARD_FAIL]);
        }
        weighed.strings.failed |= outlier.failed;
        text_free(&outlier);
    }
    weighed.strings.failed |= cards->strings.failed;
    return weighed;
}

CardVerdict cards_verdict_at(const Table *cards, size_t row) {
    uint32_t verdict = CARD_INCOMPLETE;
    (void)names_find(&CARD_VERDICT_NAMES, table_get(cards, row, COLUMN_VERDICT), &verdict);
    return (CardVerdict)verdict;
}

CardVerdict cards_verdict(const Table *cards) {
    CardVerdict worst = cards->rows > 0 ? CARD_PASS : CARD_INCOMPLETE;
    for (size_t row = 0; row < cards->rows; ++row) {
        worst = MAX(worst, cards_verdict_at(cards, row));
    }
    return worst;
}

static size_t count_like(const Table *cards, size_t row, Column column, size_t end) {
    size_t count = 0;
    for (size_t other = 0; other < end; ++other) {
        count += table_cells_agree(cards, row, other, column);
    }
    return count;
}

void cards_headline(const Table *cards, Text *out) {
    static const char *const verbs[] = {"passed", "incomplete", "failed"};
    size_t counts[COUNT_OF(verbs)] = {0};
    size_t hosts = 0;
    const char *scope = "";
    for (size_t row = 0; row < cards->rows; ++row) {
        ++counts[cards_verdict_at(cards, row)];
        hosts += count_like(cards, row, COLUMN_HOST, row) == 0;
        scope = table_is(cards, row, COLUMN_SCOPE, "") ? scope : table_get(cards, row, COLUMN_SCOPE);
    }
    text_printf(out, "%zu card%s on %s", cards->rows, cards->rows == 1 ? "" : "s",
                hosts == 1 ? table_get(cards, 0, COLUMN_HOST) : short_printf("%zu hosts", hosts).text);
    const char *separator = ": ";
    for (size_t verdict = COUNT_OF(verbs); verdict-- > 0;) {
        if (counts[verdict] > 0) {
            text_printf(out, "%s%zu %s", separator, counts[verdict], verbs[verdict]);
            separator = ", ";
        }
    }
    if (*scope != '\0') {
        text_printf(out, "; narrowed by %s", scope);
    }
}

/* Among cards of its model, a version that most do not have. */
static void note_odd_version(const Table *cards, size_t row, Column column, Text *out) {
    size_t siblings = 0;
    size_t alike = 0;
    for (size_t other = 0; other < cards->rows; ++other) {
        if (table_cells_agree(cards, row, other, COLUMN_DEVICE) && !table_is(cards, other, column, "")) {
            ++siblings;
            alike += table_cells_agree(cards, row, other, column);
        }
    }
    if (alike > 0 && 2 * alike < siblings) {
        text_put_line(out, "Note on %s: only %zu of %zu such cards have its %s, %s", row_card(cards, row).text, alike,
                      siblings, COLUMNS[column].name, table_get(cards, row, column));
    }
}

void cards_list_findings(const Table *cards, Text *out) {
    enum { FEW_CARDS = 2 };
    for (CardVerdict verdict = CARD_FAIL; verdict > CARD_PASS; --verdict) {
        for (size_t row = 0; row < cards->rows; ++row) {
            const char *const detail = table_get(cards, row, COLUMN_DETAIL);
            const char *const outlier = table_get(cards, row, COLUMN_OUTLIER);
            if (cards_verdict_at(cards, row) == verdict) {
                text_put_line(out, "%s %s: %s%s%s", verdicts[verdict], row_card(cards, row).text, outlier,
                              *detail != '\0' && *outlier != '\0' ? "; " : "", detail);
            }
        }
    }
    for (size_t row = 0; row < cards->rows; ++row) {
        const size_t alike = count_like(cards, row, COLUMN_NOTES, cards->rows);
        const bool is_common = alike > FEW_CARDS;
        if (!table_is(cards, row, COLUMN_NOTES, "") && !(is_common && count_like(cards, row, COLUMN_NOTES, row) > 0)) {
            text_put_line(out, "Note on %s%s: %s", row_card(cards, row).text,
                          is_common ? short_printf(" and %zu more cards", alike - 1).text : "",
                          table_get(cards, row, COLUMN_NOTES));
        }
        note_odd_version(cards, row, COLUMN_FIRMWARE, out);
        note_odd_version(cards, row, COLUMN_DRIVER, out);
    }
}
