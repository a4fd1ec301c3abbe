/* A table as a page, and the sections that reports share with it. A section with nothing to say appends nothing. */
#ifndef ENGINE_REPORT_PAGE_H
#define ENGINE_REPORT_PAGE_H

#include "engine/table/table.h"

void page_write(const Table *table, Text *out);

/* Where and with what the rows were made. */
void page_provenance(const Table *table, Text *out);

/* Each FAIL, FAULT or HANG of these tables, with its replay command. */
void page_failures(const Table *const *tables, size_t count, Text *out);

/* A verification, counted by primitive, algorithm and type. */
void page_matrix(const Table *checks, Text *out);

/* The table as people read it. */
void page_rows(const Table *table, const char *heading, Text *out);

#endif
