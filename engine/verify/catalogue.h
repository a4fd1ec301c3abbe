/* The cases that a kernel is put through. docs/verification.md says what each would catch. */
#ifndef ENGINE_CATALOGUE_H
#define ENGINE_CATALOGUE_H

#include "engine/verify/case.h"
#include "tuning/problem/axes.h"

typedef enum { LEVEL_QUICK, LEVEL_FULL } Level;

extern const Names LEVEL_NAMES;

typedef struct {
    Case base; /* its plan, other plan and sm are set */
    const DeviceInfo *device;
    Level level;
    bool for_largest;       /* no other policy is selected for larger sizes */
    bool for_format;        /* the kernel is there for its types' own code, and gets only the cases for that */
    bool only_watched;      /* it is there for the cases that watch a function */
    bool with_huge;         /* sizes past 2^31; they take seconds each */
    bool form_is_given;     /* else cases vary between exclusive, inclusive and an initial value */
    bool with_surroundings; /* the cases of surroundings.h, on a GPU, and the engine's other call forms */
    uint64_t seed;
    const Axis *densities;
    const char *only; /* the name of the one case wanted, at whatever level; or NULL */
    List *cases;      /* of Case */
} Catalogue;

/* Appends the cases whose sizes follow the policy. */
bool catalogue_add_all(const Catalogue *catalogue, Error *error);

/* Appends the cases for the base problem's own size. */
bool catalogue_add_sized(const Catalogue *catalogue, Error *error);

bool catalogue_has_name(const char *name);

#endif
