/* Looks a name up in a table whose rows start with one. */
#ifndef UTIL_NAMES_H
#define UTIL_NAMES_H

#include "util/error.h"
#include "util/text.h"

typedef struct {
    const char *what; /* for messages: "type" */
    const void *rows;
    uint32_t stride, count;
    bool has_aliases; /* a row's second member holds other spellings, separated by spaces */
} Names;

#define NAMES_OF(what, table)                                                                                          \
    { what, table, sizeof((table)[0]), COUNT_OF(table), false }
#define NAMES_WITH_ALIASES(what, table)                                                                                \
    { what, table, sizeof((table)[0]), COUNT_OF(table), true }

extern const Names TRUTH_NAMES; /* false, true */

const char *names_at(const Names *names, uint32_t index);

/* Ignores letter case. An alias may be qualified, as in np.int32 or cuda::std::plus<>. */
bool names_find(const Names *names, const char *name, uint32_t *index);

/* The same, with an error that lists the choices. */
bool names_parse(const Names *names, const char *name, uint32_t *index, Error *error);

#endif
