/* Takes one card through a sign-off, and keeps its readings. */
#include "engine/jobs/parts/parts.h"
#include "engine/jobs/signoff/signoff.h"
#include "engine/jobs/verify/verify.h"
#include "engine/worker/suspend.h"
#include "util/clock.h"

#include <ctype.h>
#include <math.h>

/* An idle card lowers its clocks by itself. */
enum { LOADED_PCT = 50 };

static void readings_add(Readings *readings, const Health *health) {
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
    table_put_text(table, COLUMN_PROCESSES, &list);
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
                   {GAUGE_REPAIR_FAILED, COLUMN_COUNT, COLUMN_REPAIR_FAILED, COLUMN_COUNT},
                   {GAUGE_PCIE_WIDTH, COLUMN_COUNT, COLUMN_PCIE_WIDTH, COLUMN_COUNT},
                   {GAUGE_PCIE_WIDTH_MAX, COLUMN_COUNT, COLUMN_PCIE_WIDTH_MAX, COLUMN_COUNT},
                   {GAUGE_PCIE_GENERATION, COLUMN_COUNT, COLUMN_PCIE_GENERATION, COLUMN_COUNT},
                   {GAUGE_PCIE_GENERATION_MAX, COLUMN_COUNT, COLUMN_PCIE_GENERATION_MAX, COLUMN_COUNT},
                   {GAUGE_NVLINKS, COLUMN_COUNT, COLUMN_NVLINKS, COLUMN_COUNT},
                   {GAUGE_NVLINKS_UP, COLUMN_COUNT, COLUMN_NVLINKS_UP, COLUMN_NVLINKS_AFTER}};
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
    table_put(table, COLUMN_XIDS, health_xids_text(&readings->latest.xids).text);
    put_processes(&readings->before, table);
}

/* Each fault costs a new worker and each hang the timeout, and the card has failed with the first. */
enum { MOST_BREAKDOWNS = 3, TIMEOUTS_OF_PATIENCE = 30, READING_SECONDS = 20 };

/* A quarter of the usual: bandwidth is judged only to a tenth. */
#define SAMPLING_SECONDS 0.05

static const SweepOps *const sweep_ops[PHASE_PARTS] = {&VERIFY_SWEEP, &COMPARE_SWEEP, &SOAK_SWEEP};

static Request request_for(const Request *request, DeviceChoice choice, CardPhase phase) {
    Request own = *request;
    own.device = choice;
    own.subject.profiles.without_user_file = true; /* one person's tuning must not decide whether a card is sound */
    if (phase == PHASE_SPEED) {
        axes_default(&own.axes, FIELD_TYPE, "i8,i32");
        own.budget_seconds = own.budget_seconds > 0 ? own.budget_seconds : SAMPLING_SECONDS;
    }
    if (phase == PHASE_SPEED || phase == PHASE_SOAK) {
        axes_default(&own.axes, FIELD_MAX_RUN, "16");
        axes_default(&own.axes, FIELD_KEEP, "50");
        axes_default(&own.axes, FIELD_SEGMENTS, "1..256");
    }
    return own;
}

bool card_open(Card *card, const Request *request, const Inventory *inventory, DeviceChoice choice, Error *error) {
    DeviceInfo device = {0};
    const Request first = request_for(request, choice, PHASE_CHECKS);
    *card = (Card){.phase = PHASE_FIRST_READING,
                   .patience_seconds = TIMEOUTS_OF_PATIENCE * job_settings(&first).timeout_seconds};
    card->begun = card->heard = clock_seconds();
    for (CardPhase phase = 0; phase < CARD_SWEEPS; ++phase) {
        if ((phase == PHASE_SOAK && request->soak_seconds <= 0) || (phase == PHASE_PARTS && choice.emulated)) {
            continue;
        }
        Sweep *const sweep = &card->sweeps[phase];
        Request own = request_for(request, choice, phase);
        Error reason;
        own.lacks_cc = !inventory->components[COMPONENT_CC].present;
        if (!inventory_choose(inventory, choice, phase == PHASE_SPEED, &device, &reason) ||
            !(phase == PHASE_PARTS ? parts_start(sweep, &own, &device, &reason)
                                   : sweep_start(sweep, sweep_ops[phase], &own, &device, &reason))) {
            sweep_free(sweep);
            *error = card->refusals[phase] = reason;
            if (reason.kind == ERROR_INPUT || reason.kind == ERROR_SOURCE) {
                return false;
            }
        }
    }
    if (card->sweeps[PHASE_SOAK].state == SWEEP_RUNNING) {
        soak_follow(&card->sweeps[PHASE_SOAK], &card->monitor);
    }
    monitor_start(&card->monitor, &device);
    const bool ok = provenance_take(&card->provenance, request, &device, error);
    for (Sweep *sweep = card->sweeps; sweep < card->sweeps + CARD_SWEEPS; ++sweep) {
        sweep->provenance.date = card->provenance.date;
        sweep->runner.ends_if_killed = true;
    }
    return ok;
}

static void enter(Card *card, CardPhase phase) {
    card->phase = phase;
    card->heard = clock_seconds();
    card->rows_seen = 0;
    if (phase < CARD_SWEEPS) {
        card->sweeps[phase].started = card->heard;
    }
    for (CardPhase earlier = 0; phase == PHASE_PARTS && card->sweeps[phase].state == SWEEP_RUNNING && earlier < phase;
         ++earlier) {
        parts_follow_failures(&card->sweeps[phase], &card->sweeps[earlier].table);
    }
}

static void give_up(Card *card, CardPhase end, const Error *reason) {
    for (Sweep *sweep = card->sweeps; sweep < card->sweeps + end; ++sweep) {
        if (sweep->state == SWEEP_RUNNING) {
            sweep_fail(sweep, reason);
        }
    }
}

static bool broke_down(const Table *table, size_t row, Column check) {
    return table_is(table, row, check, "FAULT") || table_is(table, row, check, "HANG");
}

static void pump_sweep(Card *card, Sweep *sweep) {
    const double slowest_report = card->phase == PHASE_SOAK && sweep->costs != NULL ? sweep->costs[0] / 100 : 0;
    Error reason;
    sweep_pump(sweep, 0);
    if (card->rows_seen < sweep->table.rows || card->suspensions != suspend_count() ||
        runner_is_compiling(&sweep->runner)) {
        card->heard = clock_seconds();
        card->suspensions = suspend_count();
    }
    for (; card->rows_seen < sweep->table.rows; ++card->rows_seen) {
        card->breakdowns += broke_down(&sweep->table, card->rows_seen, COLUMN_STATUS) ||
                            broke_down(&sweep->table, card->rows_seen, COLUMN_REF_CHECK) ||
                            broke_down(&sweep->table, card->rows_seen, COLUMN_CMP_CHECK);
    }
    if (card->breakdowns >= MOST_BREAKDOWNS && card->phase < PHASE_PARTS) { /* those look for the cause */
        error_set(&reason, ERROR_FAULT, "the card was given up after %d faults or hangs", MOST_BREAKDOWNS);
        give_up(card, PHASE_PARTS, &reason);
    } else if (clock_seconds() > card->heard + card->patience_seconds + slowest_report) {
        error_set(&reason, ERROR_HANG, "the card did not answer for %g s", card->patience_seconds);
        give_up(card, CARD_SWEEPS, &reason);
    }
    if (sweep->state != SWEEP_RUNNING) {
        enter(card, card->phase + 1);
    }
}

void card_pump(Card *card) {
    while (monitor_next(&card->monitor)) {
        readings_add(&card->readings, &card->monitor.latest.health);
    }
    const bool is_read = card->monitor.latest.begun > (card->phase == PHASE_LAST_READING ? card->heard : 0);
    const bool waited = is_read || !monitor_is_running(&card->monitor) ||
                        clock_seconds() > card->heard + (card->was_interrupted ? 1 : READING_SECONDS);
    if (card->phase < CARD_SWEEPS) {
        pump_sweep(card, &card->sweeps[card->phase]);
    } else if (card->phase == PHASE_FIRST_READING && waited) {
        if (!is_read && monitor_is_running(&card->monitor)) {
            error_set(&card->monitor.missing, ERROR_HANG, "NVML did not answer for %d s", READING_SECONDS);
            monitor_stop(&card->monitor);
        }
        enter(card, PHASE_CHECKS);
    } else if (card->phase == PHASE_LAST_READING && waited) {
        card->has_last_reading = is_read;
        card->ended = clock_seconds();
        monitor_stop(&card->monitor);
        enter(card, PHASE_OVER);
    }
}

void card_interrupt(Card *card) {
    if (card->phase < CARD_SWEEPS || card->phase == PHASE_FIRST_READING) {
        for (Sweep *sweep = card->sweeps; sweep < card->sweeps + CARD_SWEEPS; ++sweep) {
            sweep_stop(sweep, STOP_INTERRUPTED);
        }
        card->was_interrupted = true;
        enter(card, PHASE_LAST_READING);
    }
}

void card_free(Card *card) {
    for (Sweep *sweep = card->sweeps; sweep < card->sweeps + CARD_SWEEPS; ++sweep) {
        sweep_free(sweep);
    }
    monitor_stop(&card->monitor);
}

ShortText card_progress(const Card *card) {
    if (card->phase >= CARD_SWEEPS || card->sweeps[card->phase].ops == NULL) {
        return short_printf("%s", card->phase == PHASE_OVER ? "done" : "reading its sensors");
    }
    const Sweep *const sweep = &card->sweeps[card->phase];
    const ShortText count = short_printf("%zu/%zu", sweep->finished, sweep->tasks);
    return short_printf("%c%s %.20s", tolower(*sweep->ops->doing), sweep->ops->doing + 1,
                        card->phase == PHASE_SOAK ? sweep->activity : count.text);
}

double card_share(const Card *card) {
    static const double usual_seconds[CARD_SWEEPS] = {[PHASE_CHECKS] = 45, [PHASE_SPEED] = 15, [PHASE_PARTS] = 8};
    double done = 0;
    double all = 1e-9;
    for (CardPhase phase = 0; phase < CARD_SWEEPS; ++phase) {
        const Sweep *const sweep = &card->sweeps[phase];
        if (sweep->tasks > 0) {
            const double seconds = phase == PHASE_SOAK ? sweep->costs[0] : usual_seconds[phase];
            const bool soaks = phase == PHASE_SOAK && card->phase == phase;
            done += soaks ? MIN(clock_seconds() - sweep->started, seconds)
                          : seconds * (double)sweep->finished / (double)sweep->tasks;
            all += seconds;
        }
    }
    return done / all;
}
