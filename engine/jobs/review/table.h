/* A review's table of machine code, and the files of its folder. */
#ifndef ENGINE_JOBS_REVIEW_TABLE_H
#define ENGINE_JOBS_REVIEW_TABLE_H

#include "engine/table/table.h"

extern const TableKind CODE_TABLE;

enum { REVIEW_TABLE_FILES = 4 };

/* The tables come first, by ReviewPart, and then the report as Markdown and as a page. */
extern const char *const REVIEW_FILES[REVIEW_TABLE_FILES + 2];

#endif
