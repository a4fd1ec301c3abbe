/* Reads the rows of a search of CUB's kernels: for each problem, each leader's rows by size, with the pick's first. */
#ifndef ENGINE_TABLE_LEADERS_H
#define ENGINE_TABLE_LEADERS_H

#include "engine/table/table.h"

bool leaders_are_in(const Table *table);

/* The first row of the next problem. */
size_t leaders_end_of_problem(const Table *table, size_t first);

/* Whether the row is a leader's at a size other than its first. */
bool leaders_repeat(const Table *table, size_t row);

/* Appends a line for each size at which that problem's pick is slower than the default. */
void leaders_warn(const Table *table, size_t first, Text *out);

/* Appends lines for a summary: the pick, its times, those warnings and its code. */
void leaders_summarise(const Table *table, size_t first, Text *out);

/* The same as C++ comments, with the other leaders and the policies that were ruled out. */
void leaders_put_comments(const Table *table, size_t first, Text *out);

#endif
