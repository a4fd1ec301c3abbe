#include "engine/table/card_findings.h"

#include "engine/table/card_names.h"
#include "engine/table/cards.h"
#include "engine/table/hosts.h"
#include "engine/table/rows.h"
#include "util/printable.h"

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
    size_t gaps = 0;
    const char *gap_host = "";
    const char *scope = "";
    for (size_t row = 0; row < cards->rows; ++row) {
        if (row_is_gap(cards, row)) {
            gap_host = table_get(cards, row, COLUMN_HOST);
            ++gaps;
        } else {
            ++counts[cards_verdict_at(cards, row)];
        }
        hosts += count_like(cards, row, COLUMN_HOST, row) == 0;
        scope = table_is(cards, row, COLUMN_SCOPE, "") ? scope : table_get(cards, row, COLUMN_SCOPE);
    }
    text_printf(out, "%zu card%s on %s", cards->rows - gaps, cards->rows - gaps == 1 ? "" : "s",
                hosts == 1 ? table_get(cards, 0, COLUMN_HOST) : short_printf("%zu hosts", hosts).text);
    const char *separator = ": ";
    for (size_t verdict = COUNT_OF(verbs); verdict-- > 0;) {
        if (counts[verdict] > 0) {
            text_printf(out, "%s%zu %s", separator, counts[verdict], verbs[verdict]);
            separator = ", ";
        }
    }
    if (gaps > 0) {
        text_printf(out, "; unseen GPUs on %s", gaps == 1 ? gap_host : short_printf("%zu hosts", gaps).text);
    }
    hosts_put_dates(cards, out);
    if (*scope != '\0') {
        text_printf(out, "; narrowed by %s", scope);
    }
}

/* Notes each trait of the card that at most half of the cards of its model share. */
static void note_oddities(const Table *cards, size_t row, Text *out) {
    static const struct {
        Column column;
        const char *noun, *effect;
    } traits[] = {
        {COLUMN_FIRMWARE, "firmware", ""},
        {COLUMN_DRIVER, "driver", ""},
        {COLUMN_LEVEL, "level", ""},
        {COLUMN_SM_COUNT, "number of SMs", ", so it is not compared with the others"},
        {COLUMN_KERNEL_HASH, "kernels", ", so only its copy is compared with the others"},
        {COLUMN_SCOPE, "narrowing flags", ", so only its copy is compared with the others"},
        {COLUMN_WORKLOAD_HASH, "timed problems and policies", ", so only its copy is compared with the others"}};
    size_t siblings = 0;
    size_t alike[COUNT_OF(traits)] = {0};
    for (size_t other = 0; other < cards->rows; ++other) {
        const bool is_sibling = table_cells_agree(cards, row, other, COLUMN_DEVICE);
        siblings += is_sibling;
        for (size_t i = 0; is_sibling && i < COUNT_OF(traits); ++i) {
            alike[i] += table_cells_agree(cards, row, other, traits[i].column);
        }
    }
    for (size_t i = 0; i < COUNT_OF(traits); ++i) {
        if (2 * alike[i] <= siblings && !table_is(cards, row, traits[i].column, "")) {
            text_put_line(out, "Note on %s: only %zu of %zu such cards share its %s (%s)%s", row_card(cards, row).text,
                          alike[i], siblings, traits[i].noun, table_get(cards, row, traits[i].column),
                          traits[i].effect);
        }
    }
}

void cards_list_findings(const Table *cards, Text *out) {
    enum { FEW_CARDS = 2 };
    for (CardVerdict verdict = CARD_FAIL; verdict > CARD_PASS; --verdict) {
        for (size_t row = 0; row < cards->rows; ++row) {
            const char *const detail = table_get(cards, row, COLUMN_DETAIL);
            const char *const outlier = table_get(cards, row, COLUMN_OUTLIER);
            if (cards_verdict_at(cards, row) == verdict) {
                text_put_line(out, "%s %s: %s%s%s", names_at(&CARD_VERDICT_NAMES, verdict), row_card(cards, row).text,
                              outlier, *detail != '\0' && *outlier != '\0' ? "; " : "", detail);
            }
        }
    }
    hosts_list_laggards(cards, out);
    for (size_t row = 0; row < cards->rows; ++row) {
        const size_t alike = count_like(cards, row, COLUMN_NOTES, cards->rows);
        const bool is_common = alike > FEW_CARDS;
        if (!table_is(cards, row, COLUMN_NOTES, "") && !(is_common && count_like(cards, row, COLUMN_NOTES, row) > 0)) {
            text_put_line(out, "Note on %s%s: %s", row_card(cards, row).text,
                          is_common ? short_printf(" and %zu more with the same notes", alike - 1).text : "",
                          table_get(cards, row, COLUMN_NOTES));
        }
        note_oddities(cards, row, out);
    }
}
