/* The report of one sign-off, or of several together. */
#include "engine/jobs/compare/compare.h"
#include "engine/jobs/parts/table.h"
#include "engine/jobs/signoff/saved.h"
#include "engine/jobs/summary/summary.h"
#include "engine/jobs/verify/verify.h"

/* Copies the rows of the `most` worst cards that have any. */
static Table rows_of_worst(const Table *table, const Table *cards, size_t most) {
    Table kept = table_new(table->kind);
    for (size_t card = 0, taken = 0; card < cards->rows && taken < most; ++card) {
        const size_t before = kept.rows;
        for (size_t row = 0; row < table->rows; ++row) {
            if (rows_share_card(cards, card, table, row) && !table_filled(table, row, COLUMN_STOPPED)) {
                table_copy_row(&kept, table, row);
            }
        }
        taken += kept.rows > before;
    }
    return kept;
}

/* Columns that share a cell, as "46 / 58 / 51". */
typedef struct {
    const char *heading;
    size_t count;
    Column columns[3];
} CellGroup;

static void put_group(const Table *cards, size_t row, const CellGroup *group, Cells *cells) {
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
    const bool is_long = first == COLUMN_PROCESSES || first == COLUMN_THROTTLE_BEFORE;
    cells_add(cells, is_bad ? CELL_BAD : is_long ? CELL_LONG : CELL_TEXT, any ? words : "");
}

static void put_groups(Report *page, const Table *cards, const CellGroup *groups, size_t count) {
    Cells cells = {count + 1};
    for (size_t i = 0; i <= count; ++i) {
        cells_add(&cells, CELL_TEXT, i == 0 ? "Card" : groups[i - 1].heading);
    }
    for (size_t row = 0; row < cards->rows; ++row) {
        if (!row_is_gap(cards, row)) {
            cells_add(&cells, CELL_TEXT, row_card(cards, row).text);
            for (size_t i = 0; i < count; ++i) {
                put_group(cards, row, &groups[i], &cells);
            }
        }
    }
    report_cells(page, &cells);
}

static void put_identity_and_health(Report *page, const Table *cards) {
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
    static const CellGroup links[] = {
        {"PCIe lanes / most", 2, {COLUMN_PCIE_WIDTH, COLUMN_PCIE_WIDTH_MAX}},
        {"PCIe generation / most", 2, {COLUMN_PCIE_GENERATION, COLUMN_PCIE_GENERATION_MAX}},
        {"NVLinks active / after / all", 3, {COLUMN_NVLINKS_UP, COLUMN_NVLINKS_AFTER, COLUMN_NVLINKS}},
        {"Xid events", 1, {COLUMN_XIDS}}};
    put_groups(page, cards, identity, COUNT_OF(identity));
    report_heading(page, "Health: before / at its worst / after");
    put_groups(page, cards, health, COUNT_OF(health));
    report_heading(page, "Errors and repairs of the memory");
    put_groups(page, cards, errors, COUNT_OF(errors));
    report_heading(page, "Links and the driver's errors");
    put_groups(page, cards, links, COUNT_OF(links));
}

static void illustrate(Report *page, const Table tables[SIGNOFF_TABLES], const Table *worst, const Table *listed) {
    enum { MOST_SOAKS_CHARTED = 8 };
    const Table *const cards = &tables[SIGNOFF_CARDS];
    const CheckedTable checked[] = {{&tables[SIGNOFF_SOAK], .prefix = "the soak, "},
                                    {&tables[SIGNOFF_CHECKS]},
                                    {&tables[SIGNOFF_SPEED], "Not timed"}};
    Table soaks = rows_of_worst(&tables[SIGNOFF_SOAK], worst, MOST_SOAKS_CHARTED);
    card_maps_put(page, worst);
    html_provenance(page, cards);
    put_identity_and_health(page, listed);
    SIGNOFF_TABLE.illustrate(page, cards);
    SOAK_TABLE.illustrate(page, &soaks);
    if (soaks.rows > 0 && cards->rows > MOST_SOAKS_CHARTED) {
        report_paragraph(page, "Only the %d cards that did worst are charted.", MOST_SOAKS_CHARTED);
    }
    verify_put_failures(page, checked, COUNT_OF(checked));
    table_free(&soaks);
}

/* A page has the verdict in its box and the run in its provenance, so it takes only the findings from the summary. */
static void put_cards(Report *report, const Table *cards, const Table *listed) {
    Text text = {0};
    const char *const word = SIGNOFF_TABLE.verdict(cards, &text);
    report_title(report, "GPU sign-off", word, text_string(&text));
    text_free(&text);
    hosts_put_summary(report, cards);
    report_rows(report, "Cards", listed);
    if (listed != cards) {
        report_paragraph(report,
                         "These are the %zu cards that did worst. The checks, times and soaks below are theirs "
                         "alone, but every card's were read and judged. --format csv lists every card, and each folder "
                         "has its own report.",
                         listed->rows);
    }
    (report->is_page ? cards_list_findings : summary_write)(cards, &text);
    report_findings(report, &text);
    report_paragraph(
        report,
        "A card fails for a wrong result, a fault or a hang; for a new uncorrected ECC error, a failed row "
        "remapping, an Xid of the hardware's or a link that has degraded; for a hardware, thermal or power-brake "
        "slowdown under load; for a copy under %d%% of its "
        "memory's rating; or for bandwidth under %d%% of its fastest sibling's, or of an earlier sign-off's.",
        CARDS_LEAST_OF_PEAK_PCT, CARDS_LEAST_PCT);
}

static void put_speed(Report *report, const Table *speed, const Table *cards) {
    report_heading(report, "Speed");
    if (cards->rows > 1) {
        report_paragraph(report,
                         "The times are those of GPU %s of %s, the card that did worst; compare.csv has every card's.",
                         table_get(speed, 0, COLUMN_DEVICE_ID), table_get(speed, 0, COLUMN_HOST));
    }
    if (report->is_page) {
        compare_put_charts(report, speed);
    }
    report_rows(report, "Times", speed);
    report_summary(report, speed);
}

static void put_parts(Report *report, const Table *parts, const Table *worst) {
    Table shown = rows_of_worst(parts, worst, 1);
    report_heading(report, "Parts");
    report_summary(report, parts);
    if (report->is_page && shown.rows > 0) {
        report_rows(report, worst->rows > 1 ? "The tests of the card that did worst" : NULL, &shown);
    }
    table_free(&shown);
}

bool signoff_report(const SignoffTables *saved, Format format, Text *out, Error *error) {
    const Table *const tables = saved->tables;
    const Table *const cards = &tables[SIGNOFF_CARDS];
    Report report;
    if (format == FORMAT_TABLE && rows_differ_in(cards, COLUMN_HOST)) {
        Text sentence = {0};
        const char *const word = cards->kind->verdict(cards, &sentence);
        report_open(&report, &TEXT_PRINTER, out);
        markdown_verdict(&report, cards, word, text_string(&sentence));
        hosts_put_summary(&report, cards);
        report_rows(&report, NULL, cards);
        report_summary(&report, cards);
        report_close(&report);
        text_free(&sentence);
        return table_ok(cards, error) && (!out->failed || FAIL_NO_MEMORY(error));
    }
    if (format != FORMAT_HTML && format != FORMAT_MARKDOWN) {
        return table_write(cards, format, out, error);
    }
    Table worst = cards_worst(cards);
    const Table *const listed = cards_are_many(cards) ? &worst : cards;
    Table speed = rows_of_worst(&tables[SIGNOFF_SPEED], &worst, 1);
    report_open(&report, format == FORMAT_HTML ? &HTML_PRINTER : &MARKDOWN_PRINTER, out);
    put_cards(&report, cards, listed);
    if (report.is_page) {
        illustrate(&report, tables, &worst, listed);
    }
    if (tables[SIGNOFF_PARTS].rows > 0) {
        put_parts(&report, &tables[SIGNOFF_PARTS], &worst);
    }
    if (tables[SIGNOFF_CHECKS].rows > 0) {
        report_heading(&report, "Checks");
        report_summary(&report, &tables[SIGNOFF_CHECKS]);
        verify_put_matrix(&report, &tables[SIGNOFF_CHECKS]);
    }
    if (speed.rows > 0) {
        put_speed(&report, &speed, cards);
    }
    if (tables[SIGNOFF_SOAK].rows > 0) {
        report_heading(&report, "Soak");
        report_summary(&report, &tables[SIGNOFF_SOAK]);
    }
    report_close(&report);
    const bool ok = table_ok(cards, error) && table_ok(&speed, error) && (!out->failed || FAIL_NO_MEMORY(error));
    table_free(&speed);
    table_free(&worst);
    return ok;
}

bool signoff_summarise(const Table *table, const Table *cards, Table *summary, Error *error) {
    *summary = (Table){0};
    return (!cards_are_many(cards) ||
            FAIL(error, ERROR_INPUT, "--summary takes the sign-offs of at most %d cards", CARDS_MOST_IN_DETAIL)) &&
           summary_table_make(table, cards, summary, error);
}

bool signoff_write_folder(const SignoffTables *saved, const char *folder, Error *error) {
    static const Format formats[] = {FORMAT_MARKDOWN, FORMAT_HTML};
    bool ok = true;
    for (SignoffTable part = 0; ok && part < SIGNOFF_TABLES; ++part) {
        ok = table_save(&saved->tables[part], FORMAT_CSV, path_join(folder, SIGNOFF_FILES[part]).text, error);
    }
    for (size_t i = 0; ok && i < COUNT_OF(formats); ++i) {
        Text report = {0};
        ok = signoff_report(saved, formats[i], &report, error) &&
             file_write(path_join(folder, SIGNOFF_FILES[SIGNOFF_TABLES + i]).text, report.bytes, report.length, error);
        text_free(&report);
    }
    return ok && summary_table_save(&saved->tables[SIGNOFF_CHECKS], &saved->tables[SIGNOFF_CARDS], folder, error);
}
