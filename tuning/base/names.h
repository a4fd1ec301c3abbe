/* Looks a name up in a table whose rows start with one. */
#ifndef TUNING_NAMES_H
#define TUNING_NAMES_H

#include "tuning/base/error.h"
#include "tuning/base/text.h"

typedef struct {
    const char *what; /* for messages: "type" */
    const void *rows;
    uint32_t stride, count;
} Names;

#define NAMES_OF(what, table)                                                                                          \
    { what, table, sizeof((table)[0]), COUNT_OF(table) }

extern const Names TRUTH_NAMES; /* false, true */

const char *names_at(const Names *names, uint32_t index);

/* Ignores letter case. */
bool names_find(const Names *names, const char *name, uint32_t *index);

/* The same, with an error that lists the choices. */
bool names_parse(const Names *names, const char *name, uint32_t *index, Error *error);

#endif
