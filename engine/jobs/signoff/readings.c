/* Keeps a card's readings, and writes them into its row. */
#include "engine/jobs/signoff/signoff.h"

#include <math.h>

/* An idle card lowers its clocks by itself. */
enum { LOADED_PCT = 50 };

void readings_add(Readings *readings, const Health *health) {
    if (readings->count++ == 0) {
        readings->before = *health;
        readings->least_loaded_mhz = (double)NAN;
        memcpy(readings->peaks, health->gauges, sizeof readings->peaks);
    } else {
        /* NVML may report a bare hw_slowdown while the clocks change, so it counts only when it lasts. */
        const uint64_t lasting = health->reasons & (readings->latest.reasons | ~(uint64_t)REASON_HW_SLOWDOWN);
        readings->reasons |= health->reasons;
        readings->slowdowns |= (health->reasons & REASON_IDLE) == 0 ? lasting & REASONS_OF_DISTRESS : 0;
    }
    for (HealthGauge gauge = 0; gauge < GAUGE_COUNT; ++gauge) {
        readings->peaks[gauge] = fmax(readings->peaks[gauge], health->gauges[gauge]);
    }
    if (health->gauges[GAUGE_BUSY_PCT] >= LOADED_PCT && (health->reasons & REASON_IDLE) == 0) {
        readings->least_loaded_mhz = fmin(readings->least_loaded_mhz, health->gauges[GAUGE_SM_MHZ]);
    }
    readings->trouble = health->trouble.text[0] != '\0' ? health->trouble : readings->trouble;
    readings->was_lost |= health->is_lost;
    readings->latest = *health;
}

double readings_rise(const Readings *readings, HealthGauge gauge) {
    return readings->count > 0 ? readings->peaks[gauge] - readings->before.gauges[gauge] : (double)NAN;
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

void readings_put(const Readings *readings, bool has_after, Table *table) {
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
    if (readings->count == 0) {
        return;
    }
    const Health after = has_after ? readings->latest : health_unknown();
    for (size_t i = 0; i < COUNT_OF(columns); ++i) {
        const HealthGauge gauge = columns[i].gauge;
        const Column places[] = {columns[i].before, columns[i].peak, columns[i].after};
        const double values[] = {readings->before.gauges[gauge], readings->peaks[gauge], after.gauges[gauge]};
        for (size_t j = 0; j < COUNT_OF(places); ++j) {
            if (places[j] != COLUMN_COUNT) {
                table_put_real(table, places[j], values[j], 0);
            }
        }
    }
    table_put_real(table, COLUMN_MHZ_LOADED, readings->least_loaded_mhz, 0);
    table_put(table, COLUMN_SERIAL, readings->before.serial.text);
    table_put(table, COLUMN_FIRMWARE, readings->before.firmware.text);
    if (readings->before.has_reasons) {
        table_put(table, COLUMN_THROTTLE_BEFORE, health_reasons_text(readings->before.reasons).text);
        table_put(table, COLUMN_THROTTLE_DURING, health_reasons_text(readings->reasons).text);
        table_put(table, COLUMN_THROTTLE_AFTER, after.has_reasons ? health_reasons_text(after.reasons).text : "");
    }
    put_processes(&readings->before, table);
}
