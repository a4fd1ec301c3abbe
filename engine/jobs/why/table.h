/* The table of `why` (table.c), and the rules that give each row its verdict (bounds.c). */
#ifndef ENGINE_JOBS_WHY_TABLE_H
#define ENGINE_JOBS_WHY_TABLE_H

#include "engine/table/figures.h"
#include "engine/table/table.h"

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
    BOUND_UNCLEAR
} Bound;

extern const Names BOUND_NAMES;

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
