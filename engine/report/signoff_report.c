#include "engine/report/signoff_report.h"

#include "engine/report/html.h"
#include "engine/report/page.h"
#include "engine/report/plots.h"
#include "engine/table/card_findings.h"
#include "engine/table/card_names.h"
#include "engine/table/cards.h"
#include "engine/table/grid.h"
#include "engine/table/rows.h"
#include "engine/table/summary.h"

#include <math.h>

enum { MOST_SOAKS_CHARTED = 8 };

/* Lower for a card that a reader would look at sooner. */
static double rank_of(const Table *cards, size_t row) {
    const double speed = table_real(cards, row, COLUMN_KERNEL_GBPS);
    return (speed > 0 ? speed : 1e6) - 1e7 * (double)cards_verdict_at(cards, row);
}

/* The rows of up to `most` cards that have any: first those that did not pass, then the slowest. */
static Table rows_of_worst(const Table *table, const Table *cards, size_t most) {
    Table kept = table_new(table->kind);
    double last_rank = -(double)INFINITY;
    size_t last = 0;
    for (size_t taken = 0; taken < most;) {
        size_t next = SIZE_MAX;
        for (size_t row = 0; row < cards->rows; ++row) {
            const double rank = rank_of(cards, row);
            const bool is_later = rank > last_rank || (rank == last_rank && row > last);
            next = is_later && (next == SIZE_MAX || rank < rank_of(cards, next)) ? row : next;
        }
        if (next == SIZE_MAX) {
            break;
        }
        const size_t before = kept.rows;
        for (size_t row = 0; row < table->rows; ++row) {
            if (rows_share_card(cards, next, table, row) && table_is(table, row, COLUMN_STOPPED, "")) {
                table_copy_row(&kept, table, row);
            }
        }
        taken += kept.rows > before;
        last_rank = rank_of(cards, last = next);
    }
    return kept;
}

/* Columns that share a cell, as "46 / 58 / 51". */
typedef struct {
    const char *heading;
    size_t count;
    Column columns[3];
} CellGroup;

static void put_group(const Table *cards, size_t row, const CellGroup *group, Text *out) {
    char words[512] = "";
    bool any = false;
    for (size_t i = 0; i < group->count; ++i) {
        const char *const cell = table_get(cards, row, group->columns[i]);
        APPEND(words, "%s%s", i > 0 ? " / " : "", *cell != '\0' ? cell : "-");
        any |= *cell != '\0';
    }
    const Column first = group->columns[0];
    const double figure = table_real(cards, row, first);
    const bool is_bad = first == COLUMN_UNCORRECTED_BEFORE ? table_real(cards, row, COLUMN_UNCORRECTED_AFTER) > figure
                                                           : first == COLUMN_REPAIR_FAILED && figure > 0;
    const char *const tag = first == COLUMN_PROCESSES || first == COLUMN_THROTTLE_BEFORE ? "td class=\"long\"" : "td";
    html_element(out, is_bad ? "td class=\"bad\"" : tag, any ? words : "");
}

static void put_groups(const Table *cards, const CellGroup *groups, size_t count, Text *out) {
    text_put(out, "<div class=\"scroll\"><table>\n<thead><tr><th>Card</th>");
    for (size_t i = 0; i < count; ++i) {
        html_element(out, "th", groups[i].heading);
    }
    text_put(out, "</tr></thead>\n<tbody>\n");
    for (size_t row = 0; row < cards->rows; ++row) {
        if (row_is_gap(cards, row)) {
            continue;
        }
        text_put(out, "<tr>");
        html_element(out, "td", row_card(cards, row).text);
        for (size_t i = 0; i < count; ++i) {
            put_group(cards, row, &groups[i], out);
        }
        text_put(out, "</tr>\n");
    }
    text_put(out, "</tbody></table></div>\n");
}

static void put_identity_and_health(const Table *cards, Text *out) {
    static const CellGroup identity[] = {{"UUID", 1, {COLUMN_UUID}},
                                         {"PCI address", 1, {COLUMN_PCI_ADDRESS}},
                                         {"Serial", 1, {COLUMN_SERIAL}},
                                         {"Processes at the start", 1, {COLUMN_PROCESSES}}};
    static const CellGroup health[] = {
        {"Degrees C", 3, {COLUMN_CELSIUS_BEFORE, COLUMN_CELSIUS_PEAK, COLUMN_CELSIUS_AFTER}},
        {"Watts", 3, {COLUMN_WATTS_BEFORE, COLUMN_WATTS_PEAK, COLUMN_WATTS_AFTER}},
        {"SM MHz", 3, {COLUMN_MHZ_BEFORE, COLUMN_MHZ_LOADED, COLUMN_MHZ_AFTER}},
        {"Throttle", 3, {COLUMN_THROTTLE_BEFORE, COLUMN_THROTTLE_DURING, COLUMN_THROTTLE_AFTER}}};
    static const CellGroup errors[] = {
        {"Corrected, before / after", 2, {COLUMN_CORRECTED_BEFORE, COLUMN_CORRECTED_AFTER}},
        {"Uncorrected, before / after", 2, {COLUMN_UNCORRECTED_BEFORE, COLUMN_UNCORRECTED_AFTER}},
        {"Uncorrected in its life", 1, {COLUMN_UNCORRECTED_LIFETIME}},
        {"Rows or pages replaced", 1, {COLUMN_REPAIRS}},
        {"Repair pending", 1, {COLUMN_REPAIR_PENDING}},
        {"Repair failed", 1, {COLUMN_REPAIR_FAILED}}};
    put_groups(cards, identity, COUNT_OF(identity), out);
    html_element(out, "h2", "Health: before / at its worst / after");
    put_groups(cards, health, COUNT_OF(health), out);
    html_element(out, "h2", "Errors and repairs of the memory");
    put_groups(cards, errors, COUNT_OF(errors), out);
}

typedef struct {
    char text[400];
} Sentence;

static Sentence thresholds(void) {
    Sentence rule;
    FORMAT(rule.text,
           "A card fails for a wrong result, a fault or a hang; for a new uncorrected ECC error or a failed row "
           "remapping; for a hardware, thermal or power-brake slowdown under load; for a copy under %d%% of its "
           "memory's rating; or for bandwidth under %d%% of its fastest sibling's, or of an expected sign-off's.",
           CARDS_LEAST_OF_PEAK_PCT, CARDS_LEAST_PCT);
    return rule;
}

/* Empty where there is only one card. */
static CardLabel say_whose(const Table *speed, const Table *cards) {
    CardLabel words = {""};
    if (cards->rows > 1 && speed->rows > 0) {
        FORMAT(words.text,
               "The times are those of GPU %s of %s, the card that did worst; compare.csv has every card's.",
               table_get(speed, 0, COLUMN_DEVICE_ID), table_get(speed, 0, COLUMN_HOST));
    }
    return words;
}

static void write_page(const SignoffTables *record, const Table *speed, const char *headline, Text *out) {
    const Table *const tables = record->tables;
    const Table *const cards = &tables[SIGNOFF_CARDS];
    const Table *const failing[] = {&tables[SIGNOFF_SOAK], &tables[SIGNOFF_CHECKS], &tables[SIGNOFF_SPEED]};
    Table soaks = rows_of_worst(&tables[SIGNOFF_SOAK], cards, MOST_SOAKS_CHARTED);
    Text findings = {0};
    html_begin(out, "GPU sign-off");
    html_verdict(out, names_at(&CARD_VERDICT_NAMES, cards_verdict(cards)), headline);
    cards_list_findings(cards, &findings);
    html_lines(out, &findings);
    page_rows(cards, "Cards", out);
    html_element(out, "p class=\"note\"", thresholds().text);
    page_provenance(cards, out);
    put_identity_and_health(cards, out);
    plots_of_cards(cards, out);
    plots_of_soak(&soaks, out);
    if (soaks.rows > 0 && cards->rows > MOST_SOAKS_CHARTED) {
        html_element(out, "p class=\"note\"",
                     short_printf("Only the %d cards that did worst are charted.", MOST_SOAKS_CHARTED).text);
    }
    plots_of_speed(speed, out);
    if (say_whose(speed, cards).text[0] != '\0') {
        html_element(out, "p class=\"note\"", say_whose(speed, cards).text);
    }
    page_failures(failing, COUNT_OF(failing), out);
    page_matrix(&tables[SIGNOFF_CHECKS], out);
    html_end(out);
    table_free(&soaks);
}

static void write_markdown(const SignoffTables *record, const Table *speed, const char *headline, Text *out) {
    const Table *const cards = &record->tables[SIGNOFF_CARDS];
    Text lines = {0};
    text_printf(out, "## GPU sign-off: %s\n\n", names_at(&CARD_VERDICT_NAMES, cards_verdict(cards)));
    (void)grid_put_markdown(out, headline);
    text_put(out, ".\n\n");
    grid_write(cards, DISPLAY_MARKDOWN, out);
    text_printf(out, "\n%s\n", thresholds().text);
    for (SignoffPart part = 0; part < SIGNOFF_CARDS; ++part) {
        static const char *const titles[] = {"Checks", "Speed", "Soak"};
        const Table *const table = part == SIGNOFF_SPEED ? speed : &record->tables[part];
        if (table->rows == 0) {
            continue;
        }
        text_printf(out, "\n### %s\n\n", titles[part]);
        if (part == SIGNOFF_SPEED) {
            const size_t said = grid_put_markdown(out, say_whose(speed, cards).text);
            text_put(out, said > 0 ? "\n\n" : "");
            grid_write(table, DISPLAY_MARKDOWN, out);
        } else {
            summary_write(table, &lines);
            grid_put_list(out, &lines);
        }
    }
    text_put(out, "\nWritten by scanscope " SCANSCOPE_VERSION ".\n");
}

bool signoff_report(const SignoffTables *record, Format format, Text *out, Error *error) {
    const Table *const cards = &record->tables[SIGNOFF_CARDS];
    if (format != FORMAT_HTML && format != FORMAT_MARKDOWN) {
        return table_write(cards, format, out, error);
    }
    Table speed = rows_of_worst(&record->tables[SIGNOFF_SPEED], cards, 1);
    Text headline = {0};
    cards_headline(cards, &headline);
    (format == FORMAT_HTML ? write_page : write_markdown)(record, &speed, text_string(&headline), out);
    out->failed |= headline.failed || speed.strings.failed;
    text_free(&headline);
    table_free(&speed);
    return table_ok(cards, error) && (!out->failed || FAIL_NO_MEMORY(error));
}

bool signoff_write_folder(const SignoffTables *record, const char *folder, Error *error) {
    static const Format formats[] = {FORMAT_MARKDOWN, FORMAT_HTML};
    bool ok = true;
    for (SignoffPart part = 0; ok && part < SIGNOFF_PARTS; ++part) {
        ok = table_save(&record->tables[part], FORMAT_CSV, path_join(folder, SIGNOFF_FILES[part]).text, error);
    }
    for (size_t i = 0; ok && i < COUNT_OF(formats); ++i) {
        Text report = {0};
        ok = signoff_report(record, formats[i], &report, error) &&
             file_write(path_join(folder, SIGNOFF_FILES[SIGNOFF_PARTS + i]).text, report.bytes, report.length, error);
        text_free(&report);
    }
    return ok;
}
