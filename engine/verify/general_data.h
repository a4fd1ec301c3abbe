/* Values for the problems that are not plain: conversions, tuples, complex numbers, products of floats, and the user's
 * own operators. */
#ifndef ENGINE_VERIFY_GENERAL_DATA_H
#define ENGINE_VERIFY_GENERAL_DATA_H

#include "engine/verify/data_spec.h"

/* Whether a plain problem of the input's type makes values that suit it. `plain` gets that one. */
bool general_data_is_borrowed(const Problem *problem, const DataSpec *data_spec, Problem *plain);

void general_data_make(const Problem *problem, const DataSpec *data_spec, const ArrayBlock *block);
bool general_data_is_exact(const Problem *problem, const DataSpec *data_spec);

/* An item for the user's operator, from its own generator if it has one. `type` is the input's. */
Item general_data_for_user(const UserCalls *user, Type type, uint64_t random);

#endif
