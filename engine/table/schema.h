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
    const Column *columns; /* in the order that scripts know */
    size_t count;
    uint32_t roles;     /* any other column with one of these follows them */
    Column telling;     /* a saved CSV of this kind is recognised by it; COLUMN_COUNT for `run` */
    const Column *last; /* these come after any optional ones, which keep their places */
    size_t last_count;
} Schema;

extern const Schema SCHEMAS[TABLE_KIND_COUNT];
extern const Names TABLE_KIND_NAMES;

#endif
