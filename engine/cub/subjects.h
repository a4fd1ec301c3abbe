/* The kinds of problem that a CCCL tree is asked about. Conversions, tuples and operators from files are too many to
 * ask about always, so only those that `verify` and `tune` choose by themselves are. */
#ifndef ENGINE_CUB_SUBJECTS_H
#define ENGINE_CUB_SUBJECTS_H

#include "tuning/problem/axes.h"

/* Appends the Problem of every built-in type and operator, with and without determinism where that can matter. */
bool subjects_usual(List *problems, Error *error);

/* Appends what some flags make a job ask about: a problem of each primitive that they cover, and every one that is not
 * usual. */
bool subjects_of_axes(const Axes *axes, List *subjects, Error *error);

/* Appends one problem, unless its kind is listed. */
bool subjects_add(const Problem *problem, List *subjects, Error *error);

/* A bit for each of their primitives; all for an empty list. */
uint32_t subjects_primitives(const List *subjects);

/* Fills `always` with what every question of a tree covers, and `further` with the subjects beyond that. */
bool subjects_divide(const List *subjects, List *always, List *further, Error *error);

#endif
