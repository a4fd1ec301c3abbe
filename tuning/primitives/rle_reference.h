/* The reference for rle. */
#ifndef TUNING_PRIMITIVES_RLE_REFERENCE_H
#define TUNING_PRIMITIVES_RLE_REFERENCE_H

#include "tuning/primitives/reference.h"

extern const ReferenceOps RLE_REFERENCE;

#endif
