/* Renders a table as text, CSV, Markdown, JSON or a page. */
#ifndef ENGINE_WRITER_H
#define ENGINE_WRITER_H

#include "engine/report/report.h"

typedef enum { FORMAT_TABLE, FORMAT_CSV, FORMAT_MARKDOWN, FORMAT_JSON, FORMAT_CPP, FORMAT_PROFILE, FORMAT_HTML } Format;

extern const Names FORMAT_NAMES;

/* The file's extension decides. */
bool format_of_path(const char *path, Format *format, Error *error);

/* Appends to `out`. FORMAT_CPP and FORMAT_PROFILE are not forms of a table. */
bool table_write(const Table *table, Format format, Text *out, Error *error);
bool table_save(const Table *table, Format format, const char *path, Error *error);

#endif
