/* A gate, such as --fail-on-slow, passes only if it judged every row. */
#ifndef TUI_CLI_GATE_H
#define TUI_CLI_GATE_H

#include "tui/cli/console.h"

/* The rows that a gate could not judge. It starts as {0}. */
typedef struct {
    size_t count;
    char first[384]; /* which row that is, and why */
} Unjudged;

void unjudged_add(Unjudged *unjudged, const Table *table, size_t row, const char *reason);

/* The status is fine if there are none. Otherwise it says that `flag` cannot pass. */
ExitStatus unjudged_status(const Unjudged *unjudged, const char *flag);

/* What --fail-on-slow makes of a comparison in which nothing failed or is SLOW. */
ExitStatus gate_comparison(const Table *table);

/* Counts the UNSURE rows that seem much slower as not judged, and warns of the others. */
void gate_weigh_unsure(const Table *table, Unjudged *unjudged);

#endif
