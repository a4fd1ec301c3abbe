/* The job that finds what bounds each contestant, its table, and the rules of its verdicts. Its tasks are WhyTasks. */
#ifndef ENGINE_JOBS_WHY_WHY_H
#define ENGINE_JOBS_WHY_WHY_H

#include "engine/jobs/compare/compare.h"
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

extern const TableKind WHY_TABLE;

/* Appends lines of a label, the separator and some text: the knob to try, the main stalls, and each role's shares. */
void why_describe_row(const Table *table, size_t row, const char *indent, const char *separator, Text *out);

typedef enum {
    BOUND_MEMORY,
    BOUND_INSTRUCTIONS,
    BOUND_SHARED_MEMORY,
    BOUND_PREFIX_WAIT,
    BOUND_TOO_FEW_LOADS,
    BOUND_STARTUP,
    BOUND_FILLING,
    BOUND_WAITING,
    BOUND_DRAINING,
    BOUND_UNCLEAR
} Bound;

extern const Names BOUND_NAMES;

typedef struct {
    Column column;
    const char *name;
    Bound bound; /* the verdict if it is the largest, and no rule finds its cause */
} BudgetPart;

enum { BUDGET_PART_COUNT = 5 };

/* They are in the order of a call's life. */
extern const BudgetPart BUDGET_PARTS[BUDGET_PART_COUNT];

/* A trace that adds so much no longer describes the plain kernel, and is ignored. */
enum { MOST_TRACE_OVERHEAD_PCT = 25 };

/* Works out the parts from the other figures. Without a trace, there is neither filling nor draining. */
void budget_add(Figures *figures);

/* The same for the last row of a table. */
void budget_put(Table *table);

/* The largest part beyond the copy; NULL if there is no budget. */
const BudgetPart *budget_largest_loss(const Figures *figures);

/* A figure that was not measured is neither at least nor below anything. */
typedef enum { IS_UNUSED, IS_AT_LEAST, IS_BELOW, IS_ABSENT } Comparison;

typedef struct {
    Column figure;
    Comparison is;
    double limit;
} BoundCondition;

enum { BOUND_MOST_CONDITIONS = 5 };

/* A rule turns a row's figures into a verdict. docs/why.md has the same table. */
typedef struct {
    Bound bound;
    BoundCondition conditions[BOUND_MOST_CONDITIONS]; /* all must hold */
    const char *sentence;                             /* {NAME} stands for the figure of that column */
    const char *advice;
} BoundRule;

extern const BoundRule BOUND_RULES[];
extern const size_t BOUND_RULE_COUNT;

typedef struct {
    Bound bound;
    char detail[512];
    const char *advice;
} Diagnosis;

Diagnosis bounds_diagnose(const Figures *figures);

#endif
