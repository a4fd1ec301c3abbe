/* The reference for select and partition. Under a predicate, the block has flags too: its answers. */
#ifndef TUNING_PRIMITIVES_SELECT_REFERENCE_H
#define TUNING_PRIMITIVES_SELECT_REFERENCE_H

#include "tuning/primitives/reference.h"

extern const ReferenceOps SELECT_REFERENCE, PARTITION_REFERENCE;

#endif
