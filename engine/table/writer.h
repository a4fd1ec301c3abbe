/* Renders a table as text, CSV, Markdown or JSON. */
#ifndef ENGINE_WRITER_H
#define ENGINE_WRITER_H

#include "engine/table/table.h"

typedef enum { FORMAT_TABLE, FORMAT_CSV, FORMAT_MARKDOWN, FORMAT_JSON, FORMAT_CPP, FORMAT_PROFILE } Format;

extern const Names FORMAT_NAMES;

/* From a file's extension. */
bool format_of_path(const char *path, Format *format, Error *error);

/* Appends to `out`. FORMAT_CPP and FORMAT_PROFILE are not forms of a table. */
bool table_write(const Table *table, Format format, Text *out, Error *error);
bool table_save(const Table *table, Format format, const char *path, Error *error);

/* A spreadsheet would run such a cell as a formula, so the CSV writer puts an apostrophe before it. */
bool cell_needs_apostrophe(const char *cell);

#endif
