/* The reference for the primitives that join values. */
#ifndef TUNING_PRIMITIVES_SCAN_REFERENCE_H
#define TUNING_PRIMITIVES_SCAN_REFERENCE_H

#include "tuning/primitives/reference.h"

extern const ReferenceOps SCAN_REFERENCE, REDUCE_BY_KEY_REFERENCE;

#endif
