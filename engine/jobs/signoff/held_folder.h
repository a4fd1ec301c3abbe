/* A sign-off's hold on its folder. From the first moment the folder says INCOMPLETE, and the sign-off that was there
 * waits under earlier/. So a kill or a full disk neither leaves an old verdict standing nor loses one. */
#ifndef ENGINE_JOBS_SIGNOFF_HELD_FOLDER_H
#define ENGINE_JOBS_SIGNOFF_HELD_FOLDER_H

#include "engine/jobs/signoff/saved.h"
#include "engine/sweep/sweep.h"

/* It starts as {0}. */
typedef struct {
    Path path;
    Path kept;             /* where the earlier sign-off now is; empty if there is none */
    Table earlier;         /* its cards; none if they cannot be read */
    List unresolved;       /* of Path: the sign-offs under earlier/ whose FAIL no pass has followed */
    size_t due;            /* how many cards it counts on this host */
    Provenance provenance; /* for the host and the date */
    int32_t descriptor;    /* keeps other runs out */
    bool is_held;
    bool is_undone_if_freed;
    bool is_new, was_unfinished; /* the folder, as it was found */
    bool covers_earlier;         /* this run repeats all that the earlier one did */
} HeldFolder;

/* It comes after folder_check_kind, and before the driver is asked anything, since that may hang. The hold is to be
 * freed, even on failure. */
bool held_folder_take(HeldFolder *held, const Request *request, const char *folder, Error *error);

/* Refuses a run that is no successor of the earlier one: that of another host, other cards or another scope, or a
 * narrower one while a FAIL guards the folder. `planned` has a row for each card. With `takes_all`, a card that it
 * lacks has gone. */
bool held_folder_confirm(HeldFolder *held, const Table *planned, bool takes_all, bool has_expected, Text *warnings,
                         Error *error);

/* Adds a gap with this run's host and date. */
void held_folder_add_gap(const HeldFolder *held, Table *cards, const char *reason, size_t missing);

/* A FAIL under earlier/ stops guarding the folder once its failed cards pass.
 * The earlier sign-off is deleted only if it says nothing that this one does not: both passed, or it saw no card. */
bool held_folder_save(HeldFolder *held, const SignoffTables *saved, Error *error);

/* If the hold was taken and never confirmed, the folder is put back as it was. */
void held_folder_free(HeldFolder *held);

#endif
