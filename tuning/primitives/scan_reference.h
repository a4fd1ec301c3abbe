/* The reference for scan and scan_by_key. */
#ifndef TUNING_PRIMITIVES_SCAN_REFERENCE_H
#define TUNING_PRIMITIVES_SCAN_REFERENCE_H

#include "tuning/primitives/reference.h"

extern const ReferenceOps SCAN_REFERENCE;

#endif
