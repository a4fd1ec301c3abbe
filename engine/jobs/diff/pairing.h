/* Finds the rows of two results that are of the same case. */
#ifndef ENGINE_JOBS_DIFF_PAIRING_H
#define ENGINE_JOBS_DIFF_PAIRING_H

#include "engine/table/table.h"

#define NO_ROW SIZE_MAX

typedef struct {
    size_t *old_of_new, *new_of_old; /* NO_ROW where a row has no partner */
    size_t pairs;
    bool several_devices; /* in either table; rows are then paired within a device */
} Pairing;

/* Rows that share a case pair off in order. */
Pairing pairing_find(const Table *old, const Table *new);
void pairing_free(Pairing *pairing);

#endif
