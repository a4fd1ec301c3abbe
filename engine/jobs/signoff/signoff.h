/* A sign-off of several cards at once: the soak, each card, the hold on the folder, and then the whole. */
#ifndef ENGINE_JOBS_SIGNOFF_SIGNOFF_H
#define ENGINE_JOBS_SIGNOFF_SIGNOFF_H

#include "engine/jobs/compare/compare.h"
#include "engine/jobs/monitor/monitor.h"
#include "engine/jobs/probe/probe.h"
#include "engine/jobs/signoff/saved.h"

/* A soak keeps a GPU under full load, and checks every launch. Each round has fresh data: its first result is checked
 * against the reference, and all later ones against that, on the GPU. They move through all the free memory. */
typedef struct {
    Match match; /* its first contestant runs */
    double seconds;
} Soak;

/* A stretch of about a second, or more in a long soak. */
typedef struct {
    double seconds; /* since the soak began */
    double gbps;    /* of all that the load moves, the checks included */
    uint64_t round, launches;
    uint64_t visited_bytes; /* of the GPU's memory, so far */
    Outcome outcome;
    Disturbance disturbance;
} SoakReport;

extern const JobType SOAK_JOB;

/* It takes the request's first problem, at its largest size. */
extern const SweepOps SOAK_SWEEP;

/* Its rows then get that monitor's latest reading. */
void soak_follow(Sweep *sweep, const Monitor *monitor);

/* A card's readings over a sign-off: the first, the last, and the extremes between. It starts as {0}. */
typedef struct {
    uint64_t count;
    Health before, latest;
    double peaks[GAUGE_COUNT];
    double least_loaded_mhz;
    uint64_t reasons;   /* ClockReasons of every reading but the first */
    uint64_t slowdowns; /* those of distress that held it back from our work */
    ShortText trouble;
    bool was_lost;
} Readings;

/* How much a count rose; a NaN if the card has none. */
double readings_rise(const Readings *readings, HealthGauge gauge);

/* Fills the last row. Without `has_after`, the latest reading is not one from after the work. */
void readings_put(const Readings *readings, bool has_after, Table *table);

/* The first four index `sweeps`. A card starts at PHASE_FIRST_READING, and then goes from PHASE_CHECKS to PHASE_OVER.
 */
typedef enum {
    PHASE_CHECKS,
    PHASE_SPEED,
    PHASE_SOAK,
    PHASE_PARTS, /* last, so that it follows up any failure, and finds the card as hot as it was */
    PHASE_LAST_READING,
    PHASE_OVER,
    PHASE_FIRST_READING,
    CARD_SWEEPS = PHASE_LAST_READING
} CardPhase;

/* One card's way through a sign-off. No call waits for the card, so that it cannot hold up another. It must not move
 * once it is open. */
typedef struct {
    Provenance provenance;
    CardPhase phase;
    Sweep sweeps[CARD_SWEEPS];
    Error refusals[CARD_SWEEPS]; /* why one could not start */
    Monitor monitor;
    Readings readings;
    bool has_last_reading, was_interrupted;
    double patience_seconds; /* a worker that reports nothing for so long has hung */
    double begun, ended;
    double heard; /* when the phase began, or last gave a row */
    size_t rows_seen;
    uint32_t breakdowns, suspensions;
} Card;

/* It fails only where the request is at fault. The card is to be freed, even then. */
bool card_open(Card *card, const Request *request, const Inventory *inventory, DeviceChoice choice, Error *error);
void card_pump(Card *card);

/* It is over after a last reading, so it must still be pumped. */
void card_interrupt(Card *card);
void card_free(Card *card);

/* "verifying 812/4617" */
ShortText card_progress(const Card *card);

/* Estimates how much of the card's work is done, from 0 to 1. */
double card_share(const Card *card);

/* Adds the card's row, with the verdict that its own evidence gives. */
void card_add_row(Table *cards, const Card *card);

/* A sign-off's hold on its folder. From the first moment the folder says INCOMPLETE, and the sign-off that was there
 * waits under earlier/. So a kill or a full disk neither leaves an old verdict standing nor loses one. It starts as
 * {0}. */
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

/* It starts as {0}. */
typedef struct {
    Card *cards;
    uint32_t count, left_out;
    uint32_t stated; /* by --cards; or 0 */
    uint32_t listed; /* by CUDA; 0 on the emulator */
    Level level;
    double soak_seconds;
    Text scope, warnings;
    Table expected;                     /* it has no rows without --expect */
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
