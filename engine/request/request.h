/* What the user asks for, from flags or from the screen. Strings are borrowed, and NULL if not given. */
#ifndef ENGINE_REQUEST_REQUEST_H
#define ENGINE_REQUEST_REQUEST_H

#include "engine/table/column.h"
#include "engine/verify/catalogue.h"
#include "tuning/profile/selector.h"

enum { REQUEST_MOST_POLICIES = 15 };

typedef enum { CACHE_COLD, CACHE_WARM } CacheState;

extern const Names CACHE_NAMES;

/* One side of a comparison. */
typedef struct {
    const char *contestants; /* a comma list */
    const char *policies[REQUEST_MOST_POLICIES];
    uint32_t policy_count;
    LayerNames profiles;
    EngineId engine; /* in which those profiles run */
    uint32_t sm;     /* 0 if not given */
    const char *cccl;
    const CubTree *tree; /* its answers, once they have been asked for */
} SideRequest;

/* One problem under one SM's policies. Its size is 0 unless only that size matters. */
typedef struct {
    Problem problem;
    uint32_t sm;
} Target;

typedef struct {
    Axes axes;
    const List *targets; /* of Target, in place of the axes' problems and SMs; or NULL */
    EngineId engine;     /* a comparison names one for each contestant */
    const char *cccl;
    const CubTree *tree; /* its answers, once they have been asked for */
    LayerNames profiles;
    const char *policy;
    const char *op_file; /* as it was given; the axes have its label */
    double tolerance;    /* of its floats; 0 for the usual */
    DeviceChoice device;
    const char *kernels; /* a folder of kernel sources to use instead */
    uint64_t seed;
    double timeout_seconds; /* 0 for the device's default */
    bool quiet;             /* workers must not write to the terminal */

    bool resources, differences, newest_nvcc; /* policy */
    const char *model;                        /* of GPU, in place of the one present */
    bool names_are_cubs;                      /* a variant's name means what it does in CUB */

    Level level;          /* verify */
    const Problem *first; /* one of the problems, to be checked at its own size before the usual cases; or NULL */
    const char *only_case;
    bool fail_fast;

    SideRequest sides[SIDE_COUNT]; /* compare */
    bool classes;
    uint32_t offset;
    CacheState cache;
    bool borrows_choices; /* why: `cub` runs what the one tree chooses for the SM */
    const char *trace;    /* why: the file for Chrome's trace */

    double threshold_percent;  /* compare and tune */
    double budget_seconds;     /* likewise; 0 for the command's default */
    const char *tuned_profile; /* tune: where to save, if not in the user's profile */

    Axis cards;          /* signoff: the GPUs' numbers; none for all */
    uint32_t card_count; /* how many the host should have; 0 if not stated */
    double soak_seconds; /* 0 for no soak */
    const char *expect;  /* an earlier sign-off */

    const char *input, *key_input, *flag_input; /* the user's data */
    const char *key_column, *flag_column, *value_column;
} Request;

Request request_default(void);

static inline bool request_has_input(const Request *request) {
    return request->input != NULL || request->key_input != NULL || request->flag_input != NULL;
}

static inline bool request_covers(const Request *request, Primitive primitive) {
    return !axes_given(&request->axes, FIELD_PRIMITIVE) || axis_has(&request->axes.axis[FIELD_PRIMITIVE], primitive);
}

/* The request for `first` alone. */
Request request_for_first(const Request *request);

/* Whether it gives a type, an operator or a form, and not only primitives. */
bool request_names_problems(const Request *request);

static inline bool request_compares_profiles(const Request *request) {
    return request->sides[SIDE_REF].profiles.count > 0 || request->sides[SIDE_CMP].profiles.count > 0;
}

static inline bool request_compares_trees(const Request *request) {
    return request->sides[SIDE_REF].cccl != NULL || request->sides[SIDE_CMP].cccl != NULL;
}

/* The side's own CCCL tree, or else that of --cccl; "" for the toolkit's. */
const char *request_tree_folder(const Request *request, Side side);

/* Whether CUB is to run a profile's policies, and not its own. */
static inline bool request_is_by_rule(const Request *request) {
    return request->profiles.count > 0;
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
