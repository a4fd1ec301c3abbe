/* Keeps a GPU under full load, and checks every launch. Each round has fresh data: its first result is checked against
 * the reference, and all later ones against that, on the GPU. */
#ifndef ENGINE_JOBS_SIGNOFF_SOAK_H
#define ENGINE_JOBS_SIGNOFF_SOAK_H

#include "engine/jobs/compare/match.h"
#include "engine/jobs/monitor/monitor.h"
#include "engine/sweep/sweep.h"

typedef struct {
    Match match; /* its first contestant runs */
    double seconds;
} Soak;

/* A stretch of about a second, or more in a long soak. */
typedef struct {
    double seconds; /* since the soak began */
    double gbps;    /* of all that the load moves, the checks included */
    uint64_t round, launches;
    Outcome outcome;
    Disturbance disturbance;
} SoakReport;

extern const JobType SOAK_JOB;

/* It takes the request's first problem, at its largest size. */
extern const SweepOps SOAK_SWEEP;

/* Its rows then get that monitor's latest reading. */
void soak_follow(Sweep *sweep, const Monitor *monitor);

#endif
