#include "engine/jobs/signoff/saved.h"

#include "engine/report/svg.h"
#include "util/printable.h"

#include <math.h>

static size_t count_like(const Table *cards, size_t row, Column column, size_t end) {
    size_t count = 0;
    for (size_t other = 0; other < end; ++other) {
        count += table_cells_agree(cards, row, other, column);
    }
    return count;
}

/* The sentence is as "8 cards on node7: 2 failed, 6 passed". */
static const char *judge(const Table *cards, Text *out) {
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
        scope = table_filled(cards, row, COLUMN_SCOPE) ? table_get(cards, row, COLUMN_SCOPE) : scope;
    }
    text_printf(out, "%zu card%s on %s", cards->rows - gaps, cards->rows - gaps == 1 ? "" : "s",
                hosts == 1 ? table_get(cards, 0, COLUMN_HOST) : short_printf("%zu hosts", hosts).text);
    const size_t start = out->length;
    for (size_t verdict = COUNT_OF(verbs); verdict-- > 0;) {
        if (counts[verdict] > 0) {
            text_printf(out, "%s%zu %s", out->length > start ? ", " : ": ", counts[verdict], verbs[verdict]);
        }
    }
    if (gaps > 0) {
        text_printf(out, "; unseen GPUs on %s", gaps == 1 ? gap_host : short_printf("%zu hosts", gaps).text);
    }
    hosts_put_dates(cards, out);
    if (*scope != '\0') {
        text_printf(out, "; narrowed by %s", scope);
    }
    return names_at(&CARD_VERDICT_NAMES, cards_verdict(cards));
}

/* Notes each trait of the card that at most half of the cards of its model share. */
static void note_rare_traits(const Table *cards, size_t row, Text *out) {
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
        if (2 * alike[i] <= siblings && table_filled(cards, row, traits[i].column)) {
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
    hosts_list_stale_or_unsoaked(cards, out);
    for (size_t row = 0; row < cards->rows; ++row) {
        const size_t alike = count_like(cards, row, COLUMN_NOTES, cards->rows);
        const bool is_common = alike > FEW_CARDS;
        if (table_filled(cards, row, COLUMN_NOTES) && !(is_common && count_like(cards, row, COLUMN_NOTES, row) > 0)) {
            text_put_line(out, "Note on %s%s: %s", row_card(cards, row).text,
                          is_common ? short_printf(" and %zu more with the same notes", alike - 1).text : "",
                          table_get(cards, row, COLUMN_NOTES));
        }
        note_rare_traits(cards, row, out);
    }
}

static void summarise(const Table *cards, Text *out) {
    Text headline = {0};
    const char *const word = judge(cards, &headline);
    cards_list_findings(cards, out);
    if (table_filled(cards, 0, COLUMN_DATE)) {
        summary_describe_run(cards, out);
    }
    text_put_line(out, "%s: %s", word, text_string(&headline));
    text_free(&headline);
}

static bool finish_row(Table *cards, Error *error) {
    return row_respell(cards, COLUMN_VERDICT, &CARD_VERDICT_NAMES, error) &&
           names_parse(&CARD_VERDICT_NAMES, table_get(cards, cards->rows - 1, COLUMN_VERDICT), &(uint32_t){0}, error);
}

static bool is_complete(const Table *cards) {
    return cards->rows > 0 && table_count_is(cards, COLUMN_VERDICT, "INCOMPLETE") == 0;
}

static void display_cards(Display *display, const Table *cards) {
    if (rows_differ_in(cards, COLUMN_HOST)) {
        table_add_column(&display->table, COLUMN_HOST);
    }
    display_add_columns(display, 0,
                        COLUMNS_OF(COLUMN_DEVICE_ID, COLUMN_DEVICE, COLUMN_VERDICT, COLUMN_DIAGNOSIS, COLUMN_OUTLIER,
                                   COLUMN_SMS_CHECKED, COLUMN_MEMORY_CHECKED, COLUMN_PASSED, COLUMN_FAILED,
                                   COLUMN_COPY_GBPS, COLUMN_PEAK_GBPS, COLUMN_EXPECTED_GBPS, COLUMN_KERNEL_GBPS,
                                   COLUMN_SOAK_GBPS, COLUMN_CELSIUS_PEAK));
    for (size_t row = 0; row < cards->rows; ++row) {
        Table *const shown = display_add_row(display, cards, row);
        table_put(shown, COLUMN_DEVICE, row_device(cards, row));
        table_put(shown, COLUMN_OUTLIER, table_filled(cards, row, COLUMN_OUTLIER) ? "OUTLIER" : "");
    }
}

/* Each card gets a bar, the slowest first. */
static void chart_memory(Report *page, const Table *cards) {
    Text *const out = page->out;
    List rows = {0};
    double most = 0;
    size_t count = 0;
    for (size_t row = 0; row < cards->rows; ++row) {
        most = fmax(most, fmax(table_real(cards, row, COLUMN_PEAK_GBPS), table_real(cards, row, COLUMN_COPY_GBPS)));
        count += table_real(cards, row, COLUMN_COPY_GBPS) > 0;
    }
    if (count > 0) {
        order_rows(cards, cards, "", COLUMN_COPY_GBPS, &rows);
        const size_t shown = MIN(count, SVG_MOST_BARS);
        report_heading(page, "Memory");
        svg_begin(out, shown < count ? "A copy's bandwidth, on the slowest cards" : "A copy's bandwidth on each card",
                  true, SVG_PAGE_WIDTH, SVG_LINE_HEIGHT * (double)shown);
        for (size_t line = 0; line < shown; ++line) {
            const size_t row = *LIST_AT(&rows, const size_t, count - 1 - line);
            const double copy = table_real(cards, row, COLUMN_COPY_GBPS);
            const double of_peak = floor(100 * copy / table_real(cards, row, COLUMN_PEAK_GBPS));
            const bool is_outlier = table_filled(cards, row, COLUMN_OUTLIER);
            const bool is_busy = table_is(cards, row, COLUMN_DISTURBED, "busy");
            ShortText words = short_printf("%.0f GB/s", copy);
            APPEND(words.text, "%s%s", isfinite(of_peak) ? short_printf(", %.0f%% of its rating", of_peak).text : "",
                   is_outlier ? ": OUTLIER"
                   : is_busy  ? ": busy"
                              : "");
            svg_bar(out, line, row_card(cards, row).text, copy / most,
                    is_outlier ? "#b3261e"
                    : is_busy  ? "#e69f00"
                               : svg_colour(0),
                    words.text);
        }
        svg_end(out);
    }
    list_free(&rows);
}

// clang-format off
static const Column columns[] = {
    CARD_COLUMNS, COLUMN_VERDICT, COLUMN_DETAIL, COLUMN_OUTLIER, COLUMN_NOTES, COLUMN_DIAGNOSIS, COLUMN_SUSPECT_SMS,
    COLUMN_SUSPECT_ADDRESSES, COLUMN_SMS_CHECKED, COLUMN_UNCHECKED_SMS, COLUMN_MEMORY_CHECKED, COLUMN_MEMORY_FREE,
    COLUMN_MEMORY_START, COLUMN_PARTS_PASSED, COLUMN_MISSING_CARDS, COLUMN_PASSED,
    COLUMN_FAILED, COLUMN_SKIPPED, COLUMN_COPY_GBPS, COLUMN_PEAK_GBPS, COLUMN_EXPECTED_GBPS, COLUMN_EXPECTED_DATE,
    COLUMN_KERNEL_GBPS, COLUMN_WORKLOAD_HASH, COLUMN_SOAK_GBPS, COLUMN_SOAK_SECONDS, COLUMN_DISTURBED, COLUMN_SM_COUNT,
    COLUMN_MEMORY_BYTES, HEALTH_COLUMN_LIST(COLUMN_ID) COLUMN_LEVEL, COLUMN_SCOPE, COLUMN_SOAK_ASKED,
    COLUMN_STATED_CARDS, COLUMN_LISTED_CARDS, COLUMN_SECONDS, VERSION_COLUMNS, COLUMN_COUNT};
// clang-format on

const TableKind SIGNOFF_TABLE = {"signoff",
                                 0,
                                 columns,
                                 .telling = COLUMN_VERDICT,
                                 .rows_are_cards = true,
                                 .diff_advice = "; use scanscope signoff --expect",
                                 .finish_row = finish_row,
                                 .is_complete = is_complete,
                                 .display = display_cards,
                                 .summarise = summarise,
                                 .verdict = judge,
                                 .illustrate = chart_memory};
