/* Groups the failed rows of a verification. It reads only their cells, so a saved table groups as a new one does. */
#ifndef ENGINE_JOBS_VERIFY_CAUSES_H
#define ENGINE_JOBS_VERIFY_CAUSES_H

#include "engine/report/report.h"

#define CAUSES_RULE                                                                                                    \
    "Rows with one symptom count as one cause if they share a primitive and an algorithm, or shrink to equally many "  \
    "tiles. So one mistake may show as several causes, and one cause may hide a second mistake."

/* What a failure says, without its numbers and its round: "wrong items", "a race in shared memory". */
typedef struct {
    char text[128];
} Symptom;

Symptom symptom_of(const char *status, const char *detail);

/* The rows of one card, engine, primitive and algorithm that have one symptom. One of them is shrunk. */
typedef struct {
    Symptom symptom;
    size_t rows;
    size_t example; /* the row that was shrunk; if none was, the first of the least size */
    size_t cause;
} FailureGroup;

typedef struct {
    size_t rows, groups;
    size_t smallest; /* the group with the least example */
} Cause;

/* Both lists are in the order of their first rows. */
typedef struct {
    List groups, causes;
} Causes;

Causes causes_of(const Table *table);
void causes_free(Causes *causes);

/* The row that stands for cause `number`. */
size_t causes_example(const Causes *causes, size_t number);

/* The row must have failed. */
const FailureGroup *causes_group_of(const Causes *causes, const Table *table, size_t row);

/* These append "label<TAB>text" lines. The first is for a whole cause, and the second for a row that was shrunk. */
void cause_describe(const Causes *causes, const Table *table, size_t number, Text *out);
void shrunk_describe(const Table *table, size_t row, Text *out);

/* These list the causes, in a summary and on a page. */
void causes_summarise(const Table *table, Text *out);
void causes_illustrate(Report *page, const Table *table);

#endif
