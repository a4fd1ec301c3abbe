/* A sign-off of several cards at once. */
#ifndef ENGINE_JOBS_SIGNOFF_SIGNOFF_H
#define ENGINE_JOBS_SIGNOFF_SIGNOFF_H

#include "engine/jobs/signoff/card.h"
#include "engine/jobs/signoff/held_folder.h"

/* It starts as {0}. */
typedef struct {
    Card *cards;
    uint32_t count, left_out;
    uint32_t stated; /* by --cards; or 0 */
    uint32_t listed; /* by CUDA; 0 on the emulator */
    Level level;
    double soak_seconds;
    Text scope, warnings;
    bool has_expected;
    Table expected;
    char unlisted[ERROR_MESSAGE_BYTES]; /* why the machine may have more cards than these */
    size_t missing;                     /* how many more, if that is known */
    HeldFolder folder;                  /* if it is to be saved in a folder */
} Signoff;

/* Takes the request's `cards`, or every GPU if it names none and is not for the emulator. A folder is held first, with
 * held_folder_take. It is to be freed, even on failure. */
bool signoff_open(Signoff *signoff, const Request *request, const Inventory *inventory, TableKinds kinds, Error *error);

/* Fills the held folder with an INCOMPLETE sign-off of no card, for a machine on which none could begin. Otherwise
 * the worst machine of a cluster would keep its last PASS, or be left out of the report. */
bool signoff_save_unseen(Signoff *signoff, const char *reason, Error *error);

/* Does not wait. False once every card is over. */
bool signoff_pump(Signoff *signoff);

/* Returns once every card is over. */
void signoff_interrupt(Signoff *signoff);

/* "GPU 0 verifying 812/4617; GPU 1 done" */
void signoff_progress(const Signoff *signoff, char *line, size_t size);

/* Every card must be over. */
SignoffTables signoff_tables_of(Signoff *signoff);
void signoff_free(Signoff *signoff);

#endif
