/* Whether times can be trusted, from the signs seen while they were taken. */
#ifndef ENGINE_TIMING_DISTURBANCE_H
#define ENGINE_TIMING_DISTURBANCE_H

#include "util/names.h"

/* A stall is a pause this long in work that should have none. */
enum { STALL_US = 200 };

typedef struct {
    double watched_us, stalled_us; /* the first does not include the second */
    uint32_t stalls;
    bool has_reasons;
    uint64_t reasons; /* ClockReasons */
} Signs;

typedef enum { DISTURBED_NOT, DISTURBED_BUSY, DISTURBED_THROTTLED } DisturbanceKind;

/* The first is empty. */
extern const Names DISTURBANCE_NAMES;

typedef struct {
    DisturbanceKind kind;
    char detail[240];
} Disturbance;

/* `clock_mhz` may be a NaN. */
Disturbance disturbance_of(const Signs *signs, double clock_mhz, double rated_mhz);

#endif
