/* Generated flags, for select and partition. */
#ifndef ENGINE_VERIFY_FLAGS_H
#define ENGINE_VERIFY_FLAGS_H

#include "engine/verify/data_spec.h"

/* For any pattern but KEYS_GIVEN. */
void flags_make(const Problem *problem, const DataSpec *data_spec, const ArrayBlock *block);

#endif
