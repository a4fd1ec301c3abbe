/* The job that finds what bounds each contestant. Its tasks are WhyTasks. */
#ifndef ENGINE_JOBS_WHY_WHY_H
#define ENGINE_JOBS_WHY_WHY_H

#include "engine/input/input.h"
#include "engine/jobs/compare/compare.h"
#include "engine/sweep/sweep.h"
#include "engine/table/figures.h"
#include "engine/trace/trace.h"

extern const JobType WHY_JOB;
extern const SweepOps WHY_SWEEP;

#define WHY_TRACE_FILE "trace.json"

/* Whom a worker blames while the profiler runs: every contestant has been launched by then. */
enum { BLAME_PROFILER = MATCH_MOST_CONTESTANTS + 1 };

/* A match, after which each contestant that was right is traced and counted. */
typedef struct {
    Match match;
    bool keeps_trace;  /* as WHY_TRACE_FILE, in the job's scratch folder */
    Error no_counters; /* set once the profiler has ended a worker */
} WhyTask;

/* Each Error's kind is ERROR_NONE unless those figures are missing. */
typedef struct {
    Figures figures;
    Timeline timeline;
    Error no_counters, no_trace;
    Disturbance disturbance; /* of the match, or of its own later timing */
} Evidence;

typedef struct {
    MatchResult match;
    Evidence evidence[MATCH_MOST_CONTESTANTS];
} WhyResult;

#endif
