#include "engine/jobs/parts/table.h"

#include "engine/cuda/api.h"
#include "util/printable.h"

#include <math.h>

static const char *const tests[] = {"memory", "arithmetic", "ordering"};
const Names TEST_NAMES = NAMES_OF("test", tests);

const char *diagnosis_word(bool of_sms, bool of_addresses, bool is_everywhere) {
    return of_sms && of_addresses ? "sms addresses"
           : of_sms               ? "sms"
           : of_addresses         ? "addresses"
           : is_everywhere        ? "everywhere"
                                  : "unclear";
}

void row_put_share_of_memory(Table *table, Column column, uint64_t bytes, const DeviceInfo *device) {
    table_put_real(table, column, floor(1000 * (double)bytes / (double)device->memory_bytes) / 10, 1);
}

/* "the arithmetic test of scan f32 sum by bulk" */
static RowLabel test_label(const Table *table, size_t row) {
    RowLabel label;
    const bool has_problem = table_is(table, row, COLUMN_TEST, "arithmetic");
    FORMAT(label.text, "the %s test%s%s by %s", table_get(table, row, COLUMN_TEST), has_problem ? " of " : "",
           has_problem ? row_label(table, row).text : "", table_get(table, row, COLUMN_METHOD));
    return label;
}

/* Only the memory tests reach a whole range, so other tests' ranges count only if those have none. */
static Ranges suspect_ranges(const Table *parts) {
    Ranges ranges[2] = {{0}};
    for (size_t row = 0; row < parts->rows; ++row) {
        ranges_read(&ranges[!table_is(parts, row, COLUMN_TEST, "memory")],
                    table_get(parts, row, COLUMN_SUSPECT_ADDRESSES));
    }
    return ranges[ranges[0].count == 0];
}

void parts_put_card(const Table *parts, Table *cards) {
    const Ranges ranges = suspect_ranges(parts);
    const Tally tally = summary_tally(parts);
    SmSet suspects = {{0}};
    SmSet unchecked = {{0}};
    double fewest_sms = (double)NAN;
    double least_memory = (double)NAN;
    for (size_t row = 0; row < parts->rows; ++row) {
        sms_read(&suspects, table_get(parts, row, COLUMN_SUSPECT_SMS));
        sms_read(&unchecked, table_get(parts, row, COLUMN_UNCHECKED_SMS));
        fewest_sms = fmin(fewest_sms, table_real(parts, row, COLUMN_SMS_CHECKED));
        if (table_filled(parts, row, COLUMN_MEMORY_CHECKED) &&
            !(table_real(parts, row, COLUMN_MEMORY_CHECKED) >= least_memory)) {
            least_memory = table_real(parts, row, COLUMN_MEMORY_CHECKED);
            table_put(cards, COLUMN_MEMORY_FREE, table_get(parts, row, COLUMN_MEMORY_FREE));
            table_put(cards, COLUMN_MEMORY_START, table_get(parts, row, COLUMN_MEMORY_START));
        }
    }
    Text cells[] = {sms_cell(&suspects), ranges_cell(&ranges), sms_cell(&unchecked)};
    if (tally.bad > 0) {
        table_put(cards, COLUMN_DIAGNOSIS,
                  diagnosis_word(cells[0].length > 0, ranges.count > 0,
                                 table_count_is(parts, COLUMN_DIAGNOSIS, "everywhere") > 0));
    }
    table_put_text(cards, COLUMN_SUSPECT_SMS, &cells[0]);
    table_put_text(cards, COLUMN_SUSPECT_ADDRESSES, &cells[1]);
    table_put_text(cards, COLUMN_UNCHECKED_SMS, &cells[2]);
    table_put_count(cards, COLUMN_PARTS_PASSED, tally.done);
    table_put_real(cards, COLUMN_SMS_CHECKED, fewest_sms, 0);
    table_put_real(cards, COLUMN_MEMORY_CHECKED, least_memory, 1);
}

bool parts_bear_out(const Table *parts, const Table *cards, size_t card) {
    size_t passed = 0;
    bool agrees = true;
    for (size_t row = 0; row < parts->rows; ++row) {
        if (rows_share_card(cards, card, parts, row) && row_status(parts, row) == STATUS_PASS) {
            ++passed;
            agrees &=
                table_real(parts, row, COLUMN_SMS_CHECKED) >= table_real(cards, card, COLUMN_SMS_CHECKED) &&
                !(table_real(parts, row, COLUMN_MEMORY_CHECKED) < table_real(cards, card, COLUMN_MEMORY_CHECKED)) &&
                (table_real(parts, row, COLUMN_WRONG_TRIES) == 0 || table_is(parts, row, COLUMN_METHOD, PARTS_CONTROL));
        }
    }
    return agrees && (double)passed == fmax(table_real(cards, card, COLUMN_PARTS_PASSED), 0);
}

/* Appends how many tests have that word in their diagnosis, and what the first saw, and a few that name further SMs. */
static void put_witnesses(const Table *parts, const char *word, Text *out) {
    enum { MOST_QUOTED = 3 };
    Text quotes = {0};
    SmSet named = {{0}};
    size_t count = 0;
    for (size_t row = 0, quoted = 0; row < parts->rows; ++row) {
        if (strstr(table_get(parts, row, COLUMN_DIAGNOSIS), word) == NULL) {
            continue;
        }
        const char *const detail = table_get(parts, row, COLUMN_DETAIL);
        const uint32_t before = sms_count(&named);
        sms_read(&named, strcmp(word, "sms") == 0 ? table_get(parts, row, COLUMN_SUSPECT_SMS) : "");
        if ((count++ == 0 || sms_count(&named) > before) && quoted++ < MOST_QUOTED &&
            strstr(text_string(out), detail) == NULL) {
            text_printf(&quotes, " (in %s, %s)", test_label(parts, row).text, detail);
        }
    }
    text_printf(out, ", by %zu of %zu tests of its parts%s", count, parts->rows, text_string(&quotes));
    text_free(&quotes);
}

static bool driver_blames_hardware(const Table *parts) {
    bool any = false;
    for (size_t row = 0; row < parts->rows; ++row) {
        any |= strstr(table_get(parts, row, COLUMN_DETAIL), CUDA_HARDWARE_ERROR) != NULL;
    }
    return any;
}

void parts_diagnose(const Table *parts, const Table *cards, OtherSigns signs, Text *out) {
    const size_t card = cards->rows - 1;
    const Ranges ranges = suspect_ranges(parts);
    const Tally tally = summary_tally(parts);
    SmSet sms = {{0}};
    sms_read(&sms, table_get(cards, card, COLUMN_SUSPECT_SMS));
    if (sms_count(&sms) > 0) {
        text_put(out, "the fault lies with ");
        sms_put_words(&sms, out);
        put_witnesses(parts, "sms", out);
    }
    if (ranges.count > 0) {
        text_put(out, out->length > 0 ? "; and with " : "the fault lies with ");
        ranges_put_words(&ranges, address_read(table_get(cards, card, COLUMN_MEMORY_START)), out);
        put_witnesses(parts, "addresses", out);
    }
    if (table_count_is(parts, COLUMN_DIAGNOSIS, "everywhere") > 0) {
        text_put(out, out->length > 0 ? "; there is also a fault that shows everywhere"
                      : signs.has_hardware_error || driver_blames_hardware(parts)
                          ? "the fault shows everywhere, and the card reports a hardware error"
                          : "the fault shows everywhere, so it is probably the software's and not the card's");
        put_witnesses(parts, "everywhere", out);
    } else if (out->length == 0 && tally.bad > 0) {
        text_put(out, "no one part could be named");
        put_witnesses(parts, "unclear", out);
    } else if (out->length == 0 && signs.has_failed_check && tally.done > 0) {
        text_printf(
            out, "no part of the card was found at fault, since none of %zu tests of its parts failed%s", tally.done,
            signs.has_hardware_error ? ""
                                     : "; so the fault is the software's, or needs other data or more time to show");
    }
}

static void display_parts(Display *display, const Table *table) {
    display_add_card_columns(display, table);
    display_add_columns(display, 0,
                        COLUMNS_OF(COLUMN_TEST, COLUMN_NAME, COLUMN_METHOD, COLUMN_SMS_CHECKED, COLUMN_MEMORY_CHECKED,
                                   COLUMN_TRIES, COLUMN_STATUS, COLUMN_DIAGNOSIS, COLUMN_DETAIL));
    for (size_t row = 0; row < table->rows; ++row) {
        table_put(display_add_row(display, table, row), COLUMN_NAME,
                  table_filled(table, row, COLUMN_PRIMITIVE) ? row_label(table, row).text : "");
    }
}

static void name_failure(const Table *table, size_t row, const char *status, Text *out) {
    text_put_line(out, "%s %s", status, test_label(table, row).text);
}

/* What the card's rows from `first` up to `end` found right. */
static void put_coverage(const Table *table, size_t first, size_t end, Text *out) {
    size_t passed[COUNT_OF(tests)] = {0};
    size_t all[COUNT_OF(tests)] = {0};
    double sms = (double)NAN;
    double memory = (double)NAN;
    double pairs = (double)NAN;
    const char *control = "";
    for (size_t row = first; row < end; ++row) {
        const uint32_t test = row_word(table, row, COLUMN_TEST, &TEST_NAMES, 0);
        ++all[test];
        if (table_is(table, row, COLUMN_METHOD, PARTS_CONTROL)) {
            control = table_filled(table, row, COLUMN_TRIES) ? table_get(table, row, COLUMN_DETAIL) : "";
        } else if (row_status(table, row) == STATUS_PASS) {
            ++passed[test];
            sms = fmin(sms, table_real(table, row, COLUMN_SMS_CHECKED));
            memory = fmin(memory, table_real(table, row, COLUMN_MEMORY_CHECKED));
            pairs = table_is(table, row, COLUMN_TEST, "ordering") ? fmin(pairs, table_real(table, row, COLUMN_TRIES))
                                                                  : pairs;
        }
    }
    const CardLabel card = row_card(table, first);
    if (!isnan(sms)) {
        text_put_line(out, "%s%s%.0f SMs, each alone, passed %zu of %zu tests of arithmetic and %zu of %zu of memory",
                      card.text, card.text[0] != '\0' ? ": " : "", sms, passed[1], all[1], passed[0], all[0]);
    }
    if (!isnan(memory)) {
        text_put_line(out, "  each such test of memory wrote and read %.1f%% of it, with every bit both ways", memory);
    }
    if (!isnan(pairs)) {
        text_put_line(out, "  messages were right between %.0f ordered pairs of SMs, by %zu mechanisms, under load%s%s",
                      pairs, passed[2], *control != '\0' ? "; " : "", control);
    }
}

static void summarise_parts(const Table *table, Text *out) {
    summary_list_troubles(table, name_failure, out);
    for (size_t first = 0, end = 0; first < table->rows; first = end) {
        while (end < table->rows && rows_of_same_card(table, first, end)) {
            ++end;
        }
        put_coverage(table, first, end, out);
    }
    summary_say_if_stopped(table, "run", out);
}

static const char *judge(const Table *table, Text *sentence) {
    return summary_verdict(table, "test", COLUMN_STATUS, "PASS", sentence);
}

const TableKind PARTS_TABLE = {"parts",
                               ROLES_OF_PROBLEM,
                               COLUMNS_OF(COLUMN_TEST, COLUMN_METHOD, COLUMN_STATUS, COLUMN_DETAIL, COLUMN_DIAGNOSIS,
                                          COLUMN_SUSPECT_SMS, COLUMN_SUSPECT_ADDRESSES, COLUMN_WRONG_BITS, COLUMN_TRIES,
                                          COLUMN_WRONG_TRIES, COLUMN_SMS_CHECKED, COLUMN_UNCHECKED_SMS,
                                          COLUMN_MEMORY_CHECKED, COLUMN_MEMORY_FREE, COLUMN_MEMORY_START, COLUMN_POLICY,
                                          COLUMN_REPLAY, COLUMN_STOPPED, PROVENANCE_COLUMNS),
                               .telling = COLUMN_TEST,
                               .finish_row = row_check_status,
                               .display = display_parts,
                               .summarise = summarise_parts,
                               .verdict = judge};
