/* Finds the rows of two saved results that are of the same case, in whatever order they stand. */
#ifndef ENGINE_JOBS_DIFF_PAIRING_H
#define ENGINE_JOBS_DIFF_PAIRING_H

#include "engine/table/rows.h"

#define NO_ROW SIZE_MAX

/* The rows of two results that are of the same case. */
typedef struct {
    size_t *old_of_new, *new_of_old; /* NO_ROW where a row has no partner */
    size_t pairs;
    bool several_devices; /* in either table; rows are then paired within a device */
} Pairing;

/* Rows that share a case pair off in order. The caller frees `old_of_new`. */
Pairing pairing_find(const Table *old, const Table *new);

/* The rows of one problem all hold its reference's time. This marks all but one of them, which has a partner if any
 * has. The caller frees the marks. */
bool *pairing_mark_repeats(const Table *table, const size_t *partners);

#endif
