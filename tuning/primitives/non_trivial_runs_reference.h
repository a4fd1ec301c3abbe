/* The reference for non_trivial_runs. */
#ifndef TUNING_PRIMITIVES_NON_TRIVIAL_RUNS_REFERENCE_H
#define TUNING_PRIMITIVES_NON_TRIVIAL_RUNS_REFERENCE_H

#include "tuning/primitives/reference.h"

extern const ReferenceOps NON_TRIVIAL_RUNS_REFERENCE;

#endif
