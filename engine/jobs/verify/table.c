#include "engine/jobs/verify/verify.h"

#include "engine/jobs/verify/causes.h"
#include "util/printable.h"

#include <math.h>

size_t rows_of_kernel(const Table *table, size_t first) {
    size_t end = first + 1;
    while (end < table->rows && table_rows_agree(table, first, end, ROLE_KIND | ROLE_SM | ROLE_KERNEL) &&
           rows_of_same_card(table, first, end)) {
        ++end;
    }
    return end - first;
}

Status rows_worst_status(const Table *table, size_t first, size_t count) {
    Status worst = STATUS_SKIP;
    for (size_t row = first; row < first + count && !status_is_bad(worst); ++row) {
        const Status status = row_status(table, row);
        worst = status != STATUS_SKIP ? status : worst;
    }
    return worst;
}

const char *rows_outcome(const Table *table, size_t first, size_t count) {
    const Status worst = rows_worst_status(table, first, count);
    bool was_stopped = false;
    for (size_t row = first; row < first + count; ++row) {
        was_stopped |= table_filled(table, row, COLUMN_STOPPED);
    }
    return worst == STATUS_PASS && was_stopped ? "INCOMPLETE" : names_at(&STATUS_NAMES, worst);
}

ShortText row_brief_policy(const Table *table, size_t row) {
    Policy policy;
    const Column naming = table_filled(table, row, COLUMN_ALGORITHM) ? COLUMN_ALGORITHM : COLUMN_FORM;
    const ShortText word = table_filled(table, row, naming) || !table_filled(table, row, COLUMN_TILE_ITEMS)
                               ? short_printf("%s", table_get(table, row, naming))
                               : short_printf("tile of %s", table_get(table, row, COLUMN_TILE_ITEMS));
    return row_policy(table, row, COLUMN_POLICY, &policy) ? policy_brief(&policy) : word;
}

/* A few checks are listed one by one. Otherwise a row stands for each kernel, with the worst of its cases. */
static void display_checks(Display *display, const Table *table) {
    enum { FEW_CASES = 24 };
    const bool few = table->rows <= FEW_CASES;
    display->omits_sizes = true;
    display_add_card_columns(display, table);
    table_add_columns(&display->table, ROLE_KIND);
    display_add_tree_columns(display, table);
    display_add_columns(
        display, 0,
        few ? COLUMNS_OF(COLUMN_SM, COLUMN_POLICY, COLUMN_CASE, COLUMN_N, COLUMN_STATUS)
            : COLUMNS_OF(COLUMN_SM, COLUMN_POLICY, COLUMN_PASSED, COLUMN_FAILED, COLUMN_SKIPPED, COLUMN_STATUS));
    for (size_t row = 0, end = 0; row < table->rows; row = end) {
        uint64_t counts[STATUS_COUNT] = {0};
        end = row + (few ? 1 : rows_of_kernel(table, row));
        for (size_t i = row; i < end; ++i) {
            ++counts[row_status(table, i)];
        }
        Table *const shown = display_add_row(display, table, row);
        table_put(shown, COLUMN_POLICY, row_brief_policy(table, row).text);
        table_put_count(shown, COLUMN_PASSED, counts[STATUS_PASS]);
        table_put_count(shown, COLUMN_FAILED, end - row - counts[STATUS_PASS] - counts[STATUS_SKIP]);
        table_put_count(shown, COLUMN_SKIPPED, counts[STATUS_SKIP]);
        table_put(shown, COLUMN_STATUS, rows_outcome(table, row, end - row));
    }
}

/* Our kernels and CUB's are known to run at any size. Of a file's, a reader must be told how far the checks went. */
void verify_put_reach(const Table *table, Text *out) {
    double largest = 0;
    for (size_t row = 0; row < table->rows; ++row) {
        largest = row_status(table, row) == STATUS_PASS ? fmax(largest, table_real(table, row, COLUMN_N)) : largest;
    }
    if (table_filled(table, 0, COLUMN_SOURCE_FILE) && largest > 0 && largest < 0x1p32) {
        text_put_line(out, "No size above %.0f items has passed%s", largest,
                      table_is(table, 0, COLUMN_LEVEL, "quick") && largest > 0x1p26
                          ? "; --level full goes past 2^32, where 32-bit indices and offsets fail"
                          : "");
    }
}

static void summarise_checks(const Table *table, Text *out) {
    const Tally tally = summary_tally(table);
    causes_summarise(table, out);
    summary_list_skips(table, out);
    verify_put_reach(table, out);
    summary_describe_run(table, out);
    text_put_line(out, "Of %zu checks on %s: %zu PASS, %zu FAIL, FAULT or HANG, %zu SKIP", table->rows,
                  table_get(table, 0, COLUMN_DEVICE), tally.done, tally.bad, tally.skipped);
    summary_warn(table, out);
}

static const char *judge(const Table *table, Text *sentence) {
    return summary_verdict(table, "check", COLUMN_STATUS, "PASS", sentence);
}

static void put_failure(const CheckedTable *checked, size_t row, Text *out) {
    const Table *const table = checked->table;
    static const Column words[] = {COLUMN_ALGORITHM, COLUMN_CASE, COLUMN_CONTESTANT};
    const CardLabel card = row_card(table, row);
    char subject[768];
    FORMAT(subject, "%s%s%s%s, n = %s", card.text, card.text[0] != '\0' ? ": " : "",
           checked->prefix != NULL ? checked->prefix : "", row_label(table, row).text, row_size(table, row).text);
    for (size_t i = 0; i < COUNT_OF(words); ++i) {
        APPEND(subject, "%s%s", !table_filled(table, row, words[i]) ? "" : ", ", table_get(table, row, words[i]));
    }
    text_put(out, "<article class=\"bad\"><p>");
    html_element(out, "b", checked->word != NULL ? checked->word : table_get(table, row, COLUMN_STATUS));
    html_put(out, subject);
    text_put(out, "</p>");
    html_element(out, "p", table_get(table, row, COLUMN_DETAIL));
    if (table_filled(table, row, COLUMN_REPLAY)) {
        html_element(out, "pre", table_get(table, row, COLUMN_REPLAY));
    }
    text_put(out, "</article>\n");
}

/* A card that fails everything must not crowd out one that fails once. */
void verify_put_failures(Report *page, const CheckedTable *tables, size_t count) {
    enum { MOST_OF_ONE_CARD = 20, MOST_FAILURES = 100 };
    size_t all = 0;
    size_t listed = 0;
    for (size_t i = 0; i < count; ++i) {
        for (size_t row = 0, of_card = 0, last = 0; row < tables[i].table->rows; ++row) {
            if (!summary_row_is_bad(tables[i].table, row)) {
                continue;
            }
            if (all++ == 0) {
                report_heading(page, "Failures");
            }
            of_card = rows_of_same_card(tables[i].table, last, row) ? of_card + 1 : 1;
            last = row;
            if (of_card <= MOST_OF_ONE_CARD && listed < MOST_FAILURES) {
                put_failure(&tables[i], row, page->out);
                ++listed;
            }
        }
    }
    if (listed < all) {
        report_paragraph(page, "%zu more are only in the CSV.", all - listed);
    }
}

typedef struct {
    size_t passed, failed, skipped;
} Count;

static void add_count(Cells *cells, const Count *count) {
    if (count->failed > 0) {
        cells_add(cells, CELL_BAD, short_printf("%zu FAIL of %zu", count->failed, count->failed + count->passed).text);
    } else if (count->passed > 0) {
        cells_add(cells, CELL_GOOD, short_printf("%zu%s", count->passed, count->skipped > 0 ? "*" : "").text);
    } else {
        cells_add(cells, CELL_TEXT, count->skipped > 0 ? "SKIP" : "");
    }
}

void verify_put_matrix(Report *page, const Table *checks) {
    if (!page->is_page) {
        return;
    }
    enum { LINES = PRIMITIVE_COUNT * ALGORITHM_COUNT, TUPLES = TYPE_COUNT };
    Count counts[LINES][TUPLES + 1] = {{{0}}};
    bool has_line[LINES] = {false};
    bool has_type[TUPLES + 1] = {false};
    for (size_t row = 0; row < checks->rows; ++row) {
        const uint32_t primitive = row_word(checks, row, COLUMN_PRIMITIVE, &PRIMITIVE_NAMES, 0);
        const uint32_t algorithm = row_word(checks, row, COLUMN_ALGORITHM, &ALGORITHM_NAMES, 0);
        const uint32_t type = row_word(checks, row, COLUMN_TYPE, &TYPE_NAMES, TUPLES);
        const Status status = row_status(checks, row);
        const uint32_t line = primitive * ALGORITHM_COUNT + algorithm;
        Count *const count = &counts[line][type];
        ++*(status == STATUS_PASS ? &count->passed : status == STATUS_SKIP ? &count->skipped : &count->failed);
        has_line[line] = has_type[type] = true;
    }
    Cells cells = {1, .is_matrix = true};
    cells_add(&cells, CELL_TEXT, "Passed");
    for (uint32_t type = 0; type <= TUPLES; ++type) {
        if (has_type[type]) {
            cells_add(&cells, CELL_NUMBER, type < TUPLES ? names_at(&TYPE_NAMES, type) : "tuples");
            ++cells.width;
        }
    }
    for (uint32_t line = 0; line < LINES; ++line) {
        const bool of_file = table_filled(checks, 0, COLUMN_SOURCE_FILE);
        const ShortText name =
            short_printf("%s%s%s", names_at(&PRIMITIVE_NAMES, line / ALGORITHM_COUNT), of_file ? "" : ", ",
                         of_file ? "" : names_at(&ALGORITHM_NAMES, line % ALGORITHM_COUNT));
        if (has_line[line]) {
            cells_add(&cells, CELL_HEADING, name.text);
        }
        for (uint32_t type = 0; has_line[line] && type <= TUPLES; ++type) {
            if (has_type[type]) {
                add_count(&cells, &counts[line][type]);
            }
        }
    }
    report_cells(page, &cells);
    if (summary_tally(checks).skipped > 0) {
        report_paragraph(page, "A * marks a cell in which some checks were skipped:");
    }
    Text skips = {0};
    summary_list_skips(checks, &skips);
    report_list(page, &skips);
}

static void illustrate(Report *page, const Table *table) {
    causes_illustrate(page, table);
    report_heading(page, "Checks");
    verify_put_matrix(page, table);
}

/* A check's size and form follow from its policy and seed, so diff can pair a retuned case without them. */
const TableKind VERIFY_TABLE = {
    "verify",
    ROLES_OF_PROBLEM | ROLE_SM,
    COLUMNS_OF(COLUMN_MAX_RUN, COLUMN_KEEP, COLUMN_SEGMENTS, COLUMN_ENGINE, COLUMN_ALGORITHM, COLUMN_POLICY,
               COLUMN_CASE, COLUMN_STATUS, COLUMN_DETAIL, COLUMN_REPLAY, COLUMN_TOLERANCE, COLUMN_BAD_INDEX,
               COLUMN_BAD_ACTUAL, COLUMN_BAD_EXPECTED, COLUMN_BAD_COUNT, COLUMN_AROUND_FIRST, COLUMN_AROUND_ACTUAL,
               COLUMN_AROUND_EXPECTED, COLUMN_LEVEL, COLUMN_STOPPED, ENGINE_COLUMNS, PROVENANCE_COLUMNS, COLUMN_CAUSE,
               COLUMN_SHRUNK_N, COLUMN_SHRUNK_TILES, COLUMN_SHRUNK_DATA, COLUMN_SHRUNK_DETAIL, COLUMN_SHRUNK_NOTE,
               COLUMN_SHRUNK_REPLAY, COLUMN_FORM, COLUMN_REPRO, COLUMN_REPRO_COMMAND, COLUMN_REPRO_NOTE,
               COLUMN_SOURCE_FILE, COLUMN_TILE_ITEMS, COLUMN_MISTAKE, COLUMN_LOCATION),
    .telling = COLUMN_REPLAY,
    .page_folds_rows = true,
    .key_roles = ROLES_OF_CASE | ROLE_KERNEL,
    .derived_roles = ROLE_SIZE | ROLE_FORM,
    .finish_row = row_check_status,
    .display = display_checks,
    .summarise = summarise_checks,
    .verdict = judge,
    .illustrate = illustrate};
