/* Lists of values for each field. A command covers their product. */
#ifndef TUNING_PROBLEM_AXES_H
#define TUNING_PROBLEM_AXES_H

#include "tuning/problem/field.h"
#include "util/list.h"

enum { AXES_MOST_PROBLEMS = 200000 };

typedef struct {
    Axis axis[FIELD_COUNT];
    const char *items[FIELD_COUNT]; /* a FIELD_TEXT, or a FIELD_ITEM's text, since each type reads it anew */
} Axes;

static inline bool axes_given(const Axes *axes, FieldId id) {
    return axes->axis[id].count > 0;
}

/* The places of the bits that are set. */
static inline Axis axis_of_bits(uint32_t bits) {
    Axis axis = {0};
    for (uint32_t place = 0; place < 32; ++place) {
        axis.values[axis.count] = place;
        axis.count += bits >> place & 1;
    }
    return axis;
}

/* Whether any field with that role was given. */
bool axes_give_role(const Axes *axes, FieldRole role);

/* Adds a comma list, dropping repeats. Sizes may be ranges, and "all" stands for every choice. The text is borrowed. */
bool axes_add(Axes *axes, FieldId id, const char *list, Error *error);

/* These fill axes from lists known to be good, unless they were given. axes_sweep takes the field's own list. */
void axes_default(Axes *axes, FieldId id, const char *list);
void axes_default_all(Axes *axes, const Settings settings);
void axes_sweep(Axes *axes, FieldId id);

/* Sweeps every choice that decides a kernel. */
void axes_sweep_kinds(Axes *axes);

void axes_set(Axes *axes, FieldId id, uint64_t value);

/* Refuses a primitive, type or operator that was named, and does not go with the others that were. */
bool axes_check(const Axes *axes, Error *error);

/* Appends each Problem that problem_check accepts. Axes that were not given take a single default. */
bool axes_problems(const Axes *axes, List *problems, Error *error);

/* The one problem that the settings name. */
Problem settings_problem(Primitive primitive, const Settings settings);

/* The values of the problem's density field: those given, the primitive's defaults, or a lone 0 where it has none. */
Axis axes_densities(const Axes *axes, const Problem *problem);

/* The middle one of the defaults, for a job that takes only one. */
uint64_t axes_middle_density(const Problem *problem);

#endif
