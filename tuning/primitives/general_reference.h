/* The reference for every problem that joins values and is not plain: conversions, tuples, complex numbers, products of
 * floats, and the user's own operators. */
#ifndef TUNING_PRIMITIVES_GENERAL_REFERENCE_H
#define TUNING_PRIMITIVES_GENERAL_REFERENCE_H

#include "tuning/primitives/reference.h"

/* As in ReferenceOps, for the two scans and for reduce_by_key. */
void general_run(const Problem *problem, Reference *reference, const DataBlock *block, Expected *expected);

/* Expects the total of the last run. */
void general_finish(const Problem *problem, const Reference *reference, Expected *expected);

/* Joins a later stretch of the same run onto the values of `reference`. `user` is as in a DataBlock. */
void general_extend(const Problem *problem, const UserCalls *user, Reference *reference, const Reference *later);

#endif
