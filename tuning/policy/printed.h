/* A policy as CUB prints it: ScanPolicy { .algorithm = ScanAlgorithm::lookback, .lookback = ScanLookbackPolicy { ... }
 * } */
#ifndef TUNING_POLICY_PRINTED_H
#define TUNING_POLICY_PRINTED_H

#include "tuning/policy/policy.h"

bool printed_is_policy(const char *text);

/* Its figures are literal. `extra` gets the knobs that only CUB has, in the form of a rule's cub_extra. */
bool printed_parse(const char *text, Policy *policy, PolicyText *extra, Error *error);

#endif
