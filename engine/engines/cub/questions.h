/* The kinds of problem that a CCCL tree is asked about. Conversions, tuples and operators from files are too many to
 * ask about always, so only those that `verify` and `tune` choose by themselves are. */
#ifndef ENGINE_ENGINES_CUB_QUESTIONS_H
#define ENGINE_ENGINES_CUB_QUESTIONS_H

#include "tuning/problem/axes.h"

/* Appends the Problem of every built-in type and operator, with and without determinism where that can matter. */
bool questions_usual(List *problems, Error *error);

/* Appends what some flags make a job ask about: a problem of each primitive that they cover, and every one that is not
 * usual. */
bool questions_of_axes(const Axes *axes, List *questions, Error *error);

/* Appends one problem, unless its kind is listed. */
void questions_add(const Problem *problem, List *questions);

/* A bit for each of their primitives. */
uint32_t questions_primitives(const List *questions);

/* Fills `all` with the questions, and with what a tree is always asked. */
bool questions_complete(const List *questions, List *all, Error *error);

#endif
