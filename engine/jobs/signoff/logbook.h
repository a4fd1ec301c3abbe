/* A card's readings over a sign-off: the first, the last, and the extremes between. */
#ifndef ENGINE_JOBS_SIGNOFF_LOGBOOK_H
#define ENGINE_JOBS_SIGNOFF_LOGBOOK_H

#include "engine/health/health.h"
#include "engine/table/table.h"

/* It starts as {0}. */
typedef struct {
    uint64_t count;
    Health before, latest;
    double peaks[GAUGE_COUNT];
    double least_loaded_mhz;
    uint64_t reasons;   /* ClockReasons of every reading but the first */
    uint64_t slowdowns; /* those of distress that held it back from our work */
    ShortText trouble;
    bool was_lost;
} Logbook;

void logbook_add(Logbook *book, const Health *health);

/* How much a count rose; a NaN if the card has none. */
double logbook_rise(const Logbook *book, HealthGauge gauge);

/* Fills the last row. Without `has_after`, the latest reading is not one from after the work. */
void logbook_put(const Logbook *book, bool has_after, Table *table);

#endif
