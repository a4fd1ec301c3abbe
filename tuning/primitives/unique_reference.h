/* The reference for unique. */
#ifndef TUNING_PRIMITIVES_UNIQUE_REFERENCE_H
#define TUNING_PRIMITIVES_UNIQUE_REFERENCE_H

#include "tuning/primitives/reference.h"

extern const ReferenceOps UNIQUE_REFERENCE;

#endif
