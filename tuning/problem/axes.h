/* Lists of values for each part of a problem. A command covers their product. */
#ifndef TUNING_AXES_H
#define TUNING_AXES_H

#include "tuning/problem/problem.h"
#include "util/list.h"

typedef enum {
    AXIS_PRIMITIVE,
    AXIS_TYPE,
    AXIS_KEY_TYPE,
    AXIS_LENGTH_TYPE,
    AXIS_OP,
    AXIS_N,
    AXIS_MAX_RUN,
    AXIS_SM,
    AXIS_ALGORITHM,
    AXIS_COUNT
} AxisId;

enum { AXIS_MOST_VALUES = 256, AXES_MOST_PROBLEMS = 200000 };

typedef struct {
    uint32_t count; /* 0 until it is given */
    uint64_t values[AXIS_MOST_VALUES];
} Axis;

typedef struct {
    Axis axis[AXIS_COUNT];
    bool inclusive;
    bool deterministic;
    const char *init; /* its text, since each type reads it anew */
} Axes;

extern const Names LENGTH_TYPE_NAMES;

bool axis_has(const Axis *axis, uint64_t value);

/* Adds a comma list, dropping repeats. Sizes may be ranges, and "all" stands for every value of a named axis. */
bool axes_add(Axes *axes, AxisId id, const char *list, Error *error);

/* Fills the axis from a list known to be good, unless it was given. */
void axes_default(Axes *axes, AxisId id, const char *list);

void axes_set(Axes *axes, AxisId id, uint64_t value);

/* Appends each Problem. Axes that were not given take a single default. */
bool axes_problems(const Axes *axes, List *problems, Error *error);

/* The longest runs to generate keys with: those given, the primitive's defaults, or a lone 0 for scan. */
Axis axes_max_runs(const Axes *axes, Primitive primitive);

#endif
