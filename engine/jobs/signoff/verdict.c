#include "engine/jobs/signoff/verdict.h"

#include "engine/table/cards.h"
#include "engine/table/summary.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>

/* A copy must be this many times L2's size to say anything of the memory. */
enum { LEAST_L2_MULTIPLE = 16 };

typedef struct {
    Text failures, gaps, notes;
} Findings;

__attribute__((format(printf, 2, 3))) static void add_finding(Text *list, const char *format, ...) {
    char finding[ERROR_MESSAGE_BYTES + 128];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(finding, sizeof finding, format, arguments);
    va_end(arguments);
    if (strstr(text_string(list), finding) == NULL) {
        text_printf(list, "%s%s", list->length > 0 ? "; " : "", finding);
    }
}

static void weigh_sweeps(const Card *card, Findings *found, Table *cards) {
    static const char *const verbs[CARD_SWEEPS] = {"checked", "timed", "soaked"};
    for (CardPhase phase = 0; phase < CARD_SWEEPS; ++phase) {
        const Sweep *const sweep = &card->sweeps[phase];
        const Tally tally = summary_tally(&sweep->table);
        if (phase == PHASE_CHECKS) {
            table_put_count(cards, COLUMN_PASSED, tally.done);
            table_put_count(cards, COLUMN_FAILED, tally.bad);
            table_put_count(cards, COLUMN_SKIPPED, tally.skipped + sweep->undone.rows);
        }
        if (tally.bad > 0 && phase == PHASE_SOAK) {
            add_finding(&found->failures, "the soak failed after %s s",
                        table_get(&sweep->table, sweep->table.rows - 1, COLUMN_SECONDS));
        } else if (tally.bad > 0) {
            add_finding(&found->failures, "%zu of %s failed", tally.bad,
                        phase == PHASE_CHECKS ? "its checks" : "the checks before timing");
        }
        if (sweep->state == SWEEP_FAILED) {
            add_finding(error_spoils_device(&sweep->error) ? &found->failures : &found->gaps, "%s",
                        sweep->error.message);
        } else if (card->refusals[phase].kind != ERROR_NONE && !card->provenance.device.choice.emulated) {
            add_finding(&found->gaps, "it was not %s: %s", verbs[phase], card->refusals[phase].message);
        } else if (sweep->ops != NULL && sweep->undone.rows + tally.done + tally.bad == 0) {
            add_finding(&found->gaps, "nothing was %s: %s", verbs[phase], table_get(&sweep->table, 0, COLUMN_DETAIL));
        }
    }
    if (card->was_interrupted) {
        add_finding(&found->gaps, "it was interrupted");
    }
}

static void note_disturbance(const Table *table, size_t row, Findings *found, Table *cards) {
    if (table_is(table, row, COLUMN_DISTURBED, "") || table_is(cards, cards->rows - 1, COLUMN_DISTURBED, "busy")) {
        return;
    }
    const bool is_busy = table_is(table, row, COLUMN_DISTURBED, "busy");
    if (is_busy || table_is(cards, cards->rows - 1, COLUMN_DISTURBED, "")) {
        add_finding(is_busy ? &found->gaps : &found->notes, "%s", table_get(table, row, COLUMN_DETAIL));
    }
    table_put(cards, COLUMN_DISTURBED, table_get(table, row, COLUMN_DISTURBED));
}

/* The copy's speed is from the row that moves the most bytes. The kernels' is the geometric mean, over the rows of that
 * size, of the faster contestant's. */
static void weigh_speed(const Card *card, Findings *found, Table *cards) {
    const Table *const table = &card->sweeps[PHASE_SPEED].table;
    const DeviceInfo *const device = &card->provenance.device;
    const bool is_whole = card->sweeps[PHASE_SPEED].state == SWEEP_DONE && card->sweeps[PHASE_SPEED].undone.rows == 0;
    size_t largest = 0;
    double bytes = 0;
    for (size_t row = 0; row < table->rows; ++row) {
        if (table_real(table, row, COLUMN_COPY_GBPS) > 0 && table_real(table, row, COLUMN_BYTES) > bytes) {
            largest = row;
            bytes = table_real(table, row, COLUMN_BYTES);
        }
    }
    if (!is_whole || bytes < LEAST_L2_MULTIPLE * (double)device->l2_bytes) {
        if (is_whole && bytes > 0) {
            add_finding(&found->gaps, "no size was large enough to time its memory, which takes %s",
                        bytes_text(LEAST_L2_MULTIPLE * device->l2_bytes).text);
        }
        return;
    }
    double logs = 0;
    uint32_t count = 0;
    for (size_t row = 0; row < table->rows; ++row) {
        const double best = fmax(table_real(table, row, COLUMN_REF_GBPS), table_real(table, row, COLUMN_CMP_GBPS));
        if (table_cells_agree(table, row, largest, COLUMN_N) && best > 0) {
            note_disturbance(table, row, found, cards);
            logs += log(best);
            ++count;
        }
    }
    const double copy = table_real(table, largest, COLUMN_COPY_GBPS);
    table_put_real(cards, COLUMN_COPY_GBPS, copy, 1);
    table_put_real(cards, COLUMN_KERNEL_GBPS, exp(logs / count), 1);
    if (device->peak_gbps <= 0) {
        add_finding(&found->notes, "the driver gives no rating of its memory");
    } else if (100 * copy < CARDS_LEAST_OF_PEAK_PCT * device->peak_gbps &&
               !table_is(cards, cards->rows - 1, COLUMN_DISTURBED, "busy")) {
        add_finding(&found->failures,
                    "a copy moves %.0f GB/s, %.0f%% of the %.0f that its memory is rated for, where %d%% is needed",
                    copy, floor(100 * copy / device->peak_gbps), device->peak_gbps, CARDS_LEAST_OF_PEAK_PCT);
    }
}

/* A few busy seconds are left out of the mean. More than a tenth spoil it. */
static void weigh_soak(const Table *table, Findings *found, Table *cards) {
    double sum = 0;
    size_t count = 0;
    size_t busy = 0;
    for (size_t row = 0; row < table->rows; ++row) {
        const bool is_busy = table_is(table, row, COLUMN_DISTURBED, "busy");
        const double gbps = table_real(table, row, COLUMN_SOAK_GBPS);
        if (!is_busy || 10 * ++busy > table->rows) {
            note_disturbance(table, row, found, cards);
        }
        sum += !is_busy && gbps > 0 ? gbps : 0;
        count += !is_busy && gbps > 0;
    }
    if (table->rows > 0) {
        table_put_real(cards, COLUMN_SOAK_GBPS, sum / (double)count, 1);
        table_put(cards, COLUMN_SOAK_SECONDS, table_get(table, table->rows - 1, COLUMN_SECONDS));
    }
}

static void weigh_health(const Card *card, Findings *found) {
    const Logbook *const book = &card->logbook;
    const double uncorrected = logbook_rise(book, GAUGE_ECC_UNCORRECTED);
    if (card->provenance.device.choice.emulated) {
        add_finding(&found->gaps, "the emulator says nothing about hardware");
        return;
    }
    if (book->count == 0) {
        add_finding(card->monitor.missing.kind == ERROR_HANG ? &found->gaps : &found->notes,
                    "its sensors and ECC counts were not read: %s", card->monitor.missing.message);
        return;
    }
    if (book->was_lost) {
        add_finding(&found->failures, "NVML lost the card");
    } else if (!card->has_last_reading && !card->was_interrupted) {
        add_finding(&found->gaps, "NVML stopped answering, so its last ECC counts were not read");
    }
    if (uncorrected > 0) {
        add_finding(&found->failures, "new uncorrected ECC errors: %.0f", uncorrected);
    } else if (isnan(uncorrected)) {
        add_finding(&found->notes, "it has no ECC counts");
    }
    if (book->before.gauges[GAUGE_ECC_UNCORRECTED] > 0) {
        add_finding(&found->notes, "uncorrected ECC errors from before: %.0f",
                    book->before.gauges[GAUGE_ECC_UNCORRECTED]);
    }
    if (logbook_rise(book, GAUGE_ECC_CORRECTED) > 0) {
        add_finding(&found->notes, "new corrected ECC errors: %.0f", logbook_rise(book, GAUGE_ECC_CORRECTED));
    }
    if ((book->reasons & REASONS_OF_DISTRESS) != 0 && strstr(text_string(&found->notes), "throttled") == NULL) {
        add_finding(&found->notes, "the GPU was throttled: %s", health_reasons_text(book->reasons).text);
    }
}

void verdict_add_row(Table *cards, const Card *card, Level level, const char *scope) {
    const DeviceInfo *const device = &card->provenance.device;
    Findings found = {{0}};
    table_add_row(cards);
    row_put_provenance(cards, &card->provenance, device->limits.sm);
    table_put_count(cards, COLUMN_FORMAT_VERSION, TABLE_FORMAT_VERSION);
    table_put_count(cards, COLUMN_SM_COUNT, device->sm_count);
    table_put_count(cards, COLUMN_MEMORY_BYTES, device->memory_bytes);
    table_put_real(cards, COLUMN_PEAK_GBPS, device->peak_gbps > 0 ? device->peak_gbps : (double)NAN, 1);
    table_put_real(cards, COLUMN_SECONDS, card->ended - card->begun, 1);
    table_put(cards, COLUMN_LEVEL, names_at(&LEVEL_NAMES, level));
    table_put(cards, COLUMN_SCOPE, scope);
    logbook_put(&card->logbook, card->has_last_reading, cards);
    weigh_sweeps(card, &found, cards);
    weigh_speed(card, &found, cards);
    weigh_soak(&card->sweeps[PHASE_SOAK].table, &found, cards);
    weigh_health(card, &found);

    const CardVerdict verdict = found.failures.length > 0 ? CARD_FAIL
                                : found.gaps.length > 0   ? CARD_INCOMPLETE
                                                          : CARD_PASS;
    if (found.gaps.length > 0) {
        text_printf(&found.failures, "%s%s", verdict == CARD_FAIL ? "; " : "", text_string(&found.gaps));
    }
    table_put(cards, COLUMN_VERDICT, names_at(&CARD_VERDICT_NAMES, verdict));
    table_put(cards, COLUMN_DETAIL, text_string(&found.failures));
    table_put(cards, COLUMN_NOTES, text_string(&found.notes));
    cards->strings.failed |= found.failures.failed || found.gaps.failed || found.notes.failed;
    text_free(&found.failures);
    text_free(&found.gaps);
    text_free(&found.notes);
}
