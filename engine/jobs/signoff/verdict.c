/* Judges one card by its own evidence. docs/signoff.md states the rules. */
#include "engine/jobs/parts/table.h"
#include "engine/jobs/signoff/signoff.h"

#include <inttypes.h>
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

/* A card that passes must still say what was not looked at. */
static void note_skips(const Table *table, const char *what, Findings *found) {
    for (size_t row = 0; row < table->rows; ++row) {
        if (table_is(table, row, COLUMN_STATUS, "SKIP")) {
            add_finding(&found->notes, "%zu of its %zu %s were skipped, the first because %s",
                        table_count_is(table, COLUMN_STATUS, "SKIP"), table->rows, what,
                        table_get(table, row, COLUMN_DETAIL));
            return;
        }
    }
}

/* Returns SIZE_MAX if every problem was timed. */
static size_t find_untimed(const Table *timings) {
    for (size_t row = 0; row < timings->rows; ++row) {
        if (!cards_is_timed(timings, row)) {
            return row;
        }
    }
    return SIZE_MAX;
}

static void weigh_sweeps(const Card *card, Findings *found, Table *cards) {
    static const char *const verbs[CARD_SWEEPS] = {"checked", "timed", "soaked", "tested part by part"};
    for (CardPhase phase = 0; phase < CARD_SWEEPS; ++phase) {
        const Sweep *const sweep = &card->sweeps[phase];
        const Tally tally = summary_tally(&sweep->table);
        const size_t untimed = find_untimed(&sweep->table);
        if (phase == PHASE_CHECKS) {
            table_put_count(cards, COLUMN_PASSED, tally.done);
            table_put_count(cards, COLUMN_FAILED, tally.bad);
            table_put_count(cards, COLUMN_SKIPPED, tally.skipped + sweep->undone.rows);
        }
        if (tally.bad > 0 && phase == PHASE_SOAK) {
            add_finding(&found->failures, "the soak failed after %s s",
                        table_get(&sweep->table, sweep->table.rows - 1, COLUMN_SECONDS));
        } else if (tally.bad > 0 && phase != PHASE_PARTS) {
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
        } else if (tally.bad == 0 && phase == PHASE_SPEED && untimed != SIZE_MAX) {
            add_finding(&found->gaps, "%s at %s was not timed: %s", row_label(&sweep->table, untimed).text,
                        row_size(&sweep->table, untimed).text, table_get(&sweep->table, untimed, COLUMN_DETAIL));
        } else if (tally.bad == 0 && phase != PHASE_PARTS) {
            note_skips(&sweep->table, phase == PHASE_CHECKS ? "checks" : "timings", found);
        }
    }
    if (card->was_interrupted) {
        add_finding(&found->gaps, "it was interrupted");
    }
}

/* The diagnosis leads the findings. */
static void weigh_parts(const Card *card, Findings *found, Table *cards) {
    const Table *const parts = &card->sweeps[PHASE_PARTS].table;
    bool others_failed = false;
    for (CardPhase phase = 0; phase < PHASE_PARTS; ++phase) {
        others_failed |= summary_tally(&card->sweeps[phase].table).bad > 0;
    }
    parts_put_card(parts, cards);
    parts_diagnose(
        parts, cards,
        (OtherSigns){others_failed, card->readings.was_lost || cards_report_hardware_error(cards, cards->rows - 1)},
        &found->failures);
    for (size_t row = 0; row < parts->rows; ++row) {
        const char *const detail = table_get(parts, row, COLUMN_DETAIL);
        if (row_status(parts, row) == STATUS_SKIP && table_filled(parts, row, COLUMN_TRIES)) { /* a blind control */
            add_finding(&found->notes, "%s", detail);
        } else if (row_status(parts, row) == STATUS_SKIP) {
            add_finding(&found->gaps, "its parts were not tested for %s: %s", table_get(parts, row, COLUMN_TEST),
                        detail);
        }
    }
    if (card->provenance.device.is_integrated && table_filled(cards, cards->rows - 1, COLUMN_MEMORY_CHECKED)) {
        add_finding(&found->notes, CARDS_SHARES_MEMORY ", so only half of what was free was checked");
    }
}

/* What slowed a timing or a stretch of the soak, as ClockReasons of distress. */
static uint64_t slowdowns_at(const Table *table, size_t row) {
    return table_is(table, row, COLUMN_DISTURBED, "throttled")
               ? health_reasons_named(table_get(table, row, COLUMN_DETAIL)) & REASONS_OF_DISTRESS
               : 0;
}

/* Without NVML's reasons a low clock may be from heat as well as from a power cap, so the card cannot pass. */
static void note_disturbance(const Card *card, const Table *table, size_t row, Findings *found, Table *cards) {
    if (!table_filled(table, row, COLUMN_DISTURBED) || table_is(cards, cards->rows - 1, COLUMN_DISTURBED, "busy")) {
        return;
    }
    const char *const detail = table_get(table, row, COLUMN_DETAIL);
    if (table_is(table, row, COLUMN_DISTURBED, "busy")) {
        add_finding(&found->gaps, "%s", detail);
    } else if (!table_filled(cards, cards->rows - 1, COLUMN_DISTURBED) && slowdowns_at(table, row) == 0) {
        const bool is_explained = card->readings.before.has_reasons;
        add_finding(is_explained ? &found->notes : &found->gaps, "%s%s", detail,
                    is_explained ? "" : ", and the cause could not be read");
    }
    table_put(cards, COLUMN_DISTURBED, table_get(table, row, COLUMN_DISTURBED));
}

/* Continues the hash with a timing's problem and its policies. */
static uint64_t hash_workload(uint64_t hash, const Table *table, size_t row) {
    static const Column columns[] = {COLUMN_PRIMITIVE, COLUMN_TYPE,       COLUMN_KEY_TYPE,   COLUMN_OP,
                                     COLUMN_N,         COLUMN_REF_POLICY, COLUMN_CMP_POLICY, COLUMN_SELECTED};
    for (size_t i = 0; i < COUNT_OF(columns); ++i) {
        hash = hash_string(hash, table_get(table, row, columns[i]));
    }
    return hash;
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
    uint64_t workload = 0;
    for (size_t row = 0; row < table->rows; ++row) {
        const double best = fmax(table_real(table, row, COLUMN_REF_GBPS), table_real(table, row, COLUMN_CMP_GBPS));
        if (table_cells_agree(table, row, largest, COLUMN_N) && best > 0) {
            note_disturbance(card, table, row, found, cards);
            workload = hash_workload(workload, table, row);
            logs += log(best);
            ++count;
        }
    }
    if (!table_filled(table, largest, COLUMN_DISTURBED) && !table_is(table, largest, COLUMN_STATUS, "SKIP") &&
        table_filled(table, largest, COLUMN_DETAIL)) { /* a steady low clock disturbs no timing */
        add_finding(&found->notes, "%s", table_get(table, largest, COLUMN_DETAIL));
    }
    const double copy = table_real(table, largest, COLUMN_COPY_GBPS);
    table_put_real(cards, COLUMN_COPY_GBPS, copy, 1);
    table_put_real(cards, COLUMN_KERNEL_GBPS, exp(logs / count), 1);
    table_printf(cards, COLUMN_WORKLOAD_HASH, "w%016" PRIx64, workload);
    if (device->peak_gbps <= 0) {
        add_finding(&found->notes, "its memory has no rating, as with any integrated GPU, so its bandwidth is held "
                                   "only to its siblings' and to --expect");
    } else if (100 * copy < CARDS_LEAST_OF_PEAK_PCT * device->peak_gbps &&
               !table_is(cards, cards->rows - 1, COLUMN_DISTURBED, "busy")) {
        add_finding(&found->failures,
                    "a copy moves %.0f GB/s, %.0f%% of the %.0f that its memory is rated for, where %d%% is needed",
                    copy, floor(100 * copy / device->peak_gbps), device->peak_gbps, CARDS_LEAST_OF_PEAK_PCT);
    }
}

/* A few busy seconds are left out of the mean. More than a tenth spoil it. */
static void weigh_soak(const Card *card, Findings *found, Table *cards) {
    const Table *const table = &card->sweeps[PHASE_SOAK].table;
    double sum = 0;
    size_t count = 0;
    size_t busy = 0;
    for (size_t row = 0; row < table->rows; ++row) {
        const bool is_busy = table_is(table, row, COLUMN_DISTURBED, "busy");
        const double gbps = table_real(table, row, COLUMN_SOAK_GBPS);
        if (!is_busy || 10 * ++busy > table->rows) {
            note_disturbance(card, table, row, found, cards);
        }
        sum += !is_busy && gbps > 0 ? gbps : 0;
        count += !is_busy && gbps > 0;
    }
    if (table->rows > 0) {
        table_put_real(cards, COLUMN_SOAK_GBPS, sum / (double)count, 1);
        table_put(cards, COLUMN_SOAK_SECONDS, table_get(table, table->rows - 1, COLUMN_SECONDS));
    }
}

/* The timings ask NVML too, and may meet a slowdown that falls between two readings. */
static void weigh_slowdowns(const Card *card, Findings *found) {
    const Readings *const readings = &card->readings;
    uint64_t loaded = readings->slowdowns;
    for (const Sweep *sweep = card->sweeps; sweep < card->sweeps + CARD_SWEEPS; ++sweep) {
        for (size_t row = 0; row < sweep->table.rows; ++row) {
            loaded |= slowdowns_at(&sweep->table, row);
        }
    }
    const uint64_t passing = (readings->before.reasons | readings->reasons) & REASONS_OF_DISTRESS & ~loaded;
    if (loaded != 0) {
        add_finding(&found->failures, "it slowed down under load: %s", health_reasons_text(loaded).text);
    }
    if (passing != 0) {
        add_finding(&found->notes, "it reported %s " CARDS_NOT_UNDER_LOAD, health_reasons_text(passing).text);
    }
    if ((readings->reasons & REASON_SET_CLOCKS) != 0) {
        add_finding(&found->notes, "a setting holds its clocks");
    }
    if (readings->count > 0 && !readings->before.has_reasons) {
        add_finding(&found->notes, "NVML does not say whether it slowed down");
    }
    if ((readings->reasons & REASON_POWER_CAP) != 0 && strstr(text_string(&found->notes), "power cap") == NULL) {
        add_finding(&found->notes, "it reached its power cap");
    }
}

/* Counts restart with the driver, so an error in the card's life still counts unless the card has repaired memory. */
static void weigh_errors(const Readings *readings, Findings *found) {
    const double rise = readings_rise(readings, GAUGE_ECC_UNCORRECTED);
    const double earlier = readings->before.gauges[GAUGE_ECC_UNCORRECTED];
    const double lifetime = readings->before.gauges[GAUGE_ECC_LIFETIME];
    const double repairs = readings->before.gauges[GAUGE_REPAIRS];
    if (rise > 0) {
        add_finding(&found->failures, "new uncorrected ECC errors: %.0f", rise);
    } else if (isnan(rise)) {
        add_finding(&found->notes, "it has no ECC counts");
    }
    if (earlier > 0) {
        add_finding(&found->gaps, "uncorrected ECC errors from before the run: %.0f", earlier);
    } else if (lifetime > 0 && !(repairs > 0)) {
        add_finding(
            &found->gaps,
            "uncorrected ECC errors from before the driver was loaded, with no row remapped or page retired: %.0f",
            lifetime);
    } else if (repairs > 0) {
        add_finding(&found->notes, "rows remapped or pages retired for earlier uncorrected ECC errors: %.0f", repairs);
    }
    if (readings_rise(readings, GAUGE_ECC_CORRECTED) > 0) {
        add_finding(&found->notes, "new corrected ECC errors: %.0f", readings_rise(readings, GAUGE_ECC_CORRECTED));
    }
    if (readings->peaks[GAUGE_REPAIR_FAILED] > 0) {
        add_finding(&found->failures, "its row remapping has failed");
    }
    if (readings->peaks[GAUGE_REPAIR_PENDING] > 0) {
        add_finding(&found->gaps, "%s, which a reset of the card completes",
                    isnan(readings->peaks[GAUGE_REPAIR_FAILED]) ? "it has pages pending retirement"
                                                                : "a row remapping is pending");
    } else if (isnan(readings->peaks[GAUGE_REPAIR_PENDING]) && !isnan(rise)) {
        add_finding(&found->notes, "NVML gives neither its remapped rows nor its retired pages");
    }
}

static void weigh_health(const Card *card, Findings *found) {
    const Readings *const readings = &card->readings;
    if (card->provenance.device.choice.emulated) {
        add_finding(&found->gaps, "the emulator says nothing about hardware");
        return;
    }
    weigh_slowdowns(card, found);
    if (readings->count == 0) {
        add_finding(&found->gaps, "its sensors and ECC counts were not read: %s", card->monitor.missing.message);
        return;
    }
    if (readings->was_lost) {
        add_finding(&found->failures, "NVML lost the card");
    } else if (readings->trouble.text[0] != '\0') {
        add_finding(&found->gaps, "NVML says that %s", readings->trouble.text);
    } else if (!card->has_last_reading && !card->was_interrupted) {
        add_finding(&found->gaps, "NVML stopped answering, so its last ECC counts were not read");
    }
    weigh_errors(readings, found);
    if (!readings->latest.xids.is_watched) {
        add_finding(&found->notes, "NVML does not report its Xid events");
    }
    if (isnan(readings->peaks[GAUGE_PCIE_WIDTH])) {
        add_finding(&found->notes, "NVML gives no PCIe link for it");
    }
}

void card_add_row(Table *cards, const Card *card) {
    const DeviceInfo *const device = &card->provenance.device;
    Findings found = {{0}};
    table_add_row(cards);
    row_put_provenance(cards, &card->provenance, device->limits.sm);
    table_put_count(cards, COLUMN_FORMAT_VERSION, TABLE_FORMAT_VERSION);
    table_put_count(cards, COLUMN_SM_COUNT, device->sm_count);
    table_put_count(cards, COLUMN_MEMORY_BYTES, device->memory_bytes);
    table_put_real(cards, COLUMN_PEAK_GBPS, device->peak_gbps > 0 ? device->peak_gbps : (double)NAN, 1);
    table_put_real(cards, COLUMN_SECONDS, card->ended - card->begun, 1);
    readings_put(&card->readings, card->has_last_reading, cards);
    weigh_parts(card, &found, cards);
    weigh_sweeps(card, &found, cards);
    weigh_speed(card, &found, cards);
    weigh_soak(card, &found, cards);
    weigh_health(card, &found);

    const CardVerdict verdict = found.failures.length > 0 ? CARD_FAIL
                                : found.gaps.length > 0   ? CARD_INCOMPLETE
                                                          : CARD_PASS;
    if (found.gaps.length > 0) {
        text_printf(&found.failures, "%s%s", verdict == CARD_FAIL ? "; " : "", text_string(&found.gaps));
    }
    table_put(cards, COLUMN_VERDICT, names_at(&CARD_VERDICT_NAMES, verdict));
    table_put_text(cards, COLUMN_DETAIL, &found.failures);
    table_put_text(cards, COLUMN_NOTES, &found.notes);
    cards->strings.failed |= found.gaps.failed;
    text_free(&found.gaps);
}
