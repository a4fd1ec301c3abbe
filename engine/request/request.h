/* What the user asks for, from flags or from the screen. Strings are borrowed, and NULL if not given. */
#ifndef ENGINE_REQUEST_REQUEST_H
#define ENGINE_REQUEST_REQUEST_H

#include "engine/request/subject.h"
#include "engine/table/column.h"
#include "engine/verify/catalogue.h"

enum { REQUEST_MOST_POLICIES = 15 };

typedef enum { CACHE_COLD, CACHE_WARM } CacheState;

extern const Names CACHE_NAMES;

/* One side of a comparison. */
typedef struct {
    const char *contestants; /* a comma list */
    const char *policies[REQUEST_MOST_POLICIES];
    uint32_t policy_count;
    const char *files[REQUEST_MOST_POLICIES]; /* of the user's kernels */
    uint32_t file_count;
    Subject subject; /* only what its own flags give */
} SideRequest;

/* One problem under one SM's policies. Its size is 0 unless only that size matters. */
typedef struct {
    Problem problem;
    uint32_t sm;
} Target;

/* The side of a comparison on which an opened source runs its own choice. */
static inline SideRequest side_of_opened(const Opened *opened) {
    return (SideRequest){engine_contestant(opened->engine), .subject = subject_of(opened)};
}

typedef struct {
    Axes axes;
    const List *targets; /* of Target, in place of the axes' problems and SMs; or NULL */
    Subject subject;
    const char *op_file; /* as it was given; the axes have its label */
    double tolerance;    /* of its floats; 0 for the usual */
    DeviceChoice device;
    const char *kernels; /* a folder of kernel sources to use instead */
    uint64_t seed;
    double timeout_seconds; /* 0 for the device's default */
    bool quiet;             /* workers must not write to the terminal */

    bool resources, differences; /* policy */
    uint32_t other_families;     /* policy and review: those beyond our primitives that --primitive names */
    const char *also;            /* review: a file of the user's kernels */
    const char *model;           /* of GPU, in place of the one present */

    Level level;           /* verify */
    const Problem *first;  /* one of the problems, to be checked at its own size before the usual cases; or NULL */
    const List *observed;  /* of Observed, once a file's calls have been; else NULL */
    const char *only_case; /* its name, and perhaps the edits of engine/verify/edits.h */
    bool fail_fast;
    const char *repro; /* the folder for standalone programs */
    bool lacks_cc;     /* so cases with a predicate or an operator in C are skipped, and do not end the run */
    bool shrinks;      /* failures are shrunk once every case has run */

    SideRequest sides[SIDE_COUNT]; /* compare */
    bool classes, has_offset;
    uint32_t offset;
    uint32_t shapes; /* how many are drawn for each problem; or 0 */
    CacheState cache;
    bool borrows_choices; /* why: an engine runs what its one source chooses for the SM */
    const char *trace;    /* why: the file for Chrome's trace */

    double threshold_percent;  /* compare and tune */
    double budget_seconds;     /* likewise; 0 for the command's default */
    const char *tuned_profile; /* tune: where to save, if not in the user's profile */

    Axis cards;          /* signoff: the GPUs' numbers; none for all */
    uint32_t card_count; /* how many the host should have; 0 if not stated */
    double soak_seconds; /* 0 for no soak */
    const char *expect;  /* an earlier sign-off */

    const char *input, *key_input, *flag_input, *offset_input; /* the user's data */
    const char *key_column, *flag_column, *value_column;
} Request;

Request request_default(void);

static inline bool request_has_input(const Request *request) {
    return request->input != NULL || request->key_input != NULL || request->flag_input != NULL ||
           request->offset_input != NULL;
}

static inline bool request_covers(const Request *request, Primitive primitive) {
    return !axes_given(&request->axes, FIELD_PRIMITIVE) || axis_has(&request->axes.axis[FIELD_PRIMITIVE], primitive);
}

/* False if --primitive names only others. */
static inline bool request_has_primitives(const Request *request) {
    return request->other_families == 0 || axes_given(&request->axes, FIELD_PRIMITIVE);
}

/* A bit for each that --primitive names. */
uint32_t request_named_families(const Request *request);

/* The request for `first` alone. */
Request request_for_first(const Request *request);

/* Whether it gives a type, an operator or a form, and not only primitives. */
bool request_names_problems(const Request *request);

static inline bool request_compares_profiles(const Request *request) {
    return request->sides[SIDE_REF].subject.profiles.count > 0 || request->sides[SIDE_CMP].subject.profiles.count > 0;
}

static inline bool request_compares_sources(const Request *request) {
    return request->sides[SIDE_REF].subject.source != NULL || request->sides[SIDE_CMP].subject.source != NULL;
}

static inline bool request_compares_files(const Request *request) {
    return request->sides[SIDE_REF].file_count + request->sides[SIDE_CMP].file_count > 0;
}

/* Which of a job's sources a side's file is. The reference has one at most. */
static inline uint32_t request_place_of_file(Side side, uint32_t number) {
    return PLAN_FIRST_FILE + (side == SIDE_REF ? 0 : 1 + number);
}

/* The side's subject, with what it leaves open taken from the request's. */
Subject request_side(const Request *request, Side side);

/* The same, with the engine whose source the request needs opened. */
Subject request_source(const Request *request, Side side);

/* Whether both sides have the same source, which is then opened once. */
bool request_shares_source(const Request *request);

/* Points the request at each side's opened source. A lone one is a side's only where that is to borrow its choices. */
void request_take_opened(Request *request, const Opened *ref, const Opened *cmp);

/* The engine that runs a policy without a prefix on that side: one of the side's own, or the request's. */
static inline EngineId request_engine_of_policy(const Request *request, Side side, bool is_requests) {
    const Subject *const own = &request->sides[side].subject;
    return own->source != NULL ? own->engine : is_requests ? request->subject.engine : ENGINE_DEFAULT;
}

/* Refuses an engine that the device cannot run. */
bool request_check_engine(const Request *request, const DeviceInfo *device, Error *error);

/* Refuses to overwrite the user's own profile, or a file that the request reads. */
bool request_check_output(const Request *request, const char *output, Error *error);

/* Makes the folder, and refuses it if any of these files in it could not be written, or must not be. */
bool request_prepare_folder(const Request *request, const char *folder, const char *const *files, size_t count,
                            Error *error);

/* The flags given that mean nothing for any of these primitives, as "--op, --init"; empty if there are none. */
ShortText request_idle_flags(const Request *request, const Axis *primitives);

/* The SMs whose policies are wanted: those given, or the device's own. */
Axis request_sms(const Request *request, uint32_t device_sm);

/* The device as it runs that SM's policies: the emulator acts as whichever is asked for. */
DeviceInfo request_device_for(const DeviceInfo *device, uint32_t sm);

/* Each Force that --algorithm asks for; `fallback` if it was not given. Refuses one that contradicts --policy. */
bool request_forces(const Request *request, const Axis *fallback, Axis *forces, Error *error);

/* Fails with the two sizes if the device is too small. */
bool request_fits(const Problem *problem, const Placement *placement, const DeviceInfo *device, Error *error);

#endif
