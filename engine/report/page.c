#include "engine/report/page.h"

#include "engine/report/html.h"
#include "engine/report/plots.h"
#include "engine/table/card_findings.h"
#include "engine/table/card_names.h"
#include "engine/table/cards.h"
#include "engine/table/display.h"
#include "engine/table/reader.h"
#include "engine/table/rows.h"
#include "engine/table/summary.h"

enum { MOST_FAILURES = 100, MOST_VALUES = 8 };

static void put_fact(const Table *table, Column column, const char *label, Text *out) {
    const char *values[MOST_VALUES + 1];
    size_t count = 0;
    Text line = {0};
    for (size_t row = 0; row < table->rows && count <= MOST_VALUES; ++row) {
        const char *const cell = table_get(table, row, column);
        bool known = *cell == '\0';
        for (size_t i = 0; !known && i < count; ++i) {
            known = strcmp(values[i], cell) == 0;
        }
        if (!known) {
            text_printf(&line, "%s%s", count > 0 ? ", " : "", count < MOST_VALUES ? cell : "and more");
            values[count++] = cell;
        }
    }
    if (count > 0) {
        html_element(out, "dt", label);
        html_element(out, "dd", text_string(&line));
    }
    text_free(&line);
}

void page_provenance(const Table *table, Text *out) {
    static const struct {
        Column column;
        const char *label;
    } facts[] = {{COLUMN_DATE, "Run at"},
                 {COLUMN_HOST, "Host"},
                 {COLUMN_DEVICE, "Device"},
                 {COLUMN_UUID, "UUID"},
                 {COLUMN_FIRMWARE, "Firmware"},
                 {COLUMN_DRIVER, "Driver"},
                 {COLUMN_NVRTC, "NVRTC"},
                 {COLUMN_NVCC, "nvcc"},
                 {COLUMN_CCCL, "CCCL"},
                 {COLUMN_REF_CCCL_REVISION, "Old tree"},
                 {COLUMN_CCCL_REVISION, "Tree"},
                 {COLUMN_ENGINE, "Engine"},
                 {COLUMN_EXPECTED_DATE, "Earlier sign-off"},
                 {COLUMN_INPUT, "Input"},
                 {COLUMN_CACHE, "Cache"},
                 {COLUMN_WHERE, "Predicates"},
                 {COLUMN_LEVEL, "Level"},
                 {COLUMN_SEED, "Seed"},
                 {COLUMN_VERSION, "scanscope"},
                 {COLUMN_KERNEL_HASH, "Kernel hash"}};
    Text list = {0};
    for (size_t i = 0; table->kind != TABLE_DEVICES && i < COUNT_OF(facts); ++i) {
        if (facts[i].column != COLUMN_UUID || table->kind != TABLE_SIGNOFF) { /* its cards have a table */
            put_fact(table, facts[i].column, facts[i].label, &list);
        }
    }
    if (list.length > 0) {
        html_element(out, "h2", "Provenance");
        text_printf(out, "<dl>\n%s</dl>\n", text_string(&list));
    }
    text_free(&list);
}

static void put_failure(const Table *table, size_t row, Text *out) {
    static const Column words[] = {COLUMN_ALGORITHM, COLUMN_CASE, COLUMN_CONTESTANT};
    const CardLabel card = row_card(table, row);
    char subject[768];
    FORMAT(subject, "%s%s%s%s, n = %s", card.text, card.text[0] != '\0' ? ": " : "",
           table->kind == TABLE_SOAK ? "the soak, " : "", row_label(table, row).text, row_size(table, row).text);
    for (size_t i = 0; i < COUNT_OF(words); ++i) {
        APPEND(subject, "%s%s", table_is(table, row, words[i], "") ? "" : ", ", table_get(table, row, words[i]));
    }
    text_put(out, "<article class=\"bad\"><p>");
    html_element(out, "b", table->kind == TABLE_COMPARE ? "Not timed" : table_get(table, row, COLUMN_STATUS));
    html_put(out, subject);
    text_put(out, "</p>");
    html_element(out, "p", table_get(table, row, COLUMN_DETAIL));
    if (!table_is(table, row, COLUMN_REPLAY, "")) {
        html_element(out, "pre", table_get(table, row, COLUMN_REPLAY));
    }
    text_put(out, "</article>\n");
}

/* A card that fails everything must not crowd out one that fails once. */
void page_failures(const Table *const *tables, size_t count, Text *out) {
    enum { MOST_OF_ONE_CARD = 20 };
    size_t all = 0;
    size_t listed = 0;
    for (size_t i = 0; i < count; ++i) {
        for (size_t row = 0, of_card = 0, last = 0; row < tables[i]->rows; ++row) {
            if (!summary_row_is_bad(tables[i], row)) {
                continue;
            }
            if (all++ == 0) {
                html_element(out, "h2", "Failures");
            }
            of_card = rows_of_same_card(tables[i], last, row) ? of_card + 1 : 1;
            last = row;
            if (of_card <= MOST_OF_ONE_CARD && listed < MOST_FAILURES) {
                put_failure(tables[i], row, out);
                ++listed;
            }
        }
    }
    if (listed < all) {
        html_element(out, "p class=\"note\"", short_printf("%zu more are only in the CSV.", all - listed).text);
    }
}

typedef struct {
    size_t passed, failed, skipped;
} Count;

static void put_count(const Count *count, Text *out) {
    if (count->failed > 0) {
        html_element(out, "td class=\"bad\"",
                     short_printf("%zu FAIL of %zu", count->failed, count->failed + count->passed).text);
    } else if (count->passed > 0) {
        html_element(out, "td class=\"good\"",
                     short_printf("%zu%s", count->passed, count->skipped > 0 ? "*" : "").text);
    } else {
        html_element(out, count->skipped > 0 ? "td class=\"warn\"" : "td", count->skipped > 0 ? "SKIP" : "");
    }
}

enum { MATRIX_COLUMNS = TYPE_COUNT + 1 }; /* the last is for all tuples */

static void put_matrix_row(const char *label, const Count counts[MATRIX_COLUMNS], uint32_t types, Text *out) {
    size_t all = 0;
    for (uint32_t type = 0; type < MATRIX_COLUMNS; ++type) {
        all += counts[type].passed + counts[type].failed + counts[type].skipped;
    }
    if (all == 0) {
        return;
    }
    text_put(out, "<tr>");
    html_element(out, "th", label);
    for (uint32_t type = 0; type < MATRIX_COLUMNS; ++type) {
        if ((types >> type & 1) != 0) {
            put_count(&counts[type], out);
        }
    }
    text_put(out, "</tr>\n");
}

void page_matrix(const Table *checks, Text *out) {
    Count counts[PRIMITIVE_COUNT][ALGORITHM_COUNT][MATRIX_COLUMNS] = {{{{0}}}};
    uint32_t types = 0;
    Text skips = {0};
    for (size_t row = 0; row < checks->rows; ++row) {
        uint32_t primitive = 0;
        uint32_t algorithm = 0;
        uint32_t type = TYPE_COUNT;
        (void)names_find(&PRIMITIVE_NAMES, table_get(checks, row, COLUMN_PRIMITIVE), &primitive);
        (void)names_find(&ALGORITHM_NAMES, table_get(checks, row, COLUMN_ALGORITHM), &algorithm);
        (void)names_find(&TYPE_NAMES, table_get(checks, row, COLUMN_TYPE), &type);
        const Status status = row_status(checks, row);
        Count *const count = &counts[primitive][algorithm][type];
        ++*(status == STATUS_PASS ? &count->passed : status == STATUS_SKIP ? &count->skipped : &count->failed);
        types |= 1U << type;
    }
    if (types == 0) {
        return;
    }
    html_element(out, "h2", "Checks");
    text_put(out, "<div class=\"scroll\"><table class=\"matrix\">\n<thead><tr><th>Passed</th>");
    for (uint32_t type = 0; type < MATRIX_COLUMNS; ++type) {
        if ((types >> type & 1) != 0) {
            html_element(out, "th class=\"n\"", type < TYPE_COUNT ? names_at(&TYPE_NAMES, type) : "tuples");
        }
    }
    text_put(out, "</tr></thead>\n<tbody>\n");
    for (uint32_t i = 0; i < PRIMITIVE_COUNT * ALGORITHM_COUNT; ++i) {
        put_matrix_row(short_printf("%s, %s", names_at(&PRIMITIVE_NAMES, i / ALGORITHM_COUNT),
                                    names_at(&ALGORITHM_NAMES, i % ALGORITHM_COUNT))
                           .text,
                       counts[i / ALGORITHM_COUNT][i % ALGORITHM_COUNT], types, out);
    }
    text_put(out, "</tbody></table></div>\n");
    summary_list_skips(checks, &skips);
    if (skips.length > 0) {
        html_element(out, "p class=\"note\"", "A * marks a cell in which some checks were skipped:");
    }
    html_lines(out, &skips);
}

void page_rows(const Table *table, const char *heading, Text *out) {
    Display display = display_of(table, table->kind == TABLE_DIFF ? DISPLAY_MARKDOWN : DISPLAY_TERMINAL);
    if (display.table.rows > 0) {
        html_element(out, "h2", heading);
        if (display.caption.length > 0) {
            html_element(out, "p class=\"note\"", text_string(&display.caption));
        }
        html_table(out, &display.table);
    }
    display_free(&display);
}

static const char *verdict_word(const Table *table, Tally tally) {
    if (table->kind == TABLE_SIGNOFF) {
        return names_at(&CARD_VERDICT_NAMES, cards_verdict(table));
    }
    if (tally.bad > 0) {
        return "FAIL";
    }
    if (rows_not_run(table) > 0 || (tally.done == 0 && tally.skipped > 0)) {
        return "INCOMPLETE";
    }
    if (rows_disturbed(table) > 0) {
        return "DISTURBED";
    }
    return (table->kind == TABLE_VERIFY || table->kind == TABLE_SOAK) && tally.done > 0 ? "PASS" : "";
}

/* "192 rows on NVIDIA H100: 180 FAST, 12 SAME" */
static void put_verdict(const Table *table, Text *out) {
    enum { MOST_WORDS = 12 };
    const Column column = table->kind == TABLE_WHY ? COLUMN_BOUND : COLUMN_STATUS;
    const char *words[MOST_WORDS];
    size_t counts[MOST_WORDS] = {0};
    size_t count = 0;
    Text sentence = {0};
    for (size_t row = 0; row < table->rows; ++row) {
        const char *const cell = table_get(table, row, column);
        size_t i = 0;
        while (i < count && strcmp(words[i], cell) != 0) {
            ++i;
        }
        if (*cell != '\0' && i < MOST_WORDS) {
            words[i] = cell;
            count = MAX(count, i + 1);
            ++counts[i];
        }
    }
    if (table->kind == TABLE_SIGNOFF) {
        cards_headline(table, &sentence);
    } else {
        text_printf(&sentence, "%zu %s%s", table->rows, table->kind == TABLE_VERIFY ? "check" : "row",
                    table->rows == 1 ? "" : "s");
        if (table->rows > 0 && !table_is(table, 0, COLUMN_DEVICE, "") && !rows_differ_in(table, COLUMN_DEVICE)) {
            text_printf(&sentence, " on %s", table_get(table, 0, COLUMN_DEVICE));
        }
    }
    for (size_t i = 0; i < count; ++i) {
        text_printf(&sentence, "%s %zu %s", i == 0 ? ":" : ",", counts[i], words[i]);
    }
    html_verdict(out, verdict_word(table, summary_tally(table)), text_string(&sentence));
    text_free(&sentence);
}

void page_write(const Table *table, Text *out) {
    enum { FEW_ROWS = 6 };
    const bool lists_late = table->kind == TABLE_WHY && table->rows > FEW_ROWS; /* its summary has a line for each */
    Text summary = {0};
    html_begin(out, short_printf("scanscope %s", names_at(&TABLE_KIND_NAMES, table->kind)).text);
    put_verdict(table, out);
    if (table->kind == TABLE_SIGNOFF) {
        cards_list_findings(table, &summary);
    } else if (table->kind != TABLE_VERIFY && !lists_late) {
        summary_write(table, &summary);
    }
    html_lines(out, &summary);
    page_provenance(table, out);
    if (table->kind == TABLE_VERIFY) {
        page_failures(&table, 1, out);
        page_matrix(table, out);
    } else if (table->kind == TABLE_COMPARE && !table_is_foreign(table)) {
        plots_of_speed(table, out);
    } else if (table->kind == TABLE_WHY && table->rows > 0) {
        html_element(out, "h2", "Bounds");
        plots_of_bounds(table, out);
        if (lists_late) {
            summary_write(table, &summary);
            html_lines(out, &summary);
        }
    } else if (table->kind == TABLE_SIGNOFF) {
        plots_of_cards(table, out);
    } else if (table->kind == TABLE_SOAK) {
        plots_of_soak(table, out);
    }
    if (table->kind != TABLE_VERIFY) {
        page_rows(table, "Rows", out);
    }
    html_end(out);
}
