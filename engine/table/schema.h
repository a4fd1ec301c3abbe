/* The kinds of table, and the columns that each always has. */
#ifndef ENGINE_TABLE_SCHEMA_H
#define ENGINE_TABLE_SCHEMA_H

#include "engine/table/column.h"

typedef enum {
    TABLE_POLICY,
    TABLE_VERIFY,
    TABLE_COMPARE,
    TABLE_DIFF,
    TABLE_TUNE,
    TABLE_DEVICES,
    TABLE_FINDINGS,
    TABLE_RUN,
    TABLE_CODE,
    TABLE_WHY,
    TABLE_SIGNOFF,
    TABLE_SOAK,
    TABLE_KIND_COUNT
} TableKind;

typedef struct {
    const char *name;
    uint32_t roles; /* every column with one of these ColumnRoles comes first */
    const Column *columns;
    size_t count;
    Column telling;    /* a saved CSV of this kind is recognised by it; COLUMN_COUNT for `run` */
    uint32_t optional; /* a table has the columns with these roles only if it asks */
} Schema;

extern const Schema SCHEMAS[TABLE_KIND_COUNT];
extern const Names TABLE_KIND_NAMES;

#endif
