#include "engine/jobs/signoff/logbook.h"

#include <math.h>

/* An idle card lowers its clocks by itself. */
enum { LOADED_PCT = 50 };

void logbook_add(Logbook *book, const Health *health) {
    if (book->count++ == 0) {
        book->before = *health;
        book->least_loaded_mhz = (double)NAN;
        memcpy(book->peaks, health->gauges, sizeof book->peaks);
    } else {
        /* NVML may report a bare hw_slowdown while the clocks change, so it counts only when it lasts. */
        const uint64_t lasting = health->reasons & (book->latest.reasons | ~(uint64_t)REASON_HW_SLOWDOWN);
        book->reasons |= health->reasons;
        book->slowdowns |= (health->reasons & REASON_IDLE) == 0 ? lasting & REASONS_OF_DISTRESS : 0;
    }
    for (HealthGauge gauge = 0; gauge < GAUGE_COUNT; ++gauge) {
        book->peaks[gauge] = fmax(book->peaks[gauge], health->gauges[gauge]);
    }
    if (health->gauges[GAUGE_BUSY_PCT] >= LOADED_PCT && (health->reasons & REASON_IDLE) == 0) {
        book->least_loaded_mhz = fmin(book->least_loaded_mhz, health->gauges[GAUGE_SM_MHZ]);
    }
    book->trouble = health->trouble.text[0] != '\0' ? health->trouble : book->trouble;
    book->was_lost |= health->is_lost;
    book->latest = *health;
}

double logbook_rise(const Logbook *book, HealthGauge gauge) {
    return book->count > 0 ? book->peaks[gauge] - book->before.gauges[gauge] : (double)NAN;
}

static void put_processes(const Health *health, Table *table) {
    Text list = {0};
    for (uint32_t i = 0; i < MIN(health->process_count, HEALTH_MOST_PROCESSES); ++i) {
        text_put(&list, i > 0 ? ", " : "");
        health_put_process(&list, &health->processes[i]);
    }
    table_put(table, COLUMN_PROCESSES, text_string(&list));
    text_free(&list);
}

void logbook_put(const Logbook *book, bool has_after, Table *table) {
    static const struct {
        HealthGauge gauge;
        Column before, peak, after;
    } columns[] = {{GAUGE_CELSIUS, COLUMN_CELSIUS_BEFORE, COLUMN_CELSIUS_PEAK, COLUMN_CELSIUS_AFTER},
                   {GAUGE_WATTS, COLUMN_WATTS_BEFORE, COLUMN_WATTS_PEAK, COLUMN_WATTS_AFTER},
                   {GAUGE_WATT_LIMIT, COLUMN_WATT_LIMIT, COLUMN_COUNT, COLUMN_COUNT},
                   {GAUGE_SM_MHZ, COLUMN_MHZ_BEFORE, COLUMN_COUNT, COLUMN_MHZ_AFTER},
                   {GAUGE_MEMORY_MHZ, COLUMN_COUNT, COLUMN_MEMORY_MHZ, COLUMN_COUNT},
                   {GAUGE_ECC_CORRECTED, COLUMN_CORRECTED_BEFORE, COLUMN_COUNT, COLUMN_CORRECTED_AFTER},
                   {GAUGE_ECC_UNCORRECTED, COLUMN_UNCORRECTED_BEFORE, COLUMN_COUNT, COLUMN_UNCORRECTED_AFTER},
                   {GAUGE_ECC_LIFETIME, COLUMN_UNCORRECTED_LIFETIME, COLUMN_COUNT, COLUMN_COUNT},
                   {GAUGE_REPAIRS, COLUMN_COUNT, COLUMN_REPAIRS, COLUMN_COUNT},
                   {GAUGE_REPAIR_PENDING, COLUMN_COUNT, COLUMN_REPAIR_PENDING, COLUMN_COUNT},
                   {GAUGE_REPAIR_FAILED, COLUMN_COUNT, COLUMN_REPAIR_FAILED, COLUMN_COUNT}};
    if (book->count == 0) {
        return;
    }
    const Health after = has_after ? book->latest : health_unknown();
    for (size_t i = 0; i < COUNT_OF(columns); ++i) {
        const HealthGauge gauge = columns[i].gauge;
        const Column places[] = {columns[i].before, columns[i].peak, columns[i].after};
        const double values[] = {book->before.gauges[gauge], book->peaks[gauge], after.gauges[gauge]};
        for (size_t j = 0; j < COUNT_OF(places); ++j) {
            if (places[j] != COLUMN_COUNT) {
                table_put_real(table, places[j], values[j], 0);
            }
        }
    }
    table_put_real(table, COLUMN_MHZ_LOADED, book->least_loaded_mhz, 0);
    table_put(table, COLUMN_SERIAL, book->before.serial.text);
    table_put(table, COLUMN_FIRMWARE, book->before.firmware.text);
    if (book->before.has_reasons) {
        table_put(table, COLUMN_THROTTLE_BEFORE, health_reasons_text(book->before.reasons).text);
        table_put(table, COLUMN_THROTTLE_DURING, health_reasons_text(book->reasons).text);
        table_put(table, COLUMN_THROTTLE_AFTER, after.has_reasons ? health_reasons_text(after.reasons).text : "");
    }
    put_processes(&book->before, table);
}
