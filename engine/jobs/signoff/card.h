/* One card's way through a sign-off. No call waits for the card, so that it cannot hold up another. */
#ifndef ENGINE_JOBS_SIGNOFF_CARD_H
#define ENGINE_JOBS_SIGNOFF_CARD_H

#include "engine/health/health.h"
#include "engine/jobs/monitor/monitor.h"
#include "engine/jobs/probe/probe.h"
#include "engine/sweep/sweep.h"
#include "engine/table/table.h"

/* A card's readings over a sign-off: the first, the last, and the extremes between. It starts as {0}. */
typedef struct {
    uint64_t count;
    Health before, latest;
    double peaks[GAUGE_COUNT];
    double least_loaded_mhz;
    uint64_t reasons;   /* ClockReasons of every reading but the first */
    uint64_t slowdowns; /* those of distress that held it back from our work */
    ShortText trouble;
    bool was_lost;
} Readings;

void readings_add(Readings *readings, const Health *health);

/* How much a count rose; a NaN if the card has none. */
double readings_rise(const Readings *readings, HealthGauge gauge);

/* Fills the last row. Without `has_after`, the latest reading is not one from after the work. */
void readings_put(const Readings *readings, bool has_after, Table *table);

/* The first three index `sweeps`. A card starts at PHASE_FIRST_READING, and then goes from PHASE_CHECKS to PHASE_OVER.
 */
typedef enum {
    PHASE_CHECKS,
    PHASE_SPEED,
    PHASE_SOAK,
    PHASE_LAST_READING,
    PHASE_OVER,
    PHASE_FIRST_READING,
    CARD_SWEEPS = PHASE_LAST_READING
} CardPhase;

/* It must not move once it is open. */
typedef struct {
    Provenance provenance;
    CardPhase phase;
    Sweep sweeps[CARD_SWEEPS];
    Error refusals[CARD_SWEEPS]; /* why one could not start */
    Monitor monitor;
    Readings readings;
    bool has_last_reading, was_interrupted;
    double patience_seconds; /* a worker that reports nothing for so long has hung */
    double begun, ended;
    double heard; /* when the phase began, or last gave a row */
    size_t rows_seen;
    uint32_t breakdowns, suspensions;
} Card;

/* It fails only where the request is at fault. The card is to be freed, even then. */
bool card_open(Card *card, const Request *request, const Inventory *inventory, DeviceChoice choice, Error *error);
void card_pump(Card *card);

/* It is over after a last reading, so it must still be pumped. */
void card_interrupt(Card *card);
void card_free(Card *card);

/* "verifying 812/4617" */
ShortText card_progress(const Card *card);

/* Estimates how much of the card's work is done, from 0 to 1. */
double card_share(const Card *card);

/* Adds the card's row, with the verdict that its own evidence gives. */
void card_add_row(Table *cards, const Card *card);

#endif
